"""Whether one English text follows from another: DeBERTa-v3-xsmall, run with numpy."""

import logging
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from time import monotonic

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import threadpool_limits

from tools.context import RunContext
from tools.text.activations import Matrix, gelu, softmax
from tools.text.embedding import model_file
from tools.text.loading import wait_for_model
from tools.waiting import in_background

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
LAYERS, HEADS, HEAD_WIDTH = 12, 6, 64
BUCKETS, FARTHEST = 256, 511
MOST_TOKENS = 224
WORDS = "deberta.embeddings.word_embeddings.weight"
LOADING_SECONDS = 60
"""How long checks wait for the model. A slower download goes on, for later checks."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inference:
    """Probabilities. The rest of 1 is "the text does not say"."""

    contradicts: float
    follows: float


class Entailer:
    """Thread-safe. Making one downloads the model, 280 MB, unless it is in the hub's cache."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        # Claims are checked side by side; BLAS's own threads would fight them for the cores.
        threadpool_limits(1, "blas")
        self._tokenizer = Tokenizer.from_file(model_file("tokenizer.json", REPOSITORY, REVISION))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.no_padding()
        self._file = safe_open(model_file("model.safetensors", REPOSITORY, REVISION), "numpy")
        names = [name for name in self._file.keys() if name != WORDS]  # noqa: SIM118
        self._weights = {n.removeprefix("deberta."): self._file.get_tensor(n) for n in names}
        distances = self._normal(self._weights["encoder.rel_embeddings.weight"], "encoder")
        self._distances = [
            [self._heads(distances, layer, role) for role in ("query", "key")]
            for layer in range(LAYERS)
        ]

    def infer(self, text: str, claim: str) -> Inference:
        ids = self._tokenizer.encode(text, claim).ids
        words = self._file.get_slice(WORDS)  # two thirds of the file, so it stays on disk
        states = self._normal(np.concatenate([words[n : n + 1] for n in ids]), "embeddings")
        buckets = _buckets(len(ids))
        for layer in range(LAYERS):
            name = f"encoder.layer.{layer}"
            attended = self._attend(states, layer, buckets)
            states += self._dense(attended, f"{name}.attention.output.dense")
            states = self._normal(states, f"{name}.attention.output")
            if layer == LAYERS - 1:
                states = states[:1]
            inner = gelu(self._dense(states, f"{name}.intermediate.dense"))
            states += self._dense(inner, f"{name}.output.dense")
            states = self._normal(states, f"{name}.output")
        logits = self._dense(gelu(self._dense(states, "pooler.dense")), "classifier")
        contradicts, follows, _ = softmax(logits)[0]
        return Inference(float(contradicts), float(follows))

    def _attend(self, states: Matrix, layer: int, buckets: NDArray[np.intp]) -> Matrix:
        """A score has three terms: word to word, word to distance and distance to word."""
        query, key, value = (self._heads(states, layer, role) for role in ("query", "key", "value"))
        low, high = buckets.min(), buckets.max() + 1
        asking, asked = (part[:, low:high].mT for part in self._distances[layer])
        rows = np.arange(len(states)) * (high - low) - low
        scores = query @ key.mT
        scores += (query @ asked).reshape(HEADS, -1).take(buckets + rows[:, None], axis=1)
        scores += (key @ asking).reshape(HEADS, -1).take(buckets + rows, axis=1)
        scores *= (3 * HEAD_WIDTH) ** -0.5
        attended: Matrix = (softmax(scores) @ value).swapaxes(0, 1).reshape(states.shape)
        return attended

    def _heads(self, states: Matrix, layer: int, role: str) -> Matrix:
        projected = self._dense(states, f"encoder.layer.{layer}.attention.self.{role}_proj")
        return projected.reshape(-1, HEADS, HEAD_WIDTH).swapaxes(0, 1)

    def _dense(self, states: Matrix, name: str) -> Matrix:
        result: Matrix = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normal(self, states: Matrix, name: str) -> Matrix:
        result: Matrix = states - states.mean(-1, keepdims=True)
        result /= np.sqrt(np.square(result).mean(-1, keepdims=True) + 1e-7)
        result *= self._weights[f"{name}.LayerNorm.weight"]
        result += self._weights[f"{name}.LayerNorm.bias"]
        return result


def entailer(run: RunContext) -> Entailer | None:
    """The process's one model, or None while it cannot be had."""
    return wait_for_model(*start_loading(), run)


@cache
def start_loading() -> tuple[Future[Entailer | None], float]:
    return in_background(_load), monotonic() + LOADING_SECONDS


def _load() -> Entailer | None:
    try:
        return Entailer()
    except Exception as error:  # the hub, the disk and the tokenizer share no narrower class
        log.warning("The entailment model could not be loaded: %s", error)
        return None


def _buckets(length: int) -> NDArray[np.intp]:
    """The row for the distance between each two tokens: exact when near, logarithmic beyond."""
    distance = np.subtract.outer(np.arange(length), np.arange(length))
    near = BUCKETS // 2
    size = np.maximum(np.abs(distance), near)
    far = np.ceil(np.log(size / near) / np.log(FARTHEST / near) * (near - 1)) + near
    return (np.where(size > near, np.sign(distance) * far, distance) + BUCKETS).astype(np.intp)
