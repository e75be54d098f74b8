"""CSV and its relatives, in any usual encoding and separator."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import clevercsv
import pyarrow as pa
import pyarrow.csv

from tools.decoding import encoding_of
from tools.errors import CitecrewError
from tools.tables.column_reading import Habits
from tools.tables.grid import Columns, Grid, Row, check_width, to_batches
from tools.tables.notes import list_first_few

HEAD_BYTES = 1 << 20
"""Read row by row, to find the table. The rest of a larger file is read in chunks."""
CHUNK_BYTES = 4 << 20
SAMPLE_BYTES = 1 << 16
LONGEST_LINE = 16 << 20
SEPARATORS = [",", ";", "\t", "|"]
_DECLARED = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_ONE_AMOUNT = re.compile(r"-?\d{1,3}(\.?\d{3})*(,\d+)?")

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


def as_utf8(path: Path, scratch: Path, source: str) -> tuple[Path, list[str]]:
    """The file itself if it is plain ASCII, or else a UTF-8 copy; and what to note about that."""
    with path.open("rb") as file:
        head = file.read(SAMPLE_BYTES)
        file.seek(0)
        telling = head if b"\0" in head else _lines_beyond_ascii(file)
    if not telling and not re.search(rb"\r[^\r\n]|[\x01-\x08\x0e-\x1a]", head):
        return path, []
    if not (encoding := encoding_of(telling or head)):
        raise CitecrewError(f"{source} holds binary data, not a table: export it as CSV or xlsx.")
    copy, damaged = scratch / "utf8", 0
    with (
        path.open(encoding=encoding, errors="replace") as text,
        copy.open("w", encoding="utf-8", newline="") as out,
    ):
        while chunk := text.read(CHUNK_BYTES):
            damaged += chunk.count("\ufffd")
            out.write(chunk.replace("\ufeff", "").replace("\0", ""))
    notes = [] if encoding.lower().startswith("utf") else [f"The text was read as {encoding}."]
    if damaged:
        notes.append(f"Characters that could not be decoded ({damaged:,}) are shown as \ufffd.")
    return copy, notes


def _lines_beyond_ascii(file: BinaryIO) -> bytes:
    """Only these say anything about the encoding, and the first may lie deep in the file."""
    found = b""
    while len(found) < SAMPLE_BYTES and (chunk := file.read(HEAD_BYTES) + file.readline(4096)):
        if not chunk.isascii():
            found += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
    return found


def read_delimited(path: Path, name: str, notes: list[str]) -> Grid:
    """`path` is UTF-8."""
    with path.open("rb") as file:
        head = _chunk(file, HEAD_BYTES).decode()
        declared = _DECLARED.match(head)
        parser = parser_for(head)
        rows = list(parser.rows(head[declared.end() if declared else 0 :], file))
        offset = file.tell()
    check_width(max(map(len, rows), default=0))

    def rest() -> Iterator[Columns]:
        with path.open("rb") as file:
            file.seek(offset)
            while chunk := _chunk(file, CHUNK_BYTES):
                if columns := parser.regular_columns(chunk):
                    yield columns
                else:
                    yield from to_batches(list(parser.rows(chunk.decode(), file)))

    return Grid(
        name,
        rows,
        rest if offset < path.stat().st_size else None,
        Habits(decimal="," if parser.separator == ";" else "."),
        lambda: notes + parser.notes(),
    )


def _chunk(file: BinaryIO, size: int) -> bytes:
    """About `size` bytes, ending where a line does."""
    start, end = file.read(size), file.readline(LONGEST_LINE)
    if len(end) == LONGEST_LINE:
        raise CitecrewError(
            f"A line is over {LONGEST_LINE >> 20} MB long: export the data with one row a line."
        )
    return start + end


@dataclass
class Parser:
    separator: str
    quote: str
    escape: str | None
    unclosed: dict[str, None] = field(default_factory=dict)

    def regular_columns(self, chunk: bytes) -> Columns | None:
        """The fast way, good only where every line is one row and all are equally wide."""
        last_line = chunk[chunk.rfind(b"\n", 0, -1) + 1 :]
        quote = self.quote.encode()
        if quote in chunk and (
            last_line.count(quote) % 2 or f'{self.separator} "'.encode() in chunk
        ):
            return None
        width = len(self._line(last_line.decode()))
        if not width:
            return None
        check_width(width)
        names = [str(position) for position in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(chunk),
                pyarrow.csv.ReadOptions(
                    column_names=names, block_size=len(chunk) + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    quote_char=self.quote,
                    escape_char=self.escape or False,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        table = table.combine_chunks()
        if quote in chunk and table.num_rows != chunk.count(b"\n", 0, -1) + 1:
            return None
        return [column.chunk(0) for column in table.columns]

    def rows(self, text: str, more: BinaryIO) -> Iterator[Row]:
        """The rows that begin in `text`. The last may run on into `more`."""
        waiting = deque(io.StringIO(text.replace("\r\r\n", "\n"), newline=None))
        taken: list[str] = []

        def lines() -> Iterator[str]:
            while line := waiting.popleft() if waiting else _chunk(more, 0).decode():
                taken.append(line)
                yield line

        reader = self._reader(lines(), strict=True)
        while waiting:
            taken.clear()
            try:
                yield next(reader)
            except csv.Error:
                # A stray quotation mark must not swallow the rows after it.
                waiting.extendleft(reversed(taken[1:]))
                yield self._line(taken[0])
                reader = self._reader(lines(), strict=True)

    def _line(self, line: str) -> Row:
        line = line.strip("\r\n").replace("\r", " ")
        cells = next(self._reader(iter([line + "\n"]), strict=False))
        if not cells or not cells[-1].endswith("\n"):
            return cells
        self.unclosed[line[:40]] = None
        return [*cells[:-1], *(self.quote + cells[-1][:-1]).split(self.separator)]

    def _reader(self, lines: Iterator[str], strict: bool) -> Iterator[Row]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )

    def notes(self) -> list[str]:
        if not self.unclosed:
            return []
        lines = list_first_few([f"“{line}…”" for line in self.unclosed])
        return [f"A quotation mark that is never closed was read as an ordinary letter in {lines}."]


def parser_for(head: str) -> Parser:
    separator = declared[1] if (declared := _DECLARED.match(head)) else None
    lines = [line[:2000] for line in head[:SAMPLE_BYTES].splitlines()[:80] if line.strip()]
    sample = "\n".join(lines)
    is_list = "," in sample and not set(lines[0]).intersection(SEPARATORS)
    if is_list and all(map(_ONE_AMOUNT.fullmatch, lines[1:])):
        separator = separator or ";"  # A single column with decimal commas.
    candidates = [separator] if separator else [mark for mark in SEPARATORS if mark in sample]
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates) if candidates else None
    separator = separator or (dialect and dialect.delimiter) or next(iter(candidates), ",")
    # The sample may hold no quotes although the file does, so the usual ones are the default.
    quote = "'" if dialect and dialect.quotechar == "'" and '"' not in head else '"'
    return Parser(separator, quote, "\\" if dialect and dialect.escapechar == "\\" else None)
