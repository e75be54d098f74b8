"""Finds conversations by the words that a person sees in them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from agents.draft import Block, Commentary, Comparison, Example, Heading, Kpis, ResultTable
from research.report import Report
from research.report.numbering import EvidenceIndex
from research.store.schema import ConversationRow, RunRow, UploadRow
from research.store.store import Store, report_of, request_of

MOST_ROWS_SEARCHED = 200


def search_conversations(
    store: Store, rows: Sequence[ConversationRow], words: str
) -> list[ConversationRow]:
    """Those that hold every one of the words, in any case and any order."""
    texts = defaultdict(list, {row.id: [_fold_text(row.title)] for row in rows})
    owned = ConversationRow.owner.in_({row.owner for row in rows})
    files = sa.select(UploadRow.conversation_id, UploadRow.name)
    runs = sa.select(RunRow.conversation_id, RunRow.id, RunRow.search_text)
    with store.session() as session:
        for conversation, name in session.execute(files.join(ConversationRow).where(owned)):
            texts[conversation].append(_fold_text(name))
        stored = session.execute(runs.join(ConversationRow).where(owned)).all()
    for conversation, run, text in stored:
        texts[conversation].append(_index_run(store, run) if text is None else text)
    wanted = _fold_text(words).split()
    return [row for row in rows if all(any(it in text for text in texts[row.id]) for it in wanted)]


def _index_run(store: Store, run: str) -> str:
    """Done at the first search, so runs that an earlier release stored need no migration."""
    if (row := store.run(run)) is None:
        return ""
    request, report = request_of(row), report_of(row)
    asked = [request.question, request.check or "", request.code or ""]
    text = _fold_text(" ".join([*asked, *(_list_shown(report) if report else [])]))
    # A full disk must not keep a person from finding what to delete.
    with suppress(DBAPIError):
        store.update_run(run, RunRow.report == row.report, search_text=text)
    return text


def _list_shown(report: Report) -> Iterator[str]:
    """Without the fixed words around an answer, which every conversation would match."""
    index = EvidenceIndex(report)
    yield from (report.title, report.message, report.reading, *report.unanswered)
    yield report.pause.content if report.pause else ""
    yield from (claim.text for claim in (*report.sentences, *report.withheld))
    yield from (item.title for item in index.cited)
    for block in report.blocks:
        yield from _list_labels(block, index)


def _list_labels(block: Block, index: EvidenceIndex) -> list[str]:
    match block:
        case Heading():
            return [block.text]
        case Commentary():
            return [block.text, *block.steps]
        case Example():
            return [block.code]
        case Comparison():
            return [block.corner, *block.columns, *(row.label for row in block.rows)]
        case Kpis():
            return [f"{card.label} {card.value}" for card in block.cards]
        case ResultTable() if result := index.computation(block.evidence):
            cells = (cell for row in result.rows[:MOST_ROWS_SEARCHED] for cell in row)
            return [*result.columns, *dict.fromkeys(it for it in cells if isinstance(it, str))]
    return []


def _fold_text(text: str) -> str:
    """SQLite ignores case in ASCII only, and Postgres cannot store a NUL."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\0", " ")
