"""Staff's answers that wait to become knowledge. Those that say the same wait as one, behind the first of them."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import aliased

from tierone.domain.errors import NotFound
from tierone.domain.learning.teaching import Proposal, ProposalStatus
from tierone.domain.pagination import Page
from tierone.stores.knowledge import sources
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.listing import position_of
from tierone.stores.sql.tables import ProposalRow

_COMPARED = 2_000
_FIRST = aliased(ProposalRow)
LEADS = ProposalRow.grouped_with.is_(None) | ~exists().where(_FIRST.id == ProposalRow.grouped_with)
"""It stands for its group. One whose first has been erased stands for itself."""


class Known(NamedTuple):
    id: str
    text: str
    vectors: bytes


def get(session: Transaction, proposal_id: str) -> ProposalRow:
    query = select(ProposalRow).where(ProposalRow.id == proposal_id).execution_options(populate_existing=True)
    if row := session.scalar(query):
        return row
    raise NotFound(f"There is no proposal {proposal_id}.")


def add(session: Transaction, row: ProposalRow) -> None:
    """It stands alone if staff have decided on its group meanwhile."""
    still_open = select(ProposalRow.id).where(ProposalRow.id == row.grouped_with, ProposalRow.status == "pending")
    row.grouped_with, row.created_at = session.scalar(still_open), session.now
    session.add(row)


def of_issue(session: Transaction, issue_id: str) -> list[ProposalRow]:
    return list(session.scalars(select(ProposalRow).where(ProposalRow.issue_id == issue_id)))


def proposal_of(row: ProposalRow) -> Proposal:
    return Proposal.model_validate(row, from_attributes=True)


def latest_pending(session: Transaction, other_than: str) -> list[Known]:
    """The firsts that a proposal of this issue may be grouped with."""
    query = select(ProposalRow.id, ProposalRow.text, ProposalRow.vectors).where(ProposalRow.status == "pending", LEADS)
    query = query.where(ProposalRow.issue_id != other_than).order_by(ProposalRow.seq.desc()).limit(_COMPARED)
    return [Known(key, text, vectors) for key, text, vectors in session.execute(query) if vectors]


def pending(session: Transaction, cursor: str | None, limit: int) -> Page[Proposal]:
    """The most asked first, and then the oldest."""
    behind = select(ProposalRow.grouped_with.label("first"), func.count().label("count"))
    sizes = behind.where(ProposalRow.grouped_with.is_not(None)).group_by(ProposalRow.grouped_with).subquery()
    asked, start = 1 + func.coalesce(sizes.c["count"], 0), position_of(cursor)
    query = select(ProposalRow, asked).outerjoin(sizes, sizes.c["first"] == ProposalRow.id)
    query = query.where(ProposalRow.status == "pending", LEADS).order_by(asked.desc(), ProposalRow.seq)
    rows = session.execute(query.offset(start).limit(limit + 1)).all()
    items = [proposal_of(row).model_copy(update={"asked": count}) for row, count in rows[:limit]]
    return Page(items=items, next=str(start + limit) if len(rows) > limit else None)


def decided(session: Transaction, limit: int) -> list[Proposal]:
    """The latest first."""
    query = select(ProposalRow).where(ProposalRow.decided_at.is_not(None)).order_by(ProposalRow.decided_at.desc())
    return [proposal_of(row) for row in session.scalars(query.limit(limit))]


def decide(
    session: Transaction, row: ProposalRow, status: ProposalStatus, source_id: str | None = None
) -> Sequence[str]:
    """Its group shares its fate, and a source that it had become is deleted. Gives the ids of all their issues."""
    if row.source_id and row.source_id != source_id:
        sources.remove(session, [row.source_id])
        row = session.scalar(select(ProposalRow).where(ProposalRow.id == row.grouped_with)) or row
    row.status, row.source_id, row.decided_at = status, source_id, None if status == "pending" else session.now
    row.grouped_with = None
    behind = ProposalRow.grouped_with == row.id
    session.execute(update(ProposalRow).where(behind).values(status=status, source_id=source_id))
    return [row.issue_id, *session.scalars(select(ProposalRow.issue_id).where(behind))]
