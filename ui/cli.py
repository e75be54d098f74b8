"""The `citecrew` command."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from tools.errors import DISK_FULL, CitecrewError, is_disk_full

COMMANDS = (
    "serve",
    "ask",
    "update",
    "schedule",
    "resume",
    "runs",
    "profile",
    "report",
    "check",
    "replay",
    "doctor",
    "worker",
    "deploy",
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="citecrew", description="Cited answers from the web and from your own data."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"ui.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    # Importing the libraries makes millions of lasting objects, which Python would keep rescanning.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would otherwise write a redirected report in its legacy code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        return int(arguments.execute(arguments))
    except CitecrewError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        if not is_disk_full(error):
            raise
        print(DISK_FULL, file=sys.stderr)
        return 1
