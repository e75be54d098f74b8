"""The data tables of an HTML page, cell by cell."""

import re

from lxml.html import HtmlElement

from tools.documents.content import one_line
from tools.documents.grid import with_header

MAX_COLUMNS = 100
MAX_CELLS = 200_000
LONGEST_DATUM = 400
"""A table with no header and a longer cell than this lays out the page."""


def table_rows(table: HtmlElement) -> list[list[str]]:
    """The rows, header first, with spans filled in. None at all for a layout table."""
    rows = [(row, cells) for row in table.iter("tr") if (cells := row.xpath("td|th"))]
    if len(rows) < 2 or table.get("role") == "presentation" or table.xpath(".//table|.//h1"):
        return []
    grid = _spread([cells for _, cells in rows])
    width = max(map(len, grid))
    has_header = table.find(".//th") is not None
    if width < 2 or (not has_header and any(len(c) > LONGEST_DATUM for r in grid for c in r)):
        return []
    grid = [row + [""] * (width - len(row)) for row in grid]
    heads = [
        row.getparent().tag == "thead" or all(c.tag == "th" or not _text(c) for c in cells)
        for row, cells in rows
    ]
    depth = heads.index(False) if False in heads else 1
    named = [row for row in grid[:depth] if len(set(row)) > 1]
    titles = [row for row in grid[:depth] if len(set(row)) == 1]
    if named:
        header = [" ".join(dict.fromkeys(filter(None, c))) for c in zip(*named, strict=True)]
        return [header, *titles, *grid[depth:]]
    return [[""] * width, *grid] if has_header else with_header(grid)


def _text(cell: HtmlElement) -> str:
    for part in cell.iter("br", "p", "li", "div"):
        part.tail = " " + (part.tail or "")
        if part.tag != "br":
            part.text = " " + (part.text or "")
    return one_line(cell.text_content())


def _span(cell: HtmlElement, name: str, most: int) -> int:
    digits = re.match(r"\s*([0-9]{1,4})", cell.get(name, ""))
    return max(1, min(int(digits[1]), most)) if digits else 1


def _spread(rows: list[list[HtmlElement]]) -> list[list[str]]:
    filled: list[dict[int, str]] = [{} for _ in rows]
    room = MAX_CELLS
    for number, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in filled[number]:
                column += 1
            width = min(_span(cell, "colspan", MAX_COLUMNS), MAX_COLUMNS - column)
            height = _span(cell, "rowspan", len(rows)) if room > 0 else 1
            room -= width * height
            spanned = dict.fromkeys(range(column, column + width), _text(cell))
            for row in filled[number : number + height]:
                row.update(spanned)
            column += width
    return [[row.get(n, "") for n in range(max(row, default=-1) + 1)] for row in filled]
