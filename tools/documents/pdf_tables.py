"""Tables in a PDF that are drawn with ruled lines."""

import io
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tools.documents.paragraphs import Line

log = logging.getLogger(__name__)
logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every quirk in a file


@dataclass(frozen=True)
class RuledTable:
    box: tuple[float, float, float, float]
    rows: list[list[str]]

    def holds(self, line: Line) -> bool:
        left, top, right, bottom = self.box
        inside = left - 2 <= line.left and line.right <= right + 2
        return inside and top <= line.top + line.size / 2 <= bottom


def ruled_tables(
    data: bytes, pages: list[int], check: Callable[[], None]
) -> dict[int, list[RuledTable]]:
    if not pages:
        return {}
    import pdfplumber
    from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

    found: dict[int, list[RuledTable]] = {}
    try:
        with pdfplumber.open(io.BytesIO(data), pages=pages) as document:
            for page in document.pages:
                check()
                tables = (RuledTable(table.bbox, _cells(table)) for table in page.find_tables())
                found[page.page_number] = [table for table in tables if _is_data(table.rows)]
                page.close()
    except (MalformedPDFException, PdfminerException, TypeError, ValueError, KeyError) as error:
        log.info("A PDF's tables were left as lines of text: %s", error)
    return found


def _cells(table: Any) -> list[list[str]]:
    # The default tolerance runs tightly set words together.
    return [[cell or "" for cell in row] for row in table.extract(x_tolerance_ratio=0.15)]


def _is_data(rows: list[list[str]]) -> bool:
    """Charts and framed text are ruled too, but their cells are mostly empty or very long."""
    cells = [cell for row in rows for cell in row]
    if len(rows) < 2 or len(rows[0]) < 2 or any(cell.count("\n") > 4 for cell in cells):
        return False
    return sum(map(bool, cells)) >= 0.6 * len(cells)
