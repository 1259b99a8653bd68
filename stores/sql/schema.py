"""Bringing a database to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from tierone.domain.errors import Refused

_MIGRATION_LOCK = 7_140_001


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(connection: Connection, must_exist: bool = False) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    config = alembic_config(connection)
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    found = MigrationContext.configure(connection).get_current_revision()
    if must_exist and not found:
        raise Refused("This file is not a backup of Tierone.")
    if found and found not in known:
        raise Refused(
            f"This data was written by a newer release of Tierone (format {found}; this release reads up to "
            f"{known[0]}). Upgrade Tierone. The data has not been changed."
        )
    if found != known[0]:
        command.upgrade(config, "head")
