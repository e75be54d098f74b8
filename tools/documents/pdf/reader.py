"""Reads a PDF, page by page."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import pypdfium2 as pdfium

from tools.documents.content import Content, Unreadable
from tools.documents.hyphens import Hyphens
from tools.documents.pdf.blocks import Block, Listing, Paragraph, read_blocks
from tools.documents.pdf.continued_tables import carry_headers
from tools.documents.pdf.file import PDFIUM, open_page, open_pdf
from tools.documents.pdf.geometry import Drawing
from tools.documents.pdf.headings import Bookmarks, rank_heading, read_bookmarks
from tools.documents.pdf.ocr import recognise_page
from tools.documents.pdf.page import Page, lay_out, read_page
from tools.documents.pdf.ruled_tables import PageTable
from tools.documents.pdf.running_heads import drop_furniture

MAX_PAGES = 3000
NOT_A_TITLE = re.compile(r"^\W*(untitled|anonymous|microsoft \w+ - )|\.\w{3,4}$", re.IGNORECASE)


def read_pdf(data: bytes, progress: Callable[[str], None], ocr_pages: int) -> Content:
    """`progress` is called for each page, and may raise to end the work.

    Only the first `ocr_pages` scans are recognised. The others are named as unread.
    """
    with open_pdf(data) as document:
        with PDFIUM:
            title, count = document.get_metadata_value("Title"), len(document)
        if count > MAX_PAGES:
            raise Unreadable(f"has more than {MAX_PAGES:,} pages", "split it and attach a part")
        pages = []
        for number in range(1, count + 1):
            progress(f"reading page {number} of {count}")
            pages.append(_read_page(document, number))
        # Pages with no text at all come first, since the others are at least partly read.
        scans = sorted((bool(it.rows), n) for n, it in enumerate(pages, 1) if it.needs_ocr)
        for done, (_, number) in enumerate(scans[:ocr_pages], 1):
            progress(f"recognising scanned page {done} of {min(len(scans), ocr_pages)}")
            pages[number - 1] = _recognise(document, number, pages[number - 1])
        bookmarks = read_bookmarks(document)
    content = Content(title="" if NOT_A_TITLE.search(title) else title)
    _fill(content, pages, bookmarks)
    return content


def _read_page(document: pdfium.PdfDocument, number: int) -> Page:
    try:
        with open_page(document, number) as page:
            return read_page(page)
    except pdfium.PdfiumError:  # one damaged page is named as unread, and costs no other
        return Page(damaged=True)


def _recognise(document: pdfium.PdfDocument, number: int, page: Page) -> Page:
    pieces = recognise_page(document, number)
    own = sum(len(cell.text) for row in page.rows for cell in row)
    if sum(len(piece.text) for piece in pieces) <= 1.2 * own:
        return page
    return replace(lay_out(pieces, Drawing()), recognised=True)


def _fill(content: Content, pages: list[Page], bookmarks: Bookmarks) -> None:
    sizes: Counter[float] = Counter()
    fixed_pitch = 0
    for cell in (cell for page in pages for row in page.rows for cell in row):
        sizes[round(cell.size, 1)] += len(cell.text)
        fixed_pitch += cell.fixed_pitch * len(cell.text)
    body_size = max(sizes, key=sizes.__getitem__, default=10)
    drop_furniture([page.rows for page in pages], body_size)
    blocks = [read_blocks(page, typewritten=fixed_pitch > 0.8 * sizes.total()) for page in pages]
    hyphens = Hyphens(it.text for page in blocks for it in page if isinstance(it, Paragraph))
    for number, page in enumerate(pages, 1):
        content.start_page()
        if page.damaged or (page.needs_ocr and not page.rows):
            content.unread_pages.append(number)
        elif page.recognised:
            content.ocr_pages.append(number)
        elif page.has_picture:
            content.pictures.append(number)
        carry_headers(blocks[number - 2] if number > 1 else [], blocks[number - 1])
        # A scan's type size is a guess, and a page in larger type is not all headings.
        usual = max(body_size * (1.25 if page.recognised else 1), _size_of_text(blocks[number - 1]))
        for block in blocks[number - 1]:
            _add_block(content, block, hyphens, usual, bookmarks[number])


def _size_of_text(blocks: list[Block]) -> float:
    return min((it.size for it in blocks if isinstance(it, Paragraph) and it.lines > 2), default=0)


def _add_block(
    content: Content, block: Block, hyphens: Hyphens, body_size: float, bookmarks: dict[str, int]
) -> None:
    if isinstance(block, PageTable):
        rows = [[hyphens.resolve(cell) for cell in row] for row in block.rows]
        content.add_table(rows, hyphens.resolve(" ".join(block.titles)), headed=True)
    elif isinstance(block, Listing):
        content.add_listing(block.text)
    elif rank := rank_heading(block, body_size, bookmarks):
        # Lines of one title, such as whose accounts they are and which, stand under each other.
        above = content.headings.get(len(content.lines) - 1, ())
        rank = (*above, 0) if above[: len(rank)] == rank and len(rank) > 1 else rank
        content.add_heading(hyphens.resolve(block.text), rank)
    else:
        content.add(hyphens.resolve(block.text))
