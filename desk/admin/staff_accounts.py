"""Staff accounts, their sessions and the audit trail."""

import secrets
import threading
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from tierone.desk.admin.keys import MAIN_KEY, digest_of
from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.errors import Conflict, Refused
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.customers import customer_id
from tierone.domain.records.staff import AuditEntry, Member, MemberChange, NewMember, Session, login_of
from tierone.stores.access import accounts
from tierone.stores.access.staff_tables import SessionRow, StaffRow
from tierone.stores.conversations import customers
from tierone.stores.escalation import tickets

COMMAND_LINE = "command line"
SESSION_LIFE = timedelta(days=7)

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
            return [_member(row) for row in accounts.listed(session)]

    @command
    def add(self, new: NewMember, by: str = COMMAND_LINE) -> Member:
        if (login := login_of(new.name)) in (MAIN_KEY, COMMAND_LINE):
            raise Refused(f"The name {new.name} is reserved.")
        hashed = _hash(new.password)
        with self._engine.storage.locks.hold("staff"), self._db.write() as session:
            if accounts.named(session, login):
                raise Conflict(f"There is a member of staff named {new.name} already.")
            row = StaffRow(name=new.name, login=login, role=new.role, password_hash=hashed, created_at=session.now)
            session.add(row)
            accounts.record(session, by, "add_staff", detail=f"{new.name}, {new.role}")
        return _member(row)

    @command
    def change(self, id_or_name: str, change: MemberChange, by: str = COMMAND_LINE) -> Member:
        hashed = change.password and _hash(change.password)
        with self._engine.storage.locks.hold("staff"), self._db.write() as session:
            row = accounts.get(session, id_or_name)
            if change.role and change.role != row.role:
                accounts.keep_an_admin(session, row)
                accounts.record(session, by, "change_role", detail=f"{row.name}: {row.role} → {change.role}")
                row.role = change.role
            if hashed:
                row.password_hash = hashed
                accounts.end_sessions(session, staff_id=row.id)
                accounts.record(session, by, "change_password", detail=row.name)
        return _member(row)

    @command
    def remove(self, id_or_name: str, by: str = COMMAND_LINE) -> None:
        """Their open tickets go back to the queue."""
        with self._engine.storage.locks.hold("staff"), self._db.write() as session:
            row = accounts.get(session, id_or_name)
            accounts.keep_an_admin(session, row)
            tickets.unassign_all(session, row.name)
            accounts.record(session, by, "remove_staff", detail=row.name)
            session.delete(row)

    def by_password(self, name: str, password: str) -> Member | None:
        """An unknown name takes as long as a wrong password."""
        with self._db.read() as session:
            row = accounts.named(session, name)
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
        self._links[digest_of(token := secrets.token_urlsafe(16))] = member.id
        return token

    def by_link(self, token: str) -> Member | None:
        return next((one for one in self.all() if one.id == self._links.get(digest_of(token))), None)

    def sign_in(self, member: Member) -> str:
        """Gives the session's cookie."""
        cookie, csrf = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        with self._db.write() as session:
            accounts.end_sessions(session)
            ends = session.now + SESSION_LIFE
            session.add(SessionRow(digest=digest_of(cookie), staff_id=member.id, csrf=csrf, expires_at=ends))
            accounts.record(session, member.name, "sign_in")
        return cookie

    def session(self, cookie: str) -> Session | None:
        with self._db.read() as session:
            row = session.get(SessionRow, digest_of(cookie))
            return Session(member=_member(row.member), csrf=row.csrf) if row and row.expires_at > session.now else None

    def sign_out(self, cookie: str) -> None:
        with self._db.write() as session:
            accounts.end_sessions(session, digest=digest_of(cookie))

    def record(self, actor: str, action: str, subject: str = "", detail: str = "") -> None:
        with self._db.write() as session:
            accounts.record(session, actor, action, subject, detail)

    def record_inquiries(self, actor: str, route: str, inquiries: Sequence[Inquiry]) -> None:
        """Each is recorded against the customer whose record it joins, or else whose address it claims."""
        with self._db.write() as session:
            for one in inquiries:
                known = None if one.verified else customers.owner_of_visit(session, one.conversation_id)
                owner, verified = (known.id, known.verified) if known else (customer_id(one.email), one.verified)
                accounts.record(session, actor, "write_as_customer", owner, f"route: {route}, verified: {verified}")

    def audit(self, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[AuditEntry]:
        """The latest first."""
        with self._db.read() as session:
            return accounts.audit(session, cursor, limit)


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
