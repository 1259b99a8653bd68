"""How far each mailbox has been read, and whether it could be reached."""

from pydantic import TypeAdapter

from tierone.domain.records.mail import Cursor, MailboxState
from tierone.stores.mail.mail_tables import MailboxRow
from tierone.stores.sql.database import Database, Transaction

_CURSOR = TypeAdapter(Cursor)


class Mailboxes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def cursor(self, mailbox: str) -> Cursor | None:
        with self._db.read() as session:
            row = session.get(MailboxRow, mailbox)
            return _CURSOR.validate_python(row.cursor) if row and row.cursor else None

    def move(self, cursor: Cursor) -> None:
        with self._db.write() as session:
            save_cursor(session, cursor)

    def checked(self, mailbox: str, problem: str | None) -> None:
        with self._db.write() as session:
            session.merge(MailboxRow(mailbox=mailbox, checked_at=session.now, problem=problem))

    def state(self, mailbox: str) -> MailboxState | None:
        with self._db.read() as session:
            row = session.get(MailboxRow, mailbox)
            return MailboxState(checked_at=row.checked_at, problem=row.problem) if row else None


def save_cursor(session: Transaction, cursor: Cursor) -> None:
    stored = _CURSOR.dump_python(cursor, mode="json")
    session.merge(MailboxRow(mailbox=cursor.mailbox, cursor=stored, checked_at=session.now, problem=None))
