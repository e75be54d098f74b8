"""Word documents and PowerPoint presentations."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from tools.documents.content import Content, Unreadable, damaged, protected

MAX_UNPACKED_MB = 500
# Office keeps an encrypted file, and its formats from before 2007, in this container.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
DAMAGE = (
    zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, KeyError, RuntimeError, ValueError,
)  # fmt: skip
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SHOWN_RUNS = (
    ".//w:r[not(w:rPr/w:vanish[not(@w:val='0' or @w:val='false')])"
    " and not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
)

MARKED_HEADER = "w:tr[1][w:trPr/w:tblHeader or w:tc[last()]//w:r/w:rPr/w:b]"


@contextmanager
def _package(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    if data.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise protected()
        raise Unreadable("is in an old Office format", f"save it as {kind} and attach that")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise Unreadable(
                    f"unpacks to more than {MAX_UNPACKED_MB} MB", "split it and attach a part"
                )
        yield io.BytesIO(data)
    except DAMAGE as error:
        raise damaged(kind) from error


def read_docx(data: bytes) -> Content:
    import docx

    with _package(data, "DOCX") as file:
        document = docx.Document(file)
        content = Content(title=document.core_properties.title or "")
        if content.title == "Word Document":
            content.title = ""
        _add_blocks(content, document.element.body, document)
        links = document.part.rels.values()
        content.links = [link.target_ref for link in links if link.target_ref.startswith("http")]
    return content


def _add_blocks(content: Content, parent: Any, document: Any) -> None:
    from docx.table import Table

    for block in parent:
        if block.tag == f"{W}p":
            content.add(_shown_text(block))
        elif block.tag == f"{W}tbl":
            rows = Table(block, document).rows
            cells = [[_cell_text(cell._tc) for cell in row.cells] for row in rows]
            content.add_table(cells, headed=bool(block.xpath(MARKED_HEADER)))
        elif block.tag in (f"{W}sdt", f"{W}sdtContent"):
            _add_blocks(content, block, document)


def _shown_text(paragraph: Any) -> str:
    """With tracked insertions and text boxes, and without deleted or hidden text."""
    return "".join(run.text for run in paragraph.xpath(SHOWN_RUNS))


def _cell_text(cell: Any) -> str:
    return " ".join(map(_shown_text, cell.iter(f"{W}p")))


def read_pptx(data: bytes) -> Content:
    import pptx

    content = Content()
    with _package(data, "PPTX") as file:
        for number, slide in enumerate(pptx.Presentation(file).slides, 1):
            content.start_page()
            before, heading = len(content.lines), slide.shapes.title
            if heading is not None and number == 1:
                content.title = heading.text
            _add_shapes(content, sorted(slide.shapes, key=lambda shape: shape != heading))
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
                _add_frame(content, notes)
            if len(content.lines) == before and slide.element.xpath(".//p:pic"):
                content.unread_pages.append(number)
    return content


def _add_shapes(content: Content, shapes: Iterable[Any]) -> None:
    for shape in shapes:
        if shape.has_text_frame:
            _add_frame(content, shape.text_frame)
        elif getattr(shape, "has_table", False):
            cells = [[cell.text for cell in row.cells] for row in shape.table.rows]
            content.add_table(cells, headed=shape.table.first_row)
        elif getattr(shape, "has_chart", False):
            _add_chart(content, shape.chart)
        else:
            _add_shapes(content, getattr(shape, "shapes", ()))


def _add_frame(content: Content, frame: Any) -> None:
    for paragraph in frame.paragraphs:
        content.add(paragraph.text)


def _add_chart(content: Content, chart: Any) -> None:
    caption = chart.chart_title.text_frame.text if chart.has_title else ""
    try:
        plots = [(list(plot.categories), list(plot.series)) for plot in chart.plots]
    except (ValueError, NotImplementedError):  # a kind of chart that python-pptx does not know
        return
    for categories, series in plots:
        columns = [["" if v is None else f"{v:.12g}" for v in one.values] for one in series]
        rows = [list(map(str, row)) for row in zip(categories, *columns, strict=False)]
        if rows:
            content.add_table([["", *(one.name for one in series)], *rows], caption, headed=True)
