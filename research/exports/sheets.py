"""The result tables as a workbook or as CSV files, in which text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agents.draft import Comparison
from research.exports.material import Files, Material, number_files, results_of, title_of
from research.exports.style import ACCENT
from research.report import Report
from research.report.labels import labels_for, rows_line, warning
from research.report.numbering import EvidenceIndex
from tools.evidence import Cell, CellFormat, Claim, Passage
from tools.figures import format_cell
from tools.sandbox.downloads import never_a_formula

DAY = re.compile(r"(19|2\d)\d\d-\d\d-\d\d")
LONGEST_SHEET_NAME = 31
EXACT_DIGITS = 15
"""Excel silently rounds a longer whole number."""


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    formats: Mapping[str, CellFormat] = field(default_factory=dict)
    note: str = ""
    cut: str = ""
    """Says so if the rows are only the first of the result."""


def csv_files(material: Material, stem: str) -> Files:
    return number_files(stem, "csv", [_csv(sheet) for sheet in _sheets(material)])


def workbook_files(material: Material, stem: str) -> Files:
    import xlsxwriter

    content, sheets = io.BytesIO(), list(_sheets(material))
    names = [_sheet_name(number, sheet.title) for number, sheet in enumerate(sheets, start=1)]
    notes: list[list[Cell]] = [
        [name, s.title, s.note] for name, s in zip(names, sheets, strict=True)
    ]
    about = Sheet("Sources", ["Sheet", "Table", "Source"], notes)
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": material.title})
        for name, sheet in zip([*names, about.title], [*sheets, about], strict=True):
            _fill(book, book.add_worksheet(name), sheet)
    return {f"{stem}.xlsx": content.getvalue()}


def _sheets(material: Material) -> Iterator[Sheet]:
    for report in material.reports:
        for result in results_of(report):
            line = rows_line(result, len(result.rows))
            cut = line if len(result.rows) < result.row_count else ""
            note = f"{material.source_line(result)}. {cut}".strip()
            yield Sheet(result.title, result.columns, result.rows, result.formats, note, cut)
        yield from (_comparison(report, b) for b in report.blocks if isinstance(b, Comparison))


def _comparison(report: Report, block: Comparison) -> Sheet:
    index = EvidenceIndex(report)

    def text(claim: Claim | None) -> str:
        if claim is None:
            return labels_for(report).not_found
        words = warning(claim, report.language)
        return f"{claim.text} ({words})" if words else claim.text

    def sources(claims: list[Claim | None]) -> str:
        citations = [citation for claim in claims if claim for citation in claim.citations]
        items = (index.cited[number - 1] for number in index.numbers(citations))
        return " ".join(dict.fromkeys(i.url if isinstance(i, Passage) else i.title for i in items))

    rows = [[row.label, *map(text, row.cells), sources(row.cells)] for row in block.rows]
    header, first = [block.corner, *block.columns, labels_for(report).sources], not block.has_labels
    return Sheet(title_of(report), header[first:], [row[first:] for row in rows])


def _csv(sheet: Sheet) -> bytes:
    text = io.StringIO()
    ending = [[sheet.cut]] if sheet.cut else []
    csv.writer(text).writerows(
        [never_a_formula(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (sheet.columns, *sheet.rows, *ending)
    )
    # The byte order mark is what makes Excel read UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")


def _sheet_name(number: int, title: str) -> str:
    name = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", f"{number} {title}").split())
    return name[:LONGEST_SHEET_NAME].strip()


def _fill(book: Any, page: Any, sheet: Sheet) -> None:
    header = book.add_format({"bold": True, "font_color": "white", "bg_color": ACCENT})
    day = book.add_format({"num_format": "yyyy-mm-dd", "align": "left"})
    # The quote prefix keeps it text even after the cell has been edited.
    guarded = book.add_format({"quote_prefix": True})
    for column, name in enumerate(sheet.columns):
        cells, style = [row[column] for row in sheet.rows], sheet.formats.get(name, CellFormat())
        figure = book.add_format({"num_format": _number_format(cells, style)})
        widths = [len(name) + 2, *(len(format_cell(cell, style)) for cell in cells)]
        page.set_column(column, column, min(max(widths) + 3, 70))
        page.write_string(0, column, name, header)
        for row, cell in enumerate(cells, start=1):
            if isinstance(cell, bool):
                page.write_boolean(row, column, cell)
            elif isinstance(cell, float) or (
                isinstance(cell, int) and abs(cell) < 10**EXACT_DIGITS
            ):
                page.write_number(row, column, cell, figure)
            elif when := _day(cell):
                page.write_datetime(row, column, when, day)
            elif cell is not None:
                text = str(cell)
                page.write_string(
                    row, column, text, guarded if never_a_formula(text) != text else None
                )
    page.freeze_panes(1, 0)
    if sheet.cut:
        page.write_string(len(sheet.rows) + 2, 0, sheet.cut)


def _day(cell: Cell) -> date | None:
    try:
        return date.fromisoformat(cell) if isinstance(cell, str) and DAY.fullmatch(cell) else None
    except ValueError:
        return None


def _number_format(cells: Sequence[Cell], style: CellFormat) -> str:
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    if style.percent:
        return "0.0%"
    if style.plain or any(0 < abs(number) < 0.1 for number in numbers):
        return "General"
    digits = "#,##0" if all(number == int(number) for number in numbers) else "#,##0.00"
    before, after = ("".join(f"\\{sign}" for sign in unit) for unit in (style.prefix, style.suffix))
    return f"{before}{digits}{after}"
