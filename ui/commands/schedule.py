"""Update an answer at set times, and have it delivered."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import research
from ui.commands.options import add_json_option

if TYPE_CHECKING:
    from research.schedules.keeping import Schedule


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION", dest="action")
    add = actions.add_parser("add", help="schedule an answer")
    add.add_argument("run", metavar="RUN", help="as `citecrew runs` lists it")
    add.add_argument("--cron", required=True, help='such as "0 8 * * 1" for Mondays at 08:00')
    add.add_argument(
        "--send",
        action="append",
        default=[],
        metavar="URL",
        help="an Apprise address, a webhook, or a name from CITECREW_CHANNELS",
    )
    add.add_argument(
        "--timezone", metavar="ZONE", help="such as Europe/Berlin, if not this machine's"
    )
    add.add_argument("--only-changes", action="store_true", help="send nothing if nothing changed")
    listing = actions.add_parser("list", help="list the schedules")
    remove = actions.add_parser("remove", help="end a schedule")
    run = actions.add_parser("run", help="update and deliver now")
    for action in remove, run:
        action.add_argument("schedule", metavar="ID", help="as `citecrew schedule list` lists it")
    for action in add, listing, remove, run:
        add_json_option(action)


def execute(arguments: Namespace) -> int:
    from ui.terminal import print_json, print_text, progress

    if arguments.action == "remove":
        research.remove_schedule(arguments.schedule)
        return 0
    if arguments.action == "add":
        options = {name: getattr(arguments, name) for name in ("send", "timezone", "only_changes")}
        schedules = [research.add_schedule(arguments.run, arguments.cron, **options)]
        progress.print("It runs while `citecrew serve` or `citecrew worker` is up.", style="dim")
    elif arguments.action == "run":
        schedules = [research.run_schedule(arguments.schedule)]
    else:
        schedules = research.list_schedules()
    for schedule in schedules:
        if arguments.json:
            print_json(schedule.model_dump(mode="json"))
        else:
            print_text(_describe(schedule))
    return int(arguments.action == "run" and bool(schedules[0].last_fault))


def _describe(schedule: "Schedule") -> str:
    lines = [
        f"{schedule.id}  {' '.join(schedule.question.split())[:80]}",
        f"{schedule.when} ({schedule.timezone}); next on {schedule.next_at:%Y-%m-%d at %H:%M}",
    ]
    if schedule.send:
        condition = ", when something has changed" * schedule.only_changes
        lines.append(f"Sent to {', '.join(schedule.send)}{condition}")
    if schedule.last_at:
        outcome = schedule.last_fault or f"run {schedule.last_run}"
        lines.append(f"Last on {schedule.last_at:%Y-%m-%d at %H:%M}: {outcome}")
    return "\n    ".join(lines)
