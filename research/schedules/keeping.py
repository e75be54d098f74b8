"""One person's schedules: making, listing and removing them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from research.running.engine import engine_for
from research.schedules.channels import Channel, choose_channel
from research.schedules.timing import check_cron, choose_zone, describe_cron, find_next_time
from research.store.schedules import ScheduleStore
from research.store.schema import ScheduleRow, now, restore_zone
from research.updating import find_updatable
from research.workspace import Workspace
from tools.errors import CitecrewError, NotFound
from tools.records import Record

MOST_CHANNELS = 20
VISITOR_SCHEDULES = 10
HOSTED_INTERVAL = timedelta(hours=12)
CHANNELS = TypeAdapter(list[Channel])


class Schedule(Record):
    """As `citecrew schedule list --json` prints it. Times are in its own zone."""

    id: str
    conversation: str
    run: str
    """The version that the next update starts from."""
    question: str
    cron: str
    timezone: str
    when: str
    send: list[str]
    only_changes: bool
    next_at: datetime
    last_at: datetime | None
    last_run: str | None
    last_fault: str


class Schedules:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = ScheduleStore(engine_for(workspace.settings).store)

    def add(
        self,
        run: str,
        cron: str,
        send: Sequence[str] = (),
        timezone: str | None = None,
        only_changes: bool = False,
    ) -> Schedule:
        settings = self._workspace.settings
        turn, _ = find_updatable(self._workspace, run)
        cron = check_cron(cron, HOSTED_INTERVAL if settings.shared else timedelta())
        zone, wanted = choose_zone(timezone), list(dict.fromkeys(send))
        if len(wanted) > MOST_CHANNELS:
            raise CitecrewError(f"A schedule sends to at most {MOST_CHANNELS} places.")
        if settings.shared and len(self.list_all()) >= VISITOR_SCHEDULES:
            raise CitecrewError(f"You may have {VISITOR_SCHEDULES} schedules here; remove one.")
        row = ScheduleRow(
            conversation_id=turn.conversation,
            run_id=turn.run,
            cron=cron,
            zone=zone,
            channels=CHANNELS.dump_json([choose_channel(it, settings) for it in wanted]).decode(),
            only_changes=only_changes,
            due_at=find_next_time(cron, zone, now()),
        )
        return self._describe(self._store.add(row))

    def list_all(self, conversation: str | None = None) -> list[Schedule]:
        workspace = self._workspace
        rows = [workspace.conversation(conversation)] if conversation else workspace.conversations()
        return [self._describe(it) for it in self._store.of_conversations([it.id for it in rows])]

    def get(self, schedule: str) -> Schedule:
        return self._describe(self.find_row(schedule))

    def remove(self, schedule: str) -> None:
        self._store.delete(self.find_row(schedule).id)

    def find_row(self, schedule: str) -> ScheduleRow:
        missing = NotFound("That schedule was not found; `citecrew schedule list` lists them.")
        if (row := self._store.get(schedule)) is None:
            raise missing
        try:
            self._workspace.conversation(row.conversation_id)
        except NotFound:
            raise missing from None
        return row

    def _describe(self, row: ScheduleRow) -> Schedule:
        place = ZoneInfo(row.zone)
        return Schedule(
            id=row.id,
            conversation=row.conversation_id,
            run=row.run_id,
            question=self._workspace.turn(row.run_id).request.question,
            cron=row.cron,
            timezone=row.zone,
            when=describe_cron(row.cron),
            send=[channel.label for channel in CHANNELS.validate_json(row.channels)],
            only_changes=row.only_changes,
            next_at=restore_zone(row.due_at).astimezone(place),
            last_at=row.last_at and restore_zone(row.last_at).astimezone(place),
            last_run=row.last_run,
            last_fault=row.last_fault,
        )
