"""Erasing a customer on request, and old records by the retention setting."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.deliveries import Deliveries
from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import Conflict, NotFound
from tierone.domain.records.history import Extent
from tierone.stores.conversations import customers, erasure
from tierone.stores.knowledge.vectors import key_of
from tierone.stores.sql.tables import CustomerRow

_EXPIRED_AT_ONCE = 500


class Erasure:
    def __init__(self, engine: Engine, deliveries: Deliveries) -> None:
        self._engine, self._db, self._storage, self._deliveries = engine, engine.db, engine.storage, deliveries
        self._bank_of = engine.services.memory.bank_of if engine.services.memory else None

    @command
    def erase(self, email: str) -> None:
        """With every unverified conversation that claimed the address. A turn in progress is waited for."""
        with self._db.read() as session:
            owners = sorted(customers.ids_with_address(session, email))
        with ExitStack() as held:
            for owner in owners:
                held.enter_context(self._storage.locks.hold(owner))
                # Before SQL, so that a crash cannot leave a checkpoint that no record leads to.
                self._storage.checkpoints.delete_thread(owner)
            with self._db.write() as session:
                if not erasure.erase(session, email, owners, self._bank_of):
                    raise NotFound(f"There is no customer {email}.")
                erasure.note_traces(session)
        self._leave_no_trace()

    def erase_conversation(self, visitor_id: str) -> None:
        """One unverified conversation. Whoever else has or claims its address stays."""
        with self._storage.locks.hold(visitor_id):
            self._storage.checkpoints.delete_thread(visitor_id)
            with self._db.write() as session:
                if (visitor := customers.lock(session, visitor_id)).verified or visitor.linked_to:
                    raise Conflict("This conversation is part of a customer's record now, and is erased only with it.")
                erasure.erase_visitor(session, visitor, self._bank_of)
                erasure.note_traces(session)
        self._leave_no_trace()

    def extent(self, customer_id: str) -> Extent:
        """What would go with this customer, or with this unverified conversation alone."""
        with self._db.read() as session:
            return erasure.extent(session, session.get_one(CustomerRow, customer_id))

    def expire(self) -> None:
        if not (days := self._engine.settings.retention_days):
            return
        before = self._db.clock() - timedelta(days=days)
        with self._db.write() as session:
            if removed := erasure.expire_unowned(session, before):
                erasure.note_traces(session)
        while True:
            with self._db.read() as session:
                owners = erasure.with_expired(session, before, _EXPIRED_AT_ONCE)
            for owner in owners:
                with self._storage.locks.hold(owner):
                    self._storage.checkpoints.delete_thread(owner)
                    with self._db.write() as session:
                        if customer := session.get(CustomerRow, owner, with_for_update=True):
                            erasure.expire(session, customer, before, self._bank_of)
                        erasure.note_traces(session)
            removed += len(owners)
            if len(owners) < _EXPIRED_AT_ONCE:
                break
        if removed:
            self._leave_no_trace()

    def finish(self) -> None:
        """Clears what erasures have left outside the tables. A job repeats it, since a long read holds it up."""
        self._clear("logs", lambda: all([self._db.scrub(), self._storage.checkpoints.scrub()]))
        self._clear("vectors", self._scrub_vectors)

    def _leave_no_trace(self) -> None:
        self.finish()
        self._deliveries.deliver_to("hindsight")

    def _clear(self, place: erasure.Traces, scrub: Callable[[], bool]) -> None:
        with self._db.read() as session:
            notes = erasure.notes_of_traces(session, place)
        if notes and scrub():
            with self._db.write() as session:
                erasure.drop_notes(session, notes)

    def _scrub_vectors(self) -> bool:
        self._engine.refit()
        library = self._engine.library
        index = library.index
        # A refit removes only what this process had learned. An example that goes needlessly is embedded again.
        index.examples.remove(list(index.examples.keys().difference(map(key_of, library.matcher.texts.texts))))
        for collection in (index.examples, index.chunks, index.headings):
            collection.clear_other_embedders()
        self._storage.chroma.scrub()
        return True
