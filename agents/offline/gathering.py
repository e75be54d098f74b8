"""From a plan to scored passages: search, read, rank, and search again from what was read."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, zip_longest

from pydantic import Field

from agents.budget import BUDGETS
from agents.offline.analyst.builtin import BuiltInAnalyst
from agents.offline.analyst.role import Selection
from agents.offline.researcher.role import Plan
from agents.offline.screening import screen_queries
from agents.run import Run
from agents.scope import Scope
from tools.documents.document import Document
from tools.evidence import Passage, SkippedSource
from tools.records import Record
from tools.text.coverage import sampled_notice, unread_notices
from tools.text.language import keywords, terms
from tools.text.passages import is_long_upload, is_upload
from tools.text.phrases import say
from tools.web.domains import is_wanted
from tools.web.records import Hit, Query, Reading, SearchResult

LEADS_FOLLOWED = 2
LEAD_PAGES = 4
"""A lead names the page that it wants, which is then among the first results."""


class Gathered(Record):
    passages: list[Passage] = Field(default_factory=list)
    """Scored, best first."""
    skipped: list[SkippedSource] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)
    failure: str = ""
    """If nothing could be searched or read: why, and what to do."""
    nothing: str = ""
    """What to say if the passages turn out not to answer the question."""

    def including(self, shown: Sequence[Passage]) -> "Gathered":
        known, urls = {it.key for it in self.passages}, {it.url for it in shown}
        passages = [*self.passages, *(it for it in shown if it.key not in known)]
        skipped = [it for it in self.skipped if it.url not in urls]
        return self.model_copy(update={"passages": passages, "skipped": skipped})


class Gathering:
    """What one question has searched and read. It changes only through the results of steps."""

    def __init__(self, run: Run, scope: Scope) -> None:
        self._run, self.scope = run, scope
        self.budget = BUDGETS[run.request.depth]
        self.documents: list[Document] = list(run.documents)
        self.selection = Selection()
        self._results: list[SearchResult] = []
        self._unread: list[SkippedSource] = []
        self._tried: set[str] = set()
        self._recalled: set[str] = set()

    @property
    def searches_left(self) -> int:
        """None once every search so far has failed: another round would only add to the wait."""
        down = self._results and all(r.outcome in ("throttled", "failed") for r in self._results)
        return self.budget.searches - len(self._results) if self._run.may_search and not down else 0

    @property
    def passages(self) -> list[Passage]:
        return self.selection.passages

    def read_links(self, urls: Sequence[str], seconds: float | None = None) -> list[Document]:
        hits = [Hit(url=url, title="") for url in dict.fromkeys(urls)]
        # A page that the person chose is worth a longer wait than one of many results.
        return self._read(hits, seconds or 2 * self.budget.seconds)

    def recall(self, urls: Sequence[str]) -> list[Document]:
        """Take up pages from earlier in the conversation, which the cache will still have."""
        hits = [Hit(url=url, title="") for url in dict.fromkeys(urls) if url not in self._tried]
        self._recalled.update(hit.url for hit in hits)
        return self._read(hits, self.budget.seconds / 2)

    def collect(self, plan: Plan) -> None:
        """Look in what is at hand, then search, then follow what the first pages reveal."""
        if self.documents:
            self.select(plan)
        if plan.shape == "summary" or (self.selection.settled and self._run.request.web != "on"):
            return
        self.search(plan, plan.queries[: max(2, self.budget.searches - 1)])
        # With no results at all, every query was withheld as private.
        if plan.queries and all(result.outcome == "empty" for result in self._results):
            plainer = " ".join(keywords(plan.question, plan.language))
            self.search(plan, [Query(text=plainer, language=plan.language)])
        spare = self.searches_left - (self.budget.searches > 2)  # one is kept for the critique
        self.search(plan, self.selection.leads[: max(0, min(LEADS_FOLLOWED, spare))], LEAD_PAGES)

    def search(self, plan: Plan, queries: Sequence[Query], pages: int | None = None) -> bool:
        """One round, within the budget. Returns whether it brought new evidence."""
        asked = {_identity(result.query) for result in self._results}
        safe = screen_queries(self._run, queries) if self.searches_left > 0 else []
        fresh = {_identity(query): query for query in map(self._add_filters, safe)}
        new = [query for key, query in fresh.items() if key not in asked][: self.searches_left]
        if not new:
            return False
        seconds = self.budget.seconds / (2 if any(r.hits for r in self._results) else 1)
        results = self._run.step("search", list[SearchResult], lambda: self._search_all(new))
        self._results += results
        turns = chain.from_iterable(zip_longest(*(result.hits for result in results)))
        hits = list({hit.url: hit for hit in turns if hit and hit.url not in self._tried}.values())
        if not self._read(
            hits[: (pages or self.budget.pages) * (len(new) + 1) // 2], seconds, searched=True
        ):
            return False
        before = {passage.key for passage in self.passages}
        self.select(plan)
        return any(passage.key not in before for passage in self.passages)

    def _add_filters(self, query: Query) -> Query:
        request, scope = self._run.request, self.scope
        filters = {
            "include_domains": request.include_domains + scope.include_domains,
            "exclude_domains": request.exclude_domains + scope.exclude_domains,
            "recent": request.recent or query.recent,
        }
        return query.model_copy(update=filters)

    def _add(self, reading: Reading, searched: bool) -> list[Document]:
        known = {document.url for document in self.documents}
        new = list({d.url: d for d in reading.documents if d.url not in known}.values())
        if searched:  # a result may redirect to a site that is filtered out
            filters = self._add_filters(Query(text=""))
            new = [document for document in new if is_wanted(document.url, filters)]
        self.documents += new
        self._unread += reading.skipped
        return new

    def as_searched(self, plan: Plan) -> Plan:
        """The plan with the searches that were in fact made."""
        searched = [result.query for result in self._results] or plan.queries
        return plan.model_copy(update={"queries": searched})

    def select(self, plan: Plan) -> None:
        run, budget, documents = self._run, self.budget, self.documents
        if plan.shape == "summary":
            documents = [document for document in documents if document.url in plan.subjects]
        words = budget.factual_words if plan.shape == "factual" else budget.broad_words
        plan = self.as_searched(plan)

        def work() -> Selection:
            run.context.progress("step", say(plan.language, "ranking"))
            return BuiltInAnalyst(run.ranker, run.context).select(plan, documents, words)

        self.selection = run.step("rank", Selection, work)

    def findings(self, plan: Plan) -> Gathered:
        language, passages = plan.language, self.passages
        notices = [note for d in self.documents for note in _not_covered(d, passages, plan)]
        troubled = [r for r in self._results if r.outcome in ("throttled", "failed")]
        if troubled and passages:
            notices.append(say(language, "some_searches_failed"))
        empty = self._results and not any(result.hits for result in self._results)
        skipped = [*self._unread, *self.selection.skipped]
        return Gathered(
            passages=passages,
            skipped=[source for source in skipped if source.url not in self._recalled],
            notices=notices,
            failure=self._failure(troubled, plan),
            nothing=say(language, "no_results" if empty and not passages else "not_found"),
        )

    def _failure(self, troubled: list[SearchResult], plan: Plan) -> str:
        """A search that was refused or a page that was not read is never "nothing found"."""
        language = plan.language
        if troubled and not any(result.hits for result in self._results):
            worst = next((r for r in troubled if r.outcome == "throttled"), troubled[0])
            # The search's own sentence is the more exact, but it is in English.
            own = say(language, "throttled" if worst.outcome == "throttled" else "offline")
            return worst.message if language == "en" and worst.message else own
        read = [d for d in self.documents if not is_upload(d) and d.url not in self._recalled]
        if not read and any(source.url not in self._recalled for source in self._unread):
            return say(language, "unreadable")
        if self._results or any(document.text.strip() for document in self.documents):
            return ""
        if self.documents:
            return say(language, "no_text")
        return say(language, "nothing_to_summarise" if plan.shape == "summary" else "no_sources")

    def _search_all(self, queries: list[Query]) -> list[SearchResult]:
        web, context = self._run.web, self._run.context
        with ThreadPoolExecutor(len(queries)) as pool:
            return list(pool.map(lambda query: web.search(query, context), queries))

    def _read(self, hits: list[Hit], seconds: float, searched: bool = False) -> list[Document]:
        if not hits:
            return []
        run = self._run
        self._tried.update(hit.url for hit in hits)
        hurry = searched and run.request.depth != "deep"
        reading = run.step("read", Reading, lambda: run.web.read(hits, run.context, seconds, hurry))
        return self._add(reading, searched)


def _not_covered(document: Document, passages: list[Passage], plan: Plan) -> Iterator[str]:
    used = sum(len(passage.text) for passage in passages if passage.url == document.url)
    if used or is_upload(document):
        yield from unread_notices(document, plan.language)
    if plan.shape == "summary" and 0 < used < 0.8 * len(document.text):
        yield sampled_notice(document, passages, plan.language)
    elif used and plan.shape != "summary" and is_long_upload(document):
        yield say(plan.language, "searched", title=document.title)


def _identity(query: Query) -> tuple[str, tuple[str, ...]]:
    return query.topic, terms(query.text, query.language)
