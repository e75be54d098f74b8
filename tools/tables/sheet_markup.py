"""What an xlsx sheet says besides its values, which the fast workbook reader leaves out."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple

from tools.errors import CitecrewError
from tools.parsing.units import CURRENCY

MAX_CELLS = 20_000_000
"""In the rectangle from A1 to a sheet's farthest value, all of which is held in memory."""
EMPTY_CELLS, EMPTY_CELLS_A_VALUE = 2_000_000, 20
"""How much of that rectangle may be empty: so many cells, and more for each value."""
Place = tuple[int, int]


@dataclass
class Markings:
    formats: dict[Place, str] = field(default_factory=dict)
    """Only those that carry meaning: percent, currency and zeros in front."""
    errors: dict[Place, str] = field(default_factory=dict)
    unsaved: list[str] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: int = 0


def read_markings(archive: ZipFile) -> dict[str, Markings]:
    def elements(member: str, path: str) -> list[ElementTree.Element]:
        if member not in archive.namelist():
            return []
        return ElementTree.fromstring(archive.read(member)).findall(path)

    custom = elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
    patterns = BUILTIN_FORMATS | {int(f.attrib["numFmtId"]): f.attrib["formatCode"] for f in custom}
    styles = {}
    for number, style in enumerate(elements("xl/styles.xml", "{*}cellXfs/{*}xf")):
        pattern = patterns.get(int(style.get("numFmtId", 0)), "")
        if re.search(rf"%|^00+$|{CURRENCY}", pattern):
            styles[str(number)] = pattern
    links = elements("xl/_rels/workbook.xml.rels", "{*}Relationship")
    targets = {link.get("Id"): posixpath.join("/xl", link.attrib["Target"]) for link in links}
    found = {}
    for sheet in elements("xl/workbook.xml", "{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if link in targets:
            with archive.open(posixpath.normpath(targets[link]).lstrip("/")) as file:
                found[sheet.attrib["name"]] = _Scanner(sheet.attrib["name"], styles).scan(file)
    return found


class _Scanner:
    """A streaming look at one sheet's XML."""

    def __init__(self, name: str, styles: dict[str, str]) -> None:
        self._name, self._styles = name, styles
        self._marks = Markings()
        self._parser = expat.ParserCreate()
        self._cell: dict[str, str] = {}
        self._formula: str | None = None
        self._row = 0
        self._widest = 0
        self._values = 0
        self._seen_columns: set[str] = set()

    def scan(self, file: IO[bytes]) -> Markings:
        self._parser.StartElementHandler = self._start
        self._parser.ParseFile(file)
        self._end_cell()
        return self._marks

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._end_cell()
            self._cell = attributes
        elif tag in ("v", "is") and "r" in self._cell:
            self._value(self._cell["r"])
        elif tag == "f":
            self._formula = self._cell.get("r")
        elif tag == "row":
            self._end_cell()
            self._row = int(attributes.get("r", self._row + 1))
            if attributes.get("hidden") in ("1", "true"):
                self._marks.hidden_rows.append(self._row)
        elif tag == "col" and attributes.get("hidden") in ("1", "true"):
            self._marks.hidden_columns += int(attributes["max"]) - int(attributes["min"]) + 1

    def _value(self, address: str) -> None:
        letters = address.rstrip("0123456789")
        if letters not in self._seen_columns:
            self._seen_columns.add(letters)
            self._widest = max(self._widest, _place(address)[1] + 1)
        self._values += 1
        room = min(MAX_CELLS, EMPTY_CELLS + EMPTY_CELLS_A_VALUE * self._values)
        if self._row * self._widest > room:
            raise CitecrewError(
                f"With {address}, the sheet “{self._name}” spans more than {room:,} cells:"
                " delete stray cells far from the table, or save it as CSV."
            )
        if pattern := self._styles.get(self._cell.get("s", "")):
            self._marks.formats[_place(address)] = pattern
        if self._cell.get("t") == "str":
            self._formula = None  # An empty text is a saved value too.
        elif self._formula or self._cell.get("t") == "e":
            self._parser.CharacterDataHandler = self._save_text

    def _save_text(self, text: str) -> None:
        if text.strip():
            self._formula = None
            if self._cell.get("t") == "e":
                self._marks.errors[_place(self._cell["r"])] = text

    def _end_cell(self) -> None:
        self._parser.CharacterDataHandler = None
        if self._formula:
            self._marks.unsaved.append(self._formula)
            self._formula = None


def _place(address: str) -> Place:
    row, column = coordinate_to_tuple(address)
    return row - 1, column - 1
