"""Exports that are named as workbooks and are HTML, a web archive or Excel 2003 XML."""

import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from tools.errors import CitecrewError
from tools.tables.column_reading import Habits
from tools.tables.grid import Grid, Row, check_width
from tools.tables.headers import is_year, kind
from tools.tables.sheet_markup import MAX_CELLS

MARKUP_START = re.compile(
    rb"\s*(<(!doctype|!--|\?xml|html|head|meta|style|body|div|table|workbook)\b|MIME-Version:)",
    re.IGNORECASE,
)
MAX_BYTES = 256 << 20
SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"


class Span(NamedTuple):
    text: str
    across: int = 1
    down: int = 1
    column: int = 0
    """From 1, where the file skips the empty cells before it."""


def read_markup(path: Path, name: str, source: str) -> list[Grid]:
    """`path` is UTF-8, whatever the markup declares."""
    if path.stat().st_size > MAX_BYTES:
        raise CitecrewError(f"{source} is over {MAX_BYTES >> 20} MB of markup: save it as CSV.")
    data = path.read_bytes().lstrip()
    if re.search(rb"<(\w+:)?Workbook\b", data[:4096]):
        grids = list(_worksheets(data))
    else:
        pages = _archived_pages(data) if data[:4].lower() == b"mime" else [data]
        grids = [grid for page in pages for grid in _html_tables(page, name)]
    if not grids:
        raise CitecrewError(
            f"{source} is really a web page or XML file with no table in it: open it and save it"
            " as CSV or xlsx."
        )
    return grids


def _archived_pages(data: bytes) -> list[bytes]:
    parts = email.message_from_bytes(data, policy=email.policy.default).walk()
    return [part.get_content().encode() for part in parts if part.get_content_type() == "text/html"]


def _html_tables(page: bytes, name: str) -> Iterator[Grid]:
    root = etree.fromstring(page, etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return
    for line_break in root.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    # A table that holds tables only lays out the page.
    for table in root.xpath("//table[not(.//table)]"):
        rows = [
            [
                Span(_text(cell), _count(cell, "colspan"), _count(cell, "rowspan"))
                for cell in row.iterchildren("td", "th")
            ]
            for row in table.iter("tr")
        ]
        if len(rows) > 1:
            yield Grid(name, _spread(rows), is_sheet=True)


def _worksheets(data: bytes) -> Iterator[Grid]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, recover=False)
    try:
        book = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        raise CitecrewError("The workbook is damaged or cut short: export it again.") from None
    for sheet in book.iter(f"{SHEET}Worksheet"):
        rows = [
            list(map(_stored_cell, row.iter(f"{SHEET}Cell"))) for row in sheet.iter(f"{SHEET}Row")
        ]
        name = sheet.get(f"{SHEET}Name", "Sheet")
        yield Grid(name, _spread(rows), habits=Habits(decimal_known=True), is_sheet=True)


def _stored_cell(cell: etree._Element) -> Span:
    value = cell.find(f"{SHEET}Data")
    text = "" if value is None else _text(value).removesuffix("T00:00:00.000")
    across, down, column = (
        _count(cell, SHEET + name, 0) for name in ("MergeAcross", "MergeDown", "Index")
    )
    return Span(text, across + 1, down + 1, column)


def _text(cell: etree._Element) -> str:
    return " ".join("".join(map(str, cell.itertext())).split())


def _count(cell: etree._Element, attribute: str, least: int = 1) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(attribute, ""))
    return max(least, int(digits[1])) if digits else least


def _spread(rows: Iterable[list[Span]]) -> list[Row]:
    """A label that spans several rows belongs to each, and an amount only to the first."""
    grid: list[Row] = []
    hanging: dict[int, tuple[int, str]] = {}
    size = 0
    for number, spans in enumerate(rows):
        hanging = {place: held for place, held in hanging.items() if held[0] > number}
        cells, place = {place: text for place, (_, text) in hanging.items()}, 0
        for span in spans:
            place = max(place, span.column - 1)
            while place in cells:
                place += 1
            check_width(place + span.across)
            cells |= dict.fromkeys(range(place, place + span.across), "") | {place: span.text}
            if span.down > 1:
                is_amount = kind(span.text) == "number" and not is_year(span.text)
                for each in range(place, place + span.across):
                    hanging[each] = (number + span.down, "" if is_amount else cells[each])
        grid.append([cells.get(place, "") for place in range(max(cells, default=-1) + 1)])
        if (size := size + len(grid[-1])) > MAX_CELLS:
            raise CitecrewError(f"The table spans more than {MAX_CELLS:,} cells: save it as CSV.")
    return grid
