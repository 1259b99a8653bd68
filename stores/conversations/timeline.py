"""The times that order a customer's messages, notes and actions, which hold even if the clock steps back."""

from datetime import datetime, timedelta

from sqlalchemy import BindParameter, bindparam, func, select, union_all

from tierone.stores.actions.action_tables import ActionRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import IssueRow, MessageRow, NoteRow

# A mail or a help desk's event bears a time this much before it gets here. What is older was dated back on purpose.
_IN_TRANSIT = timedelta(minutes=5)
_STEP, _RECENT = timedelta(milliseconds=1), 20

_OWNER: BindParameter[str] = bindparam("owner")
_MESSAGES = select(MessageRow.sent_at).where(MessageRow.customer_id == _OWNER).order_by(MessageRow.seq.desc())
_ISSUES = select(IssueRow.id).where(IssueRow.customer_id == _OWNER).order_by(IssueRow.last_at.desc())
_TIMES = union_all(
    select(_MESSAGES.limit(_RECENT).subquery()),
    select(NoteRow.created_at).where(NoteRow.issue_id.in_(_ISSUES.limit(_RECENT))),
    select(ActionRow.created_at).where(ActionRow.customer_id == _OWNER),
).subquery()
_LATEST = select(func.max(_TIMES.c.sent_at))


def time_for(session: Transaction, customer_id: str, given: datetime | None = None) -> datetime:
    """The time given, or else now. While the clock is behind the customer's latest entry, it is just after that."""
    at = given or session.now
    if at < session.now - _IN_TRANSIT:
        return at
    # Straight on the connection, so that what the caller has changed so far is not flushed piecemeal.
    latest: datetime | None = session.connection().scalar(_LATEST, {"owner": customer_id})
    return latest + _STEP if latest and latest > session.now else at
