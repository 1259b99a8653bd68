"""What other systems are still to be told. Entries commit with the change that they report."""

from collections import Counter
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, func, select, update

from tierone.domain.records.help_desks import HELP_DESKS, help_desk_of
from tierone.domain.records.webhooks import WEBHOOKS
from tierone.stores.mail.mail_tables import WebhookRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import OutboxRow

_LONGEST_PAUSE = 300
# No entry is put off for as long as this, so one that is due later still was put off before the clock stepped back.
_TOO_FAR = timedelta(seconds=_LONGEST_PAUSE + 60)
_WEBHOOKS = select(WebhookRow.id, WebhookRow.events)


def publish(session: Transaction, event: str, subject_id: str) -> None:
    for destination in session.listeners.get(event, ()):
        for lane in _webhooks_for(session, event) if destination == WEBHOOKS else [destination]:
            send(session, lane, event, subject_id)


def lane_of(webhook_id: str) -> str:
    """Each webhook waits for its own receiver only."""
    return f"{WEBHOOKS}/{webhook_id}"


def _webhooks_for(session: Transaction, event: str) -> list[str]:
    # Straight on the connection, so that what the caller has changed so far is not flushed piecemeal.
    hooks = session.connection().execute(_WEBHOOKS)
    return [lane_of(key) for key, events in hooks if event in events]


def send(session: Transaction, destination: str, event: str, subject_id: str) -> None:
    now = session.now
    session.add(OutboxRow(destination=destination, event=event, subject_id=subject_id, created_at=now, due_at=now))


def send_once(session: Transaction, destination: str, event: str) -> None:
    """For an entry that stands for all like it. One may be under way and have missed the news, so two are kept."""
    same = (OutboxRow.state == "due") & (OutboxRow.destination == destination) & (OutboxRow.event == event)
    if session.count(same) < 2:
        send(session, destination, event, "")


def backlog(session: Transaction) -> dict[str, int]:
    """A help desk's threads are counted together."""
    counts = select(OutboxRow.destination, func.count()).where(OutboxRow.state == "due").group_by(OutboxRow.destination)
    waiting = Counter[str]()
    for lane, count in session.execute(counts):
        waiting[help_desk_of(lane) if help_desk_of(lane) in HELP_DESKS else lane] += count
    return dict(waiting)


def lanes(session: Transaction, destination: str) -> list[str]:
    """Each thread in a help desk is a lane, so that its posts keep their order and hold up no other."""
    if destination in HELP_DESKS:
        due = (OutboxRow.state == "due") & OutboxRow.destination.startswith(f"{destination}/")
        first = select(OutboxRow.destination).where(due).group_by(OutboxRow.destination)
        return list(session.scalars(first.order_by(func.min(OutboxRow.seq))))
    return [*map(lane_of, session.scalars(select(WebhookRow.id)))] if destination == WEBHOOKS else [destination]


def waiting(session: Transaction, destination: str, limit: int, *, due_only: bool) -> list[OutboxRow]:
    query = select(OutboxRow).where(OutboxRow.state == "due", OutboxRow.destination == destination)
    # What an outage held up goes before anything newer.
    query = query.where(_is_due(session) | OutboxRow.in_outage) if due_only else query
    entries = list(session.scalars(query.order_by(OutboxRow.seq).limit(limit)))
    if entries and not due_only:
        query = query.where(OutboxRow.seq == entries[0].seq)
    return entries if entries and session.scalar(query.where(_is_due(session)).limit(1)) else []


def _is_due(session: Transaction) -> ColumnElement[bool]:
    """An entry that was never put off is due, whatever the clock says."""
    due_at = OutboxRow.due_at
    return (due_at <= session.now) | (due_at == OutboxRow.created_at) | (due_at > session.now + _TOO_FAR)


def delivered(session: Transaction, entry: OutboxRow) -> None:
    session.execute(delete(OutboxRow).where(OutboxRow.seq == entry.seq))


def failed(
    session: Transaction, entry: OutboxRow, error: str, *, for_good: bool, outage: bool = False, told: float = 0
) -> None:
    """In an outage, all that is due in its lane waits with it. `told` is a pause that the receiver asked for.

    A help desk's connection keeps to a pause that is longer than any here.
    """
    pause = timedelta(seconds=min(told or 2 ** min(entry.attempts, 16), _LONGEST_PAUSE))
    waits = {"error": error, "due_at": session.now + pause, "in_outage": outage}
    if outage:
        lane = (OutboxRow.state == "due") & (OutboxRow.destination == entry.destination)
        session.execute(update(OutboxRow).where(lane, _is_due(session) | OutboxRow.in_outage).values(waits))
    tried = {"attempts": entry.attempts + 1, "state": "failed" if for_good else "due"}
    session.execute(update(OutboxRow).where(OutboxRow.seq == entry.seq).values(waits | tried))


def postpone(session: Transaction, entry: OutboxRow, until: datetime) -> None:
    due_at = min(until, session.now + timedelta(seconds=_LONGEST_PAUSE))
    waits = {"due_at": due_at, "state": "due", "in_outage": False}
    session.execute(update(OutboxRow).where(OutboxRow.seq == entry.seq).values(waits))


def clear(session: Transaction) -> None:
    """For a copy, which must tell nobody anything, now or later."""
    for table in (OutboxRow, WebhookRow):
        session.execute(delete(table))


def webhooks(session: Transaction) -> list[WebhookRow]:
    return list(session.scalars(select(WebhookRow).order_by(WebhookRow.created_at, WebhookRow.id)))


def drop_lane(session: Transaction, lane: str) -> None:
    session.execute(delete(OutboxRow).where(OutboxRow.destination == lane))
