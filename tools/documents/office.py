"""PowerPoint presentations, and the package that all Office files come in."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from tools.documents.content import (
    Content,
    Unreadable,
    old_format,
    refuse_as_damaged,
    refuse_as_protected,
)
from tools.documents.grid import is_figure, merge_header
from tools.documents.superscripts import lower_text, raise_text

MAX_UNPACKED_MB = 500
LARGE_PICTURE = 6 * 914_400**2
"""Six square inches, in Office's units."""
# Office keeps an encrypted file, and its formats from before 2007, in this container.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
DAMAGE = (
    zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, KeyError, RuntimeError, ValueError,
)  # fmt: skip


@contextmanager
def open_package(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    if data.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise refuse_as_protected()
        raise old_format(kind)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise Unreadable(
                    f"unpacks to more than {MAX_UNPACKED_MB} MB", "split it and attach a part"
                )
        yield io.BytesIO(data)
    except DAMAGE as error:
        raise refuse_as_damaged(kind) from error


def read_pptx(data: bytes) -> Content:
    import pptx

    content = Content()
    with open_package(data, "PPTX") as file:
        for number, slide in enumerate(pptx.Presentation(file).slides, 1):
            content.start_page()
            before, heading = len(content.lines), slide.shapes.title
            if heading is not None:
                content.title = content.title or heading.text
                content.add_heading(" ".join(_paragraphs(heading.text_frame)), (1,))
            _add_shapes(content, [shape for shape in slide.shapes if shape != heading])
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
                _add_frame(content, notes)
            if len(content.lines) == before and slide.element.xpath(".//p:pic"):
                content.unread_pages.append(number)
            elif any(map(is_large, slide.element.xpath(".//p:pic/p:spPr/a:xfrm/a:ext"))):
                content.pictures.append(number)
    return content


def _add_shapes(content: Content, shapes: Iterable[Any]) -> None:
    for shape in shapes:
        if shape.has_text_frame:
            _add_frame(content, shape.text_frame)
        elif getattr(shape, "has_table", False):
            titles, rows = merge_header(_cells(shape.table), marked=int(shape.table.first_row))
            content.add_table(rows, " ".join(titles), headed=True)
        elif getattr(shape, "has_chart", False):
            _add_chart(content, shape.chart)
        else:
            _add_shapes(content, getattr(shape, "shapes", ()))


def _cells(table: Any) -> list[list[str]]:
    """A merged cell's words stand in each place that it covers."""
    rows = [[" ".join(_paragraphs(it.text_frame)) for it in row.cells] for row in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if cell.is_merge_origin and not is_figure(text := rows[top][left]):
                for covered in rows[top : top + cell.span_height]:
                    covered[left : left + cell.span_width] = [text] * cell.span_width
    return rows


def _add_frame(content: Content, frame: Any) -> None:
    for paragraph in _paragraphs(frame):
        content.add(paragraph)


def _paragraphs(frame: Any) -> list[str]:
    return ["".join(map(_shown_text, it._p.content_children)) for it in frame.paragraphs]


def _shown_text(run: Any) -> str:
    if run.xpath("a:rPr[@strike='sngStrike' or @strike='dblStrike']"):
        return ""
    shift = "".join(run.xpath("a:rPr/@baseline")).rstrip("%").strip("0")
    text: str = run.text
    return text if not shift else lower_text(text) if shift[0] == "-" else raise_text(text)


def is_large(extent: Any) -> bool:
    """Whether a picture may say something, unlike a logo."""
    return int(extent.get("cx", 0)) * int(extent.get("cy", 0)) > LARGE_PICTURE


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
