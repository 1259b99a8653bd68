"""Looking after the data: backups, copies, and what is derived from SQL."""

import tempfile
from contextlib import closing
from pathlib import Path

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.deliveries import Deliveries
from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.hindsight_copy import HindsightCopy
from tierone.domain.errors import Refused, Unavailable
from tierone.knowledge.search.index import Index
from tierone.stores.delivery import outbox
from tierone.stores.folder import DataFolder
from tierone.stores.knowledge import vectors
from tierone.stores.sql import shared
from tierone.stores.sql.copies import copy_tables, restore_from
from tierone.stores.sql.database import Database, sqlite_url


class Upkeep:
    def __init__(self, engine: Engine, deliveries: Deliveries) -> None:
        self._engine, self._db, self._deliveries = engine, engine.db, deliveries

    @command
    def describe(self) -> str:
        """After a write to SQL and a search in Chroma."""
        with self._db.write() as session:
            shared.changed(session, "values")
        library = self._engine.library
        library.search("doctor", 1)
        count = len(library.matcher.catalogue.entries)
        held = f"{count} sources" if count else "no knowledge yet: load some with `tierone ingest`"
        waiting = [f" {number} entries wait for {name}." for name, number in self._deliveries.backlog().items()]
        return f"{'SQLite' if self._db.is_sqlite else 'PostgreSQL'} and Chroma work, and hold {held}.{''.join(waiting)}"

    @command
    def back_up(self, file: Path) -> int:
        """Every table at one moment, as one SQLite file. Gives the number of rows."""
        if file.exists():
            raise Refused(f"{file} exists already. Choose another name.")
        try:
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder, file.name)
                draft.touch(mode=0o600)
                with closing(Database(sqlite_url(draft), self._db.clock)) as copy:
                    rows = copy_tables(self._db, copy)
                draft.replace(file)
        except OSError as error:
            raise Unavailable(f"{file} cannot be written ({error.strerror}).") from error
        return rows

    @command
    def restore(self, file: Path) -> int:
        """Into a database that is empty. An older release's backup is migrated in a copy, and stays as it is."""
        with self._engine.storage.locks.hold("knowledge"):
            rows = restore_from(file, self._db)
        self._engine.refit()
        return rows

    @command
    def rebuild_index(self) -> int:
        """Make Chroma hold what SQL calls for, and nothing else. Gives the number of sources."""
        with self._engine.storage.locks.hold("knowledge"):
            self._engine.library.reindex()
            with self._db.write() as session:
                shared.changed(session, "knowledge")
        self._engine.catch_up()
        return len(self._engine.library.matcher.catalogue.entries)

    @command
    def copy_to(self, home: Path) -> None:
        """Fill an empty data folder with all that this desk has, and nothing to send."""
        folder, index = DataFolder(home), self._engine.library.index
        with folder.owned(), closing(Database(sqlite_url(folder.database), self._db.clock)) as copy:
            copy_tables(self._db, copy)
            with copy.write() as session:
                outbox.clear(session)
            with vectors.connected(folder.chroma, None) as chroma:
                index.copy_to(Index(chroma, index.embedder))

    @command
    def restore_decisions(self) -> int:
        copy = self._deliveries.senders.get(HindsightCopy.name)
        if not isinstance(copy, HindsightCopy):
            raise Refused("Set TIERONE_HINDSIGHT_URL first.")
        # An erasure that Hindsight has not heard of would be undone.
        self._deliveries.deliver_to(copy.name)
        if self._deliveries.backlog().get(copy.name):
            raise Unavailable("Hindsight has not caught up with this desk yet. Check it with `tierone doctor`.")
        return copy.restore_decisions()
