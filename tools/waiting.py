"""Work that can be walked away from: deadlines, background threads and turns."""

import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.1


class Late(Exception):
    """The deadline passed."""


class Deadline:
    """When it is ended, the sockets it watches are cut, which wakes any thread waiting on one."""

    def __init__(self, seconds: float) -> None:
        self._at = time.monotonic() + seconds
        self._sockets: list[socket.socket] = []
        self._parts: list[Deadline] = []
        self._lock = threading.Lock()

    @property
    def left(self) -> float:
        return max(0, self._at - time.monotonic())

    def check(self) -> None:
        if not self.left:
            raise Late

    def timeout(self, most: float) -> float:
        self.check()
        return max(0.001, min(most, self.left))

    @contextmanager
    def pause_clock(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self._at += time.monotonic() - started

    def part(self) -> "Deadline":
        """One that ends with this one, or sooner."""
        with self._lock:
            self._parts.append(Deadline(self.left))
            return self._parts[-1]

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            self.check()
            self._sockets.append(connection.dup())  # TLS takes over the original

    def end(self) -> None:
        with self._lock:
            self._at = 0
            for part in self._parts:
                part.end()
            while self._sockets:
                with self._sockets.pop() as connection, suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


def in_background(work: Callable[[], T]) -> Future[T]:
    """A thread of its own: a pool's threads can all be stuck, and are waited for at exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="citecrew-background", daemon=True).start()
    return future


class Turns:
    """At most `width` at once for each key. A turn lapses, so one that hangs holds nobody up."""

    def __init__(self, width: int, lapse: float) -> None:
        self._width = width
        self._lapse = lapse
        self._taken: defaultdict[str, dict[object, float]] = defaultdict(dict)
        self._changed = threading.Condition()

    @contextmanager
    def take(self, key: str, deadline: Deadline) -> Iterator[None]:
        turn = object()
        with self._changed:
            while sum(until > time.monotonic() for until in self._holders(key)) >= self._width:
                self._changed.wait(deadline.timeout(POLL_SECONDS))
            self._taken[key][turn] = time.monotonic() + self._lapse
        try:
            yield
        finally:
            with self._changed:
                del self._taken[key][turn]
                if not self._taken[key]:
                    del self._taken[key]
                self._changed.notify_all()

    def _holders(self, key: str) -> list[float]:
        return list(self._taken.get(key, {}).values())
