"""The sentences of the evidence, and how well each would answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tools.context import RunContext
from tools.evidence import Citation, Claim, Passage
from tools.text.language import fragments, terms
from tools.text.names import names
from tools.text.passages import is_prose, sentences, word_count
from tools.text.phrases import cue
from tools.text.ranking import Ranker, Scores

SHORTLIST = 16
LONGEST_WITH_CONTEXT = 60


@dataclass(frozen=True)
class Sentence:
    text: str
    passage: Passage
    start: int
    context_start: int
    """Where the sentence before it starts, if this one's "He" or "This" points back to that."""

    def claim(self, alone: bool = False) -> Claim:
        start = self.start if alone else self.context_start
        quote = self.passage.text[start : self.start + len(self.text)]
        citation = Citation(evidence=self.passage.key, quote=quote)
        return Claim(text=" ".join(quote.split()), citations=[citation], support="quoted")


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    score: float
    confidence: float
    """Whether this answers the question at all, and not just better than the rest."""
    similarity: float
    has_wanted_kind: bool
    nearby: dict[str, float]
    """The question's terms that its passage or title has, with their share of the question."""


def sentences_of(passages: Sequence[Passage], language: str) -> list[Sentence]:
    """Those that state something: no headings or questions, unless there is nothing else."""
    found: list[Sentence] = []
    for passage in passages:
        before, end = "", 0
        for text in sentences(passage.text, language):
            start = passage.text.index(text, end)
            leans = is_prose(before) and cue(language, "leans_back").search(text)
            fits = word_count(f"{before} {text}") <= LONGEST_WITH_CONTEXT
            context_start = end - len(before) if leans and fits else start
            found.append(Sentence(text, passage, start, context_start))
            before, end = text, start + len(text)
    return [sentence for sentence in found if _states(sentence.text, language)] or found


def _states(text: str, language: str) -> bool:
    if text.endswith("?") or len(terms(text, language)) < 2:
        return False
    return is_prose(text) or word_count(text) > 12 or ": " in text or any(map(str.isdigit, text))


class SentenceRanking:
    def __init__(
        self, evidence: Sequence[Passage], language: str, ranker: Ranker, context: RunContext
    ) -> None:
        self._language = language
        self._sentences = sentences_of(evidence, language)
        self._index = ranker.index([s.text for s in self._sentences], language, context)
        self._passages = ranker.index([f"{p.title}. {p.text}" for p in evidence], language, context)
        rows = {passage.key: row for row, passage in enumerate(evidence)}
        self._rows = np.array([rows[sentence.passage.key] for sentence in self._sentences])

    def best(self, question: str) -> list[Candidate]:
        """Every sentence, best first. Its passage counts for more than the sentence itself."""
        own, around = self._index.match(question, SHORTLIST), self._passages.match(question)
        rows = self._rows
        follows = np.append(False, rows[1:] == rows[:-1])[:, None]
        with_previous = own.share(np.maximum(own.held, np.roll(own.held, 1, axis=0) * follows))
        kind = self._has_wanted_kind(question)
        meaning = 0.3 * own.similarity + around.similarity[rows]
        score = (
            (1 if self._language == "en" else 0.5) * meaning  # the model knows English best
            + 0.55 * around.coverage[rows]
            + 0.1 * around.bm25[rows]
            + 0.2 * (own.bm25 + with_previous + kind + self._shared_fragments(question))
            + np.array(
                [0.02 * s.passage.quality - 0.003 * word_count(s.text) for s in self._sentences]
            )
        )
        confidence = (2 * around.fit[rows] + with_previous + own.similarity) / 4
        total = sum(around.weights.values())
        nearby = [
            {t: w / total for (t, w), has in zip(around.weights.items(), held, strict=True) if has}
            for held in around.held
        ]
        return [
            Candidate(
                self._sentences[row],
                score[row],
                confidence[row],
                own.similarity[row],
                bool(kind[row]),
                nearby[rows[row]],
            )
            for row in np.argsort(-score, kind="stable")
        ]

    def _shared_fragments(self, question: str) -> Scores:
        asked = fragments(question, self._language)
        shared = [asked & fragments(s.text, self._language) for s in self._sentences]
        return np.array([len(found) / (len(asked) or 1) for found in shared])

    def _has_wanted_kind(self, question: str) -> Scores:
        """0 for a sentence that lacks the date, number or name that is asked for."""
        language, question = self._language, question.strip("¿ ")
        texts = [sentence.text for sentence in self._sentences]
        for kind in ("date", "number"):
            if cue(language, f"wants_{kind}").search(question):
                found = [[match[0] for match in cue(language, kind).finditer(t)] for t in texts]
                break
        else:
            if not cue(language, "wants_name").search(question):
                return np.ones(len(texts))
            found = [names(text, language) for text in texts]
        return np.array([float(any(item not in question for item in items)) for items in found])
