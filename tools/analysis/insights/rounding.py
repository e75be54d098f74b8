"""Large figures as a reader takes them in: 89.8 billion. The cited cell keeps every digit."""

from tools.evidence import Cell, CellFormat

ROUNDED_FROM = 1e7
SCALES = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))


def shorten_figure(value: Cell, style: CellFormat | None) -> str | None:
    """None if it is better written in full."""
    if not style or style.plain or style.percent or style.suffix:
        return None
    if not isinstance(value, int | float) or not ROUNDED_FROM <= abs(value) < 1e15:
        return None
    size = float(f"{abs(value):.3g}")
    scale, word = next(it for it in SCALES if size >= it[0])
    return f"{'-' * (value < 0)}{style.prefix}{size / scale:g} {word}"
