"""Take a file into a conversation: keep it as it is, and read it once."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, SerializeAsAny

from research.settings import MEGABYTE, Settings
from tools.database_table import DatabaseTable
from tools.documents.document import UPLOAD_SCHEME, Document
from tools.documents.read import DOCUMENT_SUFFIXES, OCR_MEMORY_MB, OCR_SECONDS, read_document
from tools.errors import CitecrewError
from tools.isolation import Caps, Crashed, OverCap, report_progress, run_capped
from tools.records import Record
from tools.tables.options import TABLE_SUFFIXES, ReadOptions
from tools.tables.table import Table, with_free_variables
from tools.text.coverage import unread_notices
from tools.web.guard import Guard
from tools.web.settings import WebSettings

MOST_FILES_IN_A_FOLDER = 200
SAMPLED_LINES = 30
# Reading a file may take so much, and so much more for each megabyte of it.
BASE_MEMORY_MB, MEMORY_MB_A_MB = 768, 100
BASE_SECONDS, SECONDS_A_MB = 60, 5
BASE_TEXT_MB, TEXT_MB_A_MB = 10, 10


def _read_table(data: object) -> object:
    is_connected = isinstance(data, dict) and "connection" in data
    return DatabaseTable.model_validate(data) if is_connected else data


StoredTable = Annotated[Table, BeforeValidator(_read_table)]


class Upload(Record):
    version: int = 1
    name: str
    sha256: str
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    tables: list[SerializeAsAny[StoredTable]] = Field(default_factory=list)
    options: dict[str, ReadOptions] = Field(default_factory=dict)
    """The person's corrections to the reading, by table name."""
    suggested: dict[str, ReadOptions] = Field(default_factory=dict)
    """A model's corrections, which give way to the person's."""
    notes: list[str] = Field(default_factory=list)
    origins: list[str] = Field(default_factory=list)
    """The paths on this machine that were attached under this name. No export goes there."""
    former_names: list[str] = Field(default_factory=list)
    """Of the files whose place it took in an update."""
    earlier: "Upload | None" = None
    """The file of the same name that this one replaced. It is kept, so it can be brought back."""
    copies: list[str] = Field(default_factory=list)
    """Hashes of other stored tables that hold its rows: stacks, and its earlier versions."""
    related: str = ""
    """Stands for the tables that its own were last compared with."""
    link: str = ""
    """The address that the file was fetched from, if it was."""
    connection: str = ""
    """Set for a database: the operator's name for it, or its address without secrets."""

    @property
    def own_tables(self) -> list[Table]:
        """Without the stacks that are kept with it."""
        stacks = {table.variable for table in self.tables if table.parts}
        return [it for it in self.tables if stacks.isdisjoint((it.variable, it.derived_from))]

    def choices_for(self, table: str) -> ReadOptions:
        """All that is set for it, by the person or by a model."""
        return self.options.get(table, ReadOptions()).over(self.suggested.get(table, ReadOptions()))

    @property
    def all_notes(self) -> list[str]:
        replacing = f"{self.name} took the place of a different file of the same name."
        return [replacing, *self.notes] if self.earlier else self.notes

    def table_hashes(self) -> set[str]:
        return {*self.copies, *(table.sha256 for table in self.own_tables)}

    def with_changes(self, **changes: object) -> "Upload":
        return self.model_copy(update=changes)

    def original(self, folder: Path) -> Path:
        return folder / "uploads" / self.sha256

    def document(self, folder: Path) -> Document | None:
        path = self.original(folder).with_suffix(".json")
        if self.tables:
            return None
        # Equal files of different names share what was read from them.
        document = Document.model_validate_json(path.read_bytes())
        return document.model_copy(update={"url": UPLOAD_SCHEME + self.name, "title": self.name})


def is_address(source: object) -> bool:
    """A link or a database's address. As a path, its password would be repeated in an error."""
    return isinstance(source, str) and "://" in source


def is_link(source: object) -> bool:
    return isinstance(source, str) and source.strip().lower().startswith(("http://", "https://"))


def download_link(link: str, target: Path, settings: Settings) -> str:
    """Gives the file's name."""
    from tools.web.linked_file import download_file

    contact = settings.contact or settings.own_url or ""
    agent = WebSettings(cache_dir=target.parent, contact=contact).user_agent
    return download_file(link, target, Guard(settings.allow_hosts), agent, settings.upload_bytes)


def files_at(path: Path) -> list[Path]:
    """The file itself, or the tables and documents in a folder and below it."""
    if not path.is_dir():
        return [path]
    files = list(islice(_known_files(path), MOST_FILES_IN_A_FOLDER + 1))
    if not files:
        raise CitecrewError(f"The folder {path.name} holds no tables or documents; choose another.")
    if len(files) > MOST_FILES_IN_A_FOLDER:
        raise CitecrewError(
            f"The folder {path.name} holds more than {MOST_FILES_IN_A_FOLDER} files; choose fewer."
        )
    return files


def _known_files(folder: Path) -> Iterator[Path]:
    known, hidden = {*TABLE_SUFFIXES, *DOCUMENT_SUFFIXES}, (".", "~$")
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(hidden))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith(hidden))
        yield from (file for file in files if file.suffix.lower() in known and file.is_file())


def distinct_names(files: list[Path], by_folder: bool = True) -> list[str]:
    """Files of one name that come together must not take each other's place."""
    given, names = [file.name for file in files], list[str]()
    for file in files:
        is_shared = by_folder and given.count(file.name) > 1
        stem = f"{file.parent.name} {file.stem}" if is_shared else file.stem
        numbered = (f"{stem}{f' ({n})' * (n > 1)}{file.suffix}" for n in range(1, len(files) + 1))
        names.append(next(name for name in numbered if name not in names))
    return names


def read_upload(
    path: Path,
    name: str,
    folder: Path,
    others: Iterable[Upload],
    max_bytes: int,
    options: Mapping[str, ReadOptions] | None = None,
) -> Upload:
    """`others` are the conversation's other uploads, whose variable names are taken."""
    upload = Upload(name=name, sha256=hash_file(path, name, max_bytes), options=options or {})
    folder.mkdir(parents=True, exist_ok=True)
    caps = _caps(path.stat().st_size)
    if name.lower().endswith(".pdf"):  # a small file may hold many scans
        caps = Caps(caps.memory + OCR_MEMORY_MB * MEGABYTE, caps.seconds + OCR_SECONDS)
    work = partial(_read, upload, path.absolute(), folder.absolute(), max_bytes)
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            upload = run_capped(work, Upload, caps, Path(scratch).absolute())
    except OverCap as need:
        raise CitecrewError(
            f"Reading {name} would take {need}; save it afresh, as CSV or PDF,"
            " or attach a part of it."
        ) from None
    except Crashed as crash:
        raise CitecrewError(f"{name} could not be read; open it and save it afresh.") from crash
    taken = {table.variable for other in others for table in other.tables}
    return upload.with_changes(tables=with_free_variables(upload.tables, taken))


def relate_tables(
    tables: list[Table], rounds: dict[str, int], folder: Path, scratch: Path
) -> list[Table]:
    """The tables with their newer versions named, then stacks whose files are in `scratch`."""
    work = partial(_relate, tables, rounds, folder / "tables", scratch)
    cells = sum(table.rows * len(table.columns) for table in tables)
    try:
        return run_capped(work, list[Table], _caps(cells * 8), scratch)
    except (OverCap, Crashed) as fault:
        raise CitecrewError(
            "The tables of one shape could not be stacked; remove some, or attach them as one file."
        ) from fault


def _caps(size: int) -> Caps:
    megabytes = size / MEGABYTE
    memory = int((BASE_MEMORY_MB + MEMORY_MB_A_MB * megabytes) * MEGABYTE)
    return Caps(memory, BASE_SECONDS + SECONDS_A_MB * megabytes)


def _read(upload: Upload, path: Path, folder: Path, max_bytes: int) -> Upload:
    name, original = upload.name, upload.original(folder)
    original.parent.mkdir(exist_ok=True)
    if _is_document(path, name):
        document = read_document(path, name, lambda text: report_progress(f"{name}: {text}"))
        if len(document.text) > BASE_TEXT_MB * MEGABYTE + TEXT_MB_A_MB * path.stat().st_size:
            raise CitecrewError(f"{name} unpacks to far more text than its size; attach a part.")
        original.with_suffix(".json").write_text(document.model_dump_json(), encoding="utf-8")
        upload = upload.with_changes(notes=list(unread_notices(document, "en")))
    else:
        from tools.tables.read import read_tables

        tables = read_tables(
            path, folder / "tables", name=name, options=upload.options, max_bytes=max_bytes
        )
        upload = upload.with_changes(tables=tables)
    shutil.copyfile(path, original)
    return upload


def _relate(
    tables: list[Table], rounds: dict[str, int], folder: Path, scratch: Path
) -> list[Table]:
    from tools.tables.stacking import relate_and_stack

    return relate_and_stack(tables, rounds, folder, scratch)


def hash_file(path: Path, name: str, max_bytes: int) -> str:
    if not path.is_file():
        raise CitecrewError(f"There is no file at {path}; check the path.")
    if path.stat().st_size > max_bytes:
        raise CitecrewError(
            f"{name} is larger than the limit of {max_bytes // MEGABYTE:,} MB; upload a part of it."
        )
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise CitecrewError(f"{name} cannot be opened ({error.strerror}); check it.") from None


def _is_document(path: Path, name: str) -> bool:
    suffix = Path(name).suffix.lower()
    return suffix in DOCUMENT_SUFFIXES and not (suffix == ".txt" and _has_columns(path))


def _has_columns(path: Path) -> bool:
    """A `.txt` file is prose or an export. In an export, most lines have equally many fields."""
    with path.open("rb") as file:
        lines = [line for line in file.read(64 * 1024).splitlines() if line.strip(b"\0 ")]
    lines = [line for line in lines if line.strip(b"-=+| ")][:SAMPLED_LINES]  # no drawn rules
    if sum(line.rstrip().endswith((b".", b"?", b"!")) for line in lines) > len(lines) / 2:
        return False
    for separator in b"\t", b";", b"|", b",":
        counts = [line.count(separator) for line in lines]
        usual = max(counts, key=counts.count, default=0)
        if usual and counts.count(usual) >= max(2, 0.7 * len(lines)):
            return True
    return False
