"""Analyses a table in a page, a PDF or a Word file like an upload, and cites where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.draft import Block, Bullets, Draft, Paragraph
from agents.offline.grammar.state import DataContext
from agents.offline.memory import last_memory, pages_of
from agents.offline.route import DOCUMENT_TABLES, POINTS_AT_TEXT, Route
from agents.run import Run
from tools.documents.document import Document, DocumentTable
from tools.documents.grid import row_lines
from tools.documents.statements import is_statement
from tools.documents.tables import tables_of
from tools.errors import CitecrewError
from tools.evidence import Citation, Passage
from tools.records import Record
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.table import Table, with_free_variables
from tools.text.language import terms
from tools.text.passages import is_long_upload
from tools.text.quality import rate
from tools.web.records import Hit

MOST_TABLES = 4
MOST_PAGES = 4
READ_SECONDS = 16
LONGEST_PASSAGE = 20_000
TABLE = re.compile(r"\btable\b", re.I)
COMPUTE = re.compile(r"\b(chart|plot|graph|sum of|add up|correlat\w+|table)\b", re.I)
AVERAGE = re.compile(r"\b(average|mean|median)\b", re.I)
RANK = re.compile(r"\b(total|top|rank|highest|lowest|largest|smallest|most|least|share|by)\b", re.I)
SOURCE = re.compile(
    r",? ?\b(?:(?:in|from|on|of|using|according to) )?(?:the|this|that) (?:attached |linked )?"
    r"(?:table|page|pdf|document|report|article|file)\b(?: at\b)?[,:]?",
    re.I,
)


class FoundTable(Record):
    table: Table
    passage: Passage


def from_tables_at_hand(run: Run, question: str, route: Route) -> Draft | None:
    """Before any search: from the documents, the links and the pages of the last answer."""
    if route.tables and not (run.request.urls or POINTS_AT_TEXT.search(question)):
        return None
    plainly = COMPUTE.search(question) or AVERAGE.search(question)
    if not (plainly or RANK.search(question)):
        return None
    pages = run.request.urls or (_earlier_pages(run) if plainly else [])
    if not pages and not any(document.tables for document in run.documents):
        return None
    return _from_tables_in(run, question, pages)


def from_tables_found(run: Run, question: str, text: Draft) -> Draft | None:
    """After a search, whose sentences answer better unless arithmetic is plainly asked for."""
    wanted = COMPUTE.search(question) or (AVERAGE.search(question) and not text.claims)
    pages = pages_of(text)
    return _from_tables_in(run, question, pages) if wanted and pages else None


def _from_tables_in(run: Run, question: str, pages: Sequence[str]) -> Draft | None:
    """From the tables of these pages and of the uploads. None if none of them answers."""
    asked = SOURCE.sub("", question)
    for url in run.request.urls:
        asked = asked.replace(url, "")
    asked = " ".join(asked.split()).replace(" ?", "?")
    found = run.step("find tables", list[FoundTable], lambda: _find(run, question, asked, pages))
    if not found:
        return None
    draft = _answer(run, asked, found, history=[])
    return draft.model_copy(update={"question": question}) if draft.claims else None


def follow_up(run: Run, question: str) -> Draft | None:
    """Goes on with the tables of the last answer, if the question does."""
    from agents.offline.coder.builtin import concerns_tables

    stored, request = run.history[-1].state[DOCUMENT_TABLES], run.request
    if not isinstance(stored, list) or request.urls or request.files:
        return None
    found = [FoundTable.model_validate(item) for item in stored]
    tables, folder = [item.table for item in found], run.folder / TABLES_FOLDER

    def goes_on() -> bool:
        by_hand = request.code is not None or request.analysis is not None
        if by_hand or concerns_tables(question, tables, folder, run.history):
            return by_hand or not (run.tables and _names_only(run.tables, tables, question))
        return False

    if run.step("choose the table", bool, goes_on):
        return _answer(run, question, found, run.history)
    return None


def _names_only(own: list[Table], others: list[Table], question: str) -> bool:
    def find_shared_words(tables: list[Table]) -> set[str]:
        names = " ".join(column.name for table in tables for column in table.columns)
        return set(terms(names, "en")) & set(terms(question, "en"))

    return bool(find_shared_words(own) - find_shared_words(others))


def _earlier_pages(run: Run) -> list[str]:
    if not run.history:
        return []
    memory = last_memory(run.history)
    return [*(memory.scope.links if memory else []), *pages_of(run.history[-1])]


def _answer(run: Run, question: str, found: list[FoundTable], history: list[Draft]) -> Draft:
    from agents.offline.data import answer_from_data

    tables = [it.table for it in found]
    draft = answer_from_data(replace(run, page_tables=tables, history=history), question)
    read = {name for it in draft.computations for name in it.inputs}
    passages = [it.passage for it in found if it.table.variable in read or not read]
    citations = [Citation(evidence=it.key, quote=it.text.split("\n")[0]) for it in passages]
    return draft.model_copy(
        update={
            "blocks": [_citing(block, citations) for block in draft.blocks],
            "evidence": [*passages, *draft.evidence],
            "state": draft.state
            | {DOCUMENT_TABLES: [item.model_dump(mode="json") for item in found]},
        }
    )


def _citing(block: Block, citations: list[Citation]) -> Block:
    if not isinstance(block, Paragraph | Bullets):
        return block
    claims = [c.model_copy(update={"citations": c.citations + citations}) for c in block.claims]
    return block.model_copy(update={"claims": claims})


def _find(run: Run, question: str, asked: str, pages: Sequence[str]) -> list[FoundTable]:
    """The table that the question can be read against."""
    hits = [Hit(url=url, title="") for url in dict.fromkeys(pages)][:MOST_PAGES]
    documents = run.web.read(hits, run.context, READ_SECONDS).documents if hits else []
    documents += [] if run.request.urls else run.documents
    wanted = set(terms(asked, "en"))

    def fit(place: tuple[Document, DocumentTable]) -> int:
        return len(
            wanted.intersection(terms(" ".join([place[1].caption, *place[1].rows[0]]), "en"))
        )

    places = [(it, table) for it in documents for table in tables_of(it) if len(table.rows) > 2]
    places = [place for place in places if not is_statement(place[1])]
    named = [place for place in places if fit(place) or TABLE.search(question)]
    if not named:
        return []
    found = list(_read(run, sorted(named, key=fit, reverse=True)[:MOST_TABLES]))
    readable = [item for item in found if _reads(run, asked, item.table)]
    if len(readable) > 1 and any(map(is_long_upload, documents)):
        return []  # of a long report's many like tables, the first is seldom the one meant
    return readable[:1]


def _read(run: Run, places: list[tuple[Document, DocumentTable]]) -> Iterator[FoundTable]:
    from tools.tables.read import table_from_rows

    taken = {table.variable for table in run.tables}
    for document, grid in places:
        titled = "" if grid.caption.endswith((".", ":")) else grid.caption
        name = (titled or document.title or "table")[:60]
        try:
            table = table_from_rows(
                grid.rows, run.folder / TABLES_FOLDER, name=name, source=document.url
            )
        except CitecrewError:
            continue
        if any(column.type == "number" for column in table.columns):
            [table] = with_free_variables([table], taken)
            yield FoundTable(table=table, passage=_passage(document, grid))


def _reads(run: Run, question: str, table: Table) -> bool:
    from agents.offline.grammar.reader import Reader

    try:
        return (
            Reader([table], run.folder / TABLES_FOLDER, DataContext()).read(question).plan
            is not None
        )
    except CitecrewError:
        return False


def _passage(document: Document, grid: DocumentTable) -> Passage:
    """The document's own lines, where they can be found, or else the rows in the same wording."""
    text = document.text[grid.start : grid.end] or "\n".join(row_lines(grid.rows))
    return Passage(
        url=document.url,
        title=document.title,
        text=text[:LONGEST_PASSAGE],
        start=grid.start,
        page=grid.page or document.page_at(grid.start),
        section=document.section_at(grid.start),
        context=grid.caption,
        ocr=grid.page in document.ocr_pages,
        retrieved_at=document.retrieved_at,
        published=document.published,
        relevance=10,
        quality=rate(document, "en", timely=False, agreeing=0, copied=False).score,
    )
