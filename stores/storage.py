"""Opening the storage that the settings name."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib.util import find_spec

from sqlalchemy import URL

from tierone.domain.errors import Unavailable
from tierone.domain.settings.settings import Settings
from tierone.stores.conversations.checkpoints import Checkpoints, SqliteCheckpoints
from tierone.stores.folder import DataFolder
from tierone.stores.knowledge import vectors
from tierone.stores.sql.database import Clock, Database, sqlite_url
from tierone.stores.sql.locks import Locks


@dataclass(frozen=True)
class Storage:
    folder: DataFolder
    db: Database
    chroma: vectors.Chroma
    checkpoints: Checkpoints
    locks: Locks


def open_storage(settings: Settings, clock: Clock, listeners: Mapping[str, Sequence[str]], stack: ExitStack) -> Storage:
    """`stack` closes it."""
    folder = DataFolder(settings.home)
    if not settings.is_shared:
        stack.enter_context(folder.owned())
    db = stack.enter_context(closing(Database(database_url(settings), clock, listeners)))
    locks: Locks
    checkpoints: Checkpoints
    if settings.database_url:
        from tierone.stores.sql.postgres import AdvisoryLocks, PostgresCheckpoints

        url = settings.database_url.get_secret_value()
        locks, checkpoints = AdvisoryLocks(url), PostgresCheckpoints(url)
    else:
        locks, checkpoints = Locks(), SqliteCheckpoints(folder.checkpoints)
    stack.callback(locks.close)
    stack.callback(checkpoints.close)
    with locks.poll("setup"):
        checkpoints.setup()
    chroma = stack.enter_context(vectors.connected(folder.chroma, settings.chroma_url))
    return Storage(folder, db, chroma, checkpoints, locks)


def database_url(settings: Settings) -> str | URL:
    if not settings.database_url:
        return sqlite_url(DataFolder(settings.home).database)
    if not find_spec("procrastinate"):
        raise Unavailable("PostgreSQL needs an extra: install Tierone with `pip install '.[postgres]'`.")
    return settings.database_url.get_secret_value()
