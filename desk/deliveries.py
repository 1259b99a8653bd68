"""Sending what the outbox holds, with retries."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from tierone.desk.engine import Engine
from tierone.domain.errors import NotFound, Refused, Unavailable
from tierone.stores import outbox
from tierone.stores.tables import OutboxRow

_BATCH = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    id: str
    """The same at every try."""
    event: str
    subject_id: str
    created_at: datetime
    attempts: int


class Sender(Protocol):
    name: str
    events: Collection[str]
    in_order: bool
    """Whether an entry that fails holds back those behind it."""

    def send(self, delivery: Delivery) -> None:
        """Raises `Unavailable` to be tried again, `Refused` to give up, and `NotFound` if the record was erased."""


class Deliveries:
    def __init__(self, engine: Engine, senders: Sequence[Sender]) -> None:
        self._engine, self._db = engine, engine.db
        self.senders = {sender.name: sender for sender in senders}

    def deliver_to(self, name: str) -> None:
        """All that is due. A failure ends the round, since what follows would most likely fail too."""
        if sender := self.senders.get(name):
            with self._engine.storage.locks.hold(f"deliver:{name}"):
                while (entries := self._due(sender)) and all(self._send(sender, entry) for entry in entries):
                    pass

    def backlog(self) -> dict[str, int]:
        with self._db.read() as session:
            return outbox.backlog(session)

    def _due(self, sender: Sender) -> list[OutboxRow]:
        with self._db.read() as session:
            entries = outbox.waiting(session, sender.name, _BATCH, due_only=not sender.in_order)
            return entries if entries and entries[0].due_at <= session.now else []

    def _send(self, sender: Sender, entry: OutboxRow) -> bool:
        try:
            sender.send(Delivery(entry.id, entry.event, entry.subject_id, entry.created_at, entry.attempts))
        except NotFound:
            pass
        except (Refused, Unavailable) as error:
            log.warning("delivery failed", extra={"destination": sender.name, "delivery_id": entry.id})
            with self._db.write() as session:
                outbox.failed(session, entry, str(error), for_good=isinstance(error, Refused))
            return isinstance(error, Refused)
        with self._db.write() as session:
            outbox.delivered(session, entry)
        return True
