"""Copying every table to another database: a backup, a restore, or a move between SQLite and PostgreSQL."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from typing import get_args

from sqlalchemy import Table, delete, func, select
from sqlalchemy.exc import DatabaseError

from tierone.domain.errors import Refused
from tierone.domain.progress import report_progress
from tierone.stores.mail.mail_tables import OriginalRow
from tierone.stores.sql import shared
from tierone.stores.sql.all_tables import METADATA
from tierone.stores.sql.database import Database, Transaction, sqlite_url
from tierone.stores.sql.tables import RevisionRow, ValueRow

_BATCH, _FILES_BATCH = 2_000, 10


def copy_tables(source: Database, target: Database) -> int:
    """From one moment of the source, in one transaction of the target. Gives the number of rows."""
    # Revisions only ever count up, so the target keeps its own.
    copied, tables = 0, [table for table in METADATA.sorted_tables if table is not RevisionRow.__table__]
    with source.snapshot() as reading, target.write() as writing:
        writing.execute(delete(ValueRow))
        if any(writing.execute(select(table).limit(1)).first() for table in tables):
            raise Refused("The database already holds data. Restore into an empty data folder or database.")
        for number, table in enumerate(tables, 1):
            # A row that points into its own table must follow the row that it points to.
            order = [key.parent.is_not(None) for key in table.foreign_keys if key.column.table is table]
            size = _FILES_BATCH if table is OriginalRow.__table__ else _BATCH
            rows = reading.connection().execute(select(table).order_by(*order), execution_options={"yield_per": size})
            for batch in rows.mappings().partitions(size):
                writing.connection().execute(table.insert(), list(map(dict, batch)))
                copied += len(batch)
            _continue_counting(writing, table)
            report_progress("Copying tables", number, len(tables))
        for topic in get_args(shared.Topic):
            shared.changed(writing, topic)
    return copied


def _continue_counting(session: Transaction, table: Table) -> None:
    if not session.is_sqlite and (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        session.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))


def restore_from(file: Path, target: Database) -> int:
    with tempfile.TemporaryDirectory() as folder:
        try:
            copy = Path(shutil.copyfile(file, Path(folder, "backup")))
            with closing(Database(sqlite_url(copy), target.clock, must_exist=True)) as backup:
                return copy_tables(backup, target)
        except OSError as error:
            raise Refused(f"{file} cannot be read ({error.strerror}).") from error
        except DatabaseError as error:
            raise Refused(f"{file} is not a backup of Tierone, or it is damaged.") from error
