"""Taking customers' records out of SQL, and queueing the same for Hindsight."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from sqlalchemy import Column, ColumnElement, Select, delete, exists, func, select

from tierone.domain.records.customers import new_id
from tierone.domain.records.history import Extent
from tierone.stores.conversations import erased
from tierone.stores.delivery import outbox
from tierone.stores.knowledge.sources import batches
from tierone.stores.learning import patterns
from tierone.stores.mail import mails
from tierone.stores.mail.mail_tables import MailRow
from tierone.stores.sql import shared
from tierone.stores.sql.all_tables import METADATA
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import (
    CustomerRow,
    DecisionRow,
    ExampleRow,
    IssueRow,
    MessageRow,
    ProposalRow,
    SourceRow,
    TurnRow,
    ValueRow,
)

BankOf = Callable[[str], str] | None
"""Names a customer's bank, where Hindsight is in use."""

Traces = Literal["vectors", "logs"]
"""Where something is still left when the rows are gone."""


def note_traces(session: Transaction) -> None:
    """The notes commit with the erasure, so that it is finished even after a crash."""
    session.add_all(ValueRow(name=f"traces/{place}/{new_id()}", value={}) for place in get_args(Traces))


def notes_of_traces(session: Transaction, place: Traces) -> list[str]:
    return list(session.scalars(select(ValueRow.name).where(ValueRow.name.startswith(f"traces/{place}/"))))


def drop_notes(session: Transaction, notes: Sequence[str]) -> None:
    for batch in batches(notes):
        session.execute(delete(ValueRow).where(ValueRow.name.in_(batch)))


def erase(session: Transaction, email: str, customer_ids: Sequence[str], bank_of: BankOf) -> int:
    """Gives the number of rows that held the address."""
    _remove_records(session, customer_ids, bank_of)
    deletions = (delete(column.table).where(column == email) for column in _columns("address"))
    mentions = mails.erase_mentions(session, email)
    return mentions + sum(session.connection().execute(deletion).rowcount for deletion in deletions)


def erase_visitor(session: Transaction, visitor: CustomerRow, bank_of: BankOf) -> None:
    """Where nobody else has the address, all that names it goes too."""
    if not session.scalar(select(exists().where(CustomerRow.email == visitor.email, CustomerRow.id != visitor.id))):
        erase(session, visitor.email, [visitor.id], bank_of)
        return
    _remove_records(session, [visitor.id], bank_of)
    session.execute(delete(CustomerRow).where(CustomerRow.id == visitor.id))


def extent(session: Transaction, row: CustomerRow) -> Extent:
    owners = select(CustomerRow.id).where(CustomerRow.email == row.email if row.verified else CustomerRow.id == row.id)
    issues = select(IssueRow.id).where(IssueRow.customer_id.in_(owners))
    messages = select(MessageRow.id).where(MessageRow.customer_id.in_(owners))
    queries: dict[str, Select[Any]] = {
        "issues": issues,
        "messages": messages,
        "mails": select(MailRow.id).where(MailRow.message_id.in_(messages)),
        "unverified_conversations": owners.where(CustomerRow.id != row.id, CustomerRow.linked_to.is_(None)),
        "approved_answers": select(SourceRow.id).where(
            SourceRow.id.in_(select(ProposalRow.source_id).where(ProposalRow.issue_id.in_(issues)))
        ),
    }
    counts = {name: session.scalar(select(func.count()).select_from(one.subquery())) for name, one in queries.items()}
    return Extent.model_validate(counts)


def _remove_records(session: Transaction, customer_ids: Sequence[str], bank_of: BankOf) -> None:
    erased.mark_all(session, customer_ids)
    _remove_issues(session, IssueRow.customer_id.in_(customer_ids))
    for bank in map(bank_of, customer_ids) if bank_of else []:
        _remove_decisions(session, DecisionRow.pseudonym == bank)
        outbox.publish(session, "memory.erased", bank)


def with_expired(session: Transaction, before: datetime, limit: int) -> list[str]:
    """Customers who have something that is past the retention period."""
    by_issue = select(IssueRow.customer_id).where(_expired_issue(before))
    by_message = select(MessageRow.customer_id).where(_expired_stray(before))
    return list(session.scalars(by_issue.union(by_message).limit(limit)))


def expire(session: Transaction, customer: CustomerRow, before: datetime, bank_of: BankOf) -> None:
    """A customer with nothing left goes too, unless the team supplied their profile."""
    own_issues = (IssueRow.customer_id == customer.id) & _expired_issue(before)
    own = MessageRow.customer_id == customer.id
    expired = own & (MessageRow.issue_id.in_(select(IssueRow.id).where(own_issues)) | _expired_stray(before))
    if bank_of and customer.verified:
        for message_id in session.scalars(select(MessageRow.id).where(expired)).all():
            outbox.publish(session, "memory.erased", f"{bank_of(customer.id)}/{message_id}")
    session.execute(delete(MessageRow).where(expired).execution_options(synchronize_session=False))
    _remove_issues(session, own_issues)
    has_more = session.scalar(select(exists().where(own) | exists().where(IssueRow.customer_id == customer.id)))
    if customer.profile is None and not has_more:
        session.delete(customer)


def expire_unowned(session: Transaction, before: datetime) -> int:
    deletions = (delete(column.table).where(column < before) for column in _columns("expiring"))
    return sum(session.connection().execute(deletion).rowcount for deletion in deletions)


def _expired_issue(before: datetime) -> ColumnElement[bool]:
    return (IssueRow.status == "resolved") & (IssueRow.last_at < before) & (IssueRow.resolved_at < before)


def _expired_stray(before: datetime) -> ColumnElement[bool]:
    """A message on no issue, such as a greeting, unless it is still to be answered."""
    unanswered = exists().where(TurnRow.message_id == MessageRow.id, TurnRow.type.is_(None))
    return MessageRow.issue_id.is_(None) & (MessageRow.sent_at < before) & ~unanswered


def _remove_issues(session: Transaction, which: ColumnElement[bool]) -> None:
    for issue in session.scalars(select(IssueRow).where(which, IssueRow.pattern_id.is_not(None))).all():
        patterns.withdraw(session, issue)
    _remove_decisions(session, DecisionRow.issue_id.in_(select(IssueRow.id).where(which)))
    session.execute(delete(IssueRow).where(which).execution_options(synchronize_session=False))
    shared.changed(session, "lessons")


def _remove_decisions(session: Transaction, which: ColumnElement[bool]) -> None:
    for key, category in session.execute(select(DecisionRow.id, DecisionRow.category).where(which)).all():
        outbox.publish(session, "decision.erased", f"{category}/{key}")
    session.execute(delete(DecisionRow).where(which).execution_options(synchronize_session=False))
    shared.changed(session, "decisions")


def _columns(role: str) -> Iterator[Column[Any]]:
    return (column for table in METADATA.sorted_tables for column in table.columns if column.info.get("role") == role)


def rewind(session: Transaction, start: datetime) -> int:
    """Remove every issue from `start` on, with all that was learned from it. Gives their number."""
    later = IssueRow.last_at >= start
    for issue in session.scalars(select(IssueRow).where(later, IssueRow.pattern_id.is_not(None))).all():
        patterns.withdraw(session, issue)
    session.flush()
    sql = session.connection()
    sql.execute(delete(DecisionRow).where(DecisionRow.decided_at >= start))
    sql.execute(delete(MessageRow).where(MessageRow.sent_at >= start))
    removed = sql.execute(delete(IssueRow).where(later)).rowcount
    # A source counts as filling the gaps that are older than it, so both move back together.
    back = datetime.now(UTC) - session.now
    for source in session.scalars(select(SourceRow)):
        source.updated_at -= back
    for gap in session.scalars(select(ExampleRow).where(ExampleRow.kind == "gap")):
        gap.created_at -= back
    return removed
