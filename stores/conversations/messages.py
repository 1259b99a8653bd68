"""Each customer's timeline."""

from datetime import datetime

from sqlalchemy import bindparam, func, select

from tierone.domain.conversation.turn import Line
from tierone.domain.records.customers import Message, Role, new_id
from tierone.stores.delivery import outbox
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import MessageRow

WINDOW = 20
_LINE_LENGTH = 4_000
_NEWER = (
    select(MessageRow.id, MessageRow.seq, MessageRow.role, MessageRow.text)
    .where(MessageRow.customer_id == bindparam("owner"), MessageRow.seq > bindparam("after"))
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
) -> MessageRow:
    row = MessageRow(
        id=new_id(),
        customer_id=customer_id,
        issue_id=issue_id,
        role=role,
        author=author,
        channel=channel,
        subject=subject,
        text=text,
        sent_at=sent_at or session.now,
    )
    session.add(row)
    outbox.publish(session, "message", row.id)
    return row


def caught_up(session: Transaction, customer_id: str, window: list[Line]) -> list[Line]:
    """The conversation's window, with whatever SQL has gained since it was saved."""
    rows = session.execute(_NEWER, {"owner": customer_id, "after": window[-1].seq if window else 0}).all()
    lines = [
        Line(id=key, seq=seq, role=role, type="human" if role == "customer" else "ai", content=text[:_LINE_LENGTH])
        for key, seq, role, text in reversed(rows)
    ]
    return [*window, *lines][-WINDOW:]


def of_customer(session: Transaction, customer_id: str, latest: int | None = None) -> list[Message]:
    query = select(MessageRow).where(MessageRow.customer_id == customer_id).order_by(MessageRow.seq.desc())
    rows = sorted(session.scalars(query.limit(latest)), key=lambda row: (row.sent_at, row.seq))
    return [Message.model_validate(row, from_attributes=True) for row in rows]


def of_issue(session: Transaction, issue_id: str, role: Role) -> list[MessageRow]:
    query = select(MessageRow).where(MessageRow.issue_id == issue_id, MessageRow.role == role)
    return list(session.scalars(query.order_by(MessageRow.seq)))


def last_seq(session: Transaction, issue_id: str) -> int:
    return session.scalar(select(func.max(MessageRow.seq)).where(MessageRow.issue_id == issue_id)) or 0
