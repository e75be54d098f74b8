"""Tables that show only in how their cells line up, as in financial statements."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tools.documents.grid import is_figure, is_placeholder, with_header
from tools.documents.paragraphs import SENTENCE_END, join_lines
from tools.documents.pdf.geometry import Piece, Row
from tools.documents.pdf.ruled_tables import PageTable
from tools.documents.pdf.table_headings import Column, columns_under, name_columns
from tools.parsing.units import CURRENCY_SIGNS

WIDEST_STEP = 3.6
"""Between two rows of one table, in units of the type size."""
MOST_HEADING_ROWS = 8
MOST_COLUMNS = 60
LOOSE_SIGN = re.compile(rf"(?<=^[{CURRENCY_SIGNS}]) (?=[\d(—])|(?<=[\d)]) (?=%$)")


def split_tables(rows: list[Row]) -> Iterator[Row | PageTable]:
    """The rows in order, with those that form a table replaced by it."""
    done = at = 0
    while at < len(rows):
        if len(rows[at]) < 2:
            at += 1
            continue
        start, end = _extent(rows, at, done)
        if table := _read_table(rows[start:end]):
            yield from rows[done:start]
            yield table
            done = end
        at = end
    yield from rows[done:]


def _extent(rows: list[Row], first: int, earliest: int) -> tuple[int, int]:
    """The rows around one with several cells, up to running text, a gap or a new header."""
    end, figures = first + 1, _has_figures(rows[first])
    margin, values = rows[first][0].left, rows[first][1].left
    for at in range(first + 1, len(rows)):
        row, above = rows[at], rows[at - 1]
        step = (row[0].baseline - above[0].baseline) / row[0].size
        if step > WIDEST_STEP or at - end > 5:
            break
        if at == first + 1 and not figures and step > 2.4 and len(above) == 2 != len(row):
            break  # a title in two parts, and no header
        if figures and _opens_header(rows[at : at + MOST_HEADING_ROWS], values, step):
            break
        if len(row) > 1:
            if row[0].left < values - row[0].size:
                values = min(values, row[1].left) if figures else row[1].left
            figures = figures or _has_figures(row)
            end, margin = at + 1, min(margin, row[0].left)
        elif row[0].left < values - 2 * row[0].size and row[0].right > values + row[0].size:
            if figures or row[0].left < margin + 2 * row[0].size:
                break
        elif at == end and step < 1.5 and (row[0].text[0].islower() or row[0].left >= values - 2):
            end = at + 1  # the last line of a wrapped cell
    start = first
    while start > earliest and first - start < 4 and _heads(rows[start - 1], rows[start], values):
        start -= 1
    return start, end


def _has_figures(row: Row) -> bool:
    return any(is_figure(cell.text) for cell in row[1:])


def _opens_header(rows: list[Row], values: float, step: float) -> bool:
    """Words over the columns of figures: the rows below must not take the headings above."""
    row = rows[0]
    over = [cell for cell in row if cell.right > values + cell.size]
    if not over or any(is_figure(cell.text) or is_placeholder(cell.text) for cell in row):
        return False
    if row[0].text[0].islower() and step < 1.5:
        return False
    tiered = len(over) > 1 or (len(rows) > 1 and not _has_figures(rows[1]))
    set_off = (step > 1.7 and tiered) or all(cell.bold for cell in over)
    return (set_off or (len(over) == len(row) > 1)) and any(map(_has_figures, rows[1:]))


def _heads(row: Row, below: Row, values: float) -> bool:
    """Whether a line stands over the columns of values, close above them."""
    cell = row[0]
    close = below[0].baseline - cell.baseline < 2.2 * cell.size
    return close and len(row) == 1 and cell.centre > values - cell.size


def _read_table(rows: list[Row]) -> PageTable | None:
    depth = _count_heading_rows(rows)
    heads, body = rows[:depth], rows[depth:]
    full = [row for row in body if len(row) > 1]
    figures = any(map(_has_figures, full))
    if not full or len(full) + bool(heads) < 2 or max(map(len, full)) > MOST_COLUMNS:
        return None
    columns = _find_columns(full, heads[-1] if heads else [])
    if not figures and not _lines_up(full, columns):
        return None
    titles, header = name_columns(heads, columns)
    grid = _join_wrapped(body, columns)
    used = [n for n in range(len(columns)) if header[n] or any(row[n] for row in grid)]
    header, *grid = ([row[n] for n in used] for row in (header, *grid))
    table = [header, *grid] if heads or figures else with_header(grid)
    spans = [(columns[n].left, columns[n].right) for n in used]
    sure = bool(heads) or not any(table[0])
    return PageTable(table, spans, rows[0][0].baseline, titles, sure) if len(grid) else None


def _count_heading_rows(rows: list[Row]) -> int:
    first = next((n for n, row in enumerate(rows) if _has_figures(row)), None)
    if first is None or first > MOST_HEADING_ROWS:
        bold = [all(cell.bold for cell in row) for row in rows]
        return bold.index(False) if False in bold[: MOST_HEADING_ROWS + 1] else 0
    if sum(map(_has_figures, rows)) < sum(len(row) > 1 for row in rows[first:]) / 3:
        return int(all(cell.bold for cell in rows[0]) and first > 0)
    if any(row[0].text.endswith(":") and len(row) > 1 for row in rows[:first]):
        return 0  # labels and their values, as in a form
    # Labels that stand alone above the first figures belong to the body.
    values = rows[first][1].left
    while first and (
        (
            len(rows[first - 1]) == 1
            and rows[first - 1][0].right < values
            and not _is_note(rows[first - 1][0].text)
        )
        or (len(rows[first - 1]) > 1 and all(is_placeholder(c.text) for c in rows[first - 1][1:]))
    ):
        first -= 1
    return first


def _is_note(text: str) -> bool:
    return text.startswith("(") and text.endswith(")")


def _find_columns(rows: list[Row], headings: Row) -> list[Column]:
    """The fullest rows lay the columns out, and a cell that spans two changes neither."""
    columns: list[Column] = []
    for row in sorted(rows, key=len, reverse=True):
        for cell in row:
            under = [it for it in columns if it.left < cell.right and cell.left < it.right]
            if not under:
                columns.append(Column(cell.left, cell.right))
            elif len(under) == 1:
                under[0].left = min(under[0].left, cell.left)
                under[0].right = max(under[0].right, cell.right)
    columns.sort(key=lambda column: column.left)
    # A column that is empty throughout shows by its heading alone.
    for cell in headings:
        near = columns[columns_under(cell, columns)[0]]
        if near.distance(cell) > 0 and any(
            near.distance(it) < near.distance(cell) for it in headings
        ):
            columns = sorted([*columns, Column(cell.left, cell.right)], key=lambda it: it.left)
    return columns


def _lines_up(rows: list[Row], columns: list[Column]) -> bool:
    """The wide spaces of justified text do not stand under one another."""
    return len(columns) <= max(map(len, rows)) + 1 and all(
        len({columns_under(cell, columns)[0] for cell in row}) == len(row)
        and all(b.left - a.right > 0.3 * a.size for a, b in pairwise(row))
        for row in rows
    )


def _join_wrapped(rows: list[Row], columns: list[Column]) -> list[list[str]]:
    grid: list[list[str]] = []
    above: Piece | None = None
    for row in rows:
        texts = [""] * len(columns)
        for cell in row:
            column = columns_under(cell, columns)[0]
            texts[column] = f"{texts[column]} {LOOSE_SIGN.sub('', cell.text)}".lstrip()
        if above and _continues(grid[-1], texts, above, row[0], columns[0]):
            grid[-1] = [join_lines(pair) for pair in zip(grid[-1], texts, strict=True)]
        else:
            grid.append(texts)
        above = row[0]
    return grid


def _continues(
    last: list[str], texts: list[str], above: Piece, cell: Piece, labels: Column
) -> bool:
    step = (cell.baseline - above.baseline) / cell.size
    clash = any(
        old and new and (is_figure(old) or is_placeholder(old) or is_figure(new))
        for old, new in zip(last[1:], texts[1:], strict=True)
    )
    if clash or step > 1.6:
        return False
    if step < 0.9 or not texts[0]:
        return True
    if last[0].endswith(":") or SENTENCE_END.search(last[0]):
        return False
    if any(last[1:]):
        complete = all(new for old, new in zip(last, texts, strict=True) if old)
        return texts[0][0].islower() and not complete
    word_fits = above.right + 0.5 * cell.size * (len(texts[0].split()[0]) + 2) < labels.right
    return texts[0][0].islower() or (
        not word_fits and len(last[0]) > 40 and above.bold == cell.bold
    )
