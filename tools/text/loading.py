"""Loads a local model in the background, and waits a while for it."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from time import monotonic
from typing import Generic, TypeVar

from tools.context import RunContext
from tools.waiting import POLL_SECONDS, in_background

Model = TypeVar("Model")

LOADING_SECONDS = 60
"""How long runs wait for a model. A slower download goes on, for later runs."""

log = logging.getLogger(__name__)


class Loader(Generic[Model]):
    """Holds a process's one copy of a model."""

    def __init__(self, name: str, make: Callable[[], Model]) -> None:
        self._name, self._make = name, make
        self.start = cache(self._start)

    def wait_for_model(self, run: RunContext) -> Model | None:
        """None if it could not be loaded, or is still loading at the deadline."""
        loading, deadline = self.start()
        while not loading.done() and monotonic() < deadline:
            run.raise_if_stopped()
            wait([loading], POLL_SECONDS)
        return loading.result() if loading.done() else None

    def _start(self) -> tuple[Future[Model | None], float]:
        return in_background(self._load), monotonic() + LOADING_SECONDS

    def _load(self) -> Model | None:
        try:
            return self._make()
        except Exception as error:  # the hub, the disk and the tokenizer share no narrower class
            log.warning("The %s could not be loaded: %s", self._name, error)
            return None
