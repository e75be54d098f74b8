"""How well an English text answers a question: a MiniLM trained on MS MARCO, run with numpy."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tools.context import RunContext
from tools.text.loading import Loader
from tools.text.transformer import Matrix, Transformer, softmax

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"


class CrossEncoder(Transformer):
    """A download of 90 MB."""

    def __init__(self) -> None:
        super().__init__(REPOSITORY, REVISION, prefix="bert.", layers=6, heads=12, eps=1e-12)
        self.score = lru_cache(4096)(self._score)

    def _score(self, question: str, text: str) -> float:
        pair = self.tokenizer.encode(question, text)
        embedded = self.embed_words(pair.ids)
        embedded += self.weights["embeddings.token_type_embeddings.weight"][pair.type_ids]
        embedded += self.weights["embeddings.position_embeddings.weight"][: len(pair)]
        return self.project(np.tanh(self.encode(embedded, self._attend)), "classifier").item()

    def _attend(self, states: Matrix, layer: str) -> Matrix:
        query, key, value = (
            self.project_heads(states, f"{layer}.attention.self.{role}")
            for role in ("query", "key", "value")
        )
        return softmax(query @ key.mT * query.shape[-1] ** -0.5) @ value


LOADER = Loader("model that rates passages", CrossEncoder)


def rate_answers(
    question: str, texts: Sequence[str], language: str, context: RunContext
) -> list[float] | None:
    """Log odds, from about -11 to 11. None in another language, or while the model is not there."""
    if language != "en":
        return None
    if not (model := LOADER.wait_for_model(context)):
        return None
    scores = []
    for text in texts:
        context.raise_if_stopped()
        scores.append(model.score(question, text))
    return scores
