"""Answers as a PDF."""

import io
import textwrap
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from xml.sax.saxutils import quoteattr

from reportlab import rl_config
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    HRFlowable,
    Image,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from research.exports.breaks import SMALLEST_PICTURE, opening_height, section_height
from research.exports.charts.picture import Picture
from research.exports.grids import PADDING
from research.exports.material import Files, Material
from research.exports.outline import Outline, outline_of
from research.exports.pdf_fonts import BOLD, MONO, REGULAR, UNPRINTED, Fonts
from research.exports.pdf_shaping import ShapedParagraph, needs_shaping
from research.exports.pieces import (
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    TEXT_WIDTH,
    Cards,
    Code,
    Grid,
    Head,
    Line,
    Piece,
    Span,
    Text,
    ems,
)
from research.exports.style import ACCENT, ALERT, CAUTION, FAINT, INK, PANEL, RULE

CODE_COLUMNS = 118
CLOSING_CODE_LINES = 10
# Encoding pictures as text takes longer than all the rest, and makes the file larger.
rl_config.useA85 = 0
_printing = threading.Lock()


def _style(size: float, colour: str = INK, **more: Any) -> ParagraphStyle:
    usual = {"leading": size * 1.42, "allowWidows": 0, "bulletFontName": REGULAR}
    return ParagraphStyle("", fontName=REGULAR, fontSize=size, textColor=colour, **usual | more)


BOX: dict[str, Any] = {
    "borderPadding": 6,
    "leftIndent": 6,
    "rightIndent": 6,
    "spaceBefore": 14,
    "spaceAfter": 15,
}
STYLES = {
    "title": _style(26, leading=31, spaceAfter=4),
    "body": _style(10.5, spaceAfter=7),
    "bullet": _style(10.5, spaceAfter=4, leftIndent=14, bulletIndent=2, bulletColor=ACCENT),
    "caption": _style(8.5, FAINT, spaceBefore=3, spaceAfter=9),
    "notice": _style(9.5, backColor=CAUTION, **BOX),
    "commentary": _style(
        10, INK, backColor=PANEL, **BOX | {"spaceAfter": 11.5, "spaceBefore": 11.5}
    ),
    "source": _style(9, spaceBefore=3, leftIndent=16, firstLineIndent=-16),
    "quote": _style(8.5, FAINT, spaceBefore=1, leftIndent=16),
    "code": _style(6.6, leading=8.6, backColor=PANEL),
    "head1": _style(16, ACCENT, leading=20, spaceBefore=18, spaceAfter=7),
    "head2": _style(12.5, leading=16, spaceBefore=13, spaceAfter=5),
    "head3": _style(10.5, spaceBefore=10, spaceAfter=3),
}
TONES = {"faint": FAINT, "alert": ALERT}


def pdf_files(material: Material, stem: str) -> Files:
    outline, content = outline_of(material), io.BytesIO()
    with _printing, closing(Fonts(_characters(outline))) as fonts:
        _Document(content, outline, fonts).write()
    return {f"{stem}.pdf": content.getvalue()}


def _characters(outline: Outline) -> str:
    pieces = [piece for piece in outline.pieces if not isinstance(piece, Picture)]
    return repr([outline.title, outline.subtitle, outline.contents_title, pieces])


class _PageNumber(Flowable):  # type: ignore[misc]
    """Refers to a form that is filled in at the end, when the page is known."""

    def __init__(self, anchor: str) -> None:
        super().__init__()
        self.anchor, self.height = anchor, 11

    def draw(self) -> None:
        self.canv.doForm(self.anchor)


class _FittedImage(Image):  # type: ignore[misc]
    def __init__(self, picture: Picture) -> None:
        self.full_height = TEXT_WIDTH * picture.proportion
        content = io.BytesIO(picture.content)
        super().__init__(content, TEXT_WIDTH, self.full_height, mask=None, hAlign="LEFT")
        self.spaceBefore, self.spaceAfter = 6, 8

    def wrap(self, _: float, room: float) -> tuple[float, float]:
        scale = min(max(room / self.full_height, SMALLEST_PICTURE), 1)
        self.drawWidth, self.drawHeight = TEXT_WIDTH * scale, self.full_height * scale
        return self.drawWidth, self.drawHeight


class _Document(BaseDocTemplate):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, outline: Outline, fonts: Fonts) -> None:
        flush = dict.fromkeys(("leftPadding", "rightPadding", "topPadding", "bottomPadding"), 0)
        frame = Frame(MARGIN, MARGIN + 6, TEXT_WIDTH, PAGE_HEIGHT - 2 * MARGIN - 6, **flush)
        super().__init__(
            file,
            pagesize=(PAGE_WIDTH, PAGE_HEIGHT),
            pageTemplates=[PageTemplate(frames=[frame], onPageEnd=self._footer)],
            title=outline.title,
            author="",
            subject="",
            creator="Citecrew",
            lang=outline.language,
            initialFontName=REGULAR,
        )
        self.outline, self.fonts = outline, fonts
        self._bookmark_level = -1

    def write(self) -> None:
        pieces, opening = self.outline.pieces, list(self._opening())
        story = []
        for place, piece in enumerate(pieces):
            if isinstance(piece, Head):
                needed = PAGE_HEIGHT if piece.on_new_page else section_height(pieces[place:][:4])
                story.append(CondPageBreak(min(needed, PAGE_HEIGHT - 3 * MARGIN)))
            story += self._flowables(piece)
        if not self.fonts.printed_all:
            opening += self._flowables(Text([Span(UNPRINTED)], "caption"))
        self.build(opening + story)

    def afterFlowable(self, flowable: Flowable) -> None:
        if not (head := getattr(flowable, "head", None)):
            return
        canvas = self.canv
        self._bookmark_level = min(head.level - 1, self._bookmark_level + 1)
        canvas.addOutlineEntry(head.text, head.anchor, self._bookmark_level)
        canvas.beginForm(head.anchor, 0, -5, 40, 15)
        canvas.setFont(REGULAR, 10.5)
        canvas.setFillColor(FAINT)
        canvas.drawRightString(24, 2, str(self.page))
        canvas.endForm()

    def _footer(self, canvas: Canvas, _: object) -> None:
        canvas.saveState()
        canvas.setFillColor(ACCENT)
        if self.page == 1:
            canvas.rect(0, PAGE_HEIGHT - 14, PAGE_WIDTH, 14, stroke=0, fill=1)
        title = self.outline.title
        while ems(title) * 8 > TEXT_WIDTH - 50:
            title = title[:-2] + "…"
        name = self._paragraph([Span(title)], _style(8, FAINT))
        name.wrapOn(canvas, TEXT_WIDTH - 30, 12)
        name.drawOn(canvas, MARGIN, 33)
        canvas.setStrokeColor(RULE)
        canvas.setLineWidth(0.5)
        canvas.line(MARGIN, 49, PAGE_WIDTH - MARGIN, 49)
        canvas.setFont(REGULAR, 8)
        canvas.setFillColor(FAINT)
        canvas.drawRightString(PAGE_WIDTH - MARGIN, 36, str(self.page))
        canvas.restoreState()

    def _opening(self) -> Iterator[Flowable]:
        outline = self.outline
        yield Spacer(1, 90 if outline.has_cover else 4)
        yield self._paragraph([Span(outline.title, bold=True)], STYLES["title"])
        yield self._paragraph([Span(outline.subtitle)], _style(11, FAINT))
        yield HRFlowable(width="100%", color=ACCENT, thickness=1.2, spaceBefore=10, spaceAfter=14)
        if outline.contents:
            yield Spacer(1, 20 if outline.has_cover else 0)
            yield self._paragraph([Span(outline.contents_title, bold=True)], STYLES["head2"])
            rows = [[self._entry(head), _PageNumber(head.anchor)] for head in outline.contents]
            looks = [
                ("LINEBELOW", (0, 0), (-1, -1), 0.3, RULE),
                ("LEFTPADDING", (0, 0), (-1, -1), 0),
                ("FONT", (0, 0), (-1, -1), REGULAR),
            ]
            yield Table(rows, [TEXT_WIDTH - 24, 24], style=looks, spaceAfter=10)
        if outline.has_cover:
            yield PageBreak()

    def _entry(self, head: Head) -> Flowable:
        style = _style(10.5, leading=13, leftIndent=14 * (head.level - 1))
        if needs_shaping(head.text):
            return self._paragraph(
                [Span(head.text, head.level == 1, link=f"#{head.anchor}")], style
            )
        text = self.fonts.markup(head.text, BOLD if head.level == 1 else REGULAR)
        return Paragraph(f'<a href="#{head.anchor}">{text}</a>', style)

    def _flowables(self, piece: Piece) -> list[Flowable]:
        match piece:
            case Head():
                line = [Span(piece.text, bold=True)]
                heading = self._paragraph(line, STYLES[f"head{piece.level}"], piece.anchor)
                heading.head = piece
                return [heading]
            case Text():
                bullet = "•" if piece.role == "bullet" else None
                text = self._paragraph(piece.line, STYLES[piece.role], piece.anchor, bullet)
                text.keepWithNext = piece.stays_with_next
                return [text]
            case Picture():
                return [_FittedImage(piece)]
            case Grid():
                return [CondPageBreak(opening_height(piece)), self._grid(piece)]
            case Cards():
                return [self._cards(piece)]
            case Code():
                return self._code(piece)

    def _paragraph(
        self, line: Line, style: ParagraphStyle, anchor: str = "", bullet: str | None = None
    ) -> Flowable:
        text = "".join(span.text for span in line)
        if needs_shaping(text):
            return ShapedParagraph(line, style, anchor, bullet)
        if sum(0x2E80 <= ord(character) < 0xAC00 for character in text) > len(text) / 3:
            style = style.clone("", wordWrap="CJK")
        start = f'<a name="{anchor}"/>' if anchor else ""
        return Paragraph(start + "".join(map(self._span, line)), style, bullet)

    def _span(self, span: Span) -> str:
        text = self.fonts.markup(span.text, BOLD if span.bold else REGULAR)
        if span.raised:
            text = f'<super rise="3" size="7">{text}</super>'
        if span.link:
            return f'<a href={quoteattr(span.link)} color="{ACCENT}">{text}</a>'
        return f'<font color="{TONES[span.tone]}">{text}</font>' if span.tone else text

    def _grid(self, grid: Grid) -> Table:
        styles = [
            _style(grid.size, leading=grid.size * 1.25, alignment=TA_RIGHT if right else TA_LEFT)
            for right in grid.numeric
        ]
        rows = [[[Span(name, bold=True)] for name in grid.header], *grid.rows]
        return Table(
            [[self._paragraph(*cell) for cell in zip(row, styles, strict=True)] for row in rows],
            grid.widths,
            repeatRows=1,
            splitInRow=30,
            spaceBefore=6,
            spaceAfter=3,
            style=[
                ("FONT", (0, 0), (-1, -1), REGULAR),
                ("BACKGROUND", (0, 0), (-1, 0), PANEL),
                ("LINEBELOW", (0, 1), (-1, -1), 0.3, RULE),
                ("LINEBELOW", (0, 0), (-1, 0), 0.8, ACCENT),
                ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
                ("VALIGN", (0, 1), (-1, -1), "TOP"),
                *((f"{side}PADDING", (0, 0), (-1, -1), PADDING) for side in ("LEFT", "RIGHT")),
            ],
        )

    def _cards(self, row: Cards) -> Table:
        count, gap = len(row.cards), 8
        cells: list[Any] = []
        for card in row.cards:
            label = self._paragraph([Span(card.label)], _style(8.5, FAINT, leading=11))
            figure = [Span(card.value, bold=True), *card.marks]
            cells += [
                [self._paragraph(figure, _style(row.size, leading=row.size * 1.3)), label],
                "",
            ]
        looks: list[Any] = [
            ("FONT", (0, 0), (-1, -1), REGULAR),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            *((f"{side}PADDING", (0, 0), (-1, -1), 8) for side in ("TOP", "BOTTOM")),
        ]
        for place in ((column, 0) for column in range(0, 2 * count, 2)):
            looks += [
                ("BACKGROUND", place, place, PANEL),
                ("LINEABOVE", place, place, 1.5, ACCENT, "butt"),
                ("LEFTPADDING", place, place, 10),
            ]
        widths = [(TEXT_WIDTH - gap * (count - 1)) / count, gap] * count
        return Table([cells[:-1]], widths[:-1], style=looks, spaceBefore=6, spaceAfter=10)

    def _code(self, piece: Code) -> list[Flowable]:
        parts = (
            part.replace(" ", "\xa0")
            for line in piece.code.expandtabs(4).splitlines()
            for part in textwrap.wrap(line, CODE_COLUMNS, subsequent_indent=" " * 8) or [" "]
        )
        lines = [
            ShapedParagraph([Span(part)], STYLES["code"])
            if needs_shaping(part)
            else Paragraph(self.fonts.markup(part, MONO), STYLES["code"])
            for part in parts
        ]
        # A closing bracket must not have a page to itself.
        for line in lines[-CLOSING_CODE_LINES:-1]:
            line.keepWithNext = True
        style = _style(9, spaceBefore=9, spaceAfter=3)
        title = self._paragraph([Span(piece.title, bold=True)], style, piece.anchor)
        return [CondPageBreak(60), title, *lines]
