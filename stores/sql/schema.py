"""Bringing a database to this release's schema."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from tierone.domain.errors import Refused

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATION_LOCK = 7_140_001
_MIGRATIONS = Path(__file__).with_name("migrations")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config


def migrate(connection: Connection, must_exist: bool = False) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    # Each migration's file begins with its number, so a desk that is up to date starts without importing Alembic.
    known = sorted((file.name[:4] for file in _MIGRATIONS.glob("versions/[0-9]*.py")), reverse=True)
    is_set_up = inspect(connection).has_table("alembic_version")
    found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() if is_set_up else None
    if must_exist and not found:
        raise Refused("This file is not a backup of Tierone.")
    if found and found not in known:
        raise Refused(
            f"This data was written by a newer release of Tierone (format {found}; this release reads up to "
            f"{known[0]}). Upgrade Tierone. The data has not been changed."
        )
    if found != known[0]:
        from alembic import command

        command.upgrade(alembic_config(connection), "head")
