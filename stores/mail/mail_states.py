"""What has become of each reply that goes by mail."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select

from tierone.domain.records.mail import MAIL, MailState
from tierone.stores.conversations import issues, messages
from tierone.stores.escalation import notes, tickets
from tierone.stores.mail.mail_tables import MailRow, SentRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import MessageRow, OutboxRow


def of_messages(session: Transaction, message_ids: Sequence[str]) -> dict[str, MailState]:
    """A reply that does not go by mail has no state."""
    states: dict[str, MailState] = {}
    for sent in session.scalars(select(SentRow).where(SentRow.message_id.in_(message_ids))):
        states[sent.message_id] = "dropped" if sent.dropped_at else "sent"
    queued = select(OutboxRow, MessageRow.channel, MessageRow.thread_id).join(
        MessageRow, MessageRow.id == OutboxRow.subject_id
    )
    for entry, channel, thread_id in session.execute(
        queued.where(OutboxRow.destination == MAIL, MessageRow.id.in_(message_ids))
    ):
        if (channel == "email" and not thread_id) or entry.subject_id in states:
            states[entry.subject_id] = "refused" if entry.state == "failed" else "retrying" if entry.error else "queued"
    bounced = select(MailRow.about_id).where(MailRow.held == "bounce", MailRow.about_id.in_(message_ids))
    return states | {key: "bounced" for key in session.scalars(bounced) if key}


def earlier_try(session: Transaction, reply: MessageRow) -> datetime | None:
    """When an earlier mail to this customer, which was put off, is next tried."""
    query = select(func.min(OutboxRow.due_at)).join(MessageRow, MessageRow.id == OutboxRow.subject_id)
    put_off = (OutboxRow.state == "due") & (OutboxRow.destination == MAIL) & OutboxRow.error.is_not(None)
    return session.scalar(query.where(put_off, MessageRow.customer_id == reply.customer_id, MessageRow.seq < reply.seq))


def drop(session: Transaction, entry: OutboxRow) -> None:
    """Staff were called back already for a mail that had been refused."""
    if entry.destination == MAIL and (sent := session.get(SentRow, entry.subject_id)):
        sent.dropped_at = session.now
        if entry.state == "due":
            call_staff_back(session, entry.subject_id, "It was dropped.")


def call_staff_back(session: Transaction, message_id: str, cause: str) -> None:
    """A reply that never arrived cannot be waited on, and has resolved nothing."""
    reply = messages.find(session, message_id)
    if not (reply and reply.issue_id and (latest := tickets.handling(session, reply.issue_id))):
        return
    ticket = tickets.locked(session, latest.id)
    if ticket.status == "resolved" and reply.role == "staff":
        for part in [ticket, *ticket.joined]:
            if tickets.latest(session, part.issue_id) is part:
                part.status, part.resolved_at = "joined" if part.joined_to else "waiting", None
                issue = issues.issue_of(issues.locked(session, part.issue_id))
                unsettled = {"status": "with_staff", "resolved_at": None, "resolved_by": None}
                issues.save(session, ticket.customer_id, issue.model_copy(update=unsettled))
    if ticket.status == "waiting":
        tickets.move(ticket, "assigned" if ticket.assignee else "pending")
        notes.add(session, ticket.issue_id, f"A reply did not arrive, so this needs you again. {cause}", "Tierone")
