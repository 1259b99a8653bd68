"""The learner. It works out an issue's lessons afresh from how the issue now stands, and replaces the old ones.

So running it twice changes nothing, a reopened or disowned case loses its lessons, and an erased one has none.
"""

from contextlib import suppress

from pydantic import BaseModel

from tierone.domain.conversation.drafts import Pattern
from tierone.domain.errors import NotFound
from tierone.domain.learning.lessons import Handling, Lessons, lessons_of
from tierone.domain.learning.sources import source_of_section
from tierone.domain.learning.teaching import Removal
from tierone.knowledge.learning import reuse
from tierone.knowledge.learning.quotations import quoted_sections
from tierone.nodes.services import Services
from tierone.nodes.state import State
from tierone.stores.conversations import issues
from tierone.stores.learning import lessons, patterns, proposals
from tierone.stores.learning.lesson_inputs import LessonInputs, read_inputs
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import IssueRow, ProposalRow

_PATTERNS_COMPARED = 100


class LearnRequest(BaseModel):
    learn_from: list[str]
    """The ids of issues that have had a resolution, a review or feedback."""


def learn(request: LearnRequest, services: Services) -> State:
    for issue_id in request.learn_from:
        with suppress(NotFound):
            _learn_from(issue_id, services)
    return {}


def _learn_from(issue_id: str, services: Services) -> None:
    """The thinking is done outside the write, which is dropped if the issue has changed meanwhile."""
    with services.db.read() as session:
        inputs = read_inputs(session, issue_id)
    case = inputs.handling
    _add_quoted(case, services)
    taught = lessons_of(case)
    response, signature = case.response if taught.pattern else "", services.policy.voice.signature
    answer, removed = reuse.cleaned(response, inputs.personal, signature, services.library) if response else ("", [])
    pattern = reuse.pattern_of(answer, inputs.category, inputs.source_titles) if answer else None
    known_id = _known_pattern(pattern, inputs.category, services) if pattern else None
    proposed = _proposed(issue_id, case.question, answer, removed, services) if taught.proposal and answer else None
    with services.db.write() as session:
        issue = issues.locked(session, issue_id)
        if (issue.lessons_due, issue.lesson_runs) != inputs.version:
            return
        approved = _settle_proposals(session, issue, inputs, proposed)
        lessons.set_examples(session, issue, _examples(inputs, taught, approved))
        if known_id is None or known_id != issue.pattern_id:
            patterns.withdraw(session, issue)
            if pattern:
                patterns.credit(session, issue, pattern, known_id)
        issue.lessons_due, issue.lesson_runs = 0, issue.lesson_runs + 1


def _add_quoted(case: Handling, services: Services) -> None:
    """A reply that quotes a section or links its heading teaches that section, unless staff named others."""
    if not case.written or any(question == case.question for question, _ in case.sections):
        return
    found = quoted_sections("\n".join(case.written), case.question, case.named or case.used, services.library)
    if case.shared_reply and case.named is None:
        # The reply answers several questions, so only what a search for this one finds is taken for its answer.
        near = {hit.id for hit in services.library.search(case.question, 1)} if case.question else set()
        found, case.used = [key for key in found if source_of_section(key) in near], [*near.intersection(case.used)]
    case.used = list(dict.fromkeys([*map(source_of_section, found)] or case.used))
    case.sections += [(case.question, key) for key in found]


def _known_pattern(pattern: Pattern, category: str, services: Services) -> str | None:
    with services.db.read() as session:
        known = patterns.leading(session, category, _PATTERNS_COMPARED)
    alike = {row.id: reuse.pattern_likeness(services.embedder, pattern.approach, row.approach) for row in known}
    closest = max(alike, key=alike.__getitem__, default=None)
    return closest if closest and alike[closest] > services.settings.pattern_likeness else None


def _proposed(issue_id: str, question: str, answer: str, removed: list[Removal], services: Services) -> ProposalRow:
    row = ProposalRow(issue_id=issue_id, status="pending", question=question, title=reuse.title_of(answer), text=answer)
    row.removed, row.vectors = (
        [one.model_dump() for one in removed],
        reuse.vectors_of(services.embedder, question, answer),
    )
    with services.db.read() as session:
        row.grouped_with = reuse.same_answer(answer, row.vectors, proposals.latest_pending(session, issue_id))
    return row


def _settle_proposals(
    session: Transaction, issue: IssueRow, inputs: LessonInputs, new: ProposalRow | None
) -> list[str]:
    """Proposes this answer if staff have not ruled on one already. Gives the sources that they approved."""
    rows, case, answer = proposals.of_issue(session, issue.id), inputs.handling, new.text if new else ""
    # Staff decide on one that the customer has disputed, and see that they have.
    is_disputed = case.satisfaction == "dissatisfied" and case.resolved_by_staff
    for row in rows:
        if row.status == "pending" and row.text != answer and not is_disputed:
            session.delete(row)
    if new and not any(row.text == answer and row.status != "withdrawn" for row in rows):
        proposals.add(session, new)
    return [row.source_id for row in rows if row.status == "approved" and row.source_id]


def _examples(inputs: LessonInputs, taught: Lessons, approved: list[str]) -> list[lessons.Example]:
    question = inputs.handling.question
    pairs, approved = taught.examples, [*approved, *filter(None, [inputs.answered_by])]
    if approved and question and not inputs.handling.suspended:
        pairs = [*(pair for pair in pairs if pair[1]), *((question, source_id) for source_id in approved)]
    case = inputs.handling
    examples = [
        lessons.Example("source" if source_id else "gap", source_id, text, section_id)
        for text, source_id in pairs
        for section_id in _sections_for(case, text, source_id) or [None]
    ]
    picks = [] if case.suspended or case.satisfaction == "dissatisfied" else case.picks
    for kind, found in (("wrong", case.wrong), ("picked", picks)):
        examples += [lessons.Example(kind, source_of_section(key), text, key) for text, key in found]
    return examples + [lessons.Example("category", inputs.category, question)] * bool(
        inputs.miscategorised and question
    )


def _sections_for(case: Handling, question: str, source_id: str | None) -> list[str | None]:
    return [key for asked, key in case.sections if (asked, source_of_section(key)) == (question, source_id)]
