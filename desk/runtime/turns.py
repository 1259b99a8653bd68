"""Running turns: each message is kept first, and then takes effect once, in its customer's order."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from langchain_core.runnables import RunnableConfig

from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.conversation.turn import Incoming, Meter, Recalled
from tierone.domain.errors import NotFound, Overtaken, Unavailable
from tierone.nodes.recall import Accepted
from tierone.stores.conversations import turns
from tierone.stores.sql.database import unavailable
from tierone.stores.sql.tables import TurnRow

# A message that has failed this often may be what brings the process down.
_MOST_ATTEMPTS = 3
_FAILED = {"model_error": "The agent failed on this message."}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receipt:
    """Stands for a message that is safely kept."""

    message_id: str
    customer_id: str
    conversation_id: str | None = None
    """What an unverified writer calls their conversation, which stays so after staff link it."""

    @classmethod
    def of(cls, row: TurnRow, inquiry: Inquiry) -> "Receipt":
        return cls(row.message_id, row.customer_id, None if inquiry.verified else inquiry.conversation_id)


class Turns:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def accept(self, inquiries: Sequence[Inquiry], *, wants_person: bool = False) -> list[Receipt]:
        """All or none."""
        with self._db.write() as session:
            return [Receipt.of(turns.accept(session, one, wants_person=wants_person), one) for one in inquiries]

    def finish(self, receipt: Receipt) -> Reply:
        """Run the message, after any earlier one of its customer. One that has been run gives its reply again."""
        owner, reply = receipt.customer_id, None
        while reply is None:
            with self._engine.storage.locks.hold(owner):
                owner, reply = self._finish_up_to(receipt.message_id, owner)
        reply.conversation_id = receipt.conversation_id or reply.conversation_id
        return reply

    def finish_abandoned(self, older_than: timedelta) -> None:
        """The messages that a crash or an outage left without a reply."""
        with self._db.read() as session:
            waiting = turns.customers_waiting(session, session.now - older_than)
        for owner in waiting:
            with self._engine.storage.locks.hold(owner):
                while self._run_next(owner, None):
                    pass

    def _finish_up_to(self, message_id: str, owner: str) -> tuple[str, Reply | None]:
        """Gives no reply, and the new owner, if staff have linked the conversation meanwhile."""
        while self._run_next(owner, message_id):
            pass
        with self._db.read() as session:
            if not (row := session.get(TurnRow, message_id)):
                raise NotFound("This customer has been erased.")
            return row.customer_id, Reply.model_validate(row.reply) if row.reply else None

    def _run_next(self, owner: str, last_id: str | None) -> bool:
        """Run the customer's earliest unfinished message. Says whether there may be more, up to `last_id`."""
        with self._db.read() as session:
            rows = turns.unfinished(session, owner)
            if not rows or (last_id and last_id not in (row.message_id for row in rows)):
                return False
            row, message = rows[0], turns.incoming(session, rows[0])
        self._engine.services.embedder.start(message.words)
        if message.id != last_id:
            with self._db.write() as session:
                turns.count_attempt(session, message.id)
        meter = Meter.start(self._engine.settings.turn_deadline_seconds)
        accepted = Accepted(message=message, meter=meter)
        try:
            self._run(self._as_failed(accepted) if row.attempts >= _MOST_ATTEMPTS else accepted)
        except Overtaken:
            return True
        return message.id != last_id

    def _run(self, accepted: Accepted) -> None:
        engine, checkpoints, message = self._engine, self._engine.storage.checkpoints, accepted.message
        engine.catch_up()
        state: Any = {"accepted": accepted.model_dump(mode="json")}
        try:
            # In a context of its own, the run is no child of a caller's chain, so no caller can stream its drafts.
            Context().run(engine.graph.invoke, state, _thread_of(message), durability="exit")
            checkpoints.prune([message.customer_id])
        except (Overtaken, Unavailable):
            raise
        except checkpoints.faults as error:
            # A checkpoint that could not be saved is caught up from SQL.
            with self._db.read() as session:
                if session.get_one(TurnRow, message.id).type is None:
                    raise unavailable(error) from error
        except Exception:
            if message.for_staff == _FAILED:
                raise
            log.exception("turn failed", extra={"message_id": message.id})
            failed = self._as_failed(accepted)
            with suppress(Exception):
                failed.reading = failed.reading or engine.classifier.read(message.words)
            self._run(failed)

    def _as_failed(self, accepted: Accepted) -> Accepted:
        """Marks the message for staff. It keeps what the failed run had read, so that fraud stays pressing."""
        message, reading = accepted.message, None
        # The checkpoint may be what is broken.
        with suppress(Exception):
            left = Recalled.model_validate(self._engine.graph.get_state(_thread_of(message)).values)
            reading = left.reading if left.message.id == message.id else None
        self._engine.storage.checkpoints.delete_thread(message.customer_id)
        return Accepted(
            message=message.model_copy(update={"for_staff": _FAILED}), meter=accepted.meter, reading=reading
        )


def _thread_of(message: Incoming) -> RunnableConfig:
    return {"configurable": {"thread_id": message.customer_id}}
