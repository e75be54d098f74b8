"""Which tables an answer rests on, which it leaves out, and what has become of them since."""

from collections.abc import Collection, Iterable, Sequence

from agents.draft import Draft
from research.store.schema import RunRow
from research.store.store import Store, report_of
from research.uploads import Upload
from tools.documents.document import UPLOAD_SCHEME
from tools.evidence import Computation, Passage
from tools.tables.notes import list_first_few
from tools.tables.table import Table

OUTDATED = "after this answer was made"


def with_tables_named(
    draft: Draft, store: Store, conversation: str, fresh: Collection[str]
) -> Draft:
    """From what its code read, so it holds whoever wrote that. `fresh` files came with it."""
    uploads, results = store.uploads(conversation), draft.computations
    tables = [table for upload in uploads for table in upload.tables]
    replacing = [it.all_notes[0] for it in uploads if it.earlier and it.name in fresh]
    reports = (report_of(run) for run in store.runs(conversation))
    inputs = _inputs(results, reports if any(it.builds_on for it in results) else [])
    used = [table for table in tables if (table.variable, table.sha256) in inputs]
    by_variable = {table.variable: table for table in tables}
    used = [by_variable.get(table.derived_from or "", table) for table in used]
    read = {part for table in used for part in table.parts or [table.variable]}
    names = [table.label for table in tables if table.variable in read]
    queried = {it.query.connection for it in results if it.query}
    names += [it.name for it in uploads if it.connection in queried]
    notices = [*replacing, *draft.notices, *_cautions(used, read, by_variable)]
    return draft.model_copy(update={"tables": names, "notices": notices})


def _cautions(used: list[Table], read: set[str], tables: dict[str, Table]) -> list[str]:
    def labels(variables: Sequence[str]) -> str:
        return list_first_few(
            [tables[variable].label for variable in variables if variable in tables]
        )

    cautions = [note for table in used if table.parts for note in table.notes]
    for table in tables.values():
        taken = [part for part in table.parts if part in read]
        if table.is_whole and taken and (left := [it for it in table.parts if it not in read]):
            cautions.append(f"This covers {labels(taken)} only, and leaves out {labels(left)}.")
        if table.newer in read and table.variable not in read:
            newer = labels([table.newer or ""])
            cautions.append(f"{table.label} is left out, as {newer} looks like a newer version.")
        elif table.newer and table.variable in read:
            cautions.append(f"{labels([table.newer])} looks like a newer version of {table.label}.")
    return list(dict.fromkeys(cautions))


def list_files_used(draft: Draft, earlier: Iterable[Draft], uploads: list[Upload]) -> list[Upload]:
    """Those whose tables its code read, or whose text it was given."""
    read = {variable for variable, _ in _inputs(draft.computations, earlier)}
    tables = [table for upload in uploads for table in upload.tables]
    read |= {it.derived_from for it in tables if it.variable in read and it.derived_from}
    read |= {part for table in tables if table.variable in read for part in table.parts}
    quoted = {item.url for item in draft.evidence if isinstance(item, Passage)}
    return [
        upload
        for upload in uploads
        if (not upload.connection and any(table.variable in read for table in upload.own_tables))
        or any(UPLOAD_SCHEME + name in quoted for name in (upload.name, *upload.former_names))
    ]


def mark_answers(
    store: Store, conversation: str, upload: Upload, tables: Collection[str], change: str
) -> None:
    """Say what has happened to a file on each answer that used it or one of these tables."""
    notice = f"{upload.name} {change} {OUTDATED}; update the answer, or ask again."
    runs = store.runs(conversation)
    reports = [report_of(run) for run in runs]
    for run, report in zip(runs, reports, strict=True):
        if report is None or notice in report.notices:
            continue
        quoted = [item.url for item in report.evidence if isinstance(item, Passage)]
        read = {sha256 for _, sha256 in _inputs(report.computations, reports)}
        if UPLOAD_SCHEME + upload.name in quoted or not read.isdisjoint(tables):
            marked = report.model_copy(update={"notices": [notice, *report.notices]})
            store.update_run(run.id, RunRow.report == run.report, report=marked.model_dump_json())


def tables_in_use(store: Store, conversation: str) -> set[str] | None:
    """The hashes of those that answers rest on; None while an answer is unfinished."""
    used: set[str] = set()
    for report in map(report_of, store.runs(conversation)):
        if report is None or report.pause:
            return None
        used.update(sha256 for item in report.computations for sha256 in item.inputs.values())
    return used


def _inputs(results: list[Computation], earlier: Iterable[Draft | None]) -> set[tuple[str, str]]:
    """The variable and the hash of each table that these, or what they build on, have read."""
    # The page asks this of every answer, and most build on nothing.
    drafts = earlier if any(result.builds_on for result in results) else ()
    known = {item.key: item for draft in drafts if draft for item in draft.computations}
    found = list(results)
    for result in found:
        found += [known.pop(key) for key in result.builds_on if key in known]
    return {pair for result in found for pair in result.inputs.items()}
