"""Alembic's entry point. `stores/schema.py` passes the connection in."""

from alembic import context

from tierone.stores.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
