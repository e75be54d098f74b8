"""Reads a Word document as it is shown, with tracked changes accepted."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import docx
from docx.oxml import parse_xml

from tools.documents.content import Content, Rank
from tools.documents.grid import is_figure, merge_header
from tools.documents.office import is_large, open_package
from tools.documents.superscripts import lower_text, raise_text
from tools.documents.word.numbering import Numbering
from tools.documents.word.styles import Styles, W, value_of

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
NOT_SHOWN = frozenset({f"{W}del", f"{W}moveFrom", f"{W}sdtPr", FALLBACK})
CODE_FONTS = ("courier", "consolas", "menlo")
LONGEST_HEADING = 120
WIDEST_TABLE = 64


def read_docx(data: bytes) -> Content:
    with open_package(data, "DOCX") as file:
        document = docx.Document(file)
        title = document.core_properties.title or ""
        content = Content(title="" if title == "Word Document" else title)
        _Reader(document, content).read()
        links = document.part.rels.values()
        content.links = [link.target_ref for link in links if link.target_ref.startswith("http")]
    return content


def _find_shown_elements(parent: Any, *names: str) -> Iterator[Any]:
    """The outermost elements of these kinds, through whatever wraps them."""
    for child in parent:
        if child.tag in names:
            yield child
        elif child.tag not in NOT_SHOWN:
            yield from _find_shown_elements(child, *names)


class _Reader:
    def __init__(self, document: Any, content: Content) -> None:
        self._body, self._content = document.element.body, content
        self._parts = [
            (link.reltype.rpartition("/")[2], link.target_part)
            for link in document.part.rels.values()
            if not link.is_external
        ]
        self._styles = Styles(document.styles.element)
        self._numbering = Numbering(next(self._roots("numbering"), None), self._styles)
        self._notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind in ("footnote", "endnote", "comment")
            for root in self._roots(f"{kind}s")
            for note in root
        }
        self._note_count = 0
        self._following: list[str] = []
        """Notes, comments and text boxes, which go after the paragraph that they belong to."""

    def read(self) -> None:
        self._add_margins("header")
        blocks = _find_shown_elements(self._body, f"{W}p", f"{W}tbl")
        for is_code, group in groupby(blocks, self._is_code):
            if is_code:
                self._content.add_listing("\n".join(map(self._text, group)))
                continue
            for block in group:
                self._add_block(block)
        self._add_following()
        self._add_margins("footer")
        extents = self._body.xpath(".//w:drawing[not(.//w:txbxContent)]/*/wp:extent")
        self._content.pictures += [None for extent in extents if is_large(extent)]

    def _roots(self, kind: str) -> Iterator[Any]:
        return (parse_xml(part.blob) for name, part in self._parts if name == kind)

    def _add_margins(self, kind: str) -> None:
        """Once each, less the lines that count the pages."""
        texts = (
            self._text(paragraph)
            for root in self._roots(kind)
            for paragraph in _find_shown_elements(root, f"{W}p")
            if not paragraph.xpath(".//w:instrText | .//w:fldSimple")
        )
        for text in dict.fromkeys(texts):
            self._content.add(text)

    def _add_block(self, block: Any) -> None:
        if block.tag == f"{W}tbl":
            self._add_table(block)
        elif (text := self._numbered_text(block)) and (rank := self._rank(block, text)):
            self._content.add_heading(text, rank)
        else:
            self._content.add(text)
        self._add_following()

    def _add_following(self) -> None:
        for text in self._following:
            self._content.add(text)
        self._following.clear()

    def _is_code(self, block: Any) -> bool:
        runs = list(_find_shown_elements(block, f"{W}r")) if block.tag == f"{W}p" else []
        fonts = (self._styles.of_run(run, block).get("rFonts", "").lower() for run in runs)
        plain = bool(runs) and not block.xpath("w:pPr/w:numPr") and len(block.text) < 160
        return plain and all(font.startswith(CODE_FONTS) for font in fonts)

    def _rank(self, paragraph: Any, text: str) -> Rank | None:
        if self._styles.name_of(paragraph) == "title":
            return (-1,)
        levels = (value_of(it, "outlineLvl") for it in self._styles.of_paragraph(paragraph))
        if (level := int(next(filter(None, levels), 9))) < 9:
            return (level,)
        # Many people make a heading by setting a line in bold.
        short = len(text) < LONGEST_HEADING and not text.rstrip().endswith((".", ",", ";"))
        return (9,) if short and self._is_bold(paragraph) else None

    def _is_bold(self, paragraph: Any) -> bool:
        runs = [run for run in _find_shown_elements(paragraph, f"{W}r") if run.text.strip()]
        return bool(runs) and all("b" in self._styles.of_run(run, paragraph) for run in runs)

    def _numbered_text(self, paragraph: Any) -> str:
        text = self._text(paragraph)
        if not text.strip() and paragraph.xpath("w:pPr/w:rPr/w:del"):
            return ""
        label = self._numbering.next_label(paragraph)
        return f"{label} {text}" if label and text.strip() else text

    def _text(self, paragraph: Any) -> str:
        parts = []
        for run in _find_shown_elements(paragraph, f"{W}r", f"{MATH}oMath"):
            if run.tag != f"{W}r":
                parts.append(("", _formula(run)))
                continue
            looks = self._styles.of_run(run, paragraph)
            if not looks.keys() & {"vanish", "strike", "dstrike"}:
                parts += [(looks.get("vertAlign", ""), run.text), ("", self._take_notes(run))]
        shifts = {"superscript": raise_text, "subscript": lower_text}
        groups = groupby((part for part in parts if part[1]), lambda part: part[0])
        return "".join(shifts.get(kind, str)("".join(t for _, t in it)) for kind, it in groups)

    def _take_notes(self, run: Any) -> str:
        """Sets aside what hangs on a run. Returns the marks that stand for its notes."""
        marks = ""
        for child in run:
            if (note := self._notes.pop((child.tag, child.get(f"{W}id")), None)) is None:
                for box in _find_shown_elements(child, f"{W}txbxContent"):
                    self._following += [self._text(it) for it in _find_shown_elements(box, f"{W}p")]
            elif child.tag == f"{W}commentReference":
                self._following.append(f"[Comment: {self._all_text(note)}]")
            else:
                self._note_count += 1
                marks += (mark := raise_text(str(self._note_count)))
                self._following.append(f"{mark} {self._all_text(note)}")
        return marks

    def _all_text(self, parent: Any) -> str:
        return " ".join(map(self._numbered_text, _find_shown_elements(parent, f"{W}p"))).strip()

    def _add_table(self, table: Any) -> None:
        rows = [
            it for it in _find_shown_elements(table, f"{W}tr") if it.find(f"{W}trPr/{W}del") is None
        ]
        cells = [list(_find_shown_elements(row, f"{W}tc")) for row in rows]
        # One column frames text, and a table with tables in it lays out the page.
        if max(map(len, cells), default=0) < 2 or table.xpath(".//w:tbl"):
            for cell in (cell for row in cells for cell in row):
                for block in _find_shown_elements(cell, f"{W}p", f"{W}tbl"):
                    self._add_block(block)
            return
        grid: list[list[str]] = []
        for row, own in zip(rows, cells, strict=True):
            skipped = int(value_of(row.find(f"{W}trPr"), "gridBefore", "0"))
            grid.append(self._spread(own, min(skipped, WIDEST_TABLE), grid[-1] if grid else []))
        width = max(map(len, grid))
        repeated = [row.find(f"{W}trPr/{W}tblHeader") is not None for row in rows]
        bold = (
            any(map(self._is_bold, _find_shown_elements(cells[0][-1], f"{W}p")))
            if cells[0]
            else False
        )
        marked = max([*repeated, False].index(False), bold)
        titles, whole = merge_header([row + [""] * (width - len(row)) for row in grid], marked)
        self._content.add_table(whole, " ".join(titles), headed=True)

    def _spread(self, cells: list[Any], skipped: int, above: list[str]) -> list[str]:
        """A merged cell's words stand in each place that it covers, and a figure only once."""
        row = [""] * skipped
        for cell in cells:
            properties, text = cell.find(f"{W}tcPr"), self._all_text(cell)
            if value_of(properties, "vMerge", "restart") != "restart" and len(row) < len(above):
                text = "" if is_figure(above[len(row)]) else above[len(row)]
            span = min(int(value_of(properties, "gridSpan", "1")), WIDEST_TABLE)
            row += [text, *["" if is_figure(text) else text] * (span - 1)]
        return row


def _formula(element: Any) -> str:
    """On one line, with enough signs that no two numbers run together."""
    kind = str(element.tag).removeprefix(MATH)
    if kind == "t":
        return element.text or ""
    inner = "".join(_formula(child) for child in element if child.tag not in NOT_SHOWN)
    forms = {
        "sup": "^({})",
        "sub": "_({})",
        "num": "({})/",
        "den": "({})",
        "rad": "√({})",
        "deg": "{} ",
        "d": "({})",
    }
    return forms.get(kind, "{}").format(inner) if inner else ""
