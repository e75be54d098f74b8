"""Whether one English text follows from another: DeBERTa-v3-xsmall, run with numpy."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tools.text.loading import Loader
from tools.text.transformer import Matrix, Transformer, gelu, softmax

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
HEADS, HEAD_WIDTH = 6, 64
BUCKETS, FARTHEST = 256, 511


@dataclass(frozen=True)
class Inference:
    """Probabilities. The rest of 1 is "the text does not say"."""

    contradicts: float
    follows: float


class Entailer(Transformer):
    """A download of 280 MB."""

    def __init__(self) -> None:
        super().__init__(REPOSITORY, REVISION, prefix="deberta.", layers=12, heads=HEADS, eps=1e-7)
        distances = self.normalise(self.weights["encoder.rel_embeddings.weight"], "encoder")
        self._distances = {
            layer: self._project_roles(distances, layer, "query", "key") for layer in self.layers
        }

    def infer(self, text: str, claim: str) -> Inference:
        ids = self.tokenizer.encode(text, claim).ids
        pooled = self.encode(self.embed_words(ids), partial(self._attend, _buckets(len(ids))))
        contradicts, follows, _ = softmax(self.project(gelu(pooled), "classifier"))[0]
        return Inference(float(contradicts), float(follows))

    def _attend(self, buckets: NDArray[np.intp], states: Matrix, layer: str) -> Matrix:
        """A score has three terms: word to word, word to distance and distance to word."""
        query, key, value = self._project_roles(states, layer, "query", "key", "value")
        low, high = buckets.min(), buckets.max() + 1
        asking, asked = (part[:, low:high].mT for part in self._distances[layer])
        rows = np.arange(len(states)) * (high - low) - low
        scores = query @ key.mT
        scores += (query @ asked).reshape(HEADS, -1).take(buckets + rows[:, None], axis=1)
        scores += (key @ asking).reshape(HEADS, -1).take(buckets + rows, axis=1)
        scores *= (3 * HEAD_WIDTH) ** -0.5
        return softmax(scores) @ value

    def _project_roles(self, states: Matrix, layer: str, *roles: str) -> list[Matrix]:
        return [self.project_heads(states, f"{layer}.attention.self.{it}_proj") for it in roles]


LOADER = Loader("entailment model", Entailer)


def _buckets(length: int) -> NDArray[np.intp]:
    """The row for the distance between each two tokens: exact when near, logarithmic beyond."""
    distance = np.subtract.outer(np.arange(length), np.arange(length))
    near = BUCKETS // 2
    size = np.maximum(np.abs(distance), near)
    far = np.ceil(np.log(size / near) / np.log(FARTHEST / near) * (near - 1)) + near
    return (np.where(size > near, np.sign(distance) * far, distance) + BUCKETS).astype(np.intp)
