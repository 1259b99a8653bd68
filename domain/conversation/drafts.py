"""Proposed answers, and what they are made from."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Citation, Suggestion
from tierone.domain.settings.rule_settings import Rules

Writer = Literal["local", "groq"]
"""`groq` stands for any remote model."""


# Under this relevance of a source, or this chance of its section, a quotation would not even help staff.
_NEAR_SOURCE, _NEAR_SECTION = 0.3, 0.075


class Passage(BaseModel):
    """A section that may answer a question, as plain text. One that format 0001 stored names only its source."""

    source: Citation
    text: str
    whole: bool = False
    """Whether it is the source's only section."""
    chance: float = 0.0
    """That these words answer the question, before the team's own evidence is applied."""
    evidence: dict[str, float] = Field({}, exclude_if=lambda evidence: not evidence)
    """What the chance is worked out from."""
    mismatch: str | None = Field(None, exclude_if=lambda mismatch: not mismatch)
    """Why it is no answer, however alike the words are."""

    @property
    def section_id(self) -> str | None:
        return self.source.section.id if self.source.section else None

    @property
    def heading(self) -> str:
        return self.source.section.heading if self.source.section else self.source.title

    @property
    def url(self) -> str | None:
        return self.source.section.url if self.source.section else self.source.url

    @property
    def suggestion(self) -> Suggestion:
        source = self.source
        return Suggestion(source_id=source.id, title=source.title, heading=self.heading, url=self.url, text=self.text)

    @property
    def label(self) -> str:
        return " › ".join(dict.fromkeys(filter(None, [self.source.title, self.heading])))


class Pattern(BaseModel):
    """An approach that has worked for staff."""

    description: str
    applies_to: str
    approach: str
    successes: int = 1


class Facts(BaseModel):
    """What a handler read from the customer's own record."""

    lines: list[str] = []
    """Sentences for the customer."""
    confidence: float = 0.0
    """The chance that these lines answer the question by themselves."""
    for_staff: list[str] = []
    needs_staff: str | None = None
    """Why the record shows that only staff can settle this."""
    double_charge: bool = False
    """The record shows one, or the customer reports one."""


class Evaluation(BaseModel):
    """A second opinion on a written draft."""

    relevance: float
    accuracy: float
    completeness: float
    tone: float
    problems: list[str] = []
    unsupported: list[str] = []


class Draft(BaseModel):
    text: str
    writer: Writer
    passages: list[Passage] = []
    """Those that the text draws on, the main one first."""
    score: float
    """The chance that it is right, before the team's own evidence is applied."""
    confidence: float | None = None
    evaluation: Evaluation | None = None
    unsupported: list[str] = []

    @property
    def sources(self) -> list[Citation]:
        return [passage.source for passage in self.passages]

    @property
    def source_id(self) -> str | None:
        return self.passages[0].source.id if self.passages else None

    @property
    def section_id(self) -> str | None:
        return self.passages[0].section_id if self.passages else None


def quotable(passages: Sequence[Passage]) -> Passage | None:
    """Gives the first section that is near enough to draft from. A source is at least as relevant as its section."""
    for one in passages:
        relevance = max(one.source.relevance, one.chance)
        if relevance >= _NEAR_SOURCE and one.chance >= _NEAR_SECTION and not one.mismatch:
            source = one.source.model_copy(update={"relevance": relevance})
            return one.model_copy(update={"source": source, "evidence": {}})
    return None


def within_limits(sources: Sequence[Citation], rules: Rules, *, picked: bool = False) -> list[Citation]:
    """Applies the floor and the limits to a reply's sources. What the customer has `picked` is relevant enough."""
    room, kept = {"faq": rules.max_faqs, "doc": rules.max_docs, "resolution": rules.max_resolutions}, []
    for source in sources:
        if (picked or source.relevance >= rules.relevance_floor) and room[source.type]:
            room[source.type] -= 1
            kept.append(source)
    return kept[: rules.max_sources]
