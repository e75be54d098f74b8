"""Sets pieces of text side by side in rows, and joins those that belong to one cell."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tools.documents.paragraphs import LIST_MARK
from tools.documents.pdf.geometry import Piece, Row, Rule
from tools.documents.superscripts import lower_text, raise_text
from tools.parsing.units import CURRENCY_SIGNS

CURRENCY = re.compile(rf"[(\-−]?[A-Z]{{0,2}}[{CURRENCY_SIGNS}]\(?")
CLOSING = re.compile(r"\)?\s?%\)?|\)")
OPENS_FIGURE = re.compile(rf"[(\-−+]?[\d{CURRENCY_SIGNS}]|[—–]")
LEADER = re.compile(r"(?: ?[._·…]){5,} ?")
SECTION_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})*\.?")
CELL_GAP = 0.95
"""In units of the type size."""


def set_in_rows(pieces: Iterable[Piece]) -> list[Row]:
    """From the top down. A raised or lowered piece stays in the row of its neighbours."""
    rows: list[Row] = []
    main = None
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if main is not None:
            small, large = sorted((piece.size, main.size))
            reach = min(0.55 * large, 0.85 * small) if small < 0.9 * large else 0.45 * small
            if piece.baseline - main.baseline <= reach:
                rows[-1].append(piece)
                main = piece if piece.size > 1.1 * main.size else main
                continue
        rows.append([main := piece])
    for row in rows:
        row.sort(key=lambda piece: piece.left)
    return rows


def join_cells(pieces: Iterable[Piece], upright: Sequence[Rule] = ()) -> list[Piece]:
    cells: list[Piece] = []
    for row in set_in_rows(_join_marks(pieces)):
        walls = [rule.at for rule in upright if rule.start < row[0].baseline - 2 < rule.end]
        cells.append(row[0])
        for place, piece in enumerate(row[1:], 2):
            last = cells[-1]
            walled = any(last.right - 1.5 <= wall <= piece.left + 1.5 for wall in walls)
            if CURRENCY.fullmatch(piece.text):  # it follows its figure, as in 12 €, or leads one
                leads = place < len(row) and OPENS_FIGURE.match(row[place].text)
                trails = (
                    "€" in piece.text
                    and last.text[-1].isdigit()
                    and piece.left - last.right < 0.5 * last.size
                )
                same = trails or (not leads and piece.left - last.right < CELL_GAP * last.size)
            else:
                same = _same_cell(last, piece, first=last is row[0], count=len(row))
            if same and not walled:
                cells[-1] = join_pieces(last, piece)
            else:
                cells.append(piece)
    return [part for cell in cells for part in _without_leaders(cell)]


def join_pieces(first: Piece, second: Piece) -> Piece:
    touching = abs(second.left - first.right) < 0.12 * min(first.size, second.size)
    bound = touching or CURRENCY.fullmatch(first.text) or CLOSING.fullmatch(second.text)
    main = first if len(first.text) >= len(second.text) else second
    return Piece(
        first.text + ("" if bound else " ") + second.text,
        first.left,
        max(first.right, second.right),
        main.baseline,
        main.size,
        all(piece.bold or len(piece.text) < 3 for piece in (first, second)) and main.bold,
        first.fixed_pitch and second.fixed_pitch,
        min(first.order, second.order),
    )


def _join_marks(pieces: Iterable[Piece]) -> list[Piece]:
    """Superscripts and subscripts join the text that is drawn next to them."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and _is_mark(piece, last) and _trails(piece, last):
            shift = raise_text if piece.baseline < last.baseline else lower_text
            joined[-1] = replace(last, text=last.text + shift(piece.text), right=piece.right)
        elif (
            last
            and _is_mark(last, piece)
            and last.baseline < piece.baseline
            and _leads(last, piece)
        ):
            text = f"{raise_text(last.text)} {piece.text}"
            joined[-1] = replace(piece, text=text, left=last.left)
        else:
            joined.append(piece)
    return joined


def _trails(mark: Piece, text: Piece) -> bool:
    """In a table, a note's letter may have a narrow column of its own."""
    reach = 3 if mark.text.startswith("(") else 0.6
    return -0.3 < (mark.left - text.right) / text.size < reach


def _leads(mark: Piece, text: Piece) -> bool:
    return not CURRENCY.fullmatch(text.text) and -0.3 < (text.left - mark.right) / text.size < 4


def _is_mark(mark: Piece, text: Piece) -> bool:
    shift = abs(mark.baseline - text.baseline) / text.size
    return mark.size < 0.88 * text.size and 0.08 < shift < 0.7 and len(mark.text) <= 12


def _without_leaders(piece: Piece) -> list[Piece]:
    """Its parts, each about where it stood: a dot is half as wide as a letter."""
    parts = LEADER.split(piece.text)
    if len(parts) == 1 or piece.fixed_pitch:
        return [piece]
    width = piece.right - piece.left
    letter = min(0.5 * piece.size, width / len(piece.text) * 1.6)
    gap = (width - letter * sum(map(len, parts))) / (len(parts) - 1)
    found, left = [], piece.left
    for part in parts:
        if part:
            found.append(replace(piece, text=part, left=left, right=left + letter * len(part)))
        left += letter * len(part) + gap
    return found


def _same_cell(last: Piece, piece: Piece, first: bool, count: int) -> bool:
    gap = (piece.left - last.right) / max(last.size, piece.size)
    if gap < 0.15:
        return True
    if CURRENCY.fullmatch(last.text):  # accountants set the sign at the far side of the cell
        return bool(OPENS_FIGURE.match(piece.text))
    if CLOSING.fullmatch(piece.text) and last.text[-1] in "0123456789)—–":
        return gap < 2
    if first and count == 2 and last.bold and piece.bold and SECTION_NUMBER.fullmatch(last.text):
        return gap < 2.5 and piece.text[0].isalpha()
    if first and LIST_MARK.fullmatch(last.text + " ") and not OPENS_FIGURE.match(piece.text):
        return gap < 5 and (count == 2 or not last.text[0].isdigit() or gap < CELL_GAP)
    if last.text[-1] in "0123456789)%—–" and OPENS_FIGURE.match(piece.text):
        return gap < (0.7 if last.fixed_pitch else 0.4)
    return gap < CELL_GAP
