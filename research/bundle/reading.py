"""Opens a bundle, which anyone may have written. No name in it ever becomes a path."""

import hashlib
import math
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from research.bundle import manifest
from research.bundle.manifest import Contents, Header, Manifest
from research.exports.formats import MOST_ANSWERS
from research.report.answer import FORMAT_VERSION
from research.settings import MEGABYTE
from tools.errors import CitecrewError

Model = TypeVar("Model", bound=BaseModel)

MOST_FILES = 20_000
MOST_COMPUTATIONS = 5000
MOST_MB = 4096
MOST_TEXT_MB = 128
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    contents: Contents
    hashes: dict[str, str]
    """Of each file, as found."""
    markdown: str


def read_bundle(path: Path, tables: Path) -> Bundle:
    """Each table that the manifest lists is unpacked into `tables`, under its recorded hash."""
    if not path.is_file():
        raise CitecrewError(f"There is no file at {path}; check the path.")
    try:
        with zipfile.ZipFile(path) as archive:
            _check_limits(archive)
            return _read(archive, tables)
    except DAMAGE:
        raise CitecrewError(
            f"{path.name} is damaged or is not a Citecrew bundle; ask for a new copy."
        ) from None


def _check_limits(archive: zipfile.ZipFile) -> None:
    entries = archive.infolist()
    # Reading stops at an entry's stated size, and these two methods unpack bit by bit.
    if any(e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
        raise zipfile.BadZipFile
    if len(entries) > MOST_FILES or sum(e.file_size for e in entries) > MOST_MB * MEGABYTE:
        raise CitecrewError(
            f"The bundle holds more than {MOST_FILES:,} files or {MOST_MB:,} MB; ask for a smaller"
            " one, or one without the data."
        )
    names = archive.namelist()
    if len(set(names)) < len(names):
        raise CitecrewError("The bundle holds two files of one name; ask for a new copy.")
    for name in names:
        if name.startswith("/") or "\\" in name or ":" in name or ".." in name.split("/"):
            raise CitecrewError("The bundle names a file outside itself; do not unpack it.")


def _read(archive: zipfile.ZipFile, tables: Path) -> Bundle:
    header = _parse_member(archive, manifest.MANIFEST, Header)
    if header.version != manifest.VERSION:
        raise _unknown_version(header.version)
    listing = _parse_member(archive, manifest.MANIFEST, Manifest)
    contents = _parse_member(archive, manifest.CONTENTS, Contents)
    if (newest := max(report.version for report in contents.answers)) > FORMAT_VERSION:
        raise _unknown_version(newest)
    cells = (cell for item in contents.computations for row in item.rows for cell in row)
    if any(isinstance(cell, float) and not math.isfinite(cell) for cell in cells):
        raise zipfile.BadZipFile
    most = max(len(contents.computations), len(contents.order))
    if len(contents.answers) > MOST_ANSWERS or most > MOST_COMPUTATIONS:
        raise CitecrewError(
            f"The bundle holds more than {MOST_ANSWERS} answers or {MOST_COMPUTATIONS:,}"
            " computations; ask for a smaller one."
        )
    hashes = {}
    for entry in archive.infolist():
        if not entry.is_dir() and entry.filename != manifest.MANIFEST:
            with archive.open(entry) as file:
                hashes[entry.filename] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    for sha256 in listing.tables:
        if (name := manifest.data_name(sha256)) in hashes:
            with archive.open(name) as file, (tables / f"{sha256}.parquet").open("wb") as target:
                shutil.copyfileobj(file, target)
    report = f"{manifest.REPORT_STEM}.md"
    markdown = _text(archive, report).decode(errors="replace") if report in hashes else ""
    return Bundle(listing, contents, hashes, markdown)


def _text(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise zipfile.BadZipFile
    if (size := archive.getinfo(name).file_size) > MOST_TEXT_MB * MEGABYTE:
        raise CitecrewError(
            f"The bundle's {name} is over {MOST_TEXT_MB} MB; ask for a smaller one."
        )
    with archive.open(name) as file:
        return file.read(size)


def _parse_member(archive: zipfile.ZipFile, name: str, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(_text(archive, name))
    except ValidationError:
        raise CitecrewError(
            f"The bundle's {name} is not as Citecrew writes it; ask for a new copy."
        ) from None


def _unknown_version(version: int) -> CitecrewError:
    return CitecrewError(
        f"The bundle is of format version {version}, which this Citecrew cannot read; upgrade it."
    )
