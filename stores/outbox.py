"""What other systems are still to be told. Entries commit with the change that they report."""

from datetime import timedelta

from sqlalchemy import delete, func, select, update

from tierone.stores.database import Transaction
from tierone.stores.tables import OutboxRow

_LONGEST_PAUSE = 300


def publish(session: Transaction, event: str, subject_id: str) -> None:
    for destination in session.listeners.get(event, ()):
        send(session, destination, event, subject_id)


def send(session: Transaction, destination: str, event: str, subject_id: str) -> None:
    now = session.now
    session.add(OutboxRow(destination=destination, event=event, subject_id=subject_id, created_at=now, due_at=now))


def backlog(session: Transaction) -> dict[str, int]:
    counts = select(OutboxRow.destination, func.count()).where(OutboxRow.state == "due").group_by(OutboxRow.destination)
    return dict(session.execute(counts).all())


def waiting(session: Transaction, destination: str, limit: int, *, due_only: bool) -> list[OutboxRow]:
    query = select(OutboxRow).where(OutboxRow.state == "due", OutboxRow.destination == destination)
    query = query.where(OutboxRow.due_at <= session.now) if due_only else query
    return list(session.scalars(query.order_by(OutboxRow.seq).limit(limit)))


def delivered(session: Transaction, entry: OutboxRow) -> None:
    session.execute(delete(OutboxRow).where(OutboxRow.seq == entry.seq))


def failed(session: Transaction, entry: OutboxRow, error: str, *, for_good: bool) -> None:
    pause = timedelta(seconds=min(2 ** min(entry.attempts, 16), _LONGEST_PAUSE))
    session.execute(
        update(OutboxRow)
        .where(OutboxRow.seq == entry.seq)
        .values(
            attempts=entry.attempts + 1, error=error, due_at=session.now + pause, state="failed" if for_good else "due"
        )
    )


def clear(session: Transaction) -> None:
    session.execute(delete(OutboxRow))
