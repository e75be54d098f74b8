"""A statement such as a profit and loss, whose lines are different things and have no sum."""

import math
import re
from dataclasses import replace

import numpy as np

from tools.tables.column_reading import is_gap
from tools.tables.grid import Block, Part, Row, to_batches, to_rows
from tools.tables.headers import cell_at, kind, list_filled_positions
from tools.tables.numbers import choose_number
from tools.tables.totals import LABEL, Numbers
from tools.tables.unlabelled_totals import agreeing_digits

MOST_LINES = 200
FEWEST_WORKED_OUT = 0.12
PROOF, PROOF_WITH_TOTALS = 4, 2
NOTE = (
    "This is a statement, in which some lines are worked out from others, so each line became a"
    " column and each period a row. Turn reshaping off to keep it as it is laid out."
)


def turn_statement(block: Block) -> Block:
    """With its lines as columns, each can be asked about and none is added to another."""
    first = next(block.parts[0].batches(), None)
    if block.parts[1:] or not block.names or not first or len(first[0]) > MOST_LINES:
        return block
    rows = [[(cell or "").strip() for cell in row] for row in to_rows(first)]
    lines = [row for row in rows if len(list_filled_positions(row)) > 1]
    used = sorted({place for row in lines for place in list_filled_positions(row)})
    periods = [place for place in used[1:] if cell_at(block.header, place)]
    if len(lines) < 4 or any(kind(row[used[0]]) != "text" for row in lines) or not periods:
        return block
    values = _values(lines, periods, block)
    labels = [row[used[0]] for row in lines]
    if values is None or not _is_statement(values, labels):
        return block
    turned = [[block.names[place], *(row[place] for row in lines)] for place in periods]
    # Beside its months, a statement has a column for the whole year.
    turned = [row for row in turned if not re.search(LABEL, row[0])] or turned
    notes = block.notes
    return replace(
        block,
        names=["period", *labels],
        parts=[Part(lambda: to_batches(turned))],
        notes=lambda: [*notes(), NOTE],
        header=[],
        is_statement=True,
    )


def _values(lines: list[Row], periods: list[int], block: Block) -> Numbers | None:
    texts = {row[place] for row in lines for place in periods if not is_gap(row[place])}
    reading = choose_number(texts, block.habits, None, True)
    if not reading or sum(kind(text) != "number" for text in texts) > len(texts) / 10:
        return None
    return np.array([[reading.parse(row[place]) or 0 for place in periods] for row in lines], float)


def _is_statement(values: Numbers, labels: list[str]) -> bool:
    results: dict[int, float] = {}
    totals, is_chain = [], False
    for line in range(2, len(values)):
        digits, start = _result_digits(values, line)
        if digits > math.log10(line):
            is_chain = is_chain or start in results
            results[line] = digits - math.log10(line)
        elif re.search(LABEL, labels[line]):
            runs = (values[start:line] for start in range(line - 1))
            totals.append(max(agreeing_digits(values[line], it.sum(axis=0), it) for it in runs))
    if len(results) + len(totals) < max(2, FEWEST_WORKED_OUT * len(values)):
        return False
    # The last of a group's parts is its sum less the others too, but nothing builds on it.
    proof = PROOF_WITH_TOTALS if any(totals) else PROOF if is_chain else math.inf
    return bool(results) and sum(results.values()) + min(sum(totals), 1) >= proof


def _result_digits(values: Numbers, line: int) -> tuple[float, int]:
    """How surely this line is an earlier one less the lines between, or above; and which one."""
    own, best = values[line], (0.0, 0)
    given = own != 0
    for start in range(line - 1) if given.any() else ():
        for costs in (values[start + 1 : line], values[line - 1 : line]):
            expected = values[start] - np.abs(costs.sum(axis=0))
            if (np.abs(expected - own) <= 1e-3 * np.abs(own))[given].mean() >= 0.5:
                digits = agreeing_digits(own, expected, np.vstack([values[start], costs]))
                best = max(best, (digits, start))
    return best
