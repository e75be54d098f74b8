"""Carry on a paused, stopped or interrupted run, or branch it from a step."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import research
from ui.commands.options import add_json_option, add_out_option

PLAIN_ACTIONS = {
    "approve": "go ahead as proposed",
    "reject": "do not go ahead",
    "regenerate": "propose something else",
    "skip": "leave this step out",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    add = parser.add_mutually_exclusive_group().add_argument
    for action, meaning in PLAIN_ACTIONS.items():
        add(f"--{action}", dest="action", action="store_const", const=action, help=meaning)
    add("--edit", type=Path, metavar="FILE", help="use the plan or code in this file")
    add("--reply", metavar="TEXT", help="answer a question, or give guidance")
    add("--from", dest="step", metavar="STEP", help="branch from this step: its number or name")
    add_out_option(parser)
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from ui.commands.batch import read_text
    from ui.terminal import check_destination, see_through

    check_destination(arguments.out, arguments.data, [arguments.edit] if arguments.edit else [])
    if arguments.edit:
        handle = research.resume(arguments.run, "edit", read_text(arguments.edit))
    elif arguments.reply is not None:
        handle = research.resume(arguments.run, "reply", arguments.reply)
    else:
        handle = research.resume(arguments.run, arguments.action, from_step=arguments.step)
    return see_through(handle, as_json=arguments.json, out=arguments.out, data=arguments.data)
