"""Chooses the texts that best stand for a whole document."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tools.text.language import weighted_terms


def centrality(texts: Sequence[str], language: str) -> list[float]:
    """How far each text is made of uncommon words that the others use too."""
    weighted = [weighted_terms(text, language) for text in texts]
    uses = Counter(term for weights in weighted for term in weights)
    return [
        sum(weight * math.log1p(uses[term]) for term, weight in weights.items())
        / math.sqrt(len(weights) + 10)
        for weights in weighted
    ]


def spread(texts: Sequence[str], count: int, language: str) -> list[int]:
    """The position of the most central text in each of `count` equal stretches."""
    if len(texts) <= count:
        return list(range(len(texts)))
    scores = np.array(centrality(texts, language))
    stretches = np.array_split(np.arange(len(texts)), count)
    return [int(rows[np.argmax(scores[rows])]) for rows in stretches]
