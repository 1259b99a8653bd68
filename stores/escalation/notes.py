"""What staff write to each other."""

from collections.abc import Sequence

from sqlalchemy import select

from tierone.domain.records.tickets import Note
from tierone.stores.knowledge.sources import batches
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import NoteRow


def add(session: Transaction, issue_id: str, text: str, author: str) -> Note:
    note = Note(author=author, text=text, created_at=session.now)
    session.add(NoteRow(issue_id=issue_id, **note.model_dump()))
    return note


def of_issues(session: Transaction, issue_ids: Sequence[str]) -> list[Note]:
    queries = (select(NoteRow).where(NoteRow.issue_id.in_(batch)).order_by(NoteRow.seq) for batch in batches(issue_ids))
    return [Note.model_validate(row, from_attributes=True) for query in queries for row in session.scalars(query)]
