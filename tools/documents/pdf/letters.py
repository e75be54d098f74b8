"""A page's letters, gathered into pieces of text with their place and type."""

import math
import re
from collections import Counter
from ctypes import c_double, c_float, c_int, c_ulong, c_void_p, create_string_buffer
from functools import lru_cache
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from tools.documents.pdf.file import address_of, by_address
from tools.documents.pdf.geometry import Boxes, Drawing, Piece, Rule, turn_boxes, turn_point
from tools.parsing.units import CURRENCY_SIGNS

Indexes = NDArray[np.intp]

WIDEST_SPACE = 0.42
"""As a share of a letter's height. A wider gap may lie between two cells."""
SIGN_CODES = [ord(sign) for sign in CURRENCY_SIGNS]
# pdfium puts \x02 or \ufffe in place of a hyphen that ends a line.
SPELLED = {
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-",
    "\uf0b7": "•", "\uf0a7": "•",
}  # fmt: skip
TO_SPELL = re.compile(f"[{''.join(SPELLED)}]")
UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
FIXED_PITCH = re.compile(rb"mono(?!type)|courier|consol|menlo|nimbusmon|cmtt|sftt", re.IGNORECASE)

_box = by_address(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_origin = by_address(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_matrix = by_address(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_size = by_address(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
_font = by_address(raw.FPDFText_GetFontInfo, c_ulong, c_void_p, c_int, c_void_p, c_ulong, c_void_p)


class Letters:
    """Valid while its text page is open."""

    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page, self._address = page, address_of(page.raw)
        self._values, self._name = (c_float * 6)(), create_string_buffer(128)
        self._x, self._y = (c_double * 1)(), (c_double * 1)()
        count = page.count_chars()
        self.text: str = page.get_text_range() if count else ""
        if len(self.text) != count:  # the places in the text must be those of the letters
            codes = (raw.FPDFText_GetUnicode(page, index) for index in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        self._samples = [n for n in range(0, count, count // 15 + 1) if not self.text[n].isspace()]
        turns = Counter(round(self._slant(index)[0]) % 4 for index in self._samples)
        self.quarters: int = max(turns, key=turns.__getitem__, default=0)
        """The quarter turns, anticlockwise, at which most of the text runs."""

    @property
    def garbled(self) -> bool:
        """The fonts do not say which letters they draw."""
        unmapped = sum(raw.FPDFText_HasUnicodeMapError(self._page, n) == 1 for n in self._samples)
        strange = len(UNMAPPED.findall(self.text)) / (len(self.text) or 1)
        return strange > 0.3 or (strange > 0.05 and unmapped > len(self._samples) / 2)

    @property
    def invisible(self) -> bool:
        """As is the text that a scanner lays over its picture."""
        drawn = (raw.FPDFText_GetTextObject(self._page, index) for index in self._samples)
        modes = [raw.FPDFTextObj_GetTextRenderMode(part) for part in drawn if part]
        return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2

    def pieces(self, drawing: Drawing) -> tuple[list[Piece], str]:
        """Without what is struck through. Also the text that runs at another angle."""
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        inked = ~(((codes <= 32) & (codes != 2)) | (codes == 0xA0) | (codes == 0x200B))
        # To measure is the cost, and the inner letters of a word tell nothing new.
        letter = np.pad(((codes | 32) >= ord("a")) & ((codes | 32) <= ord("z")), 1)
        places = np.flatnonzero(inked & ~(letter[:-2] & letter[1:-1] & letter[2:]))
        boxes = self._boxes(places)
        if _struck(boxes, drawing.level).any():
            places = np.flatnonzero(inked)
            boxes = self._boxes(places)
            kept = ~_struck(boxes, drawing.level)
            cut = np.diff(np.flatnonzero(kept)) > 1
            places, boxes = places[kept], boxes[kept]
        else:
            cut = np.zeros(max(0, len(places) - 1), bool)
        if not len(places):
            return [], ""
        cut |= (np.diff(np.cumsum(inked)[places]) == 1) & _apart(boxes, drawing.upright)
        # A currency sign may stand closer to the figure before it than to its own.
        cut |= (np.diff(places) > 1) & np.isin(codes[places[1:]], SIGN_CODES)
        firsts = np.flatnonzero(np.append(True, cut))
        lefts = np.minimum.reduceat(boxes[:, 0], firsts).tolist()
        rights = np.maximum.reduceat(boxes[:, 2], firsts).tolist()
        lasts = places[np.append(cut, True)].tolist()
        return self._describe(places[firsts].tolist(), lasts, lefts, rights)

    def _describe(
        self, firsts: list[int], lasts: list[int], lefts: list[float], rights: list[float]
    ) -> tuple[list[Piece], str]:
        pieces, aside = [], ""
        whole = self.text
        for first, last, left, right in zip(firsts, lasts, lefts, rights, strict=True):
            text = TO_SPELL.sub(
                lambda it: SPELLED[it[0]], " ".join(whole[first : last + 1].split())
            )
            turn, scale = self._slant(first)
            if abs((turn - self.quarters + 2) % 4 - 2) > 0.15:
                aside += " " * whole[first - 1].isspace() + text
                continue
            _origin(self._address, first, self._x, self._y)
            _, baseline = turn_point(self._x[0], self._y[0], self.quarters)
            size = max(1.0, abs(_size(self._address, first)) * scale)
            bold, fixed = self._style(first)
            if bold or fixed:
                ending = self._style(last)
                bold, fixed = bold and ending[0], fixed and ending[1]
            pieces.append(Piece(text, left, right, baseline, size, bold, fixed, first))
        return pieces, aside

    def _boxes(self, places: Indexes) -> Boxes:
        boxes = np.zeros((len(places), 4), np.float32)
        targets = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 16)
        list(map(_box, repeat(self._address), places.tolist(), targets))
        return turn_boxes(boxes, self.quarters)

    def _slant(self, index: int) -> tuple[float, float]:
        """The direction of a letter in quarter turns, and how much it is enlarged."""
        _matrix(self._address, index, self._values)
        a, b, c, d = self._values[:4]
        return math.atan2(b, a) * 2 / math.pi, abs(a * d - b * c) / (math.hypot(a, b) or 1)

    def _style(self, index: int) -> tuple[bool, bool]:
        self._name.value = b""
        _font(self._address, index, self._name, len(self._name), None)
        return _style_of(self._name.value)


@lru_cache(maxsize=1024)
def _style_of(font: bytes) -> tuple[bool, bool]:
    return bool(BOLD.search(font)), bool(FIXED_PITCH.search(font))


def _apart(boxes: Boxes, upright: list[Rule]) -> NDArray[np.bool_]:
    """For each letter but the first: whether it is set off from the one before."""
    left, top, right, bottom = boxes.T
    height = np.maximum(bottom - top, 1)[:-1]
    gap = left[1:] - right[:-1]
    moved = np.abs(np.diff(bottom)) > 0.15 * height
    apart: NDArray[np.bool_] = moved | (gap > WIDEST_SPACE * height) | (gap < -2 * height)
    if upright:
        sides = np.searchsorted(sorted(rule.at for rule in upright), (left + right) / 2)
        apart |= (np.diff(sides) != 0) & (gap > 0.1 * height)
    return apart


def _struck(boxes: Boxes, level: list[Rule]) -> NDArray[np.bool_]:
    """The letters with a line through their middle that begins and ends with the text."""
    struck = np.zeros(len(boxes), bool)
    if not level or not len(boxes):
        return struck
    left, top, right, bottom = boxes.T
    height = bottom - top
    low, high, centre = top + 0.42 * height, top + 0.68 * height, (left + right) / 2
    heights = np.array([rule.at for rule in level])
    crossing = np.searchsorted(np.sort(low), heights) > np.searchsorted(np.sort(high), heights)
    for at, start, end in (level[index] for index in np.flatnonzero(crossing)):
        hit = (low < at) & (at < high) & (start < centre) & (centre < end)
        if hit.any():
            slack = 0.6 * height[hit].max()
            if left[hit].min() - start < slack and end - right[hit].max() < slack:
                struck |= hit
    return struck
