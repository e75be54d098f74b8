"""Add the schedules, and the text by which a run is found."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("runs", sa.Column("search_text", sa.Text))
    moment = sa.DateTime(timezone=True)
    conversation = sa.ForeignKey("conversations.id", ondelete="CASCADE")
    op.create_table(
        "schedules",
        sa.Column("id", sa.Text, nullable=False, primary_key=True),
        sa.Column("conversation_id", sa.Text, conversation, nullable=False, index=True),
        sa.Column("created_at", moment, nullable=False),
        sa.Column("run_id", sa.Text, nullable=False),
        sa.Column("cron", sa.Text, nullable=False),
        sa.Column("zone", sa.Text, nullable=False),
        sa.Column("channels", sa.Text, nullable=False),
        sa.Column("only_changes", sa.Boolean, nullable=False),
        sa.Column("due_at", moment, nullable=False, index=True),
        sa.Column("executor", sa.Text),
        sa.Column("pending_run", sa.Text),
        sa.Column("outcomes", sa.Text, nullable=False),
        sa.Column("last_at", moment),
        sa.Column("last_run", sa.Text),
        sa.Column("last_fault", sa.Text, nullable=False),
    )
