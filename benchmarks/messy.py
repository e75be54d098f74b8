"""Small awkward files, each with its right reading."""

import argparse
import json
import math
import tempfile
from pathlib import Path
from typing import Any

from tools.tables.read import read_tables
from tools.tables.table import Table


def faults(table: Table, expected: dict[str, Any]) -> list[str]:
    """The ways in which a table differs from what is expected of it."""
    columns = {column.name: column for column in table.columns}
    found = [] if table.rows == expected["rows"] else [f"{table.rows} rows, not {expected['rows']}"]
    filled = sum(column.missing < table.rows for column in table.columns)
    if filled != expected.get("filled_columns", filled):
        found.append(f"{filled} filled columns, not {expected['filled_columns']}")
    for name, total in expected.get("sums", {}).items():
        if name not in columns or not math.isclose(columns[name].sum or 0, total):
            found.append(f"the sum of {name}")
    for name, values in expected.get("values", {}).items():
        if [dict(zip(columns, row, strict=True)).get(name) for row in table.head] != values:
            found.append(f"the values of {name}")
    if expected.get("note", "") not in " ".join(table.notes).lower():
        found.append(f"no note on {expected['note']}")
    return found


def cases(description: str | None, name: str) -> list[tuple[Path, dict[str, Any]]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / name
    lines = (folder / "expected.jsonl").read_text("utf-8").splitlines()
    return [(folder / case["file"], case) for case in map(json.loads, lines)]


def main() -> None:
    right, files = 0, cases(__doc__, "messy")
    with tempfile.TemporaryDirectory() as folder:
        for path, expected in files:
            if found := faults(read_tables(path, Path(folder))[0], expected):
                print(f"{path.name}: {'; '.join(found)}")
            right += not found
    print(f"messy: {right} of {len(files)} read right")


if __name__ == "__main__":
    main()
