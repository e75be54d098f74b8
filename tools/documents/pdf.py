"""PDF files, page by page."""

import re
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools.documents.content import Content, Unreadable, damaged, protected
from tools.documents.paragraphs import SOFT_HYPHEN, Line, paragraphs
from tools.documents.pdf_tables import RuledTable, ruled_tables

MAX_PAGES = 3000
FEWEST_LETTERS = 40
"""A page that is mostly picture and has less text than this, such as a stamp, is a scan."""
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# pdfium puts one of these in place of the hyphen and the line break in a divided word.
DIVIDED = "\x02\ufffe"
LINE = re.compile(rf"[^\s{DIVIDED}][^\r\n{DIVIDED}]*[{DIVIDED}]?")
NOT_A_TITLE = re.compile(r"^(untitled|microsoft \w+ - )|\.\w{3,4}$", re.IGNORECASE)

# pdfium is not thread-safe, even across documents. The lock is held for a page at a time.
_PDFIUM = threading.Lock()


@dataclass(frozen=True)
class _Page:
    lines: list[Line]
    scanned: bool
    ruled: bool


def read_pdf(data: bytes, check: Callable[[], None], table_pages: int) -> Content:
    """`check` is called between pages, to end the work early by raising.

    Tables are slow to find, so only the first `table_pages` pages with ruled lines are searched.
    """
    try:
        title, pages = _load(data, check)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise protected() if locked else damaged("PDF") from error
    ruled = [number for number, page in enumerate(pages, 1) if page.ruled][:table_pages]
    tables = ruled_tables(data, ruled, check)
    furniture = _running_heads(pages)
    content = Content(title="" if NOT_A_TITLE.search(title) else title)
    for number, page in enumerate(pages, 1):
        content.start_page()
        if page.scanned:
            content.unread_pages.append(number)
            continue
        dropped = [
            line for line in _edges(page) if number > 1 and _patterns(line, number) & furniture
        ]
        _add_page(content, [x for x in page.lines if x not in dropped], tables.get(number, []))
    return content


def _load(data: bytes, check: Callable[[], None]) -> tuple[str, list[_Page]]:
    with _PDFIUM:
        document = pdfium.PdfDocument(data)
        title, count = document.get_metadata_value("Title"), len(document)
    try:
        if count > MAX_PAGES:
            raise Unreadable(f"has more than {MAX_PAGES:,} pages", "split it and attach a part")
        pages = []
        for number in range(count):
            check()
            with _PDFIUM, closing(document[number]) as page:
                pages.append(_read_page(page))
        return title, pages
    finally:
        with _PDFIUM:
            document.close()


def _read_page(page: pdfium.PdfPage) -> _Page:
    height = page.get_height()
    with closing(page.get_textpage()) as text:
        lines = [_line(text, found, height) for found in LINE.finditer(text.get_text_range())]
    pictures, rules = 0.0, 0
    for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH], max_depth=3):
        if part.type == raw.FPDF_PAGEOBJ_PATH:
            rules += 1
        else:
            left, bottom, right, top = part.get_bounds()
            pictures += (right - left) * (top - bottom)
    letters = sum(len(line.text) for line in lines)
    mostly_picture = pictures > page.get_width() * height / 2
    scanned = letters < FEWEST_LETTERS if mostly_picture else not lines and pictures + rules > 0
    # Thousands of paths are a drawing, and would take the table finder many seconds.
    return _Page(lines, scanned, ruled=4 <= rules <= 2000 and bool(lines))


def _line(text: pdfium.PdfTextPage, found: re.Match[str], height: float) -> Line:
    words = found[0].rstrip()
    places = (found.start() + (len(words) - 1) * step // 5 for step in range(6))
    boxes = [
        text.get_charbox(max(0, raw.FPDFText_GetCharIndexFromTextIndex(text, place)), loose=True)
        for place in places
    ]
    # The second tallest letter: neither a drop cap nor a bullet, a footnote mark or inline code.
    _, bottom, _, top = sorted(boxes, key=lambda box: box[3] - box[1])[-2]
    words = re.sub(f"[{DIVIDED}]", SOFT_HYPHEN, words).translate(LIGATURES)
    return Line(
        words, left=boxes[0][0], right=boxes[-1][2], top=height - top, size=max(top - bottom, 1)
    )


def _edges(page: _Page) -> list[Line]:
    by_height = sorted(page.lines, key=lambda line: line.top)
    return [by_height[0], by_height[-1]] if len(by_height) > 2 else []


def _patterns(line: Line, page_number: int) -> set[tuple[str, int]]:
    """A line's words and place, also with each number in it taken as counting the pages."""
    counted = (
        f"{line.text[: found.start()]}#{int(found[0]) - page_number}{line.text[found.end() :]}"
        for found in re.finditer(r"\b[0-9]{1,4}\b", line.text)
    )
    return {(text, round(line.top / 4)) for text in (line.text, *counted)}


def _running_heads(pages: list[_Page]) -> set[tuple[str, int]]:
    """Headers, footers and page numbers: the same words in the same place on many pages."""
    seen = Counter(
        pattern
        for number, page in enumerate(pages, 1)
        for line in _edges(page)
        for pattern in _patterns(line, number)
    )
    return {pattern for pattern, count in seen.items() if count >= max(3, len(pages) / 3)}


def _add_page(content: Content, lines: list[Line], tables: list[RuledTable]) -> None:
    prose: list[Line] = []
    added = []
    for line in lines:
        table = next((table for table in tables if table.holds(line)), None)
        if table is None:
            prose.append(line)
        elif table not in added:
            for paragraph in paragraphs(prose):
                content.add(paragraph)
            prose = []
            content.add_table(table.rows)
            added.append(table)
    for paragraph in paragraphs(prose):
        content.add(paragraph)
