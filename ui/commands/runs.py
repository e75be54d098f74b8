"""List runs, with their status and steps."""

from argparse import ArgumentParser, Namespace

import research
from ui.commands.options import add_json_option


def add_arguments(parser: ArgumentParser) -> None:
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from ui.terminal import print_json, print_text

    for run in research.runs():
        if arguments.json:
            print_json(run)
        else:
            steps = ", ".join(f"{n} {name}" for n, name in enumerate(run["steps"], start=1))
            question = " ".join(run["question"].split())[:80]
            print_text(
                f"{run['run']}  {run['status']:<11}  {question}\n    steps: {steps or 'none'}"
            )
    return 0
