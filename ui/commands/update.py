"""Redo an answer on today's data and pages, and say what has changed."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ui.commands.options import add_json_option, add_out_option


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="as `citecrew runs` lists it")
    parser.add_argument(
        "--file",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="the new version of a file; without it, each is read again from its path",
    )
    add_out_option(parser)
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from research.api import start_updating
    from ui.progress import showing_reading
    from ui.terminal import check_destination, see_through

    check_destination(arguments.out, arguments.data, arguments.file)
    with showing_reading():
        handle = start_updating(arguments.run, files=arguments.file)
    return see_through(handle, as_json=arguments.json, out=arguments.out, data=arguments.data)
