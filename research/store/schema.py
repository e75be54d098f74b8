"""The store's tables. A change here needs a migration."""

from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import BigInteger, DateTime, ForeignKey, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


def new_id() -> str:
    return uuid4().hex


def now() -> datetime:
    return datetime.now(UTC)


def restore_zone(moment: datetime) -> datetime:
    """SQLite gives times back without their zone."""
    return moment.replace(tzinfo=moment.tzinfo or UTC)


class Row(DeclarativeBase):
    type_annotation_map = {str: Text, datetime: DateTime(timezone=True)}  # noqa: RUF012


def _part_of(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")


class ConversationRow(Row):
    __tablename__ = "conversations"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    owner: Mapped[str] = mapped_column(index=True)
    title: Mapped[str] = mapped_column(default="")
    updated_at: Mapped[datetime] = mapped_column(default=now)


class UploadRow(Row):
    __tablename__ = "uploads"

    conversation_id: Mapped[str] = mapped_column(_part_of("conversations.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    upload: Mapped[str]


class RunRow(Row):
    __tablename__ = "runs"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    conversation_id: Mapped[str] = mapped_column(_part_of("conversations.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    request: Mapped[str]
    report: Mapped[str | None]
    """None while the run is under way."""
    workflow_id: Mapped[str | None]
    """The DBOS workflow of the latest attempt."""
    executor: Mapped[str | None]
    """The process that took the latest attempt."""
    waiting: Mapped[bool] = mapped_column(default=False)
    """In a queue, and not yet begun."""
    priority: Mapped[int] = mapped_column(default=0)
    """How many runs its owner already had under way. The lowest goes first."""
    portable: Mapped[bool] = mapped_column(default=False)
    """Any server or worker may take it, with that process's own settings."""
    own_key: Mapped[bool] = mapped_column(default=False)
    """It runs on a key that a visitor gave, which is never stored."""
    crashes: Mapped[int] = mapped_column(default=0)
    """How often in a row its process has died after `resumed_at` finished steps."""
    resumed_at: Mapped[int] = mapped_column(default=0)
    seconds: Mapped[float] = mapped_column(default=0)
    """Time spent working in the attempts that have ended."""
    stop_requested: Mapped[bool] = mapped_column(default=False)
    awaited_decision: Mapped[str | None]
    """The memo key under which a paused run looks for the person's decision."""
    search_text: Mapped[str | None] = mapped_column(deferred=True)
    """What a person sees of it. None until the first search since its report changed."""


class ScheduleRow(Row):
    __tablename__ = "schedules"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    conversation_id: Mapped[str] = mapped_column(_part_of("conversations.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    run_id: Mapped[str]
    """The version that the next update starts from."""
    cron: Mapped[str]
    zone: Mapped[str]
    channels: Mapped[str]
    only_changes: Mapped[bool]
    due_at: Mapped[datetime] = mapped_column(index=True)
    executor: Mapped[str | None]
    """The process that has claimed the update that is due."""
    pending_run: Mapped[str | None]
    """That update's run, named before it starts, so that it cannot start twice."""
    outcomes: Mapped[str] = mapped_column(default="[]")
    """For each channel to which it has been sent, why that failed, or nothing."""
    last_at: Mapped[datetime | None]
    last_run: Mapped[str | None]
    last_fault: Mapped[str] = mapped_column(default="")


class EventRow(Row):
    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = mapped_column(_part_of("runs.id"), index=True)
    event: Mapped[str]


class CounterRow(Row):
    __tablename__ = "counters"

    key: Mapped[str] = mapped_column(primary_key=True)
    amount: Mapped[int] = mapped_column(BigInteger)
    expires: Mapped[float]


class MemoRow(Row):
    __tablename__ = "memos"

    run_id: Mapped[str] = mapped_column(_part_of("runs.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
