"""The events that help desks have sent."""

from sqlalchemy import select, update

from tierone.domain.records.help_desks import ThreadEvent
from tierone.stores.help_desks import threads
from tierone.stores.help_desks.thread_tables import ThreadEventRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert

_WAITING = ThreadEventRow.event.is_not(None)


def add(session: Transaction, event: ThreadEvent) -> None:
    """One that has come before is passed over."""
    threads.ensure(session, event.thread_id, event.url)
    new = insert(session, ThreadEventRow).values(
        id=f"{event.thread_id}/{event.key}",
        thread_id=event.thread_id,
        email=(event.message and event.message.email) or None,
        event=event.model_dump(mode="json"),
    )
    session.execute(new.on_conflict_do_nothing())


def threads_waiting(session: Transaction) -> list[str]:
    return list(session.scalars(select(ThreadEventRow.thread_id).where(_WAITING).distinct()))


def waiting(session: Transaction, thread_id: str) -> list[tuple[int, ThreadEvent]]:
    query = select(ThreadEventRow).where(ThreadEventRow.thread_id == thread_id, _WAITING)
    return [(row.seq, ThreadEvent.model_validate(row.event)) for row in session.scalars(query.order_by("seq"))]


def settle(session: Transaction, seq: int) -> bool:
    """False if it has been erased meanwhile."""
    settled = update(ThreadEventRow).where(ThreadEventRow.seq == seq).values(event=None, email=None)
    return bool(session.connection().execute(settled).rowcount)


def is_settled(session: Transaction, thread_id: str, key: str) -> bool:
    return bool(session.scalar(select(ThreadEventRow.seq).where(ThreadEventRow.id == f"{thread_id}/{key}", ~_WAITING)))
