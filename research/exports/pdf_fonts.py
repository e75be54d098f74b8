"""Gives each character of a PDF a font that has it. Every font is embedded."""

import io
import unicodedata
from functools import cache
from itertools import groupby
from xml.sax.saxutils import escape

from fontTools import ttLib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from research.exports import style

REGULAR, BOLD, MONO, SYMBOLS, CJK = "Regular", "Bold", "Mono", "Symbols", "Cjk"
UNPRINTABLE = "□"
UNPRINTED = (
    f"Characters shown as {UNPRINTABLE} cannot be printed in this PDF. The Word and HTML exports"
    " have them."
)


class Fonts:
    """For one document at a time: ReportLab keeps its fonts in a global register."""

    def __init__(self, text: str) -> None:
        """`text` holds every character that the document will use."""
        self._faces = _faces()
        lacking = {c for c in _blank_controls(text) if not self._font(c, REGULAR)}
        cut = _cjk_font(lacking)
        self._cjk = TTFont(CJK, io.BytesIO(cut)) if cut else None
        if self._cjk:
            pdfmetrics.registerFont(self._cjk)
            self._faces = self._faces | {CJK: frozenset(self._cjk.face.charToGlyph)}
        self.printed_all = True

    def close(self) -> None:
        if self._cjk:
            self._cjk.unregister()

    def markup(self, text: str, font: str = REGULAR) -> str:
        """The text as a paragraph must get it in order to print it as it stands."""
        runs = [
            (name, "".join(run))
            for name, run in groupby(_blank_controls(text), lambda c: self._font(c, font))
        ]
        self.printed_all &= all(name for name, _ in runs)
        shown = ((name, run) if name else (SYMBOLS, UNPRINTABLE * len(run)) for name, run in runs)
        return "".join(f'<font name="{name}">{escape(run)}</font>' for name, run in shown)

    def _font(self, character: str, preferred: str) -> str:
        if ord(character) > 0xFFFF:
            return ""
        names = (preferred, REGULAR, SYMBOLS, CJK)
        return next((name for name in names if ord(character) in self._faces.get(name, ())), "")


def _blank_controls(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    kept = (c for c in text if unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f")
    return "".join(
        " " if unicodedata.category(c) == "Cc" or c in "\u3000\u2028\u2029" else c for c in kept
    )


@cache
def _faces() -> dict[str, frozenset[int]]:
    paths = {REGULAR: style.REGULAR, BOLD: style.BOLD, MONO: style.MONO, SYMBOLS: style.SYMBOLS}
    fonts = {name: TTFont(name, path) for name, path in paths.items()}
    for font in fonts.values():
        pdfmetrics.registerFont(font)
    return {name: frozenset(font.face.charToGlyph) for name, font in fonts.items()}


def _cjk_font(characters: set[str]) -> bytes | None:
    """These characters of Noto Sans CJK as TrueType, the only outlines that ReportLab embeds."""
    if not characters:
        return None
    with ttLib.TTFont(style.CJK, lazy=True) as source:
        known, shapes = source.getBestCmap(), source.getGlyphSet()
        codes = {ord(c): known[ord(c)] for c in characters if ord(c) in known and ord(c) <= 0xFFFF}
        glyphs, widths = {}, {}
        for name in (".notdef", *sorted(set(codes.values()))):
            pen = TTGlyphPen(None)
            shapes[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
            glyphs[name], widths[name] = pen.glyph(), shapes[name].width
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(codes)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(
        {n: (widths[n], getattr(g, "xMin", 0)) for n, g in glyphs.items()}
    )
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable(
        {"familyName": "Noto Sans CJK", "styleName": "Regular", "psName": "NotoSansCJK"}
    )
    builder.setupOS2(sTypoAscender=880, sTypoDescender=-120, fsType=0)
    builder.setupPost()
    content = io.BytesIO()
    builder.save(content)
    return content.getvalue() if codes else None
