"""Marks that outlive an erasure, so that a retry or a repeated import brings nothing back. Each is a hash."""

import json
from collections.abc import Sequence
from hashlib import sha256

from sqlalchemy import select

from tierone.stores.knowledge.sources import batches
from tierone.stores.mail.mail_tables import MarkRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import CustomerRow, IssueRow, MessageRow, TurnRow


def mark_all(session: Transaction, customer_ids: Sequence[str]) -> None:
    """Marks these customers' imported tickets, and those of their messages that came with an id."""
    sent = (
        select(CustomerRow.email, TurnRow.external_id, MessageRow.text)
        .join_from(TurnRow, MessageRow, MessageRow.id == TurnRow.message_id)
        .join(CustomerRow, CustomerRow.id == TurnRow.customer_id)
        .where(TurnRow.customer_id.in_(customer_ids), TurnRow.external_id.is_not(None))
    )
    imported = select(IssueRow.id).where(IssueRow.customer_id.in_(customer_ids), IssueRow.imported)
    if marks := [{"mark": _mark(*row)} for query in (sent, imported) for row in session.execute(query)]:
        session.execute(insert(session, MarkRow).on_conflict_do_nothing(), marks)


def has_message(session: Transaction, email: str, message_id: str, text: str) -> bool:
    """The words count too, so that a caller who numbers messages from 1 can begin again."""
    return session.get(MarkRow, _mark(email, message_id, text)) is not None


def among_imported(session: Transaction, issue_ids: Sequence[str]) -> list[str]:
    by_mark = {_mark(key): key for key in issue_ids}
    queries = (select(MarkRow.mark).where(MarkRow.mark.in_(batch)) for batch in batches(list(by_mark)))
    return [by_mark[mark] for query in queries for mark in session.scalars(query)]


def _mark(*parts: str | None) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()
