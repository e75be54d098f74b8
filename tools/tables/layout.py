"""Finding the tables in a grid of cells."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise

from tools.errors import CitecrewError
from tools.strings import shorten_text
from tools.tables.grid import Block, Columns, Grid, Part, Row, to_batches, to_rows
from tools.tables.groups import group_headings, with_groups
from tools.tables.headers import (
    Body,
    cell_at,
    count_captions,
    find_header,
    is_year,
    joined_names,
    kind,
    list_filled_positions,
)
from tools.tables.names import find_unused_name
from tools.tables.notes import SHOWN, list_first_few, quote, quote_row
from tools.tables.options import ReadOptions

ROWS_EXAMINED = 120
EDGE_ROWS, EDGE_COLUMNS = 12, 12
MOST_BREAKS = 500
"""With more empty rows than this above rows of words, they are spacing and divide no tables."""
RULE = re.compile(r"[-=_*─:+ ]{3,}")


def find_blocks(grid: Grid, options: Mapping[str, ReadOptions], taken: set[str]) -> list[Block]:
    """`taken` holds the lower-case names given so far in this file, and gains the new ones."""
    blocks = []
    for strip in _strips(grid) if grid.is_sheet else [grid]:
        sheet = _Sheet(strip)
        start = 0
        while sheet.lines(start, 1):
            name = find_unused_name(grid.name, taken, " ")
            taken.add(name.lower())
            block, start = sheet.next_block(name, start, options.get(name, ReadOptions()))
            blocks.append(block)
    if len(blocks) > 1:
        names = list_first_few([quote(block.name) for block in blocks])
        note, others = f"{len(blocks)} separate tables were found here: {names}.", blocks[0].notes
        blocks[0].notes = lambda: [note, *others()]
    elif blocks and grid.rows_above:
        note, own = f"This is a separate table, from line {grid.rows_above + 1:,}.", blocks[0].notes
        blocks[0].notes = lambda: [note, *own()]
    return blocks


def may_open_a_table(row: Row) -> bool:
    """Whether it could be a title or a row of names."""
    return len(list_filled_positions(row)) == 1 or not _has_amounts(row)


def _has_amounts(row: Row) -> bool:
    return any(kind(cell) == "number" and not is_year(cell) for cell in row)


class LastTable:
    """The beginning of the last table in some rows, to hold later rows against."""

    def __init__(self, rows: list[Row]) -> None:
        sheet, start = _Sheet(Grid("", rows)), 0
        self._header: list[Row] = []
        self._body: list[Row] = []
        while sheet.lines(start, 1):
            header, first = sheet.header(start, ReadOptions())
            self._header = [sheet.row(index) for index in header]
            start = sheet.end(first, self._header)
            self._body = [sheet.row(index) for index in sheet.lines(first, 40, start)]

    def ends_before(self, rows: list[Row]) -> bool:
        """Whether these rows, which follow an empty one, begin another table."""
        sheet = _Sheet(Grid("", [*self._body, [], *rows]))
        return sheet.end(0, self._header) == len(self._body) + 1


@dataclass
class _Sheet:
    grid: Grid

    def __post_init__(self) -> None:
        self.empty = [not "".join(row).strip() for row in self.grid.rows]
        self.breaks = [i for i, pair in enumerate(pairwise(self.empty), 1) if pair == (True, False)]
        if len(self.breaks) > MOST_BREAKS:
            self.breaks = [i for i in self.breaks if may_open_a_table(self.row(i))]

    def row(self, index: int) -> Row:
        return [cell.strip() for cell in self.grid.rows[index]]

    def lines(self, start: int, count: int, stop: int | None = None) -> list[int]:
        """The next rows that hold something."""
        rows = self.grid.rows
        indexes = (
            i for i in range(start, len(rows) if stop is None else stop) if not self.empty[i]
        )
        return list(islice((i for i in indexes if not RULE.fullmatch("".join(rows[i]))), count))

    def next_block(self, name: str, start: int, options: ReadOptions) -> tuple[Block, int]:
        header, first = self.header(start, options)
        rows = [self.row(index) for index in header]
        stop = self.end(first, rows)
        top = header[0] if header else first
        titles = [self.row(i) for i in self.lines(start, top, top)]
        notes = []
        if titles:
            shown = list_first_few([quote_row(title) for title in titles])
            notes.append(f"Text above the table was set aside: {shown}.")
        if not header:
            notes.append(
                "No row of column names was found, so the columns are numbered."
                " Set the header row to change that."
            )
        elif len(header) > 1:
            notes.append(
                f"Rows {header[0] + 1} to {header[-1] + 1} were joined to name the columns."
            )
        grid, names = self.grid, joined_names(rows)
        above = grid.rows_above + 1
        lines = self.lines(first, ROWS_EXAMINED, stop)
        described = lines[: count_captions([self.row(i) for i in lines])] if header else []
        described = [] if options.keep_totals else described
        if described:
            shown = list_first_few([f"row {above + i} {quote_row(self.row(i))}" for i in described])
            notes.append(f"Rows that describe the columns were set aside: {shown}.")
            first = described[-1] + 1
        if chosen := [it for it in options.skip_rows if it >= above + first]:
            notes.append(f"Rows that are not data were set aside: {list_first_few(chosen)}.")
        body, rest = grid.rows[first:stop], grid.rest if stop == len(grid.rows) else None
        headings = group_headings(body) if header and not options.keep_totals else []
        if headings:
            body += [row for columns in (rest() if rest else ()) for row in to_rows(columns)]
            rest, headings = None, group_headings(body) or headings
            body, place = with_groups(body, headings, len(names))
            names += [""] * (place + 1 - len(names))
            names[place] = names[place] or "group"
            shown = list_first_few(
                [quote_row(body[index]) for index in headings[:SHOWN]], len(headings)
            )
            notes.append(f"Headings of groups were carried down into “{names[place]}”: {shown}.")

        def batches() -> Iterator[Columns]:
            yield from to_batches(body)
            yield from rest() if rest else ()

        skipped = frozenset([*chosen, *(above + first + index for index in headings)])
        block = Block(
            name=name,
            names=names,
            parts=[Part(batches, above + first, skipped=skipped)],
            habits=grid.habits,
            notes=lambda: grid.notes() + notes,
            header_row=above + header[-1] if header else 0,
            header=rows[-1] if rows else [],
            titles=[" ".join(title) for title in titles],
            edges=self._edges(start, stop, is_whole=rest is None),
            captions=self.row(described[0]) if described else [],
        )
        return block, stop

    def _edges(self, start: int, stop: int, is_whole: bool) -> list[tuple[int, Row]]:
        last = self.lines(max(start, stop - EDGE_ROWS), EDGE_ROWS, stop) if is_whole else []
        return [
            (
                self.grid.rows_above + i + 1,
                [shorten_text(it, 40) for it in self.row(i)[:EDGE_COLUMNS]],
            )
            for i in sorted({*self.lines(start, EDGE_ROWS, stop), *last})
        ]

    def header(self, start: int, options: ReadOptions) -> tuple[list[int], int]:
        """The rows of names, and the row at which the data starts."""
        chosen = options.header_row
        if chosen == 0:
            return [], start
        if chosen:
            row = chosen - self.grid.rows_above
            if not start < row <= len(self.grid.rows) or self.empty[row - 1]:
                raise CitecrewError(
                    f"Row {chosen} of {self.grid.name} holds no column names: choose another row."
                )
            return [row - 1], row
        lines = self.lines(start, ROWS_EXAMINED)
        found = self._find_header(lines)
        # The rows of a second table would blur the picture of this one's columns.
        for stop in (i for i in self._breaks_after(lines[0] + 3) if i <= lines[-1]):
            if len(own := [i for i in lines if i < stop]) > 2 and self._opens(stop):
                alone, rows = self._find_header(own), [self.row(i) for i in own]
                if alone and Body(rows[alone.stop :]).is_named_by(rows[alone.stop - 1]):
                    found = alone
                    break
        header = [lines[position] for position in found]
        return header, header[-1] + 1 if header else lines[found.start]

    def _find_header(self, lines: list[int]) -> range:
        spaced = {position for position, i in enumerate(lines) if i and self.empty[i - 1]}
        return find_header([self.row(index) for index in lines], spaced)

    def _breaks_after(self, index: int) -> list[int]:
        return [i for i in self.breaks if i >= index] if len(self.breaks) <= MOST_BREAKS else []

    def _opening(self, index: int) -> tuple[int, Row, Body] | None:
        """After a break: the number of title lines, a row of words, and the rows under it."""
        lines = self.lines(index, 12)
        titles = next(
            (n for n, i in enumerate(lines) if len(list_filled_positions(self.row(i))) > 1), None
        )
        if titles is None:
            return None
        row = self.row(lines[titles])
        if _has_amounts(row):
            return None
        stop = next(iter(self._breaks_after(lines[titles] + 3)), None)
        below = [self.row(i) for i in self.lines(lines[titles] + 1, 20, stop)]
        if (
            not below
            or len(list_filled_positions(row))
            < max(len(list_filled_positions(each)) for each in below) / 2
        ):
            return None
        return titles, row, Body(below)

    def _opens(self, index: int) -> bool:
        opening = self._opening(index)
        return bool(opening and opening[2].is_named_by(opening[1]))

    def end(self, first: int, header: list[Row]) -> int:
        """Where the next table, with its titles, begins."""
        for index in self._breaks_after(first + 1):
            opening = self._opening(index)
            above = [self.row(i) for i in self.lines(first, 40, index)] if opening else []
            if not opening or not above:
                continue
            titles, row, below = opening
            names = header[0] if header else []
            if not titles and joined_names([row]) == joined_names([names]):
                continue
            shares_names = any(row[i] == cell_at(names, i) for i in list_filled_positions(row))
            body = Body(above)
            at_home = body.votes(row)[1] or (
                not titles
                and any(
                    row[i] in body.column(i) + below.column(i) for i in list_filled_positions(row)
                )
            )
            if (below.is_named_by(row) and not at_home) or (titles and shares_names):
                return index
        return len(self.grid.rows)


def _strips(grid: Grid) -> list[Grid]:
    """Tables that stand side by side, with an empty column between them."""
    width = max(map(len, grid.rows), default=0)
    used = [any(cell_at(row, i) for row in grid.rows) for i in range(width)]
    runs = [list(run) for in_use, run in groupby(range(width), used.__getitem__) if in_use]
    starts = [0]
    for before, run in pairwise(runs):
        if len(before) > 1 and _stands_alone(grid.rows, before, run):
            starts.append(run[0])
    if len(starts) == 1:
        return [grid]
    return [
        replace(grid, rows=[row[start:stop] for row in grid.rows])
        for start, stop in pairwise([*starts, width])
    ]


def _stands_alone(rows: list[Row], left: list[int], right: list[int]) -> bool:
    """An empty column may be only a spacer. A table has its own labels, and its own length."""

    def lines(places: list[int]) -> dict[int, Row]:
        parts = (row[places[0] : places[-1] + 1] for row in rows)
        return {
            index: part for index, part in enumerate(parts) if len(list_filled_positions(part)) > 1
        }

    ours, theirs = lines(right), lines(left)
    if len(ours) < 2 or not theirs:
        return False
    names, *data = ours.values()
    if names[0] and names[0] == next(iter(theirs.values()))[0]:
        return True
    has_labels = Body(data).typed.get(0) != "number"
    return has_labels and (min(ours), max(ours)) != (min(theirs), max(theirs))
