"""A table's rows as lines that can be read, ranked and quoted on their own."""

from itertools import groupby, zip_longest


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
