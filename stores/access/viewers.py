"""Who has an issue's page open."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select

from tierone.stores.access.staff_tables import StaffRow, ViewerRow
from tierone.stores.sql.database import Transaction

FRESH = timedelta(seconds=2)
# An open page asks again every 3 to 15 seconds.
_GONE_AFTER = timedelta(seconds=20)


def of_issue(session: Transaction, issue_id: str) -> dict[str, datetime]:
    query = select(StaffRow.name, ViewerRow.seen_at).join(ViewerRow).where(ViewerRow.issue_id == issue_id)
    seen = session.execute(query.where(ViewerRow.seen_at > session.now - _GONE_AFTER))
    return {name: at for name, at in seen if not session.is_ahead(at)}


def note(session: Transaction, issue_id: str, staff_id: str) -> None:
    is_stale = (ViewerRow.issue_id == issue_id) | (ViewerRow.seen_at < session.now - _GONE_AFTER)
    session.execute(delete(ViewerRow).where(ViewerRow.staff_id == staff_id, is_stale))
    session.add(ViewerRow(issue_id=issue_id, staff_id=staff_id, seen_at=session.now))
