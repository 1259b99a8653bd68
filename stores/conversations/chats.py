"""What the chat page may show a visitor, and when it last did."""

from sqlalchemy import exists, select

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.records.chat import Visitor
from tierone.domain.records.customers import customer_id, visitor_id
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
    query = query.where((MessageRow.role != "customer") | exists().where(TurnRow.message_id == MessageRow.id))
    query = query.where(MessageRow.sent_at >= row.first_seen_at) if row.linked_to else query
    return list(session.scalars(query.order_by(MessageRow.seq.desc()).limit(_LINES)))[::-1]


def answers_to(session: Transaction, asked: list[MessageRow]) -> dict[str | None, Reply]:
    """Gives the agent's replies to these messages, by the id of the message that holds each."""
    sent = select(TurnRow.reply_message_id, TurnRow.reply).where(TurnRow.message_id.in_([one.id for one in asked]))
    return {key: Reply.model_validate(reply) for key, reply in session.execute(sent) if key}


def note_presence(session: Transaction, owner: str) -> None:
    if session.get(CustomerRow, owner, with_for_update=True):
        first = insert(session, PresenceRow).values(customer_id=owner, seen_at=session.now)
        session.execute(first.on_conflict_do_update(index_elements=["customer_id"], set_={"seen_at": session.now}))
