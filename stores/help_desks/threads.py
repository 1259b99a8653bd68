"""Threads in other help desks, and what of ours belongs to each."""

from datetime import timedelta

from sqlalchemy import delete, select

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.turn import InThread
from tierone.domain.records.customers import new_id
from tierone.domain.records.help_desks import CHANGED, ThreadLink, help_desk_of
from tierone.stores.conversations import issues
from tierone.stores.delivery import outbox
from tierone.stores.help_desks.thread_tables import ThreadEventRow, ThreadRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import IssueRow, MessageRow, OutboxRow, ReviewRow, TicketRow, TurnRow


def ensure(session: Transaction, thread_id: str, url: str) -> ThreadRow:
    new = {"id": thread_id, "url": url, "conversation_id": new_id(), "status": "agent", "as_of": 0, "wants_note": True}
    session.execute(insert(session, ThreadRow).values(**new).on_conflict_do_nothing())
    return get(session, thread_id)


def get(session: Transaction, thread_id: str) -> ThreadRow:
    """The row is not locked. Its writers change only their own columns, or hold the lock of its customer."""
    return session.get_one(ThreadRow, thread_id)


def state_for(session: Transaction, message: MessageRow) -> InThread | None:
    if not message.thread_id:
        return None
    silent = get(session, message.thread_id).silent
    own = [one for one in open_tickets(session, message.thread_id) if one.customer_id == message.customer_id]
    return InThread(id=message.thread_id, silent=silent, issue_id=own[-1].issue_id if silent and own else None)


def open_tickets(session: Transaction, thread_id: str) -> list[TicketRow]:
    query = select(TicketRow).where(TicketRow.thread_id == thread_id, TicketRow.is_open())
    return list(session.scalars(query.order_by(TicketRow.seq)))


def latest_message(session: Transaction, thread_id: str, *, on_an_issue: bool = False) -> MessageRow | None:
    query = select(MessageRow).where(MessageRow.thread_id == thread_id)
    query = query.where(MessageRow.issue_id.is_not(None)) if on_an_issue else query
    return session.scalar(query.order_by(MessageRow.seq.desc()).limit(1))


def of_issue(session: Transaction, issue_id: str) -> str | None:
    """The thread in which the customer last wrote about it, if that was in one."""
    query = select(MessageRow.thread_id).where(MessageRow.issue_id == issue_id, MessageRow.role == "customer")
    return session.scalar(query.order_by(MessageRow.seq.desc()).limit(1))


def link_of(session: Transaction, issue_id: str) -> ThreadLink | None:
    key = of_issue(session, issue_id)
    return ThreadLink(help_desk=help_desk_of(key), url=get(session, key).url) if key else None


def has_written_since(session: Transaction, asked: MessageRow) -> bool:
    later = select(MessageRow.seq).where(MessageRow.thread_id == asked.thread_id, MessageRow.seq > asked.seq)
    return bool(session.scalar(later.where(MessageRow.role == "customer").limit(1)))


def unfinished(session: Transaction, thread_id: str) -> list[TurnRow]:
    own = select(MessageRow.id).where(MessageRow.thread_id == thread_id)
    return list(session.scalars(select(TurnRow).where(TurnRow.message_id.in_(own), TurnRow.type.is_(None))))


def has_news(session: Transaction, thread_id: str) -> bool:
    """Whether something has happened in it that has not been read yet."""
    unread = select(OutboxRow.seq).filter_by(state="due", destination=thread_id, event=CHANGED)
    unapplied = select(ThreadEventRow.seq).where(
        ThreadEventRow.thread_id == thread_id, ThreadEventRow.event.is_not(None)
    )
    return bool(session.scalar(unread.limit(1)) or session.scalar(unapplied.limit(1)) or unfinished(session, thread_id))


def replies_today(session: Transaction, thread_id: str) -> int:
    recent = MessageRow.sent_at > session.now - timedelta(days=1)
    return session.count(MessageRow.thread_id == thread_id, MessageRow.role == "agent", recent)


def call_staff(session: Transaction, thread_id: str, ticket_id: str = "") -> None:
    """From now on the agent is silent there. The thread is opened for staff, with the ticket's note."""
    thread = get(session, thread_id)
    if not thread.silent or thread.wants_note or thread.status == "agent":
        outbox.send(session, thread_id, "thread.hand_off", ticket_id)
    thread.silent = True


def turn_of(session: Transaction, reply: MessageRow) -> TurnRow | None:
    query = select(TurnRow).where(TurnRow.customer_id == reply.customer_id, TurnRow.reply_message_id == reply.id)
    return session.scalar(query)


def retract_reply(session: Transaction, reply: MessageRow) -> None:
    """Takes back a reply that was never posted, so that it is not counted, reviewed or learned from."""
    if turn := turn_of(session, reply):
        said = Reply.model_validate(turn.reply)
        turn.reply_message_id, turn.type = None, turn.type if said.ticket_id else "ignored"
        session.execute(delete(ReviewRow).where(ReviewRow.id == said.review_id, ReviewRow.correct.is_(None)))
    if reply.issue_id and session.get(IssueRow, reply.issue_id):
        issue = issues.issue_of(issues.locked(session, reply.issue_id))
        kept = [one for one in issue.attempts if one.at != reply.sent_at]
        issues.save(session, reply.customer_id, issue.model_copy(update={"attempts": kept, "offer": None}))
    session.execute(delete(MessageRow).where(MessageRow.id == reply.id))
