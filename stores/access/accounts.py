"""Staff accounts, their sessions and the audit trail."""

from sqlalchemy import delete, select

from tierone.domain.errors import Conflict, NotFound
from tierone.domain.pagination import Page
from tierone.domain.records.staff import AuditEntry, login_of
from tierone.stores.access.staff_tables import AuditRow, SessionRow, StaffRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.listing import position_of

_LAST_SEQ = 10**17


def keep_an_admin(session: Transaction, leaving: StaffRow) -> None:
    if session.scalars(select(StaffRow.id).where(StaffRow.role == "admin")).all() == [leaving.id]:
        raise Conflict(f"{leaving.name} is the only admin. Make another first.")


def record(session: Transaction, actor: str, action: str, subject: str = "", detail: str = "") -> None:
    session.add(AuditRow(at=session.now, actor=actor, action=action, subject=subject, detail=detail))


def listed(session: Transaction) -> list[StaffRow]:
    return list(session.scalars(select(StaffRow).order_by(StaffRow.login)))


def named(session: Transaction, name: str) -> StaffRow | None:
    return session.scalar(select(StaffRow).where(StaffRow.login == login_of(name)))


def get(session: Transaction, id_or_name: str) -> StaffRow:
    if row := session.get(StaffRow, id_or_name) or named(session, id_or_name):
        return row
    raise NotFound(f"There is no member of staff {id_or_name}.")


def end_sessions(session: Transaction, *, staff_id: str = "", digest: str = "") -> None:
    """Ends this member's sessions or this one session, and any that has expired."""
    chosen = (SessionRow.staff_id == staff_id) | (SessionRow.digest == digest)
    session.execute(delete(SessionRow).where(chosen | (SessionRow.expires_at < session.now)))


def audit(session: Transaction, cursor: str | None, limit: int) -> Page[AuditEntry]:
    query = select(AuditRow).where(AuditRow.seq < position_of(cursor, _LAST_SEQ))
    rows = session.scalars(query.order_by(AuditRow.seq.desc()).limit(limit + 1)).all()
    items = [AuditEntry.model_validate(row, from_attributes=True) for row in rows[:limit]]
    return Page(items=items, next=str(rows[limit - 1].seq) if len(rows) > limit else None)
