"""How likely a claim is to be supported. `benchmarks.claim_weights` prints the weights."""

from math import exp, log

from tools.text.check.entailment import Inference
from tools.text.check.source import Excerpt

THRESHOLD = 0.5
SHORT_CLAIM = 12
"""Terms, up to which the entailment model is trusted more."""
WITH_ENTAILMENT = (-1.68, 3.08, -1.63, 3.14, 0.04, 0.29)
WITHOUT_ENTAILMENT = (-2.33, 4.03, -1.96, 3.35)
WORDS_ALONE = 0.85
CAUTION = 0.3
"""Taken off the log odds when there is no entailment model to catch what the rules miss."""


def signals(excerpt: Excerpt, inference: Inference | None) -> list[float]:
    """A long page resembles any claim on its topic, so there the claim's own words count more.

    The entailment model learnt from short sentences, and is trusted most on those.
    """
    long_source = _ramp(log(excerpt.source_sentences), log(8), log(40))
    # With no entailment model there may be no embeddings either; shared words then stand in.
    alike = (
        excerpt.similarity if inference else max(excerpt.similarity, WORDS_ALONE * excerpt.share)
    )
    found = [1, alike, long_source, long_source * excerpt.share]
    if inference:
        follows = min(max(inference.follows, 1e-3), 1 - 1e-3)
        odds = log(follows / (1 - follows))
        found += [odds, odds * _ramp(excerpt.claim_terms, SHORT_CLAIM + 1, SHORT_CLAIM / 2)]
    return found


def score(excerpt: Excerpt, inference: Inference | None) -> float:
    weights = WITH_ENTAILMENT if inference else WITHOUT_ENTAILMENT
    pairs = zip(weights, signals(excerpt, inference), strict=True)
    odds = sum(weight * signal for weight, signal in pairs) - (0 if inference else CAUTION)
    return 1 / (1 + exp(-odds))


def _ramp(value: float, zero: float, one: float) -> float:
    return min(1, max(0, (value - zero) / (one - zero)))
