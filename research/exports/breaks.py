"""How much room a piece needs in order to start on a page, in points."""

from collections.abc import Sequence

from research.exports.charts.picture import Picture
from research.exports.pieces import MARGIN, PAGE_HEIGHT, TEXT_WIDTH, Grid, Head, Piece, Text, ems

SHORT_TABLE_ROWS = 8
"""A table of no more rows is kept on one page."""
HEADING, LINE, SOME_LINES = 40, 15, 50
EMS_IN_A_LINE, SHORT_TEXT_LINES = 46, 5
SMALLEST_PICTURE = 0.75
"""A chart shrinks this far before it leaves the rest of a page empty."""


def opening_height(piece: Piece) -> float:
    if isinstance(piece, Picture):
        return TEXT_WIDTH * piece.proportion * SMALLEST_PICTURE + LINE
    if isinstance(piece, Grid):
        rows = len(piece.rows) if len(piece.rows) <= SHORT_TABLE_ROWS else 3
        return (rows + 1) * (piece.size * 1.25 + 6) + 35
    return SOME_LINES


def section_height(pieces: Sequence[Piece]) -> float:
    """Headings stay with what follows them, and with the chart that a short text leads up to."""
    height = 0.0
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        if isinstance(piece, Head):
            height += HEADING
        elif isinstance(following, Picture) and (lines := _short_lines(piece)):
            height += lines * LINE + 7
        else:
            return height + opening_height(piece)
    return height


def _short_lines(piece: Piece) -> int:
    """The lines of a short text, and 0 for anything else."""
    if not isinstance(piece, Text):
        return 0
    lines = int(sum(ems(span.text) for span in piece.line) / EMS_IN_A_LINE) + 1
    return lines if lines <= SHORT_TEXT_LINES else 0


def estimate_pages(pieces: Sequence[Piece]) -> float:
    height = 0.0
    for piece in pieces:
        if isinstance(piece, Text):
            height += (sum(ems(span.text) for span in piece.line) // EMS_IN_A_LINE + 1) * LINE + 5
        elif isinstance(piece, Grid):
            height += (len(piece.rows) + 1) * (piece.size * 1.25 + 6)
        elif isinstance(piece, Picture):
            height += TEXT_WIDTH * piece.proportion + LINE
        else:
            height += opening_height(piece)
    return height / (PAGE_HEIGHT - 2 * MARGIN)
