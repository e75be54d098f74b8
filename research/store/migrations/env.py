"""Alembic's entry point. `research.store.database` hands it the connection."""

from alembic import context

from research.store.schema import Row

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
