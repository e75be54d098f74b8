"""Sentence vectors from MiniLM, on the CPU."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MOST_TOKENS = 192
CACHED_VECTORS = 20_000
MOST_THREADS = 4


class Embedder:
    """Thread-safe. Making one downloads the model, 23 MB, unless it is in the hub's cache."""

    def __init__(self) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self._tokenizer = Tokenizer.from_file(model_file("tokenizer.json"))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # runs work side by side, each in its own thread
        self._session = onnxruntime.InferenceSession(
            model_file("onnx/model_quantized.onnx"), options, providers=["CPUExecutionProvider"]
        )
        self.embed = lru_cache(CACHED_VECTORS)(self._embed)

    def embed_all(self, texts: Iterable[str]) -> list[Vector]:
        with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
            return list(pool.map(self.embed, texts))

    def _embed(self, text: str) -> Vector:
        # One text at a time: in a batch, a quantised model's vector depends on its neighbours.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        vector: Vector = mean / np.linalg.norm(mean)
        return vector


def model_file(name: str, repository: str = REPOSITORY, revision: str = REVISION) -> str:
    """The path of a file from the hub, which is contacted only if the file is not cached."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name, revision=revision)
    return (
        cached
        if isinstance(cached, str)
        else str(hf_hub_download(repository, name, revision=revision))
    )
