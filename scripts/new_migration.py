"""Write a migration for the difference between the tables in the code and those that the migrations make.

uv run python scripts/new_migration.py 0002 "Add a column"
"""

import sys

from alembic import command
from sqlalchemy import create_engine

from tierone.stores.sql.schema import alembic_config

if __name__ == "__main__":
    number, message = sys.argv[1:]
    with create_engine("sqlite://").begin() as connection:
        config = alembic_config(connection)
        command.upgrade(config, "head")
        command.revision(config, message, autogenerate=True, rev_id=number)
