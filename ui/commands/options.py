"""Options that several commands share."""

from argparse import ArgumentParser, _ActionsContainer
from pathlib import Path


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one line of JSON per result")


def add_out_option(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        required=required,
        help="save the report; the ending picks the format",
    )
    parser.add_argument(
        "--no-data", dest="data", action="store_false", help="leave the tables out of a .zip bundle"
    )


def add_database_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--database",
        action="append",
        default=[],
        metavar="URL",
        help="a database's address, or its name in CITECREW_DATABASES",
    )


def read_source(text: str) -> Path | str:
    """A link stays text, since a path would lose one of its slashes."""
    return text if "://" in text else Path(text)


def add_batch_option(parser: _ActionsContainer, lines: str) -> None:
    parser.add_argument("--batch", type=Path, metavar="FILE.jsonl", help=f"lines of {lines}")
