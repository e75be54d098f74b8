"""Reads and writes of the schedules."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from research.store.schema import ConversationRow, ScheduleRow, now
from research.store.store import Store


class ScheduleStore:
    def __init__(self, store: Store) -> None:
        self._session = store.session

    def add(self, row: ScheduleRow) -> ScheduleRow:
        with self._session() as session:
            session.add(row)
        return row

    def get(self, schedule: str) -> ScheduleRow | None:
        with self._session() as session:
            return session.get(ScheduleRow, schedule) if schedule.isalnum() else None

    def of_conversations(self, conversations: Sequence[str]) -> Sequence[ScheduleRow]:
        query = sa.select(ScheduleRow).where(ScheduleRow.conversation_id.in_(conversations))
        with self._session() as session:
            return session.scalars(query.order_by(ScheduleRow.created_at)).all()

    def list_due(self) -> Sequence[tuple[ScheduleRow, str]]:
        """Those whose time has come or whose update is under way, each with its owner."""
        query = sa.select(ScheduleRow, ConversationRow.owner).join(ConversationRow)
        query = query.where((ScheduleRow.due_at <= now()) | ScheduleRow.pending_run.is_not(None))
        with self._session() as session:
            return [
                (row, owner) for row, owner in session.execute(query.order_by(ScheduleRow.due_at))
            ]

    def change(self, schedule: str, *conditions: sa.ColumnElement[bool], **values: Any) -> bool:
        """Whether it was there and met the conditions, which makes this a safe claim."""
        change = sa.update(ScheduleRow).where(ScheduleRow.id == schedule, *conditions)
        with self._session() as session:
            return session.connection().execute(change.values(**values)).rowcount == 1

    def delete(self, schedule: str) -> None:
        with self._session() as session:
            session.execute(sa.delete(ScheduleRow).filter_by(id=schedule))
