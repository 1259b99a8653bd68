"""The checkpointer, which holds each conversation's latest state and no history."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver

from tierone.stores.sql.database import empty_log, harden


class Checkpoints(BaseCheckpointSaver[str]):
    """A saver that can prune, and that the desk can scrub and close."""

    faults: tuple[type[Exception], ...] = ()
    """What it raises when its storage cannot be used."""

    def setup(self) -> None:
        raise NotImplementedError

    def scrub(self) -> bool:
        """Leaves no trace of deleted threads in the data folder. False if a read in progress still needs them."""
        return True

    def close(self) -> None:
        raise NotImplementedError


class SqliteCheckpoints(SqliteSaver, Checkpoints):
    faults = (sqlite3.OperationalError,)

    def __init__(self, path: Path) -> None:
        connection = sqlite3.connect(path, check_same_thread=False)
        harden(connection)
        # A checkpoint that a power cut loses is caught up from SQL, so it need not wait for the disk.
        connection.execute("PRAGMA synchronous=NORMAL")
        super().__init__(connection)
        self._path = path

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        """The library's SQLite saver has none of its own."""
        latest = "(SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ?1)"
        with self.cursor() as cursor:
            for table in ("writes", "checkpoints"):
                cursor.executemany(
                    f"DELETE FROM {table} WHERE thread_id = ?1 AND checkpoint_id < {latest}",
                    [(thread_id,) for thread_id in thread_ids],
                )

    def scrub(self) -> bool:
        with self.lock:
            return empty_log(self._path)

    def close(self) -> None:
        self.conn.close()
