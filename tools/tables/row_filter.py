"""Setting aside the rows of a table that are not data, and saying which they were."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tools.strings import format_count
from tools.tables.column_reading import is_gap
from tools.tables.grid import Block, Columns, Row
from tools.tables.headers import Body, is_year, kind, list_filled_positions
from tools.tables.layout import RULE
from tools.tables.notes import SHOWN, Examples, quote_row
from tools.tables.totals import LABEL, Candidate, Hindsight, Totals

Mask = NDArray[np.bool_]
TAIL_ROWS = 60
MOST_NAMELESS = 2000
"""With more rows than this in a batch that have numbers but no labels, those are just gaps."""
_FOOTNOTE = re.compile(
    r"(sources?|notes?|footnotes?|quelle|key|legend)( ?\d)?(:|$)|[*†‡©]|# |```|\(\d+ rows?\b"
    r"|(generated|exported|printed|downloaded|prepared|last updated)( on| by| at| from|:)"
    r"|end of (report|file|data)|page \d+ of|copyright\b",
    re.IGNORECASE,
)


@dataclass
class Batch:
    cells: Columns
    """Trimmed, with null for empty."""
    first_row: int
    label: str
    is_first: bool
    is_last: bool
    skipped: frozenset[int]

    def __len__(self) -> int:
        return len(self.cells[0])

    def rows(self, indexes: Sequence[int] | NDArray[np.intp]) -> Iterator[Row]:
        chosen = pa.array(indexes, pa.int64())
        columns = [column.take(chosen).fill_null("").to_pylist() for column in self.cells]
        return map(list, zip(*columns, strict=True))


class RowFilter:
    """One pass over a table's rows, batch by batch."""

    def __init__(self, block: Block, types: list[str], known: Hindsight | None) -> None:
        """`known` is None when the person wants totals kept."""
        self._block = block
        self._types = types
        self._numbers = [position for position, name in enumerate(types) if name == "number"]
        self._totals = Totals(len(self._numbers), known.leading) if known else None
        self._outlined: set[int] = set()
        self._empty = 0
        self._headers, self._remarks, self._wide = Examples(), Examples(), Examples()
        self._kept = 0

    def keep(self, batch: Batch, values: Columns, labelled: Mask) -> Mask:
        """`labelled` marks the rows in which some cell reads like the label of a total."""
        present = [mask(column.is_valid()) for column in batch.cells]
        widths = np.asarray(np.sum(present, axis=0, dtype=np.int16))
        keep: Mask = widths > 0
        if batch.skipped:
            keep &= ~np.isin(np.arange(len(batch)) + batch.first_row, list(batch.skipped))
        self._drop_rules_and_comments(batch, keep, widths)
        self._drop_repeated_headers(batch, keep)
        if batch.is_last:
            self._drop_footnotes(batch, keep, labelled)
        used = np.flatnonzero(widths)
        end = (used[-1] if len(used) else 0) if batch.is_last else len(batch)
        self._empty += int((widths[:end] == 0).sum())
        if self._totals:
            self._drop_totals(self._totals, batch, values, keep, labelled, present)
        if batch.is_last and self._totals:
            self._drop_closing_statistics(batch, keep)
        if (named := len(self._block.names)) and len(present) > named:
            wide = np.flatnonzero(np.any(present[named:], axis=0) & keep)
            self._wide.add(wide[:SHOWN] + batch.first_row, len(wide))
        self._kept += int(keep.sum())
        return keep

    def _drop_rules_and_comments(self, batch: Batch, keep: Mask, widths: NDArray[np.int16]) -> None:
        # A Markdown table's first column is empty.
        first = pc.coalesce(*batch.cells[:2])
        starts = [mask(pc.starts_with(first, mark)) for mark in ("---", "===", ":--", "#")]
        suspects = np.flatnonzero(np.any(starts[:3], axis=0) | (starts[3] & (widths == 1)))
        for index, row in zip(suspects.tolist(), batch.rows(suspects), strict=True):
            if RULE.fullmatch("".join(row)):
                keep[index] = False
                self._empty += 1
            elif row[0].startswith("# ") and len(row) > 1:
                self._set_aside(batch, keep, index, row)

    def _drop_repeated_headers(self, batch: Batch, keep: Mask) -> None:
        header = self._block.header
        places = [
            position for position in list_filled_positions(header) if position < len(batch.cells)
        ]
        same = keep & bool(places)
        for position in places:
            if same.any():
                same &= mask(pc.equal(batch.cells[position], header[position]))
        self._headers.add(np.flatnonzero(same)[:SHOWN] + batch.first_row, int(same.sum()))
        keep &= ~same

    def _drop_footnotes(self, batch: Batch, keep: Mask, labelled: Mask) -> None:
        tail = np.flatnonzero(keep)[-TAIL_ROWS:]
        rows = list(batch.rows(tail))
        width = max(
            [
                len(list_filled_positions(self._block.header)),
                *(len(list_filled_positions(row)) for row in rows),
            ]
        )
        start = len(rows)
        while start > 1 and _may_be_footnote(rows[start - 1], width):
            start -= 1
        body = Body(rows[max(0, start - 20) : start])
        spacing = np.diff(tail, prepend=0) > 1
        for position in range(start, len(rows)):
            is_apart = spacing[position] and spacing[1:start].sum() <= start / 4
            after_total = bool(labelled[tail[position - 1]])
            if _opens_footnotes(rows[position], body, width, is_apart or after_total):
                for index, row in zip(tail[position:], rows[position:], strict=True):
                    self._set_aside(batch, keep, index, row)
                return

    def _drop_closing_statistics(self, batch: Batch, keep: Mask) -> None:
        """Under a column of years or dates, Max and Min are not more of them."""
        tail = np.flatnonzero(keep)[-TAIL_ROWS:]
        rows = list(batch.rows(tail))
        start = len(rows)
        while start and kind(label := rows[start - 1][0]) == "text" and not re.search(r"\d", label):
            start -= 1
        above, closing = [row[0] for row in rows[:start]], [row[0] for row in rows[start:]]
        is_key = start > 2 * len(closing) and len({*above, *closing}) == len(rows)
        has_statistics = start < len(rows) - 1 or "text" not in self._types
        if is_key and has_statistics and all(is_year(it) or kind(it) == "date" for it in above):
            for index, row in zip(tail[start:], rows[start:], strict=True):
                self._set_aside(batch, keep, index, row)

    def _set_aside(self, batch: Batch, keep: Mask, index: int, row: Row) -> None:
        keep[index] = False
        self._remarks.add([f"row {batch.first_row + index} {quote_row(row)}"])

    def _drop_totals(
        self,
        totals: Totals,
        batch: Batch,
        values: Columns,
        keep: Mask,
        labelled: Mask,
        present: list[Mask],
    ) -> None:
        if batch.is_first:
            totals.new_part()
        kept = np.flatnonzero(keep)
        numbers = np.empty((len(self._numbers), len(kept))).T
        for slot, position in enumerate(self._numbers):
            column = values[position].to_numpy(zero_copy_only=False)
            numbers[:, slot] = column if len(kept) == len(batch) else column[kept]
        ordinary = keep & ~labelled
        usual = [
            position
            for position, name in enumerate(self._types)
            if name != "number" and (present[position] & ordinary).sum() > 0.6 * ordinary.sum()
        ]
        nameless = keep & ~np.any([present[position] for position in usual], axis=0)
        if not usual or nameless.sum() > MOST_NAMELESS:
            nameless[:] = False
        suspects = (labelled | nameless)[kept]
        last_ordinary = np.flatnonzero(~suspects).max(initial=-1)
        done = 0
        for place, row in zip(np.flatnonzero(suspects), batch.rows(kept[suspects]), strict=True):
            totals.add(numbers[done:place])
            done = int(place) + 1
            at = next((i for i, cell in enumerate(row) if re.search(LABEL, cell)), None)
            blanks = sum(is_gap(row[position]) for position in usual)
            is_odd = at is None or self._types[at] != "text" or blanks >= max(1, len(usual) - 1)
            candidate = Candidate(
                number=int(batch.first_row + kept[place]),
                cells=row,
                values=numbers[place],
                label="" if at is None else row[at],
                lacks_labels=is_odd,
                at_end=batch.is_last and place > last_ordinary,
            )
            keep[kept[place]] = not totals.is_total(candidate)
            if at is not None and not keep[kept[place]] and _ends_outline(batch, at, kept[place]):
                self._outlined.add(at)
        totals.add(numbers[done:])

    def is_added_up(self, position: int) -> bool:
        """Whether the file's own totals show that the column has a sum."""
        if not self._totals or position not in self._numbers:
            return False
        return bool(self._totals.added[self._numbers.index(position)])

    @property
    def is_unsure(self) -> bool:
        return bool(self._totals and self._totals.are_unsure) or 0 < self._wide.count < self._kept

    def hindsight(self) -> Hindsight | None:
        if not self._totals:
            return None
        return Hindsight(self._totals.found_leading(), frozenset(self._outlined))

    def notes(self) -> list[str]:
        notes = [f"Skipped {format_count(self._empty, 'empty row')}."] if self._empty else []
        notes += self._headers.note("Rows that repeat the column names were set aside: {}.")
        notes += self._remarks.note("Notes in or below the table were set aside: {}.")
        if self._wide.count < self._kept:
            notes += self._wide.note(
                "Some rows have more cells than there are names, so check them for a stray"
                " separator: {}."
            )
        return notes + (self._totals.notes() if self._totals else [])


def mask(flags: pa.Array) -> Mask:
    found: Mask = (flags.fill_null(False) if flags.null_count else flags).to_numpy(False)
    return found


def _ends_outline(batch: Batch, position: int, index: int) -> bool:
    """Whether this is “North Total” under “North” and some blanks."""
    *above, label = batch.cells[position][max(0, index - 500) : index + 1].to_pylist()
    group = next((cell for cell in reversed(above) if cell), None)
    return bool(group and not above[-1] and label.startswith(f"{group} "))


def _may_be_footnote(row: Row, width: int) -> bool:
    places = list_filled_positions(row)
    if len(places) == 1:
        return kind(row[places[0]]) == "text"
    is_short = len(places) < width or row[places[0]].endswith(":")
    return len(places) <= 3 and is_short and bool(_FOOTNOTE.match(row[places[0]]))


def _opens_footnotes(row: Row, body: Body, width: int, is_apart: bool) -> bool:
    position = list_filled_positions(row)[0]
    text, above = row[position], body.column(position)
    if re.search(LABEL, text) or text in above:
        return False
    if _FOOTNOTE.match(text) and not any(map(_FOOTNOTE.match, above)):
        return True
    is_prose = len(text.split()) >= 5 and len(text) > 2 * max(map(len, above), default=0)
    if width == 1:
        return is_apart and position in body.typed
    return is_apart or is_prose or (position in body.typed and len(text.split()) > 1)
