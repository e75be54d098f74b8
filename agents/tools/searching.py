"""The search tool: it screens a query, searches, reads the first results and ranks them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, zip_longest

from agents.privacy import find_secrets
from agents.scope import scope_of
from agents.tools.desk import Desk, Findings
from agents.tools.reading import FOUND_WORDS, Library
from tools.evidence import Passage
from tools.text.contents import choose_parts
from tools.text.passages import split_passages
from tools.text.phrases import say
from tools.web.domains import is_wanted
from tools.web.records import PRICE_TOPICS, Hit, Query, Recency, SearchResult, Topic

PRICE_PASSAGES = 3
PARTS_OF_A_SEARCH = 20
SPENT = "No searches are left. Use find and read on the pages at hand, or finish."
WITHHELD = "Not sent, since it may hold a value from the user's files: {}. Reword it without {}."


class Searcher:
    def __init__(self, desk: Desk, library: Library, most: int) -> None:
        self._desk, self._library, self._most = desk, library, most

    @property
    def left(self) -> int:
        return max(0, self._most - len(self._desk.found.searches))

    def search(self, query: str, topic: Topic = "general", recent: Recency | None = None) -> str:
        """Search the web. The first results are read, and their best passages come back. Any
        scores for relevance and for the source's quality are from 0 to 10."""
        return self._desk.use(
            ["search", query, topic, recent],
            lambda: self.gather([query], topic, recent, FOUND_WORDS),
        )

    def gather(
        self, texts: Sequence[str], topic: Topic, recent: Recency | None, words: int
    ) -> Findings:
        desk, run = self._desk, self._desk.run
        if not self.left:
            return Findings(text=SPENT)
        public = [it.text for it in desk.evidence.values() if isinstance(it, Passage)]
        secrets = {text: find_secrets(run, text, desk.language, public) for text in texts}
        queries = [self._filter(it, topic, recent) for it in texts if not secrets[it]][: self.left]
        notices = [say(desk.language, "search_withheld")] * any(secrets.values())
        named = ", ".join(chain(*secrets.values())) if run.settings.share_values else ""
        refused = " | ".join(text for text in texts if secrets[text])
        refusal = WITHHELD.format(refused, named or "rare names") if refused else ""
        if not queries:
            return Findings(text=refusal, notices=notices)
        with ThreadPoolExecutor(len(queries)) as pool:
            results = list(pool.map(lambda query: run.web.search(query, run.context), queries))
        made = Findings(searches=[query.text for query in queries], notices=notices)
        found = self._read_results(results, words)
        return made.add(found).model_copy(update={"text": f"{refusal}\n{found.text}".strip()})

    def _read_results(self, results: list[SearchResult], words: int) -> Findings:
        desk, run, budget = self._desk, self._desk.run, self._desk.budget
        in_turn = chain.from_iterable(zip_longest(*(result.hits for result in results)))
        hits = list({hit.url: hit for hit in in_turn if hit}.values())
        troubled = [it for it in results if it.outcome in ("throttled", "failed")]
        if not hits:
            failure = self._explain(troubled[0]) if troubled else ""
            return Findings(text=failure or "The search had no results.", failure=failure)
        chosen = hits[: budget.pages * (len(results) + 1) // 2]
        # A long answer gains little from leaving a page behind, and may lose its best source.
        hurry = run.request.depth != "deep" and not desk.step.is_survey
        reading = run.web.read(chosen, run.context, budget.seconds, hurry)
        # A result may redirect to a site that is filtered out.
        documents = [it for it in reading.documents if is_wanted(it.url, results[0].query)]
        self._library.keep(documents)
        queries = [result.query.text for result in results]
        # A price stands first in its text, and ranking would bury it under the rows of its history.
        quoted = {
            it.url
            for each in results
            for it in each.hits
            if it.document and each.query.topic in PRICE_TOPICS
        }
        pages = [it for it in documents if it.url not in quoted]
        passages = [
            *(
                it
                for each in documents
                if each not in pages
                for it in split_passages(each)[:PRICE_PASSAGES]
            ),
            *(
                choose_parts(
                    queries, pages, run.ranker, run.context, PARTS_OF_A_SEARCH * len(queries)
                )
                if desk.step.is_survey
                else self._library.choose(queries, pages, words)
            ),
        ]
        others = [it for it in hits if all(it.url != passage.url for passage in passages)]
        remark = "" if desk.step.is_survey else _list_others(others)
        if not documents:
            remark = f"None of the {len(chosen)} results could be read.\n{remark}".strip()
        found = self._library.present(passages, documents, remark, desk.step.is_survey)
        more = Findings(
            pages=[it.url for it in documents],
            leads=[hit.url for hit in hits],
            skipped=reading.skipped,
            notices=[say(desk.language, "some_searches_failed")] * bool(troubled),
            failure="" if documents else say(desk.language, "unreadable"),
        )
        return found.add(more)

    def _filter(self, text: str, topic: Topic, recent: Recency | None) -> Query:
        request = self._desk.run.request
        own, asked = scope_of(text), scope_of(request.question)
        return Query(
            text=own.question,
            topic=topic,
            language=self._desk.language,
            recent=request.recent or recent,
            include_domains=request.include_domains + asked.include_domains or own.include_domains,
            exclude_domains=request.exclude_domains + asked.exclude_domains + own.exclude_domains,
        )

    def _explain(self, result: SearchResult) -> str:
        """The search's own sentence is the more exact, but it is in English."""
        language = self._desk.language
        own = say(language, "throttled" if result.outcome == "throttled" else "offline")
        return result.message if language == "en" and result.message else own


def _list_others(hits: Sequence[Hit]) -> str:
    lines = [f"- {' '.join(hit.title.split())[:90]}: {hit.url}" for hit in hits[:8]]
    return "\n".join(["Other results, which you may read:", *lines]) if lines else ""
