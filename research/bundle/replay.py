"""Runs a bundle's code again in the sandbox, and checks its files and its claims."""

import tempfile
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from research import services
from research.bundle.checks import Check, claim_checks, file_checks, record_comparison, result_fault
from research.bundle.manifest import LIBRARIES, Manifest
from research.bundle.reading import Bundle, read_bundle
from research.exports.material import ancestors
from research.settings import Settings, load_settings
from research.uploads import read_upload, relate_tables
from tools.context import RunContext
from tools.errors import CitecrewError
from tools.evidence import Computation
from tools.records import Record
from tools.sandbox.check import parse
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.errors import CodeError
from tools.sandbox.pool import Sandbox
from tools.tables.table import Column, Table, with_free_variables

UNCONFINED = (
    "This machine cannot confine code, and a bundle's code could reach your files; replay it on"
    " Linux, or pass --trust if you trust its sender."
)
LEFT_OUT = "{} was left out of the bundle; give that file with --file"


class Replay(Record):
    checks: list[Check]
    notes: list[str]

    @property
    def differences(self) -> list[Check]:
        return [check for check in self.checks if check.outcome == "differs"]


def replay(
    path: str | PathLike[str], *, files: Sequence[str | PathLike[str]] = (), trust: bool = False
) -> Replay:
    """`files` stand in for data that was left out. `trust` runs code without kernel confinement."""
    settings = load_settings()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / TABLES_FOLDER).mkdir()
        bundle = read_bundle(Path(path), folder / TABLES_FOLDER)
        notes = list(_supply([Path(file) for file in files], bundle, folder, settings))
        checks = list(file_checks(bundle))
        for report in bundle.contents.answers:
            checks += claim_checks(report, bundle.markdown)
        sandbox = services.sandbox(settings)
        try:
            checks += _computation_checks(bundle, folder, sandbox, trust)
        finally:
            sandbox.release(folder)
    if any(check.kind == "computation" and check.outcome == "differs" for check in checks):
        notes += _library_changes(bundle.manifest)
    return Replay(checks=checks, notes=notes)


def _supply(files: list[Path], bundle: Bundle, folder: Path, settings: Settings) -> Iterator[str]:
    """Read tables as uploads are read. One that has changed is used all the same, and named."""
    stored, listed = folder / TABLES_FOLDER, bundle.manifest.tables
    uploads = [read_upload(file, file.name, folder, [], settings.upload_bytes) for file in files]
    tables = with_free_variables([table for it in uploads for table in it.tables], set())
    if tables[1:]:
        tables = relate_tables(tables, {it.variable: 0 for it in tables}, folder, stored)
    stacked: list[str] = []
    for table in sorted(tables, key=lambda it: not it.parts):
        names = [column.name for column in table.columns]
        alike = [sha256 for sha256, entry in listed.items() if entry.columns == names]
        places = [p for sha256 in alike if not (p := stored / f"{sha256}.parquet").exists()]
        if table.sha256 in listed or places:
            stacked += table.parts
        if table.sha256 in listed:
            continue
        if places:
            table.path(stored).replace(places[0])
            yield f"{table.source} is not byte for byte the table that the answers were made from."
        elif not table.parts and table.variable not in stacked:
            yield f"The table {table.name} of {table.source} is not one that the bundle lacks."


def _computation_checks(
    bundle: Bundle, folder: Path, sandbox: Sandbox, trust: bool
) -> Iterator[Check]:
    results = bundle.contents.computations
    known = {item.key: item for item in results}
    history = [known[key] for key in bundle.contents.order if key in known]
    # Two copies of one computation are both checked if they differ in any way.
    for recorded in {item.model_dump_json(): item for item in results}.values():
        if recorded.query:
            detail = f"its SQL ran in {recorded.query.database}, and only its result is here"
            yield Check(
                kind="computation", subject=recorded.title, outcome="skipped", detail=detail
            )
            continue
        lineage = ancestors(recorded, history)
        inputs = {name: sha for step in (*lineage, recorded) for name, sha in step.inputs.items()}
        tables = {name: _table(name, sha, bundle.manifest, folder) for name, sha in inputs.items()}
        if lacking := [name for name, table in tables.items() if table is None]:
            yield _without_data(recorded, lacking[0], inputs[lacking[0]], bundle.manifest)
            continue
        if sandbox.level != "kernel" and not trust:
            raise CitecrewError(UNCONFINED)
        try:
            for step in lineage:
                parse(step.python, sandbox.limits)
            session = sandbox.session(folder, list(filter(None, tables.values())), lineage)
            fresh = session.attempt(recorded.code, RunContext(), title=recorded.title, long=True)
            fault = result_fault(recorded, fresh.computation)
        except CodeError as error:
            fault = f"it does not run: {str(error).rpartition(';')[0] or error}"
        yield record_comparison("computation", recorded.title, fault)


def _table(variable: str, sha256: str, listing: Manifest, folder: Path) -> Table | None:
    """From the manifest alone: a bundle's Parquet files are opened only inside the sandbox."""
    if (entry := listing.tables.get(sha256)) is None:
        return None
    table = Table(
        name=variable,
        source=entry.source,
        variable=variable,
        sha256=sha256,
        rows=entry.rows,
        columns=[Column(name=name, type="text", role="text") for name in entry.columns],
    )
    return table if table.path(folder / TABLES_FOLDER).is_file() else None


def _without_data(recorded: Computation, variable: str, sha256: str, listing: Manifest) -> Check:
    if listing.with_data:
        return record_comparison("computation", recorded.title, f"its table {variable} is missing")
    source = listing.tables[sha256].source if sha256 in listing.tables else variable
    detail = LEFT_OUT.format(source)
    return Check(kind="computation", subject=recorded.title, outcome="skipped", detail=detail)


def _library_changes(listing: Manifest) -> list[str]:
    return [
        f"The bundle was made with {name} {listing.libraries[name]}; this is {version(name)}."
        for name in LIBRARIES
        if listing.libraries.get(name, version(name)) != version(name)
    ]
