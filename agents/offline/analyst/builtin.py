"""The analyst with no model: it ranks passages and scores their sources."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from agents.offline.analyst.relevance import Relevance
from agents.offline.analyst.role import Selection
from agents.offline.injection import gives_orders
from agents.offline.researcher.builtin import query_for
from agents.offline.researcher.role import Plan
from tools.context import RunContext
from tools.documents.document import Document
from tools.evidence import Passage, SkippedSource
from tools.text.centrality import spread
from tools.text.language import keywords, terms
from tools.text.passages import is_long_upload, is_prose, is_upload, split_passages, word_count
from tools.text.phrases import say
from tools.text.quality import host_of, publisher, rate
from tools.text.ranking import Ranker
from tools.text.retrieval import find_passages
from tools.text.rewrites import find_rewrites, repeats
from tools.web.records import TIMELY_TOPICS

MOST_CANDIDATES = 200
WEAKEST_FIT = 0.15
FULL_FIT = 0.8
"""The fit that earns a relevance of 10."""
AGREEING = 0.3
FOUND = 24
"""Passages of long documents for one query: about ten pages' worth of places."""


@dataclass(frozen=True)
class BuiltInAnalyst:
    ranker: Ranker
    context: RunContext

    def select(self, plan: Plan, documents: Sequence[Document], words: int) -> Selection:
        if plan.shape == "summary":
            return Selection(
                passages=_add_quality(plan, _whole(plan, documents, words), documents, {})
            )
        if any(map(is_long_upload, documents)) and all(map(is_upload, documents)):
            chosen = _add_quality(plan, self._search(plan, documents), documents, {})
            return Selection(
                passages=chosen, skipped=_left_out(documents, chosen, {}, plan.language)
            )
        language = plan.language
        rewrites = find_rewrites(documents, language)
        passages = [
            passage
            for document in documents
            if document.url not in rewrites
            for passage in split_passages(document)
            if not gives_orders(passage, plan)
        ]
        if not passages:
            return Selection(skipped=_left_out(documents, [], rewrites, language))
        standing = {document.url: publisher(document)[1] for document in documents}
        relevance = Relevance(plan, passages, self.ranker, self.context)
        candidates = [
            _add_score(passages[row], relevance.fit[row], relevance.main.coverage[row], language)
            for row in relevance.order(standing)[:MOST_CANDIDATES]
            if relevance.fit[row] >= WEAKEST_FIT
        ]
        chosen = _add_quality(plan, _fill(plan, candidates, words), documents, rewrites)
        return Selection(
            passages=chosen,
            skipped=_left_out(documents, chosen, rewrites, language),
            settled=relevance.settled,
            leads=[query_for(lead, language) for lead in relevance.leads()] if chosen else [],
        )

    def _search(self, plan: Plan, documents: Sequence[Document]) -> list[Passage]:
        """The best for the question and for each of its parts, by turns."""
        queries = list(dict.fromkeys([plan.question, *plan.parts]))
        found = [find_passages(it, documents, self.ranker, self.context, FOUND) for it in queries]
        turns = {p.key: p for turn in zip_longest(*found) for p in turn if p}
        return [passage for passage in turns.values() if not gives_orders(passage, plan)]


def _add_score(passage: Passage, fit: float, coverage: float, language: str) -> Passage:
    reason = say(language, "matches", percent=round(100 * coverage))
    relevance = min(10, round(10 * fit / FULL_FIT))
    return passage.model_copy(update={"relevance": relevance, "reasons": [reason]})


def _fill(plan: Plan, candidates: list[Passage], words: int) -> list[Passage]:
    """The best that fit, none twice. In an overview no one page crowds out the others."""
    sources = {passage.url for passage in candidates}
    share = words if plan.shape == "factual" else words // min(3, len(sources) or 1)
    chosen: list[Passage] = []
    used: Counter[str] = Counter()
    for passage in candidates:
        size = word_count(passage.text)
        if used.total() + size > words or used[passage.url] >= share:
            continue
        if not any(repeats(passage.text, other.text, plan.language) for other in chosen):
            chosen.append(passage)
            used[passage.url] += size
    return chosen


def _whole(plan: Plan, documents: Sequence[Document], words: int) -> list[Passage]:
    """Passages from the start to the end of each document."""
    chosen: list[Passage] = []
    for document in documents:
        passages = [
            p
            for p in split_passages(document)
            if keywords(p.text, plan.language) and not gives_orders(p, plan)
        ]
        if is_long_upload(document):  # its contents pages and tables sum nothing up
            passages = [passage for passage in passages if is_prose(passage.text)] or passages
        length = sum(word_count(passage.text) for passage in passages)
        count = max(3, len(passages) * words // len(documents) // (length or 1))
        rows = spread([passage.text for passage in passages], count, plan.language)
        chosen += [passages[row].model_copy(update={"relevance": 10}) for row in rows]
    return chosen


def _add_quality(
    plan: Plan, chosen: list[Passage], documents: Sequence[Document], rewrites: dict[str, Document]
) -> list[Passage]:
    timely = any(query.recent or query.topic in TIMELY_TOPICS for query in plan.queries)
    originals = {original.url for original in rewrites.values()}
    qualities = {
        document.url: rate(
            document,
            plan.language,
            timely,
            agreeing=_agreeing(document, chosen, plan),
            copied=document.url in originals,
        )
        for document in documents
        if any(passage.url == document.url for passage in chosen)
    }
    return [
        passage.model_copy(
            update={
                "quality": qualities[passage.url].score,
                "reasons": passage.reasons + qualities[passage.url].reasons,
            }
        )
        for passage in chosen
    ]


def _agreeing(document: Document, chosen: list[Passage], plan: Plan) -> int:
    """Other sites whose evidence shares this one's words and figures, beyond those asked."""
    asked = set(terms(plan.question, plan.language))
    best = next(passage for passage in chosen if passage.url == document.url)
    said = set(terms(best.text, plan.language)) - asked
    figures = {term for term in said if term.isdigit()}
    hosts = set()
    for other in chosen:
        theirs = set(terms(other.text, plan.language)) - asked
        their_figures = {term for term in theirs if term.isdigit()}
        if _alike(said, theirs, AGREEING) and (
            not figures or not their_figures or _alike(figures, their_figures, 1)
        ):
            hosts.add(host_of(other.url))
    return len(hosts - {host_of(document.url)})


def _alike(one: set[str], other: set[str], share: float) -> bool:
    return len(one & other) >= share * max(1, min(len(one), len(other)))


def _left_out(
    documents: Sequence[Document],
    chosen: list[Passage],
    rewrites: dict[str, Document],
    language: str,
) -> list[SkippedSource]:
    used = {passage.url for passage in chosen}
    return [
        SkippedSource(
            url=document.url,
            title=document.title,
            cause="duplicate" if original else "weak",
            reason=say(language, "rewrite", title=original.title or original.url)
            if original
            else say(language, "weak"),
        )
        for document in documents
        if document.url not in used
        for original in [rewrites.get(document.url)]
    ]
