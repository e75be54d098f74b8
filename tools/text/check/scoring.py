"""How likely a claim is to be supported. `benchmarks.claims --fit` prints the weights."""

from dataclasses import dataclass
from math import exp, log

from tools.text.check.entailment import Inference
from tools.text.check.source import Excerpt

THRESHOLD = 0.5


@dataclass(frozen=True)
class Weights:
    bias: float
    signals: tuple[float, ...]


WITH_ENTAILMENT = Weights(-4.0, (2.0, 2.0, 2.0, 0.3))
WITHOUT_ENTAILMENT = Weights(-5.0, (3.0, 2.0, 2.0))


def signals(excerpt: Excerpt, inference: Inference | None) -> list[float]:
    found = [excerpt.share, excerpt.source_share, excerpt.similarity]
    if inference:
        follows = min(max(inference.follows, 1e-3), 1 - 1e-3)
        found.append(log(follows / (1 - follows)))
    return found


def score(excerpt: Excerpt, inference: Inference | None) -> float:
    weights = WITH_ENTAILMENT if inference else WITHOUT_ENTAILMENT
    pairs = zip(weights.signals, signals(excerpt, inference), strict=True)
    return 1 / (1 + exp(-weights.bias - sum(weight * signal for weight, signal in pairs)))
