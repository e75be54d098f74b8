"""Telling titles, column names and data apart at the top of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from tools.parsing.cell_dates import written_date
from tools.parsing.cell_numbers import is_plainly_a_number
from tools.parsing.scales import SCALE_ABBREVIATION
from tools.parsing.units import CURRENCY, UNIT
from tools.tables.column_reading import WRAPPED, is_gap
from tools.tables.grid import Row
from tools.tables.labels import TRUTHS

Kind = Literal["gap", "number", "date", "truth", "text"]
ROWS_COMPARED = 40
LONGEST_PREAMBLE = 40
DEEPEST_HEADER = 4
MOST_CAPTIONS = 12
DASHES = ("-", "–", "—")
"""In a row of units, these stand for no unit."""
_UNIT = re.compile(
    rf"[(\[].*[)\]]|(in )?({CURRENCY}|{UNIT}|s|no\.|count)\W*(000s?|{SCALE_ABBREVIATION})?"
)


@lru_cache(maxsize=8192)
def kind(cell: str) -> Kind:
    cell = re.sub(WRAPPED, r"\1\2", cell)
    if is_gap(cell):
        return "gap"
    if cell.lower() in TRUTHS:
        return "truth"
    if is_plainly_a_number(cell) or re.fullmatch(r"\d+(:\d\d)+(\.\d+)?", cell):
        return "number"
    return "date" if re.search(r"\d", cell) and written_date(cell) else "text"


def list_filled_positions(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row) if cell]


def cell_at(row: Row, position: int) -> str:
    return row[position] if position < len(row) else ""


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(18|19|20)\d\d", cell))


class Body:
    """The rows under a possible header, and the kind of value in each of their columns."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows[:ROWS_COMPARED]
        self.typed: dict[int, Kind] = {}
        for position in range(max(map(len, self.rows), default=0)):
            kinds = Counter(map(kind, self.column(position)))
            del kinds["gap"]
            for usual, count in kinds.most_common(1):
                if usual != "text" and count >= 0.6 * kinds.total():
                    self.typed[position] = usual

    def column(self, position: int) -> list[str]:
        return [cell_at(row, position) for row in self.rows]

    def votes(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells are out of place in their columns, and how many at home."""
        names = values = 0
        for position, usual in self.typed.items():
            cell = cell_at(row, position)
            if kind(cell) == "gap":
                continue
            is_period = is_year(cell) and not any(map(_is_near_a_year, self.column(position)))
            if kind(cell) != usual:
                # A cell such as “<5” that recurs below is a value, however odd.
                recurs = any(cell == cell_at(r, position) and r != row for r in self.rows)
                names += not (recurs and re.search(r"\d", cell))
            elif is_period and all(kind(c) != "number" or is_year(c) for c in row):
                names += 1
            else:
                values += 1
        return names, values

    def is_named_by(self, row: Row) -> bool:
        """Clear evidence only: words above the columns of numbers, and no number among them."""
        names, values = self.votes(row)
        return names > 0 and not values and names >= len(self.typed) / 2

    def holds(self, row: Row) -> bool:
        """Whether the row is one more like these, so that the table has no header."""
        names, values = self.votes(row)
        if values:
            return names * 3 < values and not _counts_up(row, bool(names))
        if names:
            return False
        others = [other for other in self.rows if other != row]
        repeats = sum(
            any(row[i] == cell_at(other, i) for other in others) for i in list_filled_positions(row)
        )
        return repeats > len(list_filled_positions(row)) / 2


def _is_near_a_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(18|19|20|21)\d\d", cell))


def _counts_up(row: Row, has_names: bool) -> bool:
    """Columns are sometimes named 1, 2, 3 or 2019, 2020, 2021."""
    numbers = [cell for cell in row if kind(cell) == "number"]
    if len(numbers) < 3 or not all(re.fullmatch(r"[0-9]+", cell) for cell in numbers):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(numbers)}
    if has_names or all(map(is_year, numbers)):
        return min(steps) > 0 or max(steps) < 0
    return steps == {1} and (numbers[0] == "0" or (numbers[0] == "1" and len(numbers) > 3))


def usual_width(rows: Sequence[Row]) -> int:
    widths = sorted(len(list_filled_positions(row)) for row in rows)
    wide = [width for width in widths if width > 1]
    # In a list of single values, a stray comma or two does not make the rest into titles.
    if not wide or (len(wide) < len(widths) / 4 and len(list_filled_positions(rows[-1])) == 1):
        return 1
    return wide[len(wide) * 3 // 4]


def find_header(rows: Sequence[Row], spaced: set[int]) -> range:
    """Which of these non-empty rows hold the names; an empty range marks where the data starts.

    `spaced` holds the rows that have an empty row above them.
    """
    width = usual_width(rows)
    if width == 1:
        top = next((i for i in sorted(spaced) if 0 < i <= 3 and len(spaced) < 3), 0)
        top = top if top and kind("".join(rows[top])) == "text" != kind("".join(rows[-1])) else 0
        return range(top, top if Body(rows[top + 1 :]).holds(rows[top]) else top + 1)
    top = _past_preamble(rows, spaced, width)
    body = Body(rows[top + 1 :])
    if body.holds(rows[top]) or (not body.rows and "number" in map(kind, rows[top])):
        return _header_above_data(rows, top, width)
    end = top + 1
    while end - top < DEEPEST_HEADER and end + 1 < len(rows) and _continues(rows, top, end):
        end += 1
    if (last := end + count_captions(rows[end:]) - 1) >= end and _follows_notes(rows, top, last):
        return range(last, last + 1)
    while top and end - top < DEEPEST_HEADER and _groups(rows[top - 1], rows[top], top in spaced):
        top -= 1
    return range(top, end)


def count_captions(rows: Sequence[Row]) -> int:
    """How many of the first rows describe the columns, as a survey's questions or units do."""
    depth = min(MOST_CAPTIONS, len(rows) // 2)
    body = Body(rows[depth:])
    dated = [position for position, usual in body.typed.items() if usual == "date"]
    count, is_clear = 0, False
    for row in rows[:depth]:
        names, values = body.votes(row)
        cells = [cell_at(row, position) for position in body.typed]
        has_word_for_date = any(re.fullmatch(r"\D+", cell_at(row, i)) for i in dated[:1])
        is_known = any(
            row[i] in body.column(i) for i in list_filled_positions(row) if i not in body.typed
        )
        if names > 1 and not values and not is_known and (dated or len(set(cells)) > 1):
            is_clear = True
        elif not (names and has_word_for_date and not is_known):
            break
        count += 1
    return count if is_clear else 0


def _follows_notes(rows: Sequence[Row], top: int, last: int) -> bool:
    """Whether the rows of words above the last are scattered notes, and it alone holds names."""
    names = rows[last]
    is_whole = len(set(names) - {""}) >= usual_width(rows[last + 1 :])
    needed = set(Body(rows[last + 1 :]).typed) - {0}
    return is_whole and not needed <= set(list_filled_positions(rows[top]))


def _past_preamble(rows: Sequence[Row], spaced: set[int], width: int) -> int:
    wide = (i for i, row in enumerate(rows) if len(list_filled_positions(row)) >= max(2, width / 2))
    top = next(wide, 0)
    for later in range(top + 1, min(len(rows) - 1, top + LONGEST_PREAMBLE)):
        row, above = rows[later], rows[top:later]
        if (
            len(list_filled_positions(row)) < max(2, 0.7 * width)
            or kind(row[list_filled_positions(row)[0]]) == "number"
        ):
            continue
        if all(_is_remark(each) for each in above) and not _is_remark(row):
            if not Body(rows[later + 1 :]).holds(row):
                return later
        elif _is_header_after_details(above, row, rows[later + 1 :], later in spaced):
            return later
    return top


def _is_header_after_details(
    above: Sequence[Row], row: Row, below: Sequence[Row], spaced: bool
) -> bool:
    """Whether `above` is lines such as “Account, 1234”, and `row` the real header."""
    if "number" in (kind(cell) for cell in row if not is_year(cell)):
        return False
    reach = list_filled_positions(row)[-1]
    is_narrow = all(
        len(list_filled_positions(each)) == 1 or list_filled_positions(each)[-1] < reach
        for each in above
    )
    is_ragged = len(above) == 1 and list_filled_positions(above[0])[-1] > max(
        list_filled_positions(r)[-1] for r in [row, *below]
    )
    is_pairs = all(len(list_filled_positions(each)) <= 2 or _is_remark(each) for each in above)
    is_narrow = is_narrow and (is_pairs or len(above) <= 2)
    if not (is_narrow or is_ragged or (spaced and is_pairs)) or row in above:
        return False
    body = Body(below)
    if not body.typed:
        return spaced and is_narrow and is_pairs and len(above) < len(below)
    is_table = len(above) > 2 and Body(above[1:]).is_named_by(above[0])
    return body.is_named_by(row) and not (is_table and spaced)


def _is_remark(row: Row) -> bool:
    first = row[list_filled_positions(row)[0]]
    return (
        len(list_filled_positions(row)) == 1
        or first.endswith(":")
        or bool(re.match(r"(#|//|%) *\w", first))
    )


def _header_above_data(rows: Sequence[Row], first: int, width: int) -> range:
    """`rows[first]` is data. Sparse rows above it may be data too, or a header with gaps."""
    body = Body(rows[first:])
    for above in range(first - 1, -1, -1):
        places = list_filled_positions(rows[above])
        names, values = body.votes(rows[above])
        if values:
            first = above
        elif len(places) > 1 or (places[0] and names and width == 2):
            return range(above, above + 1)
    return range(first, first)


def _continues(rows: Sequence[Row], top: int, position: int) -> bool:
    """Whether a row under the names is more of the header: subheadings, or units."""
    row, upper, body = rows[position], rows[position - 1], Body(rows[position + 1 :])
    names, values = body.votes(row)
    places = list_filled_positions(row)
    # Names merged down over two rows stand in both, and some may be years.
    merged = [i for i in places if row[i] == cell_at(upper, i)]
    own = [cell if i not in merged else "" for i, cell in enumerate(row)]
    if row != upper and len(merged) > len(places) / 2 and body.typed and not body.votes(own)[1]:
        return True
    if values or row == upper:
        return False
    is_unit = {i: bool(_UNIT.fullmatch(row[i])) for i in places if kind(row[i]) != "gap"}
    if not row[0] and all(row[i] in DASHES for i in places):
        return True
    if names and all(unit for i, unit in is_unit.items() if i in body.typed):
        return all(is_unit.values()) or body.is_named_by(row)
    if len(is_unit) == len(places) and names > 1 and names == len(body.typed) and not row[0]:
        return True
    unnamed = [i for i in places if not any(cell_at(r, i) for r in rows[top:position])]
    spans = [i for i in places if i and cell_at(upper, i) == cell_at(upper, i - 1) != ""]
    under_group = [i for i in unnamed + spans if i > list_filled_positions(upper)[0]]
    if len(places) < 2 or not under_group or any(kind(row[i]) == "gap" for i in places):
        return False
    if any(row[i] == row[i - 1] for i in spans):
        return False
    if body.typed:
        return names > 1 or any(i in body.typed for i in under_group)
    return not row[0] and bool(unnamed) and all(cell_at(other, 0) for other in body.rows)


def _groups(upper: Row, names: Row, spaced: bool) -> bool:
    """Whether a sparse row above the names heads groups of them, and is not a title."""
    places = list_filled_positions(upper)
    if spaced or places == [0] or upper[places[0]].endswith(":") or places[-1] >= len(names):
        return False
    if any(kind(cell) == "number" and not is_year(cell) for cell in upper):
        return False
    labels = [name for name in names if name]
    needs_groups = len(set(labels)) < len(labels) or any(not names[i] for i in places)
    return needs_groups or (len(places) > 1 and places != list(range(len(places))))


def joined_names(header: Sequence[Row]) -> list[str]:
    """One name for each column. A group's heading runs on over the blanks to its right."""
    width = max(map(len, header), default=0)
    parts: list[list[str]] = [[] for _ in range(width)]
    begins_group = [False] * width
    for depth, row in enumerate(header):
        running = ""
        for position in range(width):
            cell = cell_at(row, position)
            below = [cell_at(lower, position) for lower in header[depth + 1 :]]
            if depth and cell in DASHES:
                cell = ""
            if cell or begins_group[position] or not any(below):
                running = cell
            begins_group[position] |= bool(cell)
            if running and running not in parts[position]:
                parts[position].append(running)
            if not any(below):
                running = ""
    return [re.sub(r"\s*[\n\r\t\0]\s*", " ", " ".join(part)) for part in parts]
