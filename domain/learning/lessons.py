"""What one issue teaches."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from tierone.domain.learning.teaching import Satisfaction


@dataclass
class Handling:
    """All that staff and the customer have said about how an issue was handled."""

    question: str
    suspended: bool
    """Reopened, and not yet resolved again."""
    satisfaction: Satisfaction | None
    sent: list[str] = field(default_factory=list)
    """The sources of the agent's answers that were not said to fail."""
    reviews: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each reviewed question, with the sources that staff say answer it."""
    resolved_by_staff: bool = False
    successful: bool = False
    response: str = ""
    """Staff's own words, and not a draft of the agent's that they sent."""
    written: list[str] = field(default_factory=list)
    """All their own messages."""
    named: list[str] | None = None
    used: list[str] = field(default_factory=list)
    """The sources that their reply links or repeats."""
    sections: list[tuple[str, str]] = field(default_factory=list)
    """Questions, each with a section of those sources that is known to be the part that answers."""
    wrong: list[tuple[str, str]] = field(default_factory=list)
    """Reviewed questions, each with the section that does not answer it."""
    picks: list[tuple[str, str]] = field(default_factory=list)
    """Questions, each with a section that the customer picked and did not complain of."""
    shared_reply: bool = False
    """Whether the reply also answers other issues, so that it is no answer to keep as it is."""


@dataclass(frozen=True)
class Lessons:
    examples: list[tuple[str, str | None]] = field(default_factory=list)
    """Questions with a source that answers them, or with nothing where none does."""
    proposal: bool = False
    pattern: bool = False


def lessons_of(case: Handling) -> Lessons:
    """Only success teaches. What staff said on purpose stands, even where the customer is dissatisfied."""
    if case.suspended:
        return Lessons()
    if case.satisfaction == "dissatisfied":
        case = replace(case, used=[], response="")
    answers = list(case.reviews)
    succeeded = case.resolved_by_staff and (case.successful or case.satisfaction == "satisfied")
    if succeeded and (case.named is not None or case.used):
        answers = [one for one in answers if one[0] != case.question]
        answers.append((case.question, case.used if case.named is None else case.named))
    elif case.satisfaction == "satisfied" and case.sent and not (case.resolved_by_staff or answers):
        answers.append((case.question, case.sent[-1:]))
    examples = [(question, source) for question, sources in answers for source in labels(sources) if question]
    wrote = succeeded and bool(case.response) and not case.shared_reply
    return Lessons(examples, proposal=wrote and not case.named and not case.used, pattern=wrote)


def labels(source_ids: list[str] | None) -> list[str | None]:
    """Naming no source teaches too: that nothing answers the question."""
    return [*source_ids] if source_ids else [None]


@dataclass(frozen=True)
class Lesson:
    """A customer's question, with the source that answers it, or nothing if staff said that none does."""

    text: str
    source_id: str | None
    learned_at: datetime
    imported: bool = False
    section_id: str | None = None
    kind: Literal["answers", "wrong", "picked"] = "answers"
    """Staff may also say that the section does not answer it, and a customer may have picked the section."""
    customer_id: str | None = None
