"""Compares how a file was read and answered with what its case expects."""

import math
from itertools import chain
from pathlib import Path
from typing import Any

from harness.table_questions import Asker, cited_cells, takeaway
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


def answer_faults(asker: Asker, path: Path, case: dict[str, Any]) -> list[str]:
    draft = asker.ask(case["question"], path)
    cells, said = cited_cells(draft), takeaway(draft)

    def is_given(wanted: str | float) -> bool:
        if isinstance(wanted, str):
            return wanted in said
        return any(isinstance(it, int | float) and math.isclose(it, wanted) for it in cells)

    is_right = all(map(is_given, case["want"]))
    return [] if is_right else [f"wanted {case['want']}; {said or draft.message}"]


def case_faults(asker: Asker, path: Path, case: dict[str, Any], folder: Path) -> list[str]:
    table, wanted = read_tables(path, folder)[0], case["want"][0]
    found = faults(table, {"rows": table.rows} | case | {"note": ""})
    if "question" in case:
        return found + answer_faults(asker, path, case)
    is_missing = isinstance(wanted, str) and wanted not in chain(*table.head)
    return found + [f"no cell {wanted}"] * is_missing
