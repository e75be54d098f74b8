"""Prints docs/commands.md."""

import contextlib
import io
import os
from unittest import mock

from ui.cli import COMMANDS, build_parser


def help_of(command):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
        build_parser().parse_args([*command.split(), "--help"])
    return printed.getvalue()


def page():
    with mock.patch.dict(os.environ, COLUMNS="100"):
        sections = [
            f"## {name}\n\n```text\n{help_of(name)}```\n" for name in (*COMMANDS, "schedule add")
        ]
    return "\n".join(["# Commands\n", "Generated from each command's `--help`.\n", *sections])


if __name__ == "__main__":
    print(page(), end="")
