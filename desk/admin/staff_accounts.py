"""Staff accounts, their sessions and the audit trail."""

import hashlib
import secrets
import threading
import unicodedata
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select

from tierone.desk.admin.keys import MAIN_KEY
from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import Conflict, NotFound, Refused
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.staff import AuditEntry, Member, MemberChange, NewMember, Session
from tierone.stores.access.staff_tables import AuditRow, SessionRow, StaffRow
from tierone.stores.escalation import tickets
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.listing import position_of
from tierone.stores.sql.tables import TicketRow

COMMAND_LINE = "command line"
SESSION_LIFE = timedelta(days=7)

_LAST_SEQ = 10**17
_hasher = PasswordHasher()
# Each hash takes 64 MB, and anyone can ask for one.
_hashing = threading.Semaphore(2)


class Staff:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db
        self._links: dict[str, str] = {}

    @command
    def all(self) -> list[Member]:
        with self._db.read() as session:
            return [_member(row) for row in session.scalars(select(StaffRow).order_by(StaffRow.login))]

    @command
    def add(self, new: NewMember, by: str = COMMAND_LINE) -> Member:
        if (login := login_of(new.name)) in (MAIN_KEY, COMMAND_LINE):
            raise Refused(f"The name {new.name} is reserved.")
        hashed = _hash(new.password)
        with self._engine.storage.locks.hold("staff"), self._db.write() as session:
            if session.scalar(select(StaffRow).where(StaffRow.login == login)):
                raise Conflict(f"There is a member of staff named {new.name} already.")
            row = StaffRow(name=new.name, login=login, role=new.role, password_hash=hashed, created_at=session.now)
            session.add(row)
            _record(session, by, "add_staff", detail=f"{new.name}, {new.role}")
        return _member(row)

    @command
    def change(self, id_or_name: str, change: MemberChange, by: str = COMMAND_LINE) -> Member:
        hashed = change.password and _hash(change.password)
        with self._engine.storage.locks.hold("staff"), self._db.write() as session:
            row = _find(session, id_or_name)
            if change.role and change.role != row.role:
                _keep_an_admin(session, row)
                row.role = change.role
                _record(session, by, "change_role", detail=f"{row.name}, {row.role}")
            if hashed:
                row.password_hash = hashed
                session.execute(delete(SessionRow).where(SessionRow.staff_id == row.id))
                _record(session, by, "change_password", detail=row.name)
        return _member(row)

    @command
    def remove(self, id_or_name: str, by: str = COMMAND_LINE) -> None:
        """Their open tickets go back to the queue."""
        with self._engine.storage.locks.hold("staff"), self._db.write() as session:
            row = _find(session, id_or_name)
            _keep_an_admin(session, row)
            held = select(TicketRow.id).where(TicketRow.is_open(), TicketRow.assignee == row.name)
            for ticket_id in session.scalars(held.order_by(TicketRow.customer_id)).all():
                if (ticket := tickets.locked(session, ticket_id)).status != "resolved":
                    tickets.assign(ticket, None)
                    session.flush()
            _record(session, by, "remove_staff", detail=row.name)
            session.delete(row)

    def by_password(self, name: str, password: str) -> Member | None:
        """An unknown name takes as long as a wrong password."""
        with self._db.read() as session:
            row = session.scalar(select(StaffRow).where(StaffRow.login == login_of(name)))
        hashed = row.password_hash if row else _nobodys_hash()
        try:
            with _hashing:
                _hasher.verify(hashed, _normal(password))
        except VerificationError:
            if row:
                self.record(row.name, "failed_sign_in")
            return None
        return _member(row) if row else None

    def make_link(self, member: Member) -> str:
        """A token that stands for their password, in this process only. The demo prints one."""
        self._links[_digest(token := secrets.token_urlsafe(16))] = member.id
        return token

    def by_link(self, token: str) -> Member | None:
        return next((one for one in self.all() if one.id == self._links.get(_digest(token))), None)

    def sign_in(self, member: Member) -> str:
        """Gives the session's cookie."""
        cookie, csrf = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        with self._db.write() as session:
            session.execute(delete(SessionRow).where(SessionRow.expires_at < session.now))
            ends = session.now + SESSION_LIFE
            session.add(SessionRow(digest=_digest(cookie), staff_id=member.id, csrf=csrf, expires_at=ends))
            _record(session, member.name, "sign_in")
        return cookie

    def session(self, cookie: str) -> Session | None:
        with self._db.read() as session:
            row = session.get(SessionRow, _digest(cookie))
            return Session(member=_member(row.member), csrf=row.csrf) if row and row.expires_at > session.now else None

    def sign_out(self, cookie: str) -> None:
        with self._db.write() as session:
            session.execute(delete(SessionRow).where(SessionRow.digest == _digest(cookie)))

    def record(self, actor: str, action: str, subject: str = "", detail: str = "") -> None:
        with self._db.write() as session:
            _record(session, actor, action, subject, detail)

    def audit(self, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[AuditEntry]:
        """The latest first."""
        with self._db.read() as session:
            query = select(AuditRow).where(AuditRow.seq < position_of(cursor, _LAST_SEQ))
            rows = session.scalars(query.order_by(AuditRow.seq.desc()).limit(limit + 1)).all()
        items = [AuditEntry.model_validate(row, from_attributes=True) for row in rows[:limit]]
        return Page(items=items, next=str(rows[limit - 1].seq) if len(rows) > limit else None)


def login_of(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _find(session: Transaction, id_or_name: str) -> StaffRow:
    named = (StaffRow.id == id_or_name) | (StaffRow.login == login_of(id_or_name))
    if row := session.scalar(select(StaffRow).where(named)):
        return row
    raise NotFound(f"There is no member of staff {id_or_name}.")


def _keep_an_admin(session: Transaction, leaving: StaffRow) -> None:
    if session.scalars(select(StaffRow.id).where(StaffRow.role == "admin")).all() == [leaving.id]:
        raise Conflict(f"{leaving.name} is the only admin. Make another first.")


def _record(session: Transaction, actor: str, action: str, subject: str = "", detail: str = "") -> None:
    session.add(AuditRow(at=session.now, actor=actor, action=action, subject=subject, detail=detail))


def _member(row: StaffRow) -> Member:
    return Member.model_validate(row, from_attributes=True)


def _normal(password: str) -> str:
    """Keyboards differ in how they spell an accent."""
    return unicodedata.normalize("NFKC", password)


def _hash(password: str) -> str:
    with _hashing:
        return _hasher.hash(_normal(password))


@cache
def _nobodys_hash() -> str:
    return _hash(secrets.token_hex())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
