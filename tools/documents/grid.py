"""A table's rows as lines that can be read, ranked and quoted on their own."""

import re
from itertools import groupby, zip_longest


def with_header(rows: list[list[str]]) -> list[list[str]]:
    """For a table that marks no header: put an empty one above a first row that looks like data.

    Two columns are a list of labels and values, unless the first row heads a column of numbers.
    """
    if len(rows) < 2:
        return rows
    first, *body = rows
    is_header = not any(map(_is_number, first)) and (
        len(first) > 2 or all(re.match(r"\W*\d", row[-1]) for row in body if row and row[-1])
    )
    return rows if is_header else [[""] * len(first), *rows]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\W*\d[\d\W]*", cell)) and not re.fullmatch(r"(19|20)\d\d", cell)


def row_lines(rows: list[list[str]]) -> list[str]:
    """Each row under the header becomes "Country: France; Capital: Paris".

    Under an empty header, the first cell of a row is its label: "Capital: Paris".
    """
    if len(rows) < 2 or len(rows[0]) < 2:
        return [_labelled(row) for row in rows if any(row)]
    header, *body = rows
    return [_under(header, row) if any(header) else _labelled(row) for row in body if any(row)]


def _labelled(row: list[str]) -> str:
    label, *values = [cell for cell, _ in groupby(row) if cell]
    return f"{label.rstrip(':')}: {'; '.join(values)}" if values else label


def _under(header: list[str], row: list[str]) -> str:
    if len(set(row)) == 1 and not row[0][-1].isdigit():
        return row[0]  # a subheading that spans the table
    pairs = [pair for pair, _ in groupby(zip_longest(header, row, fillvalue=""))]
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
