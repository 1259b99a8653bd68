"""Each customer's timeline."""

from datetime import datetime

from sqlalchemy import bindparam, func, select

from tierone.domain.conversation.turn import Incoming, Line
from tierone.domain.errors import Outdated, Refused
from tierone.domain.records.customers import Message, Role, new_id
from tierone.domain.text import clip
from tierone.stores.conversations import timeline
from tierone.stores.delivery import outbox
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import MessageRow, TurnRow

WINDOW = 20
_LINE_LENGTH, _TOLD = 4_000, 10
_LATEST = (
    select(MessageRow.seq)
    .where(MessageRow.customer_id == bindparam("owner"))
    .order_by(MessageRow.seq.desc())
    .limit(WINDOW)
)


def add(
    session: Transaction,
    customer_id: str,
    role: Role,
    text: str,
    channel: str,
    *,
    sent_at: datetime | None = None,
    issue_id: str | None = None,
    subject: str | None = None,
    author: str | None = None,
    thread_id: str | None = None,
) -> MessageRow:
    row = MessageRow(
        id=new_id(),
        customer_id=customer_id,
        issue_id=issue_id,
        role=role,
        author=author,
        thread_id=thread_id,
        channel=channel,
        subject=subject,
        text=text,
        sent_at=sent_at or timeline.time_for(session, customer_id),
    )
    session.add(row)
    outbox.publish(session, "message", row.id)
    return row


def send(session: Transaction, reply: MessageRow) -> None:
    outbox.publish(session, "reply.sent", reply.id)
    if reply.thread_id:
        outbox.send(session, reply.thread_id, "reply.sent", reply.id)


def caught_up(session: Transaction, customer_id: str, window: list[Line]) -> list[Line]:
    """The conversation's window. An index says whether it differs from SQL, and only the lines it lacks are read."""
    latest, lines = session.scalars(_LATEST, {"owner": customer_id}).all(), {line.seq: line for line in window}
    if missing := set(latest).difference(lines):
        rows = session.scalars(select(MessageRow).where(MessageRow.seq.in_(missing)))
        lines |= {row.seq: line_of(row, row.role) for row in rows}
    return [lines[seq] for seq in reversed(latest) if seq in lines]


def line_of(message: MessageRow | Incoming, role: str) -> Line:
    kind = "human" if role == "customer" else "ai"
    return Line(
        id=message.id,
        seq=message.seq,
        role=role,
        type=kind,
        content=message.text[:_LINE_LENGTH],
        channel=message.channel,
        sent_at=message.sent_at,
    )


def of_customer(session: Transaction, customer_id: str, latest: int | None = None) -> list[Message]:
    query = select(MessageRow).where(MessageRow.customer_id == customer_id).order_by(MessageRow.seq.desc())
    rows = sorted(session.scalars(query.limit(latest)), key=lambda row: (row.sent_at, row.seq))
    return [Message.model_validate(row, from_attributes=True) for row in rows]


def of_issue(session: Transaction, issue_id: str, role: Role) -> list[MessageRow]:
    query = select(MessageRow).where(MessageRow.issue_id == issue_id, MessageRow.role == role)
    return list(session.scalars(query.order_by(MessageRow.seq)))


def ids_on(session: Transaction, issue_id: str) -> list[str]:
    return list(session.scalars(select(MessageRow.id).where(MessageRow.issue_id == issue_id)))


def answers_on(session: Transaction, issue_id: str) -> list[MessageRow]:
    """Gives what staff wrote on the issue and what the agent answered, without its notices."""
    answered = (
        select(TurnRow.reply_message_id)
        .join(TurnRow.message)
        .where(MessageRow.issue_id == issue_id, TurnRow.type.in_(["automated", "picked"]))
    )
    is_answer = (MessageRow.role == "staff") | MessageRow.id.in_(session.scalars(answered).all())
    return list(
        session.scalars(select(MessageRow).where(MessageRow.issue_id == issue_id, is_answer).order_by(MessageRow.seq))
    )


def require_seen(session: Transaction, customer_id: str, last_seen: str | None, sending: str | None, by: str) -> None:
    """Any later message of the conversation counts, on whatever issue, but for the first try of this very reply."""
    if last_seen is None:
        return
    if not (seen := find(session, last_seen)) or seen.customer_id != customer_id:
        raise Refused(f"last_seen: this conversation has no message {last_seen}.")
    query = select(MessageRow).where(MessageRow.customer_id == customer_id, MessageRow.seq > seen.seq)
    later = session.scalars(query.order_by(MessageRow.seq.desc()).limit(_TOLD)).all()
    if unseen := [row for row in reversed(later) if (row.role, row.author, row.text) != ("staff", by, sending)]:
        names = {"customer": "The customer", "agent": "Tierone"}
        lines = [f"{names.get(row.role, row.author)}: “{clip(row.text, 400)}”" for row in unseen]
        raise Outdated("\n".join(["Nothing was done, because this came in meanwhile.", *lines]), later[0].id)


def last_seq(session: Transaction, issue_id: str) -> int:
    return session.scalar(select(func.max(MessageRow.seq)).where(MessageRow.issue_id == issue_id)) or 0


def find(session: Transaction, message_id: str) -> MessageRow | None:
    return session.scalar(select(MessageRow).where(MessageRow.id == message_id))


def last_by_a_person(session: Transaction, issue_id: str, *, written: bool = False) -> MessageRow | None:
    """With `written`, a call counts only if there is nothing else."""
    query = select(MessageRow).where(MessageRow.issue_id == issue_id, MessageRow.role != "agent")
    query = query.order_by(MessageRow.channel == "phone") if written else query
    return session.scalar(query.order_by(MessageRow.seq.desc()).limit(1))
