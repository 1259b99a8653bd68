"""Erasing a customer on request, and old records by the retention setting."""

from contextlib import ExitStack
from datetime import timedelta

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.deliveries import Deliveries
from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import Conflict, NotFound
from tierone.domain.records.history import Extent
from tierone.stores.conversations import customers, erasure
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
        self._leave_no_trace()

    def erase_conversation(self, visitor_id: str) -> None:
        """One unverified conversation. Whoever else has or claims its address stays."""
        with self._storage.locks.hold(visitor_id):
            self._storage.checkpoints.delete_thread(visitor_id)
            with self._db.write() as session:
                if (visitor := customers.lock(session, visitor_id)).verified or visitor.linked_to:
                    raise Conflict("This conversation is part of a customer's record now. Reload the page.")
                erasure.erase_visitor(session, visitor, self._bank_of)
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
            removed = erasure.expire_unowned(session, before)
        while True:
            with self._db.read() as session:
                owners = erasure.with_expired(session, before, _EXPIRED_AT_ONCE)
            for owner in owners:
                with self._storage.locks.hold(owner):
                    self._storage.checkpoints.delete_thread(owner)
                    with self._db.write() as session:
                        if customer := session.get(CustomerRow, owner, with_for_update=True):
                            erasure.expire(session, customer, before, self._bank_of)
            removed += len(owners)
            if len(owners) < _EXPIRED_AT_ONCE:
                break
        if removed:
            self._leave_no_trace()

    def _leave_no_trace(self) -> None:
        self._db.scrub()
        self._storage.checkpoints.scrub()
        self._engine.refit()
        self._storage.chroma.scrub()
        self._deliveries.deliver_to("hindsight")
