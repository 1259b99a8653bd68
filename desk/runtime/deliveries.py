"""Sending what the outbox holds, with retries."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import NotFound, Outage, Refused, Throttled, Unavailable
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.help_desks import HELP_DESKS
from tierone.domain.records.mail import Undelivered
from tierone.stores.delivery import outbox, undelivered
from tierone.stores.mail import mail_states
from tierone.stores.sql.tables import OutboxRow

_BATCH, _TRIES_IN_ORDER = 100, 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    id: str
    """The same at every try."""
    event: str
    subject_id: str
    created_at: datetime
    attempts: int
    lane: str = ""
    """Which of its receivers it is for, where a sender has several."""
    thread_id: str = ""
    """The whole destination, which for a help desk is the id of a thread."""


class NotYet(Exception):
    """It is too early to tell whether the delivery is needed."""

    def __init__(self, until: datetime) -> None:
        self.until = until


class Sender(Protocol):
    name: str
    events: Collection[str]
    in_order: bool
    """Whether an entry that fails holds back those behind it."""

    def send(self, delivery: Delivery) -> None:
        """Raises `Unavailable` to be tried again, `Refused` to give up, and `NotFound` if the record was erased.

        An error's words are kept in the outbox, which erasure does not reach, so they must not quote a customer.
        """


class Deliveries:
    def __init__(self, engine: Engine, senders: Sequence[Sender]) -> None:
        self._engine, self._db = engine, engine.db
        self.senders = {sender.name: sender for sender in senders}

    def deliver_to(self, name: str) -> None:
        """All that is due. A failure ends its lane's round, since what follows would most likely fail too."""
        if sender := self.senders.get(name):
            with self._engine.storage.locks.hold(f"deliver:{name}"):
                with self._db.read() as session:
                    lanes = outbox.lanes(session, name)
                for lane in lanes:
                    while (entries := self._due(sender, lane)) and all(self._send(sender, one) for one in entries):
                        pass

    def backlog(self) -> dict[str, int]:
        with self._db.read() as session:
            return outbox.backlog(session)

    def undelivered(self, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Undelivered]:
        """The oldest first."""
        with self._db.read() as session:
            return undelivered.listed(session, cursor, limit)

    def retry(self, delivery_id: str) -> None:
        with self._db.write() as session:
            outbox.postpone(session, undelivered.get(session, delivery_id), session.now)

    def give_up(self, delivery_id: str) -> None:
        with self._db.write() as session:
            mail_states.drop(session, entry := undelivered.get(session, delivery_id))
            outbox.delivered(session, entry)

    def _due(self, sender: Sender, lane: str) -> list[OutboxRow]:
        with self._db.read() as session:
            return outbox.waiting(session, lane, _BATCH, due_only=not sender.in_order)

    def _send(self, sender: Sender, entry: OutboxRow) -> bool:
        lane = entry.destination.partition("/")[2]
        try:
            sender.send(
                Delivery(
                    entry.id, entry.event, entry.subject_id, entry.created_at, entry.attempts, lane, entry.destination
                )
            )
        except NotFound:
            pass
        except NotYet as wait:
            with self._db.write() as session:
                outbox.postpone(session, entry, wait.until)
            return True
        except Exception as error:
            # An entry that raised a fault of ours must not stay first in line, or nothing behind it would be sent.
            is_known = isinstance(error, Refused | Unavailable)
            fields = {"destination": sender.name, "delivery_id": entry.id}
            log.warning("delivery failed", extra=fields, exc_info=not is_known)
            cause = str(error) if is_known else f"Tierone failed to send it ({type(error).__name__})."
            with self._db.write() as session:
                # A thread's posts keep their order, unless a fault of ours would keep its hand-off back for good.
                is_held = sender.name in HELP_DESKS and (is_known or entry.attempts < _TRIES_IN_ORDER)
                final = isinstance(error, Refused)
                outage = isinstance(error, Outage) or (is_held and not final)
                told = error.seconds if isinstance(error, Throttled) else 0
                outbox.failed(session, entry, cause, for_good=final, outage=outage, told=told)
            return isinstance(error, Refused)
        with self._db.write() as session:
            outbox.delivered(session, entry)
        return True
