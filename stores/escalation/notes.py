"""What staff write to each other."""

from collections.abc import Sequence

from sqlalchemy import select

from tierone.domain.errors import NotFound
from tierone.domain.records.tickets import Note
from tierone.stores.conversations import issues, timeline
from tierone.stores.knowledge.sources import batches
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import NoteRow


def add(session: Transaction, issue_id: str, text: str, author: str) -> Note:
    return Note.model_validate(add_row(session, issue_id, text, author), from_attributes=True)


def add_row(session: Transaction, issue_id: str, text: str, author: str) -> NoteRow:
    at = timeline.time_for(session, issues.get(session, issue_id).customer_id)
    session.add(row := NoteRow(issue_id=issue_id, author=author, text=text, created_at=at))
    session.flush()
    return row


def get(session: Transaction, seq: int) -> NoteRow:
    if row := session.get(NoteRow, seq):
        return row
    raise NotFound("This note has been erased.")


def of_issues(session: Transaction, issue_ids: Sequence[str]) -> list[Note]:
    queries = (select(NoteRow).where(NoteRow.issue_id.in_(batch)).order_by(NoteRow.seq) for batch in batches(issue_ids))
    return [Note.model_validate(row, from_attributes=True) for query in queries for row in session.scalars(query)]
