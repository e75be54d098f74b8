"""Makes an answer's searches again, for sources that have appeared since."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date

from pydantic import Field

from agents.draft import Change, Draft
from agents.request import Updating
from agents.run import Run
from tools.documents.document import Document
from tools.evidence import Citation, Passage
from tools.records import Record
from tools.text.phrases import say
from tools.text.quality import rate
from tools.text.retrieval import find_passages
from tools.web.domains import is_wanted
from tools.web.records import Hit, Query, SearchResult

LEADING_HITS = 5
READING_SECONDS = 20
MOST_SOURCES = 5
PASSAGES_OF_EACH = 2
RELEVANT = 5


class Searched(Record):
    given: dict[str, Document] = Field(default_factory=dict)
    """By address, the texts that a source returned itself."""
    newer: list[Passage] = Field(default_factory=list)
    """From pages that bear on the question, and that no earlier version had found."""
    has_failed: bool = False


def search_again(run: Run, updating: Updating, previous: Draft) -> Searched:
    if not updating.searches:
        return Searched()
    with ThreadPoolExecutor(min(6, len(updating.searches))) as pool:
        results = list(pool.map(lambda it: run.web.search(it, run.context), updating.searches))
    known = {*updating.seen, *(it.url for it in previous.evidence if isinstance(it, Passage))}
    newer: list[Passage] = []
    for result in results:
        newer += _read_newer(run, result, known, updating.since.date(), previous.language)
        known |= {hit.url for hit in result.hits[:LEADING_HITS]}
    best = list(dict.fromkeys(it.url for it in sorted(newer, key=lambda it: -it.relevance)))
    return Searched(
        given={hit.url: hit.document for it in results for hit in it.hits if hit.document},
        newer=[passage for passage in newer if passage.url in best[:MOST_SOURCES]],
        has_failed=any(result.outcome in ("throttled", "failed") for result in results),
    )


def describe_sources(newer: list[Passage], language: str) -> list[Change]:
    return [
        Change(
            kind="source",
            subject=passage.title,
            after=passage.url,
            text=say(language, "source_added", subject=passage.title),
            url=passage.url,
            citation=Citation(evidence=passage.key),
        )
        for passage in {it.url: it for it in reversed(newer)}.values()
    ][::-1]


def _read_newer(
    run: Run, result: SearchResult, known: set[str], since: date, language: str
) -> list[Passage]:
    """Results come and go from day to day, so one that is dated earlier is no news."""
    hits = [hit for hit in result.hits[:LEADING_HITS] if hit.url not in known]
    documents = [
        document
        for document in _read(run, hits)
        if document.url not in known and is_wanted(document.url, result.query)
        if document.published is None or document.published >= since
    ]
    return [it for document in documents for it in _choose(run, result.query, document, language)]


def _read(run: Run, hits: list[Hit]) -> list[Document]:
    return run.web.read(hits, run.context, READING_SECONDS).documents if hits else []


def _choose(run: Run, query: Query, document: Document, language: str) -> list[Passage]:
    found = find_passages(query.text, [document], run.ranker, run.context, PASSAGES_OF_EACH)
    rating = rate(document, language, True, agreeing=0, copied=False)
    scores = {"quality": rating.score, "reasons": rating.reasons}
    return [it.model_copy(update=scores) for it in found if it.relevance >= RELEVANT]
