"""What has been learned from each issue: examples and proposals."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from tierone.domain.errors import NotFound
from tierone.domain.learning.lessons import Lesson
from tierone.domain.learning.teaching import Proposal
from tierone.domain.pagination import Page
from tierone.stores.knowledge import sources
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.paging import page
from tierone.stores.sql.tables import CustomerRow, ExampleRow, IssueRow, ProposalRow, SourceRow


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
    # A gap must not seem older than a source that staff knew of, though a replay's clock runs in the past.
    has_gap = any(example.kind == "gap" for example in wanted)
    at = max(session.now, (has_gap and session.scalar(select(func.max(SourceRow.updated_at)))) or session.now)
    for example in dict.fromkeys(example for example in wanted if example not in held):
        session.add(ExampleRow(issue_id=issue.id, **example._asdict(), imported=issue.imported, created_at=at))
    if held.keys() != set(wanted):
        shared.changed(session, "lessons")


def corrections(session: Transaction) -> list[tuple[str, str]]:
    """The latest questions whose category staff changed, with that category."""
    query = select(ExampleRow.text, ExampleRow.label).where(ExampleRow.kind == "category")
    return [
        (text, label or "")
        for text, label in session.execute(query.order_by(ExampleRow.seq.desc()).limit(_MOST_CORRECTIONS))
    ]


def proposal(session: Transaction, proposal_id: str) -> ProposalRow:
    query = select(ProposalRow).where(ProposalRow.id == proposal_id).execution_options(populate_existing=True)
    if row := session.scalar(query):
        return row
    raise NotFound(f"There is no proposal {proposal_id}.")


def proposals_of(session: Transaction, issue_id: str) -> list[ProposalRow]:
    return list(session.scalars(select(ProposalRow).where(ProposalRow.issue_id == issue_id)))


def withdraw(session: Transaction, row: ProposalRow) -> None:
    if row.status == "approved" and row.source_id:
        sources.remove(session, [row.source_id])
    row.status = "withdrawn"


def proposal_of(row: ProposalRow) -> Proposal:
    return Proposal.model_validate(row, from_attributes=True)


def pending_proposals(session: Transaction, cursor: str | None, limit: int) -> Page[Proposal]:
    pending = select(ProposalRow).where(ProposalRow.status == "pending")
    return page(session, pending, [ProposalRow.seq], proposal_of, cursor, limit)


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
