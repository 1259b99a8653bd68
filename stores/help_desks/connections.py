"""The health of each help desk's connection, and how the drafts have fared there."""

from collections import Counter
from datetime import datetime

from sqlalchemy import func, select

from tierone.stores.help_desks.thread_tables import ConnectionRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import ReviewRow, TicketRow


def ensure(session: Transaction, name: str) -> ConnectionRow:
    session.execute(insert(session, ConnectionRow).values(name=name, since=session.now).on_conflict_do_nothing())
    return session.get_one(ConnectionRow, name)


def verdicts(session: Transaction, since: datetime) -> Counter[bool | None]:
    """On the drafts of the tickets that staff answered in a help desk, by their reply or else by a review."""
    reviewed = select(ReviewRow.correct).where(
        ReviewRow.issue_id == TicketRow.issue_id, ReviewRow.created_at >= TicketRow.created_at
    )
    verdict = func.coalesce(TicketRow.draft_correct, reviewed.order_by(ReviewRow.seq).limit(1).scalar_subquery())
    answered = select(verdict.label("verdict")).where(
        TicketRow.thread_id.is_not(None),
        TicketRow.successful.is_(True),
        TicketRow.score > 0,
        TicketRow.resolved_at >= since,
    )
    rows = answered.subquery()
    return Counter(dict(session.execute(select(rows.c.verdict, func.count()).group_by(rows.c.verdict)).all()))
