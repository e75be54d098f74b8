"""A new version of an answer: read again, run again, compare, and rewrite only if need be."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from agents.conversation import PAGE_TABLES, list_page_tables
from agents.draft import (
    BEFORE_EDITING,
    Change,
    Draft,
    Update,
    computations_in,
    list_cited_keys,
)
from agents.presentation import blocks_for
from agents.request import Updating
from agents.run import Run
from agents.table_review import review_tables
from agents.updating.layouts import match_tables
from agents.updating.quotes import Reread, check_quotes, fetch_sources
from agents.updating.results import Rerun, reload_page_table, rerun_results
from agents.updating.revising import Renewal, rewrite_outdated, withhold_outdated
from agents.updating.searches import Searched, describe_sources, search_again
from agents.updating.statements import (
    compare_figures,
    compare_statements,
    keep_edits,
    pair_results,
)
from tools.database_table import DatabaseTable
from tools.documents.document import UPLOAD_SCHEME
from tools.errors import CitecrewError
from tools.evidence import Claim, Computation, Evidence, Passage
from tools.records import Record
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.table import Table
from tools.text.phrases import say

MOST_CHANGES = 1000


class Sources(Record):
    """What an answer rests on, as it is today."""

    searched: Searched
    reread: Reread
    page_tables: list[Table]


def update_answer(
    run: Run, updating: Updating, previous: Draft, ask_again: Callable[[Run], Draft]
) -> Draft:
    """`ask_again` has the built-in roles answer, as they did for the first version."""
    grounds = _trace_grounds(previous, run.history)
    previous = previous.model_copy(update={"evidence": grounds})
    results = computations_in([previous])
    sources = run.step("read again", Sources, lambda: _read_again(run, updating, previous))
    reread, newer = sources.reread, sources.searched.newer
    tables = _find_tables(run, results, sources.page_tables)
    changes = [*reread.changes, *describe_sources(newer, previous.language)]
    is_new = any(
        name in tables and tables[name].sha256 != sha256
        for result in results
        for name, sha256 in result.inputs.items()
    )
    may_differ = bool(changes) or is_new or any(result.query for result in results)

    if previous.written_by == "built-in" and run.request.code is None and may_differ:
        draft = _answer_anew(run, previous, list(tables.values()), ask_again)
        draft = draft.model_copy(update={"evidence": _join(draft.evidence, newer)})
        changes = compare_figures(previous, pair_results(previous, draft)) + changes
    else:
        rerun = run.step("run again", Rerun, lambda: rerun_results(run, results, tables, reread))
        renewal = Renewal(previous, reread, rerun, newer)
        changes = compare_figures(previous, renewal.pairs) + changes
        draft = _revise(run, renewal, changes)
        if sources.page_tables:
            kept = [table.model_dump(mode="json") for table in sources.page_tables]
            draft = draft.model_copy(update={"state": draft.state | {PAGE_TABLES: kept}})

    changes += compare_statements(previous, draft)
    notes = [*updating.notes, *reread.unread]
    notes += [say(previous.language, "some_searches_failed")] * sources.searched.has_failed
    notes += [say(previous.language, "same_figures")] * (is_new and not changes)
    update = Update(
        of=updating.run,
        since=updating.since,
        version=previous.update.version + 1 if previous.update else 2,
        changes=changes[:MOST_CHANGES],
        notes=notes,
        is_whole=not (reread.unread or sources.searched.has_failed),
    )
    return draft.model_copy(update={"update": update})


def _trace_grounds(previous: Draft, history: Sequence[Draft]) -> list[Evidence]:
    """What it cites, and all that this builds on, each after its sources."""
    known: dict[str, Evidence] = {it.key: it for draft in history for it in draft.evidence}
    known |= {item.key: item for item in previous.evidence}
    found: dict[str, Evidence] = {}

    def visit(key: str) -> None:
        if (item := known.pop(key, None)) is None:
            return
        if isinstance(item, Computation):
            for source in (*item.builds_on, *(quote.evidence for quote in item.quotes)):
                visit(source)
        found[key] = item

    for key in list_cited_keys(previous):
        visit(key)
    if previous.written_by == "built-in":
        # "Nothing fits" cites no result, and may cease to be true.
        for result in computations_in([previous]):
            visit(result.key)
    return list(found.values())


def _find_tables(
    run: Run, results: Sequence[Computation], page_tables: Sequence[Table]
) -> dict[str, Table]:
    """Today's, by variable, once a model has checked how any new file was read."""
    fetched = {result.query.table for result in results if result.query}
    on_files = [
        it.model_copy(update={"inputs": {k: v for k, v in it.inputs.items() if k not in fetched}})
        for it in results
        if not it.query
    ]
    current = {it.variable: it.sha256 for upload in run.uploads for it in upload.tables}
    read = [pair for result in on_files for pair in result.inputs.items()]
    if run.model and any(current.get(name, sha256) != sha256 for name, sha256 in read):
        review_tables(run, None)
    known = [*(it for upload in run.uploads for it in upload.tables), *page_tables]
    return match_tables(on_files, known, run.folder / TABLES_FOLDER)


def _read_again(run: Run, updating: Updating, previous: Draft) -> Sources:
    passages = {it.key: it for it in previous.evidence if isinstance(it, Passage)}
    searched = search_again(run, updating, previous)
    readings = fetch_sources(run, list(passages.values()), searched.given)
    reread = check_quotes(previous, list(passages.values()), readings)
    read = {pair for result in computations_in([previous]) for pair in result.inputs.items()}
    page_tables = {
        table.variable: reload_page_table(run, table, passage, readings[passage.url], reread)
        for table in list_page_tables(run.history)
        if (table.variable, table.sha256) in read and (passage := passages.get(table.source))
    }
    return Sources(searched=searched, reread=reread, page_tables=list(page_tables.values()))


def _answer_anew(
    run: Run, previous: Draft, tables: Sequence[Table], ask_again: Callable[[Run], Draft]
) -> Draft:
    """From the files that it read, whatever has been attached since."""
    read = {it for table in tables for it in (table.sha256, *table.parts)}
    quoted = any(
        it.url.startswith(UPLOAD_SCHEME) for it in previous.evidence if it.kind == "passage"
    )
    queried = {it.query.connection for it in computations_in([previous]) if it.query}
    uploads = [
        upload
        for upload in run.uploads
        if any(not read.isdisjoint((it.sha256, it.variable)) for it in upload.tables)
        or any(isinstance(it, DatabaseTable) and it.connection in queried for it in upload.tables)
        or (quoted and not upload.tables)
    ]
    draft = ask_again(replace(run, uploads=uploads))
    if draft.status in ("failed", "needs_input"):
        raise CitecrewError(f"The question no longer fits its sources. {draft.message}")
    originals = TypeAdapter(dict[str, Claim]).validate_python(
        previous.state.get(BEFORE_EDITING, {})
    )
    return keep_edits(previous, originals, draft)


def _revise(run: Run, renewal: Renewal, changes: list[Change]) -> Draft:
    previous = renewal.previous
    if not changes and not any(map(renewal.is_touched, previous.sentences)):
        return renewal.carry_over()
    if run.request.code is not None:
        *_, result = renewal.rerun.results.values()
        return renewal.carry_over().model_copy(update={"blocks": blocks_for(result)})
    draft = rewrite_outdated(run, renewal, changes) if run.model else withhold_outdated(renewal)
    state = {key: value for key, value in draft.state.items() if key != BEFORE_EDITING}
    return draft.model_copy(update={"state": state})


def _join(evidence: Sequence[Evidence], more: Sequence[Evidence]) -> list[Evidence]:
    return list({item.key: item for item in (*more, *evidence)}.values())
