"""What the chat page may show a visitor, and when it last did."""

from sqlalchemy import exists, select

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.trace import Trace
from tierone.domain.records.chat import Visitor
from tierone.domain.records.customers import customer_id, visitor_id
from tierone.stores.access.staff_tables import StaffRow
from tierone.stores.mail.mail_tables import PresenceRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import CustomerRow, MessageRow, TurnRow

_LINES = 200


def visible(session: Transaction, visitor: Visitor) -> list[MessageRow]:
    """Chat messages, not staff's records of contacts. A linked conversation shows none from before it began."""
    key = visitor_id(visitor.conversation_id) if visitor.conversation_id else customer_id(visitor.email)
    if not (row := session.get(CustomerRow, key)):
        return []
    query = select(MessageRow).where(MessageRow.customer_id == (row.linked_to or row.id), MessageRow.channel == "chat")
    query = query.where(MessageRow.thread_id.is_(None))
    query = query.where((MessageRow.role != "customer") | exists().where(TurnRow.message_id == MessageRow.id))
    query = query.where(MessageRow.sent_at >= row.first_seen_at) if row.linked_to else query
    return list(session.scalars(query.order_by(MessageRow.seq.desc()).limit(_LINES)))[::-1]


def answers_to(session: Transaction, asked: list[MessageRow]) -> dict[str, tuple[Reply, Trace]]:
    """Gives the agent's replies to these messages, by the id of the message that holds each."""
    sent = select(TurnRow.reply_message_id, TurnRow.reply, TurnRow.trace)
    rows = session.execute(sent.where(TurnRow.message_id.in_([one.id for one in asked])))
    return {key: (Reply.model_validate(reply), Trace.model_validate(trace or {})) for key, reply, trace in rows if key}


def members_among(session: Transaction, said: list[MessageRow]) -> set[str]:
    """Gives those of the authors who are members of staff."""
    authors = {one.author for one in said if one.role == "staff"}
    return set(session.scalars(select(StaffRow.name).where(StaffRow.name.in_(authors)))) if authors else set()


def note_presence(session: Transaction, owner: str) -> None:
    if session.get(CustomerRow, owner, with_for_update=True):
        first = insert(session, PresenceRow).values(customer_id=owner, seen_at=session.now)
        session.execute(first.on_conflict_do_update(index_elements=["customer_id"], set_={"seen_at": session.now}))
