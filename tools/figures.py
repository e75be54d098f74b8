"""How a result cell is written, in a sentence and in a table alike."""

import math

from tools.evidence import Cell, CellFormat, Computation

GAP = "–"
SMALLEST_FIXED = 1e-4


def format_cell(value: Cell, style: CellFormat | None = None) -> str:
    style = style or CellFormat()
    if value is None:
        return GAP
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    sign = "-" if value < 0 else ""
    if style.percent:
        return f"{sign}{_digits(abs(value) * 100, decimals=1)}%"
    digits = _digits(abs(value), decimals=2)
    if style.decimals is not None and (rounded := round(abs(value), style.decimals)):
        digits = f"{rounded:,.15g}"
    if style.plain:
        digits = digits.replace(",", "")
    return f"{sign}{style.prefix}{digits}{style.suffix}"


def cell_text(computation: Computation, row: int, column: int) -> str:
    style = computation.formats.get(computation.columns[column])
    return format_cell(computation.rows[row][column], style)


def _digits(size: float, decimals: int) -> str:
    if size == int(size):
        return f"{int(size):,}"
    if decimals > 1 and size < 100 and round(size, 4) == size != round(size, 2):
        # So short a value is exact, or was rounded on request: show all of it.
        return f"{size:.4f}".rstrip("0")
    if size >= 1:
        return f"{size:,.{decimals}f}"
    if size < SMALLEST_FIXED:
        return f"{size:.{decimals}e}"
    # Small values keep their significant digits, so that none is shown as zero.
    return f"{size:.{decimals - math.floor(math.log10(size))}f}".rstrip("0").rstrip(".")
