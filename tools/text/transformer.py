"""What the encoders that are run with numpy have in common."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import threadpool_limits

from tools.text.embedding import model_file

Matrix = NDArray[np.float32]

MOST_TOKENS = 224


class Transformer:
    """Thread-safe. Making one downloads the model, unless it is in the hub's cache."""

    def __init__(
        self, repository: str, revision: str, *, prefix: str, layers: int, heads: int, eps: float
    ) -> None:
        from tokenizers import Tokenizer

        # Runs work side by side; BLAS's own threads would fight them for the cores.
        threadpool_limits(1, "blas")
        self.tokenizer = Tokenizer.from_file(model_file("tokenizer.json", repository, revision))
        self.tokenizer.enable_truncation(MOST_TOKENS)
        self.tokenizer.no_padding()
        self.layers = [f"encoder.layer.{layer}" for layer in range(layers)]
        self._heads, self._eps = heads, eps
        self._file = safe_open(model_file("model.safetensors", repository, revision), "numpy")
        self._words = f"{prefix}embeddings.word_embeddings.weight"
        names = set(self._file.keys()) - {self._words}
        self.weights = {name.removeprefix(prefix): self._file.get_tensor(name) for name in names}

    def embed_words(self, ids: list[int]) -> Matrix:
        words = self._file.get_slice(self._words)  # half the file or more, so it stays on disk
        return np.concatenate([words[n : n + 1] for n in ids])

    def encode(self, embedded: Matrix, attend: Callable[[Matrix, str], Matrix]) -> Matrix:
        """The first token's pooled state. `attend` gives each head's values in a named layer."""
        states = self.normalise(embedded, "embeddings")
        for layer in self.layers:
            attended = attend(states, layer).swapaxes(0, 1).reshape(states.shape)
            states += self.project(attended, f"{layer}.attention.output.dense")
            if layer == self.layers[-1]:
                states = states[:1]
            states = self.normalise(states, f"{layer}.attention.output")
            inner = gelu(self.project(states, f"{layer}.intermediate.dense"))
            states += self.project(inner, f"{layer}.output.dense")
            states = self.normalise(states, f"{layer}.output")
        return self.project(states, "pooler.dense")

    def project_heads(self, states: Matrix, name: str) -> Matrix:
        return self.project(states, name).reshape(len(states), self._heads, -1).swapaxes(0, 1)

    def project(self, states: Matrix, name: str) -> Matrix:
        result: Matrix = states @ self.weights[f"{name}.weight"].T
        result += self.weights[f"{name}.bias"]
        return result

    def normalise(self, states: Matrix, name: str) -> Matrix:
        result: Matrix = states - states.mean(-1, keepdims=True)
        result /= np.sqrt(np.square(result).mean(-1, keepdims=True) + self._eps)
        result *= self.weights[f"{name}.LayerNorm.weight"]
        result += self.weights[f"{name}.LayerNorm.bias"]
        return result


def gelu(values: Matrix) -> Matrix:
    result = values * values
    result *= 0.0356774
    result += 0.7978846
    result *= values
    np.tanh(result, out=result)
    result += 1
    result *= values
    result *= 0.5
    return result


def softmax(scores: Matrix) -> Matrix:
    scores -= scores.max(-1, keepdims=True)
    np.exp(scores, out=scores)
    scores /= scores.sum(-1, keepdims=True)
    return scores
