"""Accepting an inquiry, and finishing it once."""

import time
from datetime import datetime

from sqlalchemy import bindparam, select, update

from tierone.domain.conversation.inquiry import Inquiry, Reply, time_of
from tierone.domain.conversation.trace import Trace
from tierone.domain.conversation.turn import Incoming, Line, Meter
from tierone.domain.errors import NotFound, Overtaken
from tierone.domain.records.customers import new_id
from tierone.domain.settings.settings import Settings
from tierone.stores.conversations import customers, erased, messages, timeline
from tierone.stores.help_desks import threads
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, MessageRow, TurnRow

_UNFINISHED = select(TurnRow).where(TurnRow.type.is_(None), TurnRow.customer_id == bindparam("owner"))


def accept(
    session: Transaction,
    inquiry: Inquiry,
    *,
    thread_issue_id: str | None = None,
    for_staff: dict[str, str] | None = None,
    wants_person: bool = False,
    has_unread: bool = False,
    sender_name: str | None = None,
) -> TurnRow:
    """Keep the message before any model sees it. A known `message_id` gives its first turn back."""
    sent_at = time_of(inquiry.sent_at, session.now)
    conversation_id = None if inquiry.verified else inquiry.conversation_id or new_id()
    customer = customers.ensure(session, inquiry.email, sent_at, conversation_id)
    if inquiry.message_id:
        known = select(TurnRow).where(TurnRow.customer_id == customer.id, TurnRow.external_id == inquiry.message_id)
        if first := session.scalar(known):
            return first
        if erased.has_message(session, customer.email, inquiry.message_id, inquiry.text):
            raise NotFound("This message has been erased, and is not taken again.")
    customer.mail_name = sender_name or customer.mail_name
    message = messages.add(
        session,
        customer.id,
        "customer",
        inquiry.text,
        inquiry.channel,
        sent_at=timeline.time_for(session, customer.id, sent_at),
        subject=inquiry.subject,
        author=sender_name,
    )
    row = TurnRow(
        message=message,
        customer_id=customer.id,
        external_id=inquiry.message_id,
        thread_issue_id=thread_issue_id,
        accepted_at=session.now,
        for_staff=for_staff,
        wants_person=wants_person,
        has_unread=has_unread,
    )
    session.add(row)
    session.flush()
    return row


def unfinished(session: Transaction, customer_id: str) -> list[TurnRow]:
    rows = session.scalars(_UNFINISHED, {"owner": customer_id})
    return sorted(rows, key=lambda row: row.message.seq)


def customers_waiting(session: Transaction, accepted_before: datetime) -> list[str]:
    rows = session.execute(select(TurnRow.customer_id, TurnRow.accepted_at).where(TurnRow.type.is_(None)))
    return list(dict.fromkeys(owner for owner, at in rows if at <= accepted_before or session.is_ahead(at)))


def language_at(session: Transaction, customer_id: str, moment: datetime) -> str:
    """That of the last message that had come from the customer by then."""
    own = select(TurnRow.trace).join(TurnRow.message).where(MessageRow.customer_id == customer_id)
    read = own.where(TurnRow.type.is_not(None), TurnRow.accepted_at <= moment)
    return Trace.model_validate(session.scalar(read.order_by(MessageRow.seq.desc()).limit(1)) or {}).language


def count_attempt(session: Transaction, message_id: str) -> None:
    session.execute(update(TurnRow).where(TurnRow.message_id == message_id).values(attempts=TurnRow.attempts + 1))


def incoming(session: Transaction, row: TurnRow) -> Incoming:
    message, customer = row.message, session.get_one(CustomerRow, row.customer_id)
    thread = threads.state_for(session, message)
    return Incoming(
        id=message.id,
        seq=message.seq,
        customer_id=customer.id,
        conversation_id=customer.conversation_id,
        verified=customer.verified,
        text=message.text,
        subject=message.subject,
        sender_name=message.author,
        channel=message.channel,
        sent_at=message.sent_at,
        issue_id=message.issue_id or (thread.issue_id if thread else None),
        thread=thread,
        thread_issue_id=row.thread_issue_id,
        wants_person=row.wants_person,
        has_unread=row.has_unread,
        for_staff=row.for_staff or {},
    )


def claim(session: Transaction, message: Incoming) -> TurnRow:
    """The turn's row, provided that nobody has finished the message, or taken it or its thread, meanwhile."""
    customers.lock(session, message.customer_id)
    row = session.get_one(TurnRow, message.id)
    thread = threads.state_for(session, row.message)
    issue_id = row.message.issue_id or (thread.issue_id if thread else None)
    if row.type or issue_id != message.issue_id or thread != message.thread:
        raise Overtaken
    return row


def finish(
    session: Transaction, row: TurnRow, reply: Reply, trace: Trace, meter: Meter, settings: Settings, *, picked: bool
) -> list[Line]:
    """Stores the outcome, and gives the lines that it adds to the conversation."""
    asked, said = row.message, []
    asked.issue_id = reply.issue_id
    if reply.message:
        answer = messages.add(
            session,
            row.customer_id,
            "agent",
            reply.message,
            asked.channel,
            sent_at=asked.sent_at,
            issue_id=reply.issue_id,
            thread_id=asked.thread_id,
        )
        row.reply_message_id = answer.id
        messages.send(session, answer)
        said.append(answer)
    row.type = "picked" if picked and trace.answered else reply.type
    row.reply, row.trace = reply.model_dump(mode="json"), trace.model_dump(mode="json")
    row.seconds, row.tokens = time.monotonic() - meter.started, meter.input_tokens + meter.output_tokens
    row.cost = (meter.input_tokens * settings.input_price + meter.output_tokens * settings.output_price) / 1e6
    session.flush()
    return [messages.line_of(one, "agent") for one in said]
