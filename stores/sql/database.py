"""The connection to SQLite or PostgreSQL, with its transactions.

Building a statement costs more than running it, so the stores keep those of every turn as constants.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import URL, ColumnElement, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from tierone.domain.errors import Unavailable
from tierone.stores.sql.schema import migrate

Clock = Callable[[], datetime]

_READER_PATIENCE_SECONDS = 0.1
# Another transaction may have begun after this one, or on a machine whose clock is a little ahead.
_CLOCK_SKEW = timedelta(seconds=5)


class Transaction(Session):
    """A session that knows the time, and which destinations listen to which events."""

    now: datetime
    listeners: Mapping[str, Sequence[str]]
    is_sqlite: bool

    def is_ahead(self, moment: datetime | None) -> bool:
        """Whether the time of something that has happened lies ahead, which shows that the clock has stepped back."""
        return moment is not None and moment > self.now + _CLOCK_SKEW

    def count(self, *conditions: ColumnElement[bool]) -> int:
        return self.scalar(select(func.count()).where(*conditions)) or 0


class Database:
    def __init__(
        self,
        url: str | URL,
        clock: Clock,
        listeners: Mapping[str, Sequence[str]] | None = None,
        *,
        must_exist: bool = False,
    ) -> None:
        self.clock, self._listeners = clock, {} if listeners is None else listeners
        self.engine = _engine(make_url(url))
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # SQLite has one writer. Waiting for it here is fair, and quicker than its own polling.
        self._writer: AbstractContextManager[object] = threading.Lock() if self.is_sqlite else nullcontext()
        try:
            with self.write() as session:
                migrate(session.connection(), must_exist)
        except BaseException:
            self.close()
            raise

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction("BEGIN")

    @contextmanager
    def snapshot(self) -> Iterator[Transaction]:
        """A read that sees one moment throughout, as SQLite's all do."""
        with self.read() as session:
            if not self.is_sqlite:
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield session

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        with self._writer, self._transaction("BEGIN IMMEDIATE") as session:
            yield session

    def scrub(self) -> bool:
        """Leaves no trace of deleted rows in the data folder. False if a read in progress still needs them."""
        if not self.is_sqlite:
            return True
        with self._writer:
            return empty_log(Path(self.engine.url.database or ""))

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Transaction]:
        try:
            with Transaction(self.engine, expire_on_commit=False) as session, session.begin():
                session.now, session.listeners, session.is_sqlite = self.clock(), self._listeners, self.is_sqlite
                if self.is_sqlite:
                    session.connection().exec_driver_sql(begin)
                yield session
        except (OperationalError, InterfaceError, PoolTimeout) as error:
            raise unavailable(error) from error


def unavailable(error: Exception) -> Unavailable:
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    return Unavailable(f"The database cannot be used ({cause}). Try again when that is mended.")


def harden(connection: sqlite3.Connection, _: Any = None) -> None:
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def empty_log(file: Path) -> bool:
    """Deleted rows are zeroed, but their old pages linger until SQLite's log is written back and emptied.

    Nothing can be written while this waits for readers, so it soon gives up on them, and then gives False.
    """
    try:
        with closing(sqlite3.connect(file, timeout=_READER_PATIENCE_SECONDS)) as connection:
            is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError as error:
        raise unavailable(error) from error
    return not is_busy


def _engine(url: URL) -> Engine:
    # Parameters are customers' words, which must stay out of errors and so out of logs.
    if url.get_backend_name() != "sqlite":
        url = url.set(drivername="postgresql+psycopg")
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, pool_size=5, max_overflow=10)
    # The driver's own transaction handling is off, so that a writer can take its lock at BEGIN.
    engine = create_engine(url, hide_parameters=True, max_overflow=-1, connect_args={"isolation_level": None})
    event.listen(engine, "connect", harden)
    return engine


def sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))
