"""The schedule functions that programs call. `docs/updates.md` describes them."""

from collections.abc import Sequence

from research.schedules.firing import Firing
from research.schedules.keeping import Schedule, Schedules
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError


def add_schedule(
    run: str,
    cron: str,
    *,
    send: Sequence[str] = (),
    timezone: str | None = None,
    only_changes: bool = False,
) -> Schedule:
    """Update that run's answer at the times of a cron line, while a server or a worker is up."""
    addresses = [send] if isinstance(send, str) else send
    return Schedules(Workspace(load_settings())).add(run, cron, addresses, timezone, only_changes)


def list_schedules() -> list[Schedule]:
    return Schedules(Workspace(load_settings())).list_all()


def remove_schedule(schedule: str) -> None:
    Schedules(Workspace(load_settings())).remove(schedule)


def run_schedule(schedule: str) -> Schedule:
    """Update and deliver now. `last_run` and `last_fault` tell how that went."""
    workspace = Workspace(load_settings())
    schedules = Schedules(workspace)
    firing = Firing(workspace, schedules.find_row(schedule))
    if not firing.claim():
        raise CitecrewError("That schedule is running just now; wait for it to end.")
    firing.carry_out()
    return schedules.get(schedule)
