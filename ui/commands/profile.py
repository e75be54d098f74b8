"""Show how a file's tables are read, and what is in them."""

from argparse import ArgumentParser, Namespace
from typing import Any

import research
from ui.commands.options import add_json_option


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a table, a workbook, a folder or a link"
    )
    parser.add_argument(
        "--database", metavar="URL", help="a database's address, or its name in CITECREW_DATABASES"
    )
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from ui.terminal import print_json, print_text

    found = research.profile(arguments.file, database=arguments.database)
    if arguments.json:
        print_json(found)
    else:
        sections = [_section(table) for table in found["tables"]]
        keys = [f"Likely key: {key}" for key in found["keys"]]
        keys += [f"Key: {key}" for key in found.get("declared_keys", [])]
        print_text("\n\n".join(sections + keys + found.get("notes", [])))
    return 0


def _section(table: dict[str, Any]) -> str:
    from tools.figures import format_cell

    shown = ("name", "type", "role", "missing", "distinct", "minimum", "maximum", "sum", "outliers")
    rows = [list(shown)] + [[format_cell(c[field]) for field in shown] for c in table["columns"]]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    size = f"{'a sample of ' * table.get('is_sample', 0)}{table['rows']:,} rows"
    return "\n".join(
        [
            f"{table['name']}: {size}, quality {table['quality']:.1f} of 100",
            *(f"  - {note}" for note in table["notes"] + table["quality_reasons"]),
            *("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
            *(f"  Try: {question}" for question in table["questions"]),
        ]
    )
