"""Spreadsheets: every sheet as a grid of text, as a person sees it."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tools.errors import CitecrewError
from tools.parsing.units import CURRENCY
from tools.strings import format_count
from tools.tables.column_reading import Habits
from tools.tables.grid import Grid, Row, check_width
from tools.tables.headers import is_year, kind
from tools.tables.notes import list_first_few
from tools.tables.sheet_markup import Markings, read_markings

MAX_UNPACKED = 1 << 30
SAMPLED_ROWS = 200
_EITHER_WAY = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
DAMAGE = (CalamineError, zipfile.BadZipFile, ParseError, ExpatError, LookupError, ValueError)


def read_workbook(path: Path, source: str, max_bytes: int) -> list[Grid]:
    try:
        markings = _zipped_markings(path, source, min(max_bytes, MAX_UNPACKED))
        # Opened as a stream, so that the content decides the format and not the file's ending.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return list(_grids(book, markings))
    except DAMAGE as error:
        if isinstance(error, PasswordError) or _is_encrypted(path):
            raise CitecrewError(
                f"{source} is protected by a password: save a copy without one and attach that."
            ) from error
        raise CitecrewError(
            f"{source} is damaged or is not a workbook: open it and save it again as xlsx or CSV."
        ) from error


def _is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(64 << 20)
    return "EncryptedPackage".encode("utf-16-le") in start


def _zipped_markings(path: Path, source: str, limit: int) -> dict[str, Markings]:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return {}
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise PasswordError
        if sum(member.file_size for member in members) > limit:
            raise CitecrewError(
                f"{source} unpacks to more than {limit / 2**20:,.0f} MB: save its sheets as CSV."
            )
        return read_markings(archive) if "xl/workbook.xml" in archive.namelist() else {}


def _grids(book: CalamineWorkbook, markings: dict[str, Markings]) -> Iterator[Grid]:
    # Hidden sheets come last: they are seldom what a question is about.
    for about in sorted(book.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible):
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        check_width(sheet.width)
        marks = markings.get(about.name, Markings())
        values = sheet.to_python(skip_empty_area=False)
        rows = _rows(values, marks)
        # A number cell has a decimal point for certain, but text may be written either way.
        texts = (it for row in values[:SAMPLED_ROWS] for it in row if isinstance(it, str))
        habits = Habits(decimal_known=not any(map(_EITHER_WAY.fullmatch, texts)))
        notes = _fill_merged(sheet, rows) + _notes(marks)
        if about.visible != SheetVisibleEnum.Visible:
            notes.append("This sheet is hidden in the workbook.")
        yield Grid(about.name, rows, None, habits, notes.copy, is_sheet=True)


def _rows(values: list[list[Any]], marks: Markings) -> list[Row]:
    rows = [[_text(value) for value in row] for row in values]
    for (row, column), pattern in marks.formats.items():
        if (
            row < len(rows)
            and column < len(rows[row])
            and type(values[row][column]) in (int, float)
        ):
            rows[row][column] = _as_shown(rows[row][column], pattern)
    for (row, column), error in marks.errors.items():
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = error
    return rows


def _text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets keep 15 digits; any after those are noise from binary fractions.
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _as_shown(number: str, pattern: str) -> str:
    """Keep what a cell's format means (percent, currency, zeros in front), but not its rounding."""
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", pattern):
        return f"{Decimal(number).scaleb(2):f}%"
    if re.fullmatch("00+", pattern):
        return number.zfill(len(pattern))
    currency = re.search(CURRENCY, re.sub(r"\[\$|_.", "", pattern))
    return f"{currency[0]}{number}" if currency else number


def _fill_merged(sheet: CalamineSheet, rows: list[Row]) -> list[str]:
    """A label merged down several rows belongs to each. An amount does not: it would multiply."""
    labels = amounts = 0
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        text = rows[top][left] if top < len(rows) and left < len(rows[top]) else ""
        if not text or bottom == top:
            continue
        if kind(text) == "number" and not is_year(text) and any(rows[top][:left]):
            amounts += 1
            continue
        labels += 1
        for row in rows[top + 1 : bottom + 1]:
            if any(row):
                row[left] = text
    found = {
        f"Merged labels ({labels:,}) were repeated in each row they span.": labels,
        f"Merged amounts ({amounts:,}) count once, in their first row.": amounts,
    }
    return [note for note, count in found.items() if count]


def _notes(marks: Markings) -> list[str]:
    notes = []
    if marks.hidden_rows:
        notes.append(f"Rows hidden in the sheet are included: {list_first_few(marks.hidden_rows)}.")
    if marks.hidden_columns:
        notes.append(
            f"Included {format_count(marks.hidden_columns, 'column')} hidden in the sheet."
        )
    if marks.unsaved:
        notes.append(
            f"Formulas with no saved value were read as gaps: {list_first_few(marks.unsaved)}."
            " Open the workbook in a spreadsheet program and save it to fill them in."
        )
    return notes
