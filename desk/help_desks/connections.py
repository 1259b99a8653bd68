"""The health of each connection to a help desk, and the evidence that has been gathered there."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from math import ceil

from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import LockedOut, Throttled, Unavailable
from tierone.domain.policy.budget import Budget, verdicts_needed
from tierone.domain.records.help_desks import HELP_DESKS, Agreement, Connection
from tierone.stores.delivery import outbox
from tierone.stores.help_desks import connections
from tierone.stores.help_desks.thread_tables import ConnectionRow


class Connections:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def all(self) -> list[Connection]:
        """Those that have an address in the settings."""
        return [self.get(name) for name in HELP_DESKS if getattr(self._engine.settings, f"{name}_url")]

    def get(self, name: str) -> Connection:
        with self._db.read() as session:
            row = session.get(ConnectionRow, name)
            known = Connection.model_validate(row, from_attributes=True) if row else Connection(name=name)
            return known.model_copy(update={"waiting": outbox.backlog(session).get(name, 0)})

    @contextmanager
    def calling(self, name: str) -> Iterator[None]:
        """Records how the calls inside went. While the help desk has asked for a pause, no process makes any."""
        with self._db.read() as session:
            row = session.get(ConnectionRow, name)
            if row and row.paused_until and row.paused_until > session.now and not session.is_ahead(row.failed_at):
                raise Throttled(row.error or "", (row.paused_until - session.now).total_seconds())
        try:
            yield
        except Unavailable as error:
            with self._db.write() as session:
                row = connections.ensure(session, name)
                row.error, row.failed_at, row.is_locked_out = str(error), session.now, isinstance(error, LockedOut)
                if isinstance(error, Throttled):
                    row.paused_until = session.now + timedelta(seconds=error.seconds)
            raise
        with self._db.write() as session:
            row = connections.ensure(session, name)
            row.error, row.is_locked_out, row.reached_at = None, False, session.now

    def polled(self, name: str, up_to: datetime | None = None) -> tuple[datetime, datetime]:
        """Gives the time of the first connection, and that up to which changes have been fetched."""
        with self._db.write() as session:
            row = connections.ensure(session, name)
            row.polled_up_to = up_to or row.polled_up_to or row.since
            return row.since, row.polled_up_to

    def agreement(self, days: int, budget: Budget) -> Agreement:
        with self._db.read() as session:
            counts = connections.verdicts(session, session.now - timedelta(days=days))
            starts = [row.since for name in HELP_DESKS if (row := session.get(ConnectionRow, name))]
            age = max((session.now - min(starts, default=session.now)) / timedelta(days=1), 1)
        missing = max(ceil(verdicts_needed(self._engine.policy.rules) - budget.effective_size), 0)
        return Agreement(
            agreed=counts[True],
            differed=counts[False],
            unclear=counts[None],
            verdicts_missing=missing,
            days_to_budget=ceil(missing * age / budget.effective_size) if budget.effective_size else None,
        )
