"""Reports that name each group on a row of its own, above its rows."""

import re
from itertools import pairwise

from tools.tables.grid import Row
from tools.tables.headers import cell_at, kind, list_filled_positions
from tools.tables.totals import LABEL


def group_headings(rows: list[Row]) -> list[int]:
    """The rows that hold one label and stand above fuller rows, if the table opens with one."""
    used = [
        (index, places) for index, row in enumerate(rows) if (places := list_filled_positions(row))
    ]
    if len(used) < 4 or len(used[0][1]) > 1:
        return []
    place = used[0][1]
    headings = [
        index
        for (index, places), (_, following) in pairwise(used)
        if places == place and len(following) > 1 and kind(rows[index][place[0]]) == "text"
    ]
    lone = sum(places == place for _, places in used)
    names = {rows[index][place[0]] for index in headings}
    # Rows that merely lack their values come at random: side by side too, and seldom first.
    is_regular = headings[:1] == [used[0][0]] and lone - len(headings) <= 3
    is_sparse = len(headings) <= (len(used) - lone) / 1.5
    return headings if len(names) > 1 and is_regular and is_sparse else []


def with_groups(rows: list[Row], headings: list[int], width: int) -> tuple[list[Row], int]:
    """The rows with each heading carried down, and where: in its own column, or in a new last."""
    place, starts = list_filled_positions(rows[headings[0]])[0], set(headings)
    is_data = [
        len(list_filled_positions(row)) > 1
        and not re.search(LABEL, row[list_filled_positions(row)[0]])
        for row in rows
    ]
    if any(cell_at(row, place) for row, data in zip(rows, is_data, strict=True) if data):
        place = max(width, *map(len, rows))
    carried, group = [], ""
    for index, row in enumerate(rows):
        group = row[list_filled_positions(row)[0]] if index in starts else group
        if is_data[index]:
            row = row + [""] * (place + 1 - len(row))
            row[place] = group
        carried.append(row)
    return carried, place
