"""Rows that add up other rows and do not say so, such as a region under its towns.

Only the arithmetic shows them. A match counts for as many digits as had to agree, so that
100 + 200 = 300 proves nothing and 59 + 107 + 147 = 313 proves a little.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tools.tables.totals import Numbers

MOST_ROWS = 5000
"""In which runs of rows are tried. A label that sums the others is looked for in any table."""
MOST_COLUMNS = 12
FEWEST_DIGITS = 1.3
PROOF = 3.5
"""Digits that must agree beyond those that the number of tries explains."""
LEAST_COVERED = 0.6
RECENT_STARTS = 30
ROUND_STEPS = [first * 10**zeros for zeros in range(12) for first in (1, 5)]


@dataclass(frozen=True)
class Sum:
    row: int
    parts: list[int]
    digits: float


def agreeing_digits(total: Numbers, expected: Numbers, parts: Numbers) -> float:
    """How unlikely it is, in powers of ten, that `total` equals `expected` by chance."""
    digits: dict[float, float] = {}
    for column in np.flatnonzero(np.isclose(total, expected, rtol=5e-3, atol=0) & (total != 0)):
        values = np.nan_to_num(parts[:, column])
        hundredths = np.rint(np.append(values, total[column]).clip(-1e15, 1e15) * 100)
        shared = int(np.gcd.reduce(hundredths.astype(np.int64))) or 1
        step = max(it for it in ROUND_STEPS if shared % it == 0) / 100
        miss = abs(total[column] - expected[column])
        # Published parts are each rounded, so their sum may be a step or two off.
        if np.count_nonzero(values) > 1 and miss <= step * math.sqrt(len(values)) / 1.4:
            blur = step if miss < step / 2 else 4 * miss
            digits[abs(total[column])] = math.log10(max(np.abs(values).max() / blur, 1))
    return sum(digits.values())


def find_sums(table: pa.Table) -> tuple[list[Sum], int]:
    """The rows that add up others, and the position of the column that names them."""
    amounts = [it for it in table.columns if pa.types.is_integer(it.type) or it.type == "double"]
    labels = [n for n, it in enumerate(table.columns) if it.type == pa.string()][:MOST_COLUMNS]
    if not amounts or not labels or len(table) < 3:
        return [], 0
    if len(amounts) > MOST_COLUMNS:
        amounts = sorted(amounts, key=lambda it: it.null_count)[:MOST_COLUMNS]
    values = np.column_stack([it.to_numpy().astype(float) for it in amounts])
    dates = [codes_of(it) for it in table.columns if pa.types.is_timestamp(it.type)]
    codes = {position: codes_of(table.column(position)) for position in labels}
    if len(table) <= MOST_ROWS:
        last = len(table) - 1
        above = [
            Sum(last - it.row, [last - part for part in it.parts], it.digits)
            for it in _sums_below(values[::-1])
        ]
        options = [_sums_below(values), above, _opening_sum(values), _sum_of_the_rest(values)]
        # A payment may equal the invoices before it, but it has a date of its own.
        options = [[it for it in found if _share_dates(it, dates)] for found in options]
        if proven := [found for found in options if _is_proven(found, len(table))]:
            best = max(proven, key=lambda found: sum(it.digits for it in found))
            return best, max(labels, key=lambda position: _naming(best, codes[position]))
    for position, own in codes.items():
        keys = [*dates, *(other for n, other in codes.items() if n != position)]
        keys += [codes_of(it) for it in amounts if pa.types.is_integer(it.type)][:3]
        if found := _summing_label(values, own, keys):
            return found, position
    return [], 0


def codes_of(column: pa.ChunkedArray) -> NDArray[np.int64]:
    coded = pc.dictionary_encode(column.combine_chunks()).indices.fill_null(-1)
    return np.asarray(coded.to_numpy(), np.int64)


def _share_dates(found: Sum, dates: list[NDArray[np.int64]]) -> bool:
    return all(it[found.row] < 0 or (it[found.parts] == it[found.row]).all() for it in dates)


def _naming(sums: list[Sum], codes: NDArray[np.int64]) -> int:
    return sum(codes[it.row] >= 0 and codes[it.row] not in codes[it.parts] for it in sums)


def _is_proven(sums: list[Sum], rows: int) -> bool:
    covered = {row for it in sums for row in (it.row, *it.parts)}
    evidence = sum(it.digits - math.log10(len(it.parts)) for it in sums)
    return len(covered) >= LEAST_COVERED * rows and evidence >= PROOF


def _sums_below(values: Numbers) -> list[Sum]:
    """Each adds up the ordinary rows since the top, or since an earlier sum."""
    known = np.nan_to_num(values)
    running = np.zeros(values.shape[1])
    ordinary: list[int] = []
    starts, at_starts = [0], running[np.newaxis]
    sums = []
    for row, own in enumerate(known):
        near = (np.abs(running - at_starts - own) < 5e-3 * np.abs(own)).any(axis=1)
        tries = (
            Sum(row, parts, agreeing_digits(own, running - at_starts[n], known[parts]))
            for n in np.flatnonzero(near)
            if len(parts := ordinary[starts[n] :]) > 1
        )
        best = max(tries, key=lambda it: it.digits, default=None)
        if best and best.digits >= max(FEWEST_DIGITS, math.log10(len(best.parts)) + 0.8):
            sums.append(best)
            kept = [0, *range(1, len(starts))[-RECENT_STARTS:]]
            starts = [*(starts[n] for n in kept), len(ordinary)]
            at_starts = np.vstack([at_starts[kept], running])
        else:
            ordinary.append(row)
            running = running + own
    return sums


def _opening_sum(values: Numbers) -> list[Sum]:
    """The first row is the whole, and may be divided twice: into regions, and then into states."""
    known, start = np.nan_to_num(values), 1
    divisions = []
    while division := max(_divisions(known, start), key=lambda it: it.digits, default=None):
        divisions.append(division)
        start = division.parts[-1] + 1
    divisions = [it for it in divisions if it.digits >= PROOF]
    if not divisions:
        return []
    finest = max(divisions, key=lambda it: len(it.parts))
    coarser = [row for it in divisions if it is not finest for row in it.parts]
    return [finest, *(Sum(row, finest.parts, finest.digits) for row in coarser)]


def _divisions(known: Numbers, start: int) -> Iterator[Sum]:
    running = known[start:].cumsum(axis=0)
    near = (np.abs(running - known[0]) < 5e-3 * np.abs(known[0])).any(axis=1)
    for last in np.flatnonzero(near)[:RECENT_STARTS]:
        parts = list(range(start, start + last + 1))
        yield Sum(0, parts, agreeing_digits(known[0], running[last], known[parts]))


def _sum_of_the_rest(values: Numbers) -> list[Sum]:
    """In a sorted list, the whole may stand anywhere."""
    known = np.nan_to_num(values)
    whole = known.sum(axis=0)
    row = int((np.abs(whole - 2 * known) < 5e-3 * np.abs(known)).sum(axis=1).argmax())
    parts = [other for other in range(len(known)) if other != row]
    return [Sum(row, parts, agreeing_digits(known[row], whole - known[row], known[parts]))]


def _summing_label(
    values: Numbers, own: NDArray[np.int64], keys: list[NDArray[np.int64]]
) -> list[Sum]:
    """A label such as World, whose row for each year equals the other labels' rows."""
    if own.max() < 2:
        return []
    for column in np.nan_to_num(values).T:
        totals = np.bincount(own + 1, column)
        label = int(totals.argmax()) - 1
        if not math.isclose(2 * totals.max(), totals.sum(), rel_tol=2e-3) or totals.max() <= 0:
            continue
        is_sum = own == label
        for key in (it + 1 for it in keys if len(np.unique(it[is_sum])) > 2):
            ours, others = (np.bincount(key, column * side) for side in (is_sum, ~is_sum))
            agree = np.isclose(ours, others, rtol=2e-3)[ours != 0]
            if agree.mean() > 0.9 and len(np.unique(ours)) > 3:
                return [Sum(int(row), [], PROOF) for row in np.flatnonzero(is_sum)]
    return []
