"""The evidence as sentences, and the few of them that bear on a claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tools.context import RunContext
from tools.parsing.quantity import LABELS, Quantity
from tools.text.check.statement import Statement
from tools.text.language import detect_language
from tools.text.passages import is_prose, sentences, word_count
from tools.text.ranking import Ranker

SHORTLIST = 8
MOST_SENTENCES, MOST_WORDS = 4, 95
LEAST_GAIN = 0.06
"""The share of the claim that a further sentence must add."""
NEIGHBOUR = 1.5
NOTE_MARK = re.compile(r"\[(?:\d+|[a-z]|citation needed)\]")
TYPOGRAPHY = str.maketrans("“”„«»‘’–—", '"""""\'\'--')
LEADS_IN = re.compile(r"(:|\b(that|not|if|whether))\s*$")


@dataclass(frozen=True)
class Excerpt:
    rows: list[int]
    """The sentences that bear on the claim, the closest first."""
    similarity: float
    closest_share: float
    """How much of the claim's wording the closest sentence holds, from 0 to 1."""
    share: float
    source_share: float
    source_sentences: int
    claim_terms: int
    lacking: set[str]
    """The claim's terms that stand nowhere in the source."""


class Source:
    def __init__(self, texts: Sequence[str], title: str, ranker: Ranker, run: RunContext) -> None:
        self.text = "\n".join([title, *texts])
        self.language = detect_language(" ".join(sorted(texts, key=len)[-3:])[:2000])
        self.title = Statement(title, self.language)
        self.sentences = [
            Statement(sentence, self.language)
            for text in texts
            for sentence in sentences(text, self.language)
        ]
        searched = [sentence.text for sentence in self.sentences]
        self._index = ranker.index([*searched, title], self.language, run)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [found for each in (self.title, *self.sentences) for found in each.quantities]

    def has_name(self, name: str) -> bool:
        return any(each.has_name(name) for each in (self.title, *self.sentences))

    def reword_amounts(self, claim: Statement) -> str:
        """The claim with its amounts as the source writes them: the models cannot convert."""
        text = claim.text
        for own in reversed(claim.quantities):
            if own.kind in LABELS or own.loose or own.bound in ("over", "under"):
                continue
            same = [q.text for q in self.quantities if q.kind == own.kind and own.follows_from(q)]
            if same and own.text not in same:
                text = text[: own.start] + same[0] + text[own.end :]
        return text

    def excerpt(self, claim: str) -> Excerpt:
        matches = self._index.match(claim, SHORTLIST)
        rows = [int(np.argmax((matches.score + matches.coverage / 2)[:-1]))]
        held = np.maximum(matches.held[rows[0]], matches.held[-1])
        closest_share = float(matches.share(held))
        while (
            len(rows) < MOST_SENTENCES and word_count(self.join_sentences(rows)) < MOST_WORDS * 0.7
        ):
            gains = matches.share(np.maximum(matches.held[:-1] - held, 0))
            beside = [n for row in rows for n in (row - 1, row + 1) if 0 <= n < len(gains)]
            gains[beside] *= NEIGHBOUR
            row = int(np.argmax(gains * (1 + matches.score[:-1])))
            if gains[row] < LEAST_GAIN:
                break
            rows.append(row)
            held = np.maximum(held, matches.held[row])
        rows = list(dict.fromkeys([*rows, int(np.argmax(matches.similarity[:-1]))]))
        anywhere = matches.held.max(axis=0)
        return Excerpt(
            rows=rows,
            similarity=float(matches.similarity[:-1].max()),
            closest_share=closest_share,
            share=float(matches.share(held)),
            source_share=float(matches.share(anywhere)),
            source_sentences=len(self.sentences),
            claim_terms=len(matches.weights),
            lacking={term for term, at in zip(matches.weights, anywhere, strict=True) if not at},
        )

    def join_sentences(self, rows: Sequence[int]) -> str:
        return " ".join(self.sentences[row].text for row in sorted(set(rows)))

    def premise(self, rows: Sequence[int]) -> str:
        """The sentences, after the title and whatever their first "it" or "she" may refer to."""
        before = [rows[0] - 1] if rows[0] and self.sentences[rows[0]].leans_back else []
        title = f"{self.title.text[:80]}. " if self.title.text else ""
        return title + " ".join(self.join_sentences([*before, *rows]).split()[: MOST_WORDS + 30])

    def word_for_word(self, claim: str) -> int | None:
        """The row at which the claim stands as one or more whole sentences."""
        wanted = _bare(claim)
        for row, sentence in enumerate(self._bare_sentences):
            if not sentence or not wanted.startswith(sentence) or self._is_continuation(row):
                continue
            spans = (range(row, end + 1) for end in range(row, min(row + 6, len(self.sentences))))
            if any(_bare(self.join_sentences(span)) == wanted for span in spans):
                return row
        return None

    @cached_property
    def _bare_sentences(self) -> list[str]:
        return [_bare(sentence.text) for sentence in self.sentences]

    def _is_continuation(self, row: int) -> bool:
        before = self.sentences[row - 1].text if row else "."
        opens_low = self.sentences[row].text[0].islower()
        return not is_prose(before) and (opens_low or bool(LEADS_IN.search(before)))


def _bare(text: str) -> str:
    return " ".join(NOTE_MARK.sub("", text).translate(TYPOGRAPHY).casefold().split()).rstrip(". 。")
