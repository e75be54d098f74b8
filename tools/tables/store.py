"""Typing a table's columns and writing it as Parquet, a batch at a time.

Types are chosen from the first rows and then held against every row. If a later value calls for
another reading, the pass is made again, so that size never changes how a file is read.
"""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, count, islice, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from tools.errors import CitecrewError
from tools.tables.column_reading import WRAPPED, Reading, each_distinct, only
from tools.tables.columns import ColumnReader
from tools.tables.dates import DateReading
from tools.tables.grid import Block, Columns, check_width
from tools.tables.headers import cell_at
from tools.tables.names import LONGEST_NAME, find_unused_name, unique_names
from tools.tables.notes import list_first_few, quote
from tools.tables.numbers import NumberReading
from tools.tables.options import ColumnOptions, ReadOptions
from tools.tables.refining import (
    MOST_CELLS,
    Typed,
    add_net_amount,
    set_labels_aside,
    set_sums_aside,
)
from tools.tables.row_filter import TAIL_ROWS, Batch, Mask, RowFilter, mask
from tools.tables.table import Column, Table
from tools.tables.totals import LABEL, Hindsight
from tools.tables.writer import Writer, keep_file

THREADS = min(4, os.cpu_count() or 1)
_IRREGULAR = r"[\p{M}\x{1100}-\x{11ff}\x{a0}]"
"""An accent apart from its letter, or a space that does not break."""
PATIENT_PASSES = 5
"""After this many, a column that still has surprises is kept as text."""


def store(block: Block, options: ReadOptions, folder: Path, scratch: Path) -> Table:
    """A table with names, types and notes, but no statistics yet."""
    draft = scratch / "table.parquet"
    with ThreadPoolExecutor(THREADS) as pool:
        typist = _Typist(block, options, pool)
        for attempt in count(1):
            with Writer(draft) as writer:
                typist.read_into(writer)
            if not typist.learn(last_chance=attempt >= PATIENT_PASSES):
                break
    columns, rows, notes = typist.columns, writer.rows, block.notes() + typist.notes()
    if 0 < rows * len(columns) <= MOST_CELLS and not block.is_statement:
        with pq.ParquetFile(draft) as file:
            typed = Typed(file.read(use_threads=False), columns, [])
        if not options.keep_totals:
            set_sums_aside(typed, np.concatenate(typist.row_numbers))
        set_labels_aside(typed, options.skip_labels)
        add_net_amount(typed)
        if typed.notes:
            with Writer(draft) as writer:
                writer.write(typed.cells)
            rows, notes = writer.rows, notes + typed.notes
    known = [*dict.fromkeys([it.name for it in typist.readers] + [it.name for it in columns])]
    # Another header row gives other names, so what was set for the old ones lapses.
    unknown = [name for name in options.columns if name not in known]
    if unknown and options.header_row is None:
        raise CitecrewError(
            f"{block.name} has no column {quote(unknown[0])}: choose from {list_first_few(known)}."
        )
    return Table(
        name=block.name,
        source="",
        variable="",
        sha256=keep_file(draft, folder),
        rows=rows,
        columns=columns,
        notes=notes,
        edges=block.edges,
        is_named_by_cells=block.is_statement,
        is_reading_unsure=typist.is_unsure,
        stays_apart=not options.reshape,
        header_row=block.header_row,
    )


class _Typist:
    def __init__(self, block: Block, options: ReadOptions, pool: ThreadPoolExecutor) -> None:
        self._block, self._options, self._pool = block, options, pool
        self._known = None if options.keep_totals else Hindsight()
        self._trimmed: set[int] = set()
        self.readers: list[ColumnReader] = []
        self.columns: list[Column] = []
        first = self._cells(next(_with_whole_tail(islice(block.parts[0].batches(), 1))))
        self._widen(len(first))
        for reader, cells in zip(self.readers, first, strict=True):
            reader.begin(cells)
        self._share_habits()

    def read_into(self, writer: Writer) -> None:
        for reader in self.readers:
            reader.restart()
        self._width = len(self.readers)
        self.row_numbers: list[NDArray[np.intp]] = []
        types: list[str] = [reader.reading.type for reader in self.readers]
        self._row_filter = RowFilter(self._block, types, self._known)
        groups = {position: pa.nulls(1, pa.string()) for position in self._outlined}
        for batch in self._batches():
            self._widen(len(batch.cells))
            values, labelled = zip(
                *self._pool.map(_convert, self.readers, batch.cells), strict=True
            )
            if len(self.readers) > self._width:
                # A wider row: this pass is lost, and serves only to learn the new columns.
                for reader, cells in zip(self.readers, batch.cells, strict=True):
                    if reader.reading == Reading():
                        reader.begin(cells)
                continue
            keep = self._row_filter.keep(batch, list(values), np.any(labelled, axis=0))
            if writer.rows <= MOST_CELLS:
                self.row_numbers.append(np.flatnonzero(keep) + batch.first_row)
            cells, typed = _filter_columns(batch.cells, keep), _filter_columns(list(values), keep)
            list(self._pool.map(ColumnReader.tally, self.readers, cells, typed))
            for position, last in groups.items():
                labels = pc.fill_null_forward(pa.concat_arrays([last, typed[position]]))
                typed[position], groups[position] = labels[1:], labels[-1:]
            writer.write(self._assemble(cells, typed, batch.label))

    @property
    def is_unsure(self) -> bool:
        unnamed = sum(not self._given_name(position) for position, _ in self._in_use())
        as_text = any(it.odd_cells and it.type == "text" for it in self.columns)
        return unnamed > 1 or as_text or self._row_filter.is_unsure

    @property
    def _outlined(self) -> list[int]:
        found = self._known.outlined if self._known else ()
        return [position for position in found if self.readers[position].reading.type == "text"]

    def learn(self, last_chance: bool) -> bool:
        """Whether the table must be read again."""
        if len(self.readers) > self._width:
            return True
        before = [reader.reading for reader in self.readers], self._known
        for reader in self.readers:
            reader.learn(last_chance)
        if not last_chance:
            self._share_habits()
            self._known = self._row_filter.hindsight()
        return before != ([reader.reading for reader in self.readers], self._known)

    def _batches(self) -> Iterator[Batch]:
        for part in self._block.parts:
            row = part.first_row
            found = chain(_read_ahead(_with_whole_tail(part.batches())), [None])
            for columns, following in pairwise(found):
                assert columns is not None
                cells = self._cells(columns)
                is_first, is_last = row == part.first_row, following is None
                yield Batch(cells, row, part.label, is_first, is_last, part.skipped)
                row += len(cells[0])

    def _cells(self, columns: Columns) -> Columns:
        cells = list(self._pool.map(self._tidy, count(), columns))
        width = max(len(self.readers), len(self._block.names))
        return cells + [pa.nulls(len(cells[0]), pa.string())] * (width - len(cells))

    def _tidy(self, position: int, raw: pa.Array) -> pa.Array:
        letters = np.frombuffer(raw.buffers()[2] or b"", np.int8)
        has_spaces = letters.min(initial=127) <= ord(" ")  # Or anything beyond ASCII.
        cells = pc.utf8_trim_whitespace(raw) if has_spaces else raw
        if has_spaces and cells != raw:
            self._trimmed.add(position)
        if letters.min(initial=0) < 0 and pc.match_substring_regex(cells, _IRREGULAR).true_count:
            cells = each_distinct(cells, _in_usual_form, pa.string())
        if any(pc.starts_with(cells, mark).true_count for mark in "='" if ord(mark) in letters):
            cells = pc.replace_substring_regex(cells, WRAPPED, r"\1\2")
        return only(cells, pc.binary_length(cells).cast(pa.bool_()))

    def _widen(self, width: int) -> None:
        if width > len(self.readers):
            check_width(width)
            given = self._block.names
            names = unique_names(given + [""] * (width - len(given)))
            for name in names[len(self.readers) : width]:
                chosen = self._options.columns.get(name, ColumnOptions())
                self.readers.append(ColumnReader(name, chosen, self._block.habits))

    def _share_habits(self) -> None:
        readings = [reader.reading for reader in self.readers]
        marks = {r.decimal for r in readings if isinstance(r, NumberReading) and r.proven}
        orders = {
            r.order for r in readings if isinstance(r, DateReading) and r.proven and r.has_order
        }
        habits = self._block.habits
        if len(marks) == 1 and not habits.decimal_known:
            habits = replace(habits, decimal=marks.pop(), decimal_known=True)
        if len(orders) == 1:
            habits = replace(habits, date_order=orders.pop())
        for reader in self.readers:
            reader.adopt(habits)

    def _given_name(self, position: int) -> str:
        return self._block.names[position] if position < len(self._block.names) else ""

    def _in_use(self) -> list[tuple[int, ColumnReader]]:
        """All but the columns with neither a name nor a value."""
        found = enumerate(self.readers)
        return [(i, r) for i, r in found if self._given_name(i) or r.reading != Reading()]

    def _assemble(self, cells: Columns, values: Columns, label: str) -> pa.Table:
        taken = {reader.name.lower() for reader in self.readers}
        found: list[tuple[Column, pa.Array]] = []
        if label:
            sheet = Column(name=find_unused_name("sheet", taken, "_"), type="text", role="category")
            found.append((sheet, pa.repeat(label, len(cells[0]))))
        for position, reader in self._in_use() or [(0, self.readers[0])]:
            reading = reader.reading
            column = Column(
                name=reader.name,
                type=reading.type,
                role="text",
                format=reading.format(),
                odd_cells=reader.odd_cells,
                aggregation="sum" if self._row_filter.is_added_up(position) else "average",
                definition=cell_at(self._block.captions, position),
            )
            if isinstance(reading, NumberReading) and len(reading.units) > 1:
                name = find_unused_name(f"{reader.name} currency", taken, "_")
                found.append((column.model_copy(update={"unit_column": name}), values[position]))
                units = reading.currencies(cells[position])
                found.append((Column(name=name, type="text", role="category"), units))
            else:
                found.append((column, values[position]))
        self.columns = [column for column, _ in found]
        return pa.table({column.name: array for column, array in found})

    def notes(self) -> list[str]:
        about: dict[str, list[str]] = defaultdict(list)
        for position, reader in self._in_use():
            given, notes = self._given_name(position), reader.notes()
            if given and given != reader.name and len(given) <= LONGEST_NAME:
                notes.append("Numbered, because an earlier column has the same name.")
            elif not given and self._block.names:
                notes.append("Named by position, because the header gives no name.")
            if position in self._trimmed and reader.reading.type == "text":
                notes.append("Spaces around the values were removed.")
            if position in self._outlined:
                notes.append("Each group's label was repeated in the blank cells below it.")
            for note in notes:
                about[note].append(quote(reader.name))
        return self._row_filter.notes() + [
            f"{list_first_few(names)}: {note}" for note, names in about.items()
        ]


def _convert(reader: ColumnReader, cells: pa.Array) -> tuple[pa.Array, Mask]:
    """The values, and which cells read like the label of a total."""
    values = reader.convert(cells)
    if reader.reading.type == "text" or values.null_count > cells.null_count:
        distinct = cells.unique()
        if labels := distinct.filter(pc.match_substring_regex(distinct, LABEL)):
            return values, mask(pc.is_in(cells, labels))
    return values, np.zeros(len(cells), bool)


def _in_usual_form(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _filter_columns(columns: Columns, keep: Mask) -> Columns:
    return list(columns) if keep.all() else [column.filter(keep) for column in columns]


def _read_ahead(batches: Iterator[Columns]) -> Iterator[Columns]:
    """Parse the next batch while this one is typed."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch


def _with_whole_tail(batches: Iterator[Columns]) -> Iterator[Columns]:
    """Join a very short batch to the one before, so that a table's end is seen in one piece."""
    held = next(batches, [pa.array([], pa.string())])
    for batch in batches:
        if len(batch[0]) > TAIL_ROWS:
            yield held
            held = batch
            continue
        width = max(len(held), len(batch))
        padded = [
            each + [pa.repeat("", len(each[0]))] * (width - len(each)) for each in (held, batch)
        ]
        held = [pa.concat_arrays(pair) for pair in zip(*padded, strict=True)]
    yield held
