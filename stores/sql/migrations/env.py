"""Alembic's entry point. `stores/sql/schema.py` passes the connection in."""

from typing import Literal

from alembic import context

from tierone.stores.sql.all_tables import METADATA
from tierone.stores.sql.tables import UtcTime


def _render(kind: str, item: object, _: object) -> str | Literal[False]:
    """A migration must not depend on the code of a later release."""
    return "sa.DateTime()" if isinstance(item, UtcTime) else False


connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=METADATA, render_as_batch=True, render_item=_render)
with context.begin_transaction():
    context.run_migrations()
