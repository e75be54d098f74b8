"""How well texts match a query: by its words (BM25) and by its meaning (MiniLM)."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass

import bm25s
import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from tools.context import RunContext
from tools.text.embedding import Embedder
from tools.text.language import stand_ins, terms, weighted_terms
from tools.text.phrases import say

Scores = NDArray[np.float64]

SHORTLIST = 24
SHORTEST_VARIANT = 5
VARIANT_WEIGHT = 0.7
LOADING_SECONDS = 60
"""How long the first run waits for the model. A slower download goes on, for later runs."""

# It sets its own logger to DEBUG, which prints as soon as anything else configures logging.
logging.getLogger("bm25s").setLevel(logging.WARNING)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Matches:
    """One row for each text of the index."""

    weights: dict[str, float]
    """The query's terms, and how rare each is in the language at large."""
    held: Scores
    """For each text and term: 1 if it is there, less for a variant of it, else 0."""
    bm25: Scores
    """Relative to the best text."""
    similarity: Scores

    @property
    def coverage(self) -> Scores:
        """The share of the query, by rarity, that each text holds."""
        return self.share(self.held)

    @property
    def score(self) -> Scores:
        """For ordering, from 0 to about 1."""
        return 0.3 * self.bm25 + 0.25 * self.coverage + 0.45 * self.similarity

    @property
    def fit(self) -> Scores:
        """From 0 to about 1, whatever the other texts are: the best of a bad lot stays low."""
        return (self.coverage + self.similarity) / 2

    def shares_held(self, row: int) -> dict[str, float]:
        """The terms that one text has, each with its share of the query."""
        total = sum(self.weights.values())
        pairs = zip(self.weights.items(), self.held[row], strict=True)
        return {term: weight / total for (term, weight), held in pairs if held}

    def share(self, held: Scores) -> Scores:
        weights = np.array(list(self.weights.values()))
        shares: Scores = held @ weights / (weights.sum() or 1)
        return shares


def rate_relevance(fit: float) -> int:
    """A passage's score from 0 to 10."""
    return min(10, round(12.5 * fit))


class Index:
    """Texts that can be matched against one query after another."""

    def __init__(self, texts: Sequence[str], language: str, embedder: Embedder | None) -> None:
        self._texts, self._language, self._embedder = texts, language, embedder
        corpus = [list(terms(text, language)) for text in texts]
        self._vocabulary = sorted({term for text in corpus for term in text})
        self._bm25 = bm25s.BM25(k1=1.0, b=0.5)
        if self._vocabulary:
            self._bm25.index(corpus, show_progress=False)

    def match(self, query: str, shortlist: int = SHORTLIST) -> Matches:
        """Only the `shortlist` best by their words are embedded, since that is the cost."""
        weights = weighted_terms(query, self._language)
        held = np.zeros((len(self._texts), len(weights)))
        scores = np.zeros_like(held)
        instead = stand_ins(query, self._language)
        for column, term in enumerate(weights):
            for variant in self._variants(term, instead.get(term, ())):
                worth = 1 if variant == term else VARIANT_WEIGHT
                found = self._bm25.get_scores([variant])
                held[:, column] = np.maximum(held[:, column], worth * (found > 0))
                scores[:, column] = np.maximum(scores[:, column], worth * found)
        bm25 = scores @ np.sqrt(list(weights.values()))
        bm25 /= bm25.max(initial=0) or 1
        matches = Matches(weights, held, bm25, similarity=np.zeros(len(self._texts)))
        # Shared words stand in for meaning wherever no vector is made.
        matches.similarity[:] = matches.coverage * (0.5 if self._embedder else 0.75)
        if self._embedder and shortlist:
            rows = np.argsort(-bm25, kind="stable")[:shortlist]
            wanted, *vectors = self._embedder.embed_all([query, *(self._texts[it] for it in rows)])
            for row, vector in zip(rows, vectors, strict=True):
                matches.similarity[row] = max(0.0, float(vector @ wanted))
        return matches

    def _variants(self, term: str, instead: Sequence[str]) -> set[str]:
        """The term and its stand-ins, with its misspellings, longer forms and compounds."""
        found = {word for word in (term, *instead) if word in self._vocabulary}
        if len(term) < SHORTEST_VARIANT or not term.isalpha():
            return found
        close = process.extract(term, self._vocabulary, scorer=fuzz.ratio, score_cutoff=84)
        found.update(word for word, _, _ in close)
        return found | {
            word
            for word in self._vocabulary
            if len(word) >= SHORTEST_VARIANT and (term in word or word in term)
        }


class Ranker:
    """One for the whole process; thread-safe. It owns the embedding model."""

    def __init__(self) -> None:
        self._embedder: Embedder | None = None
        self._started = threading.Lock()
        self._settled = threading.Event()

    def warm_up(self, context: RunContext | None = None) -> None:
        """Load the model, downloading it the first time. A failure leaves BM25 alone."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._load, name="embedding-model", daemon=True).start()
        for _ in range(LOADING_SECONDS * 4):
            if self._settled.wait(0.25):
                return
            if context:
                context.raise_if_stopped()
        self._settled.set()

    def index(self, texts: Sequence[str], language: str, context: RunContext) -> Index:
        self.warm_up(context)
        if not self._embedder:
            context.progress("notice", say(language, "no_embeddings"))
        return Index(texts, language, self._embedder)

    def compare(self, query: str, texts: Sequence[str], context: RunContext) -> Scores:
        """How like the query each text is in meaning; all 0 without the model."""
        self.warm_up(context)
        scores = np.zeros(len(texts))
        for row, text in enumerate(texts):
            context.raise_if_stopped()
            if self._embedder:
                scores[row] = self._embedder.embed(text) @ self._embedder.embed(query)
        return scores

    def _load(self) -> None:
        try:
            self._embedder = Embedder()
        except Exception as error:  # the hub, the disk and onnxruntime share no narrower class
            log.warning("The embedding model could not be loaded: %s", error)
        finally:
            self._settled.set()
