"""A table's rows as lines that can be read, ranked and quoted on their own."""

import re
from itertools import groupby, pairwise, zip_longest

from tools.documents.superscripts import MARK

FIGURE = re.compile(r"(?:[A-Z]{0,3}[^\w\s]{1,3} ?)?\d[\d\W]*(?:[a-zA-Z]{1,3}\W?)?")
YEAR = re.compile(
    r"(19|20)\d\d(\W+\d{1,4}\W?|\W*|[A-Z]| ?\(\w\))|\d\d?[/.]\d\d?[/.]\d{2,4}|\d[QH]\d*"
    r"|\d\d?, (19|20)\d\d"
)
PLACEHOLDER = re.compile(r"\W{0,2}[-–—*]+\W{0,3}|[Nn][./]?[AaMm]\.?")
MOST_HEADER_ROWS = 4


def is_figure(cell: str) -> bool:
    """An amount, a count or a rate, as opposed to a year or a date, which may head a column."""
    if len(cell) > 40:
        return False
    cell = cell if cell.isascii() else MARK.sub("", cell)
    return bool(FIGURE.fullmatch(cell)) and not YEAR.fullmatch(cell)


def is_placeholder(cell: str) -> bool:
    return bool(PLACEHOLDER.fullmatch(cell))


def merge_header(rows: list[list[str]], marked: int = 0) -> tuple[list[str], list[list[str]]]:
    """The titles that span the table, and its rows under a header of one row.

    A merged cell is given once for each place that it covers. `marked` is how many rows the file
    marks as the header; a heading that spans columns takes the row below into the header too.
    """
    titles: list[str] = []
    while len(rows) > 2 and len(rows[0]) > 1 and len(set(rows[0])) == 1:
        titles, rows, marked = [*titles, rows[0][0]], rows[1:], max(marked - 1, min(marked, 1))
    depth = max(1, min(marked, len(rows) - 1))
    while (
        depth < min(MOST_HEADER_ROWS, len(rows) - 1)
        and any(cell and cell == after for cell, after in pairwise(rows[depth - 1]))
        and not any(map(is_figure, rows[depth - 1] + rows[depth]))
    ):
        depth += 1
    if depth == 1:
        return titles, rows if marked else with_header(rows)
    tiers = zip_longest(*rows[:depth], fillvalue="")
    return titles, [[" ".join(dict.fromkeys(filter(None, it))) for it in tiers], *rows[depth:]]


def with_header(rows: list[list[str]]) -> list[list[str]]:
    """For a table that marks no header: put an empty one above a first row that looks like data.

    Two columns are a list of labels and values, unless the first row heads a column of numbers.
    """
    if len(rows) < 2:
        return [[""] * len(rows[0]), *rows] if rows and any(map(is_figure, rows[0])) else rows
    first, *body = rows
    is_header = not any(is_figure(cell) or cell.endswith(":") for cell in first) and (
        len(first) > 2 or all(re.match(r"\W*\d", row[-1]) for row in body if row and row[-1])
    )
    return rows if is_header else [[""] * len(first), *rows]


def row_lines(rows: list[list[str]]) -> list[str]:
    """Each row under the header becomes "Country: France; Capital: Paris".

    Under an empty header, the first cell of a row is its label: "Capital: Paris".
    """
    if len(rows) < 2 or len(rows[0]) < 2:
        return [_write_labelled_row(row) for row in rows if any(row)]
    header, *body = rows
    return [
        _under(header, row) if any(header) else _write_labelled_row(row) for row in body if any(row)
    ]


def _write_labelled_row(row: list[str]) -> str:
    # Equal words side by side are one merged cell, but equal figures are two.
    runs = (list(run) if is_figure(cell) else [cell] for cell, run in groupby(row) if cell)
    label, *values = [cell for run in runs for cell in run]
    return f"{label.rstrip(':')}: {'; '.join(values)}" if values else label


def _under(header: list[str], row: list[str]) -> str:
    if len(set(row)) == 1 and not row[0][-1].isdigit():
        return row[0]  # a subheading that spans the table
    pairs = [pair for pair, _ in groupby(zip_longest(header, row, fillvalue=""))]
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
