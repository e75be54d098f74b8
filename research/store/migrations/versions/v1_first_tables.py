"""Create the tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _required(name: str, kind: Any = sa.Text, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _parent(name: str, column: str, **options: Any) -> sa.Column[Any]:
    link = sa.ForeignKey(column, ondelete="CASCADE")
    return sa.Column(name, sa.Text, link, nullable=False, **options)


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    op.create_table(
        "conversations",
        _required("id", primary_key=True),
        _required("owner", index=True),
        _required("title"),
        _required("updated_at", moment),
    )
    op.create_table(
        "uploads",
        _parent("conversation_id", "conversations.id", primary_key=True),
        _required("name", primary_key=True),
        _required("created_at", moment),
        _required("upload"),
    )
    op.create_table(
        "runs",
        _required("id", primary_key=True),
        _parent("conversation_id", "conversations.id", index=True),
        _required("created_at", moment),
        _required("request"),
        sa.Column("report", sa.Text),
        sa.Column("workflow_id", sa.Text),
        sa.Column("executor", sa.Text),
        _required("waiting", sa.Boolean),
        _required("priority", sa.Integer),
        _required("portable", sa.Boolean),
        _required("own_key", sa.Boolean),
        _required("crashes", sa.Integer),
        _required("resumed_at", sa.Integer),
        _required("seconds", sa.Double),
        _required("stop_requested", sa.Boolean),
        sa.Column("awaited_decision", sa.Text),
    )
    op.create_table(
        "events",
        _required("id", sa.Integer, primary_key=True),
        _parent("run_id", "runs.id", index=True),
        _required("event"),
    )
    op.create_table(
        "counters",
        _required("key", primary_key=True),
        _required("amount", sa.BigInteger),
        _required("expires", sa.Double),
    )
    op.create_table(
        "memos",
        _parent("run_id", "runs.id", primary_key=True),
        _required("key", primary_key=True),
        _required("value"),
    )
