"""How well an English text answers a question: a MiniLM trained on MS MARCO, run with numpy."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from functools import cache, lru_cache
from time import monotonic

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from tools.context import RunContext
from tools.text.activations import Matrix, gelu, softmax
from tools.text.embedding import model_file
from tools.text.loading import wait_for_model
from tools.waiting import in_background

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
LAYERS, HEADS, HEAD_WIDTH = 6, 12, 32
MOST_TOKENS = 224
LOADING_SECONDS = 60
"""How long answers wait for the model. A slower download goes on, for later answers."""

log = logging.getLogger(__name__)


class CrossEncoder:
    """Thread-safe. Making one downloads the model, 90 MB, unless it is in the hub's cache."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        threadpool_limits(1, "blas")  # runs work side by side, each in its own thread
        self._tokenizer = Tokenizer.from_file(model_file("tokenizer.json", REPOSITORY, REVISION))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.no_padding()
        weights = load_file(model_file("model.safetensors", REPOSITORY, REVISION))
        self._weights = {name.removeprefix("bert."): it for name, it in weights.items()}
        self.score = lru_cache(4096)(self._score)

    def _score(self, question: str, text: str) -> float:
        pair = self._tokenizer.encode(question, text)
        rows = {"word": pair.ids, "token_type": pair.type_ids, "position": list(range(len(pair)))}
        parts = [self._weights[f"embeddings.{it}_embeddings.weight"][rows[it]] for it in rows]
        states = self._normalise(np.sum(parts, axis=0), "embeddings")
        for layer in range(LAYERS):
            name = f"encoder.layer.{layer}"
            states += self._project(self._attend(states, name), f"{name}.attention.output.dense")
            # Only the first token is read at the end.
            states = states[:1] if layer == LAYERS - 1 else states
            states = self._normalise(states, f"{name}.attention.output")
            inner = gelu(self._project(states, f"{name}.intermediate.dense"))
            states += self._project(inner, f"{name}.output.dense")
            states = self._normalise(states, f"{name}.output")
        return self._project(np.tanh(self._project(states, "pooler.dense")), "classifier").item()

    def _attend(self, states: Matrix, layer: str) -> Matrix:
        query, key, value = (
            self._project(states, f"{layer}.attention.self.{role}")
            .reshape(-1, HEADS, HEAD_WIDTH)
            .swapaxes(0, 1)
            for role in ("query", "key", "value")
        )
        attended: Matrix = softmax(query @ key.mT * HEAD_WIDTH**-0.5) @ value
        return attended.swapaxes(0, 1).reshape(states.shape)

    def _project(self, states: Matrix, name: str) -> Matrix:
        result: Matrix = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalise(self, states: Matrix, name: str) -> Matrix:
        result: Matrix = states - states.mean(-1, keepdims=True)
        result /= np.sqrt(np.square(result).mean(-1, keepdims=True) + 1e-12)
        result *= self._weights[f"{name}.LayerNorm.weight"]
        result += self._weights[f"{name}.LayerNorm.bias"]
        return result


def rate_answers(
    question: str, texts: Sequence[str], language: str, context: RunContext
) -> list[float] | None:
    """Log odds, from about -11 to 11. None in another language, or while the model is not there."""
    if language != "en":
        return None
    if not (model := wait_for_model(*_start_loading(), context)):
        return None
    scores = []
    for text in texts:
        context.raise_if_stopped()
        scores.append(model.score(question, text))
    return scores


@cache
def _start_loading() -> tuple[Future[CrossEncoder | None], float]:
    return in_background(_load), monotonic() + LOADING_SECONDS


def _load() -> CrossEncoder | None:
    try:
        return CrossEncoder()
    except Exception as error:  # the hub, the disk and the tokenizer share no narrower class
        log.warning("The model that rates passages could not be loaded: %s", error)
        return None
