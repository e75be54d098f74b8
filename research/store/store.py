"""Reads and writes of the store. Ownership is checked above this, in `research.workspace`."""

from collections.abc import Iterator, MutableMapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import sessionmaker

from agents.draft import Status
from agents.request import Request
from research.report import Report
from research.store.database import open_database
from research.store.schema import ConversationRow, EventRow, MemoRow, RunRow, UploadRow, now
from research.uploads import Upload
from tools.events import Event

ROW_BYTES = 128 * 1024
"""Allowed for the steps, events and logs of a conversation or a run."""


class Store:
    def __init__(self, home: Path, url: str | None = None) -> None:
        self.home = home
        self.database = open_database(home, url)
        self.session = sessionmaker(self.database, expire_on_commit=False).begin
        self._unwritten: dict[str, str] = {}
        """Reports of runs that have ended, by run, while the database takes no writes."""

    def folder(self, conversation: str) -> Path:
        return self.home / "conversations" / conversation

    def add_conversation(self, owner: str) -> ConversationRow:
        with self.session() as session:
            session.add(row := ConversationRow(owner=owner))
        return row

    def conversation(self, conversation: str) -> ConversationRow | None:
        with self.session() as session:
            return session.get(ConversationRow, conversation) if conversation.isalnum() else None

    def conversations(self, owner: str, prefix: str | None = None) -> Sequence[ConversationRow]:
        """Those of the owner, and of owners whose names have the prefix, newest first."""
        query = sa.select(ConversationRow).where(_owned_by(owner, prefix))
        with self.session() as session:
            return session.scalars(query.order_by(ConversationRow.updated_at.desc())).all()

    def stored_bytes(self, owner: str, prefix: str | None = None) -> int:
        """About how much of the database their conversations take."""
        run_length = sa.func.length(RunRow.request) + sa.func.length(
            sa.func.coalesce(RunRow.report, "")
        )
        sizes = [
            sa.select(sa.func.count() * ROW_BYTES).select_from(ConversationRow),
            sa.select(sa.func.sum(run_length + ROW_BYTES)).join_from(RunRow, ConversationRow),
            sa.select(sa.func.sum(sa.func.length(UploadRow.upload))).join(ConversationRow),
        ]
        with self.session() as session:
            owned = _owned_by(owner, prefix)
            return sum(int(session.scalar(size.where(owned)) or 0) for size in sizes)

    def idle_since(self, moment: datetime) -> Sequence[ConversationRow]:
        with self.session() as session:
            idle = sa.select(ConversationRow).where(ConversationRow.updated_at < moment)
            return session.scalars(idle).all()

    def set_title(self, conversation: str, title: str) -> None:
        with self.session() as session:
            change = sa.update(ConversationRow).filter_by(id=conversation)
            session.execute(change.values(title=title, updated_at=now()))

    def delete_conversation(self, conversation: str) -> None:
        with self.session() as session:
            session.execute(sa.delete(ConversationRow).filter_by(id=conversation))

    def put_upload(self, conversation: str, upload: Upload) -> None:
        row = UploadRow(
            conversation_id=conversation,
            name=upload.name,
            created_at=upload.created_at,
            upload=upload.model_dump_json(),
        )
        with self.session() as session:
            session.merge(row)

    def delete_upload(self, conversation: str, name: str) -> None:
        with self.session() as session:
            session.execute(sa.delete(UploadRow).filter_by(conversation_id=conversation, name=name))

    def uploads(self, conversation: str) -> list[Upload]:
        query = sa.select(UploadRow.upload).filter_by(conversation_id=conversation)
        with self.session() as session:
            stored = session.scalars(query.order_by(UploadRow.created_at))
            return [Upload.model_validate_json(text) for text in stored]

    def add_run(self, conversation: str, request: Request, **values: Any) -> RunRow:
        row = RunRow(conversation_id=conversation, request=request.model_dump_json(), **values)
        with self.session() as session:
            session.add(row)
        return row

    def run(self, run: str) -> RunRow | None:
        with self.session() as session:
            row = session.get(RunRow, run) if run.isalnum() else None
        return row and self._as_known(row)

    def runs(self, conversation: str) -> Sequence[RunRow]:
        query = sa.select(RunRow).filter_by(conversation_id=conversation)
        with self.session() as session:
            rows = session.scalars(query.order_by(RunRow.created_at)).all()
        return [self._as_known(row) for row in rows]

    def unfinished_runs(self) -> Sequence[tuple[RunRow, str]]:
        """Each with its owner, in the order in which the queue takes them."""
        query = sa.select(RunRow, ConversationRow.owner).join(ConversationRow)
        query = query.where(RunRow.report.is_(None)).order_by(RunRow.priority, RunRow.created_at)
        with self.session() as session:
            return [(run, owner) for run, owner in session.execute(query)]

    def end_run(
        self, run: RunRow, status: Status, message: str, *conditions: sa.ColumnElement[bool]
    ) -> None:
        """End a run that no attempt is working on."""
        report = _ending(run, status, message)
        self.update_run(run.id, RunRow.report.is_(None), *conditions, report=report)

    def fail_run_in_memory(self, run: RunRow, message: str) -> None:
        """For when writing fails. This process sees the run as ended until `write_endings`."""
        self._unwritten[run.id] = _ending(run, "failed", message)

    def write_endings(self) -> None:
        for run, report in list(self._unwritten.items()):
            self.update_run(run, RunRow.report.is_(None), report=report)
            self._unwritten.pop(run, None)

    def _as_known(self, run: RunRow) -> RunRow:
        run.report = run.report or self._unwritten.get(run.id)
        return run

    def update_run(self, run: str, *conditions: sa.ColumnElement[bool], **values: Any) -> bool:
        """Whether the run was there and met the conditions, which makes this a safe claim."""
        if "report" in values:
            values["search_text"] = None
        change = sa.update(RunRow).where(RunRow.id == run, *conditions).values(**values)
        with self.database.begin() as connection:
            return connection.execute(change).rowcount == 1

    def add_event(self, run: str, event: Event) -> None:
        with self.session() as session:
            session.add(EventRow(run_id=run, event=event.model_dump_json(exclude_none=True)))

    def events(self, run: str, after: int = 0) -> list[tuple[int, Event]]:
        query = sa.select(EventRow).where(EventRow.run_id == run, EventRow.id > after)
        with self.session() as session:
            rows = session.scalars(query.order_by(EventRow.id))
            return [(row.id, Event.model_validate_json(row.event)) for row in rows]


def _ending(run: RunRow, status: Status, message: str) -> str:
    return Report(
        question=request_of(run).question,
        status=status,
        message=message,
        conversation=run.conversation_id,
        run=run.id,
    ).model_dump_json()


def _owned_by(owner: str, prefix: str | None) -> sa.ColumnElement[bool]:
    others = ConversationRow.owner.startswith(prefix, autoescape=True) if prefix else sa.false()
    return (ConversationRow.owner == owner) | others


def request_of(run: RunRow) -> Request:
    return Request.model_validate_json(run.request)


def report_of(run: RunRow) -> Report | None:
    return Report.model_validate_json(run.report) if run.report else None


class StoredMemo(MutableMapping[str, str]):
    """A run's finished model calls, searches and decisions."""

    def __init__(self, store: Store, run: str) -> None:
        self._session = store.session
        self._run = run

    def __getitem__(self, key: str) -> str:
        with self._session() as session:
            if row := session.get(MemoRow, (self._run, key)):
                return row.value
        raise KeyError(key)

    def __setitem__(self, key: str, value: str) -> None:
        with self._session() as session:
            # Deleting first takes the write lock, so two threads cannot both insert the key.
            session.execute(sa.delete(MemoRow).filter_by(run_id=self._run, key=key))
            session.add(MemoRow(run_id=self._run, key=key, value=value))

    def __delitem__(self, key: str) -> None:
        with self._session() as session:
            session.execute(sa.delete(MemoRow).filter_by(run_id=self._run, key=key))

    def __iter__(self) -> Iterator[str]:
        with self._session() as session:
            return iter(session.scalars(sa.select(MemoRow.key).filter_by(run_id=self._run)).all())

    def __len__(self) -> int:
        return len(list(iter(self)))
