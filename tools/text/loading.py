"""Waits for a local model that is loading in the background."""

from concurrent.futures import Future, wait
from time import monotonic
from typing import TypeVar

from tools.context import RunContext
from tools.waiting import POLL_SECONDS

Model = TypeVar("Model")


def wait_for_model(loading: Future[Model], deadline: float, run: RunContext) -> Model | None:
    """None if it is still loading at the deadline."""
    while not loading.done() and monotonic() < deadline:
        run.raise_if_stopped()
        wait([loading], POLL_SECONDS)
    return loading.result() if loading.done() else None
