"""Run a bundle's code again and check its quotes. Exits with 1 if anything differs."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

import research
from ui.commands.options import add_json_option

OUTCOMES = {"differs": "Differs", "skipped": "Not run"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("bundle", type=Path, metavar="BUNDLE.zip")
    add(
        "--file",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a table that was left out of the bundle",
    )
    add("--trust", action="store_true", help="run its code even where the kernel cannot confine it")
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from tools.strings import format_count
    from ui.terminal import print_json, print_text

    replay = research.replay(arguments.bundle, files=arguments.file, trust=arguments.trust)
    if arguments.json:
        print_json({"same": not replay.differences, **replay.model_dump()})
        return int(bool(replay.differences))
    for check in replay.checks:
        if check.outcome in OUTCOMES:
            line = f"{OUTCOMES[check.outcome]}: {check.kind} {check.subject}: {check.detail}"
            print_text(" ".join(line.split()))
    for note in replay.notes:
        print_text(" ".join(note.split()))
    checked = Counter(check.kind for check in replay.checks if check.outcome != "skipped")
    totals = ", ".join(
        format_count(checked[kind], kind) for kind in ("computation", "claim", "file")
    )
    differences = format_count(len(replay.differences), "difference") if replay.differences else ""
    skipped = len(replay.checks) - checked.total()
    rest = f" {format_count(skipped, 'computation')} could not be run." if skipped else ""
    print_text(f"Checked {totals}: {differences or 'nothing differs'}.{rest}")
    return int(bool(differences))
