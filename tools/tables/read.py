"""From a file to stored, profiled tables."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tools.errors import CitecrewError
from tools.tables.delimited import as_utf8
from tools.tables.grid import Block, Grid
from tools.tables.layout import find_blocks
from tools.tables.markup import MARKUP_START, read_markup
from tools.tables.meaning import describe_table
from tools.tables.names import variable_name
from tools.tables.notes import list_first_few, quote
from tools.tables.options import JSON_SUFFIXES, TABLE_SUFFIXES, WORKBOOK_SUFFIXES, ReadOptions
from tools.tables.reshape import by_period, stack_options, stack_sheets
from tools.tables.sections import read_sections
from tools.tables.statements import turn_statement
from tools.tables.store import store
from tools.tables.structured import read_json, read_parquet, too_large_unpacked
from tools.tables.table import Table
from tools.tables.workbook import read_workbook

MAX_BYTES = 5 << 30
MAX_TABLES = 500
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DEFAULT_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|blad|foglio|planilha) ?\d*", re.IGNORECASE)


def read_tables(
    path: Path,
    folder: Path,
    *,
    name: str | None = None,
    options: Mapping[str, ReadOptions] | None = None,
    max_bytes: int = MAX_BYTES,
) -> list[Table]:
    """Every table in a file, or in the files of a folder, each kept as Parquet in `folder`.

    `name` is the file's name as the person knows it, and `options` go by table name.
    """
    source, options = name or path.name, dict(options or {})
    tables: list[Table] = []
    names: set[str] = set()
    try:
        for file, title in _files(path, source, max_bytes):
            with _scratch(folder) as scratch:
                found = _open(file, title, scratch, max_bytes)
                blocks = _blocks(found, title, options, names)
                if len(tables) + len(blocks) > MAX_TABLES:
                    raise CitecrewError(
                        f"{source} holds more than {MAX_TABLES} tables: attach those you need."
                    )
                tables += _tables(blocks, title, options, folder, scratch, tables)
    except OSError as error:
        raise CitecrewError(
            f"{source} could not be read ({error.strerror or error}): check the file and try again."
        ) from error
    return tables


def table_from_rows(rows: list[list[str]], folder: Path, *, name: str, source: str) -> Table:
    """Read a table found in a page or a PDF in the same way as a file."""
    with _scratch(folder) as scratch:
        grid = Grid(name, [row for row in rows if "".join(row).strip()])
        return _tables(find_blocks(grid, {}, set()), source, {}, folder, scratch, [])[0]


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """Beside the stored tables, so that a finished file is moved into place in one step."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".reading-") as scratch:
        yield Path(scratch)


def _files(path: Path, source: str, max_bytes: int) -> list[tuple[Path, str]]:
    files = [(path, source)]
    if path.is_dir():
        files = [
            (file, file.relative_to(path).as_posix())
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in TABLE_SUFFIXES
            and file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if not files:
            raise CitecrewError(f"The folder {source} holds no tables: choose another.")
    size = sum(file.stat().st_size for file, _ in files)
    if size > max_bytes:
        raise CitecrewError(
            f"{source} is {size / 2**20:,.1f} MB and the limit is {max_bytes / 2**20:,.0f} MB:"
            " attach fewer rows or columns."
        )
    return files


def _stem(source: str) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", source)).stem


def _open(path: Path, source: str, scratch: Path, max_bytes: int) -> Sequence[Grid | Block]:
    """The first bytes decide the format where they can, since endings are often wrong."""
    if _start(path).startswith(b"\x1f\x8b"):
        path = _unpack(path, source, scratch, max_bytes)
    start, name = _start(path), _stem(source)
    suffix = Path(source.lower().removesuffix(".gz")).suffix
    if not start:
        return []
    if start.startswith(WORKBOOK_STARTS):
        return read_workbook(path, source, max_bytes)
    if suffix == ".parquet" or re.match(rb"PAR[1E][\x00-\x1f]", start):
        return [read_parquet(path, name, source, max_bytes)]
    if start.startswith(b"%PDF-"):
        raise CitecrewError(f"{source} is really a PDF: give it that ending and attach it again.")
    text, notes = as_utf8(path, scratch, source)
    if MARKUP_START.match(_start(text)):
        return read_markup(text, name, source)
    if suffix in JSON_SUFFIXES or re.match(rb'\s*(\[\s*)?\{\s*"', _start(text)):
        return read_json(text, name, source) if _start(text).strip() else []
    grids = read_sections(text, name, notes, scratch)
    if suffix in WORKBOOK_SUFFIXES and all(len(row) < 2 for row in grids[0].rows):
        raise CitecrewError(f"{source} is not a workbook: open it and save it as xlsx or CSV.")
    return grids


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def _unpack(path: Path, source: str, scratch: Path, max_bytes: int) -> Path:
    unpacked = scratch / "unpacked"
    with path.open("rb") as file:
        # The last four bytes give the unpacked size, modulo 4 GB: enough for a quick refusal.
        file.seek(max(0, path.stat().st_size - 4))
        declared = int.from_bytes(file.read(), "little")
    if max_bytes < declared < 1100 * path.stat().st_size:
        raise too_large_unpacked(source, max_bytes)
    try:
        with gzip.open(path) as packed, unpacked.open("wb") as out:
            while chunk := packed.read(1 << 22):
                if out.tell() + len(chunk) > max_bytes:
                    raise too_large_unpacked(source, max_bytes)
                out.write(chunk)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CitecrewError(f"{source} is damaged or cut short: compress it again.") from error
    return unpacked


def _blocks(
    found: Sequence[Grid | Block], source: str, options: dict[str, ReadOptions], taken: set[str]
) -> list[Block]:
    """`options` gains, for each sheet of a stack, what was set for the stack."""
    found = [each for each in found if isinstance(each, Block) or any(map(any, each.rows))]
    if len(found) == 1 and _DEFAULT_SHEET.fullmatch(found[0].name):
        found = [replace(found[0], name=_stem(source))]

    def find(chosen: Mapping[str, ReadOptions], names: set[str]) -> list[Block]:
        blocks = []
        for each in found:
            blocks += [each] if isinstance(each, Block) else find_blocks(each, chosen, names)
        return [block for block in blocks if block.parts]

    if options and len(found) > 1:
        options |= stack_options(find({}, set(taken)), _stem(source), options)
    return [
        turn_statement(block) if options.get(block.name, ReadOptions()).reshape else block
        for block in stack_sheets(find(options, taken), _stem(source), options)
    ]


def _tables(
    blocks: list[Block],
    source: str,
    options: Mapping[str, ReadOptions],
    folder: Path,
    scratch: Path,
    earlier: list[Table],
) -> list[Table]:
    variables = {table.variable for table in earlier}

    def finish_table(table: Table, titles: list[str]) -> Table:
        variable = variable_name(table.name, variables)
        variables.add(variable)
        table = table.model_copy(update={"source": source, "variable": variable})
        return describe_table(table, folder, titles, options.get(table.name, ReadOptions()))

    tables, empty = [], []
    for block in blocks:
        chosen = options.get(block.name, ReadOptions())
        table = store(block, chosen, folder, scratch)
        if not table.rows:
            empty.append(table)
            continue
        tables.append(finish_table(table, block.titles))
        if chosen.reshape and (long := by_period(tables[-1], folder, scratch)):
            tables.append(finish_table(long, []))
    if not tables:
        headed = next((table for table in empty if len(table.columns) > 1), None)
        if not headed:
            raise CitecrewError(f"{source} is empty: attach a file that has rows of data.")
        return [
            _add_note(finish_table(headed, []), "The file has column names but no rows of data.")
        ]
    if empty:
        names = list_first_few([quote(table.name) for table in empty])
        tables[0] = _add_note(tables[0], f"Left out for having no rows of data: {names}.")
    # A cover sheet of remarks must not be taken for the data.
    return sorted(tables, key=lambda table: len(table.columns) == 1)


def _add_note(table: Table, note: str) -> Table:
    return table.model_copy(update={"notes": [*table.notes, note]})
