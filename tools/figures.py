"""How a result's cells are written, in a sentence and in a table alike, and compared."""

import math

from tools.evidence import Cell, CellFormat, Computation
from tools.parsing.numbers import localise

GAP = "–"
TOLERANCE = 1e-6
"""Relative. Sums and fits differ in their last digits from one processor to another."""
SMALLEST_FIXED = 1e-4
ROWS_COMPARED = 50


def format_cell(
    value: Cell, style: CellFormat | None = None, language: str = "en", most_decimals: int = 4
) -> str:
    style = style or CellFormat()
    if value is None:
        return GAP
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    sign = "-" if value < 0 else ""
    if style.percent:
        return f"{sign}{localise(_digits(abs(value) * 100, 1, 1), language)}%"
    digits = _digits(abs(value), 2, most_decimals)
    if style.decimals is not None and (rounded := round(abs(value), style.decimals)):
        digits = f"{rounded:,.15g}"
    if style.plain:
        digits = digits.replace(",", "")
    return f"{sign}{style.prefix}{localise(digits, language)}{style.suffix}"


def cell_text(computation: Computation, row: int, column: int) -> str:
    style = computation.formats.get(computation.columns[column])
    value = computation.rows[row][column]
    others = (it[column] for it in computation.rows[:ROWS_COMPARED])
    is_rounded = isinstance(value, float) and all(
        round(it, 4) == it for it in others if isinstance(it, float)
    )
    return format_cell(value, style, computation.language, 4 if is_rounded else 2)


def list_chart_points(computation: Computation) -> object:
    traces = (computation.figure or {}).get("data")
    keys = ("x", "y", "z", "values", "labels", "q1", "median", "q3")
    if not isinstance(traces, list) or not all(isinstance(trace, dict) for trace in traces):
        return None
    return [[trace.get(key) for key in keys] for trace in traces]


def is_same_value(old: object, new: object) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_same_value, old, new))
    if isinstance(old, float) and isinstance(new, float):
        # Money is held to the cent, however large the sum.
        gap_allowed = max(0.004, abs(old) * 1e-12)
        return (
            math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=1e-12)
            and abs(old - new) <= gap_allowed
        )
    return old == new


def _digits(size: float, decimals: int, most: int) -> str:
    if size == int(size):
        return f"{int(size):,}"
    if most > decimals and size < 100 and round(size, 4) == size != round(size, 2):
        # So short a value is exact, or was rounded on request: show all of it.
        return f"{size:.4f}".rstrip("0")
    if size >= 1:
        return f"{size:,.{decimals}f}"
    if size < SMALLEST_FIXED:
        return f"{size:.{decimals}e}"
    # Small values keep their significant digits, so that none is shown as zero.
    return f"{size:.{decimals - math.floor(math.log10(size))}f}".rstrip("0").rstrip(".")
