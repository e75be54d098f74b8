"""The app's hold on one worker process: sends it code, watches its limits, and ends it."""

import contextlib
import dataclasses
import itertools
import json
import time
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import Any, TypeVar

import psutil

from tools.context import RunContext
from tools.errors import CitecrewError
from tools.sandbox.downloads import over_disk_limit
from tools.sandbox.errors import CodeError
from tools.sandbox.launcher import Pipes
from tools.sandbox.limits import MB, Limits
from tools.sandbox.replies import Reply
from tools.waiting import in_background

T = TypeVar("T")

POLL_SECONDS = 0.05
START_SECONDS = 90


class Worker:
    """Used by one thread at a time. Whatever goes wrong in an exchange ends the process."""

    def __init__(self, pipes: Pipes, tables: Path, limits: Limits, run: RunContext) -> None:
        self.holds: dict[str, str] = {}
        """For each variable in the worker, the key of the computation that set it."""
        self._pipes = pipes
        self._limits = limits
        self._ids = itertools.count()
        self._process: psutil.Process | None = None
        self._closed = False
        setup = {"tables": str(tables), "limits": dataclasses.asdict(limits)}
        try:
            self._process = self._await(lambda: self._greet(setup), run, START_SECONDS)
            self._memory_at_start = self._process.memory_info().rss
        except (CodeError, psutil.Error):
            raise CitecrewError(
                "The sandbox could not start; try again, and check the free memory if it persists."
            ) from None

    @property
    def alive(self) -> bool:
        try:
            return not self._closed and self._running().status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def exchange(
        self, request: dict[str, Any], run: RunContext, seconds: float
    ) -> tuple[Reply, list[bytes]]:
        request = request | {"id": next(self._ids), "seconds": seconds}
        # Frozen between runs, so that no thread that code left behind works on unwatched. Only
        # a forked worker dies with the app: any other would stay frozen for ever.
        freeze = self._pipes.child is None
        with contextlib.suppress(psutil.Error):
            if freeze:
                self._running().resume()
        reply, files = self._await(lambda: self._converse(request), run, seconds)
        with contextlib.suppress(psutil.Error):
            if freeze:
                self._running().suspend()
        if reply.failure and reply.failure.kind == "MemoryError":
            self.close()
            raise self._over_memory_limit()
        return reply, files

    def close(self) -> None:
        self._closed = True
        if self._process:
            with contextlib.suppress(psutil.Error):
                self._process.kill()
        if self._pipes.child:
            self._pipes.child.kill()
            self._pipes.child.wait()
        # Closing a pipe waits for whoever is reading it.
        in_background(self._close_pipes)

    def _running(self) -> psutil.Process:
        assert self._process
        return self._process

    def _close_pipes(self) -> None:
        for pipe in (self._pipes.requests, self._pipes.replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _await(self, talk: Callable[[], T], run: RunContext, seconds: float) -> T:
        deadline = time.monotonic() + seconds
        answer = in_background(talk)
        try:
            while not wait([answer], POLL_SECONDS).done:
                run.raise_if_stopped()
                self._check_use()
                if time.monotonic() > deadline:
                    raise CodeError(
                        f"The code ran for over {seconds:g} s and was stopped; do less work, or"
                        " raise the time limit."
                    )
            return answer.result()
        except (OSError, ValueError):
            self.close()
            raise CodeError(
                "The code's process ended or gave no readable answer; try a smaller analysis."
            ) from None
        except BaseException:
            self.close()
            raise

    def _check_use(self) -> None:
        if self._process is None:
            return
        with contextlib.suppress(psutil.Error):
            grown = self._process.memory_info().rss - self._memory_at_start
            if grown > self._limits.memory_mb * MB:
                raise self._over_memory_limit()
            if self._process.num_threads() > self._limits.threads:
                raise CodeError(f"The code started over {self._limits.threads} threads; use fewer.")

    def _over_memory_limit(self) -> CodeError:
        return CodeError(
            f"The code needed over {self._limits.memory_mb:,} MB of memory; use fewer rows or"
            " columns, or aggregate with DuckDB."
        )

    def _greet(self, setup: dict[str, Any]) -> psutil.Process:
        """No analysis code has run yet, so this one reply can be believed."""
        return psutil.Process(json.loads(self._ask(setup))["pid"])

    def _converse(self, request: dict[str, Any]) -> tuple[Reply, list[bytes]]:
        reply = Reply.model_validate_json(self._ask(request))
        if reply.id != request["id"] or len(reply.rows) > self._limits.result_rows:
            raise ValueError("Not the reply to this request.")
        if sum(file.size for file in reply.downloads) > self._limits.disk_mb * MB:
            raise over_disk_limit(self._limits)
        files = [self._pipes.replies.read(file.size) for file in reply.downloads]
        if [len(content) for content in files] != [file.size for file in reply.downloads]:
            raise ValueError("A download was cut short.")
        return reply, files

    def _ask(self, message: dict[str, Any]) -> bytes:
        self._pipes.requests.write(json.dumps(message).encode() + b"\n")
        self._pipes.requests.flush()
        longest = self._limits.result_mb * MB
        line = self._pipes.replies.readline(longest)
        if len(line) == longest:
            raise CodeError(
                f"The result is over {self._limits.result_mb} MB; summarise it, or offer it in"
                " `downloads`."
            )
        return line
