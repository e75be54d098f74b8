"""Chooses the whole passages to show for a question that no one sentence answers."""

from collections import Counter
from collections.abc import Sequence

from agents.draft import Excerpt
from agents.offline.injection import gives_orders
from agents.offline.researcher.role import Plan
from agents.offline.writer.cross_encoder import rate_answers
from agents.offline.writer.excerpts import Stretch, name_place, widen
from agents.offline.writer.sentences import Sentence
from tools.context import RunContext
from tools.documents.document import Document
from tools.evidence import Passage
from tools.text.language import terms
from tools.text.names import proper_names
from tools.text.passages import is_prose, is_upload, sentences
from tools.text.quality import rate
from tools.text.ranking import Ranker
from tools.text.retrieval import find_passages
from tools.text.rewrites import repeats

FOUND, FROM_EVIDENCE = 16, 8
LEAST_FOR_A_TOPIC, LEAST_FOR_A_QUESTION, LEAST_FOR_A_FACT = -5.0, 0.0, 3.0
"""Ratings. The cross-encoder was trained on questions, and rates a bare topic lower."""
MOST_BEHIND = 5.0
SAME_PAGE = 0.7
"""What a passage loses for each one that its page has already given."""
LEAST_FIT, POINT_WEIGHT = 0.25, 5.0
LEAST_RELEVANCE = 5
"""Of 10. It decides where the cross-encoder cannot."""


class PassageChooser:
    """For one answer, in which no passage is shown twice."""

    def __init__(
        self,
        plan: Plan,
        evidence: Sequence[Passage],
        documents: Sequence[Document],
        ranker: Ranker,
        context: RunContext,
    ) -> None:
        self._plan, self._evidence, self._ranker, self._context = plan, evidence, ranker, context
        self._documents = {document.url: document for document in documents}
        self.shown: list[Passage] = []

    def choose(
        self, question: str, words: int, least: float = LEAST_FOR_A_TOPIC, point: str = ""
    ) -> list[Excerpt]:
        """Best first, until they have about so many words. None if nothing is rated high enough.

        `point` is the part of the question that tells one passage on its topic from another.
        """
        ratings = self._rate(question)
        if point and ratings:
            ratings = self._keep_to(point, ratings)
        floor = max(least, max((rating for _, rating in ratings), default=0) - MOST_BEHIND)
        ratings = [pair for pair in ratings if pair[1] >= floor]
        excerpts: list[Excerpt] = []
        given: Counter[str] = Counter()
        while ratings and words > 0:
            ratings.sort(key=lambda pair: pair[1] - SAME_PAGE * given[pair[0].url])
            best, _ = ratings.pop()
            if any(repeats(best.text, it.text, self._plan.language) for it in self.shown):
                continue
            stretch = widen(best, self._documents[best.url], {it.key for it in self.shown})
            excerpts.append(stretch.quote(self._find_best_sentence(question, best)))
            self._keep(stretch, best)
            given[best.url] += 1
            words -= stretch.words
        return excerpts

    def choose_around(self, closest: Sequence[Sentence]) -> list[Excerpt]:
        """The passages in which these sentences stand."""
        excerpts = []
        for sentence in closest:
            passage, taken = sentence.passage, {it.key for it in self.shown}
            if passage.key not in taken:
                stretch = widen(passage, self._documents[passage.url], taken)
                excerpts.append(stretch.quote(sentence.text))
                self._keep(stretch, passage)
        return excerpts

    def _rate(self, question: str) -> list[tuple[Passage, float]]:
        documents = [it for it in self._documents.values() if self._may_concern(question, it)]
        urls = {document.url for document in documents}
        found = find_passages(question, documents, self._ranker, self._context, FOUND)
        passages = list({it.key: it for it in (*self._evidence[:FROM_EVIDENCE], *found)}.values())
        passages = [it for it in passages if it.url in urls and not gives_orders(it, self._plan)]
        texts = [f"{name_place(it)}. {it.text}" for it in passages]
        if ratings := rate_answers(question, texts, self._plan.language, self._context):
            return list(zip(passages, ratings, strict=True))
        return [
            (it, it.relevance) for it in found if it in passages and it.relevance >= LEAST_RELEVANCE
        ]

    def _may_concern(self, question: str, document: Document) -> bool:
        """A page that has none of the question's names is about something else."""
        language = self._plan.language
        # An abbreviation may be spelt out on the page, so its absence shows nothing.
        names = " ".join(it for it in proper_names(question, language) if not it.isupper())
        if is_upload(document) or not (wanted := set(terms(names, language))):
            return True
        return not wanted.isdisjoint(terms(f"{document.title} {document.text}", language))

    def _keep_to(
        self, point: str, ratings: list[tuple[Passage, float]]
    ) -> list[tuple[Passage, float]]:
        texts = [f"{it.section} {it.text}" for it, _ in ratings]
        fits = self._ranker.index(texts, self._plan.language, self._context).match(point).fit
        return [
            (passage, rating + POINT_WEIGHT * fit)
            for (passage, rating), fit in zip(ratings, fits, strict=True)
            if fit >= LEAST_FIT
        ]

    def _find_best_sentence(self, question: str, passage: Passage) -> str:
        language = self._plan.language
        own = [it for it in sentences(passage.text, language) if it not in passage.section]
        own = [it for it in own if is_prose(it)] or own or [passage.text]
        scores = self._ranker.index(own, language, self._context).match(question).score
        return own[int(scores.argmax())]

    def _keep(self, stretch: Stretch, best: Passage) -> None:
        quality = rate(stretch.document, self._plan.language, False, agreeing=0, copied=False)
        scores = {"relevance": best.relevance, "quality": quality.score, "reasons": quality.reasons}
        self.shown += [passage.model_copy(update=scores) for passage in stretch.passages]
