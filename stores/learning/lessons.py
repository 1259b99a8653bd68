"""What has been learned from each issue: examples, filled gaps and disputed lessons."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from tierone.domain.conversation.drafts import Draft
from tierone.domain.learning.lessons import Lesson
from tierone.domain.learning.teaching import Dispute, Taught
from tierone.stores.learning import proposals
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, ExampleRow, IssueRow, ReviewRow, SourceRow, TicketRow


class Example(NamedTuple):
    kind: str
    label: str | None
    text: str
    section_id: str | None = None


_MOST_CORRECTIONS = 1_000


def set_examples(session: Transaction, issue: IssueRow, wanted: Sequence[Example]) -> None:
    rows = session.scalars(select(ExampleRow).where(ExampleRow.issue_id == issue.id))
    held = {Example(row.kind, row.label, row.text, row.section_id): row for row in rows}
    for example in held.keys() - wanted:
        session.delete(held[example])
    add_examples(session, issue, [example for example in wanted if example not in held])
    if held.keys() != set(wanted):
        shared.changed(session, "lessons")


def add_examples(session: Transaction, issue: IssueRow, examples: Sequence[Example]) -> None:
    # A gap must not seem older than a source that staff knew of, though a replay's clock runs in the past.
    has_gap = any(example.kind == "gap" for example in examples)
    at = max(session.now, (has_gap and session.scalar(select(func.max(SourceRow.updated_at)))) or session.now)
    for example in dict.fromkeys(examples):
        session.add(ExampleRow(issue_id=issue.id, **example._asdict(), imported=issue.imported, created_at=at))


def corrections(session: Transaction) -> list[tuple[str, str]]:
    """The latest questions whose category staff changed, with that category."""
    query = select(ExampleRow.text, ExampleRow.label).where(ExampleRow.kind == "category")
    return [
        (text, label or "")
        for text, label in session.execute(query.order_by(ExampleRow.seq.desc()).limit(_MOST_CORRECTIONS))
    ]


def taught_by(ticket: TicketRow) -> Taught | None:
    """Nothing, for one that was handed back or whose verdict was undone."""
    named = [part.source_ids for part in [ticket, *ticket.joined] if part.source_ids is not None]
    source_ids = [key for own in named for key in own] if named else None
    if ticket.successful is None:
        return None
    return Taught(successful=ticket.successful, source_ids=source_ids, draft_correct=ticket.draft_correct)


def were_given_by_staff(session: Transaction, issue_id: str) -> bool:
    """Whether staff approved an answer from this issue, or named what answers it."""
    return bool(_given_by_staff(session, issue_id))


def disputes(session: Transaction, limit: int) -> list[Dispute]:
    """The oldest first."""
    query = select(IssueRow).where(IssueRow.disputed_at.is_not(None)).order_by(IssueRow.disputed_at).limit(limit)
    return [
        Dispute(
            issue_id=row.id,
            question=row.question,
            comment=row.comment,
            source_ids=_given_by_staff(session, row.id),
            disputed_at=row.disputed_at,
        )
        for row in session.scalars(query).all()
    ]


def _given_by_staff(session: Transaction, issue_id: str) -> list[str]:
    approved = [
        row.source_id for row in proposals.of_issue(session, issue_id) if row.status == "approved" and row.source_id
    ]
    named = [*session.scalars(select(TicketRow.source_ids).filter_by(issue_id=issue_id, successful=True))]
    for review in session.scalars(select(ReviewRow).filter_by(issue_id=issue_id, correct=True)):
        named.append(review.source_ids or [*filter(None, [Draft.model_validate(review.draft).source_id])])
    return list(dict.fromkeys([*approved, *(key for own in named for key in own or [])]))


def issues_with_gap(session: Transaction, texts: Collection[str]) -> list[str]:
    """Gives the ids of the issues whose questions are among these, and are taught as unanswered."""
    query = select(ExampleRow.issue_id).where(ExampleRow.kind == "gap", ExampleRow.text.in_(texts))
    return list(session.scalars(query))


def of_filled_gaps(session: Transaction, limit: int) -> dict[str, dict[str, str]]:
    """The questions of the gaps that were filled last, by the id of the source and then of the issue."""
    query = select(ExampleRow.label, ExampleRow.issue_id, ExampleRow.text).join(IssueRow)
    query = query.where(ExampleRow.kind == "source", ExampleRow.label == IssueRow.answered_by)
    found: dict[str, dict[str, str]] = {}
    for source_id, issue_id, text in session.execute(query.order_by(ExampleRow.seq.desc()).limit(limit)):
        found.setdefault(source_id or "", {})[issue_id] = text
    return found


def learned_examples(session: Transaction) -> list[Lesson]:
    """Each question that teaches search, the oldest first."""
    row = ExampleRow
    query = select(row.text, row.label, row.created_at, row.imported, row.section_id, row.kind)
    pickers = select(row.seq, CustomerRow.id).join(IssueRow, IssueRow.id == row.issue_id).join(CustomerRow)
    verified = dict(session.execute(pickers.where(row.kind == "picked", CustomerRow.verified)).all())
    return [
        Lesson(
            text, label, at, imported, section_id, kind if kind in ("wrong", "picked") else "answers", verified.get(seq)
        )
        for text, label, at, imported, section_id, kind, seq in session.execute(
            query.add_columns(row.seq).where(row.kind != "category").order_by(row.seq)
        )
    ]


def questions_of(session: Transaction, customer_id: str) -> list[str]:
    return list(
        session.scalars(select(ExampleRow.text).join(IssueRow).where(IssueRow.customer_id == customer_id).distinct())
    )
