"""Examine tables with no question asked, and write the executive report."""

from argparse import ArgumentParser, Namespace

from tools.errors import CitecrewError
from ui.commands.options import add_database_option, add_json_option, add_out_option, read_source


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=read_source, metavar="FILE", help="a table, a folder or a link"
    )
    add_database_option(parser)
    parser.add_argument("--model", metavar="NAME", help="a model's name, or built-in for none")
    add_out_option(parser)
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from research.api import start_executive_report
    from ui.terminal import check_destination, see_through

    if not (arguments.files or arguments.database):
        raise CitecrewError("Name a file, or a database with --database.")
    check_destination(arguments.out, arguments.data, arguments.files)
    handle = start_executive_report(
        arguments.files, databases=arguments.database, model=arguments.model
    )
    return see_through(handle, as_json=arguments.json, out=arguments.out, data=arguments.data)
