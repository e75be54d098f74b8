"""Create the tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _require_column(name: str, kind: Any = sa.Text, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _parent(name: str, column: str, **options: Any) -> sa.Column[Any]:
    link = sa.ForeignKey(column, ondelete="CASCADE")
    return sa.Column(name, sa.Text, link, nullable=False, **options)


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    op.create_table(
        "conversations",
        _require_column("id", primary_key=True),
        _require_column("owner", index=True),
        _require_column("title"),
        _require_column("updated_at", moment),
    )
    op.create_table(
        "uploads",
        _parent("conversation_id", "conversations.id", primary_key=True),
        _require_column("name", primary_key=True),
        _require_column("created_at", moment),
        _require_column("upload"),
    )
    op.create_table(
        "runs",
        _require_column("id", primary_key=True),
        _parent("conversation_id", "conversations.id", index=True),
        _require_column("created_at", moment),
        _require_column("request"),
        sa.Column("report", sa.Text),
        sa.Column("workflow_id", sa.Text),
        sa.Column("executor", sa.Text),
        _require_column("waiting", sa.Boolean),
        _require_column("priority", sa.Integer),
        _require_column("portable", sa.Boolean),
        _require_column("own_key", sa.Boolean),
        _require_column("crashes", sa.Integer),
        _require_column("resumed_at", sa.Integer),
        _require_column("seconds", sa.Double),
        _require_column("stop_requested", sa.Boolean),
        sa.Column("awaited_decision", sa.Text),
    )
    op.create_table(
        "events",
        _require_column("id", sa.Integer, primary_key=True),
        _parent("run_id", "runs.id", index=True),
        _require_column("event"),
    )
    op.create_table(
        "counters",
        _require_column("key", primary_key=True),
        _require_column("amount", sa.BigInteger),
        _require_column("expires", sa.Double),
    )
    op.create_table(
        "memos",
        _parent("run_id", "runs.id", primary_key=True),
        _require_column("key", primary_key=True),
        _require_column("value"),
    )
