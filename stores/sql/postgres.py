"""The locks and the checkpointer on PostgreSQL, which several processes share."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import LiteralString

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.rows import DictRow, dict_row
from psycopg_pool import ConnectionPool
from sqlalchemy import make_url

from tierone.stores.conversations.checkpoints import Checkpoints
from tierone.stores.sql.database import unavailable
from tierone.stores.sql.locks import Locks

Connection = psycopg.Connection[DictRow]

_LOCK_CONNECTIONS = 50
_CHECKPOINT_CONNECTIONS = 4
_WAIT_SECONDS = 25


def conninfo(url: str) -> str:
    return make_url(url).set(drivername="postgresql").render_as_string(hide_password=False)


def _pool(url: str, size: int) -> ConnectionPool[Connection]:
    options = {"autocommit": True, "row_factory": dict_row}
    return ConnectionPool(
        conninfo(url),
        connection_class=Connection,
        kwargs=options,
        min_size=1,
        max_size=size,
        max_idle=30,
        timeout=_WAIT_SECONDS,
        reconnect_timeout=5,
        check=ConnectionPool.check_connection,
        open=True,
    )


class AdvisoryLocks(Locks):
    """From a pool of their own, so that turns which wait on a model cannot starve those that want to record."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._pool = _pool(url, _LOCK_CONNECTIONS)

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        # This process's own waiters queue without a connection.
        with super().hold(name), self._locking("SELECT pg_advisory_lock(%s) IS NOT NULL AS held", name):
            yield

    def if_free(self, name: str) -> AbstractContextManager[bool]:
        return self._locking("SELECT pg_try_advisory_lock(%s) AS held", name)

    @contextmanager
    def _locking(self, statement: LiteralString, name: str) -> Iterator[bool]:
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        with ExitStack() as stack:
            try:
                connection = self._pool.getconn()
                stack.callback(self._release, connection)
                [row] = connection.execute(statement, [key])
            except psycopg.OperationalError as error:
                raise unavailable(error) from error
            yield row["held"]

    def _release(self, connection: Connection) -> None:
        # A lost connection has let go of its lock already.
        with suppress(psycopg.OperationalError):
            connection.execute("SELECT pg_advisory_unlock_all()")
        self._pool.putconn(connection)

    def close(self) -> None:
        self._pool.close()


class PostgresCheckpoints(PostgresSaver, Checkpoints):
    faults = (psycopg.OperationalError,)

    def __init__(self, url: str) -> None:
        self._pool = _pool(url, _CHECKPOINT_CONNECTIONS)
        super().__init__(self._pool)

    def close(self) -> None:
        self._pool.close()
