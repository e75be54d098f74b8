"""Starts worker processes, by a fork of the warm parent or afresh."""

import os
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from tools.sandbox.kernel import package_folders
from tools.sandbox.limits import MB

# Collecting garbage during the imports would only slow them.
PROGRAM = """
import gc, sys
gc.disable()
sys.path += [path for path in {paths!r} if path not in sys.path]
from tools.sandbox.parent import main
main()
"""
INHERITED = ("LD_LIBRARY_PATH", "SYSTEMROOT")
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONWARNINGS": "ignore",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # The memory limit counts address space, which these allocators would reserve by the gigabyte.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "2",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    # Freed columns are reused, which saves the kernel from clearing new pages for each one.
    "MALLOC_MMAP_THRESHOLD_": str(32 * MB),
    "MALLOC_TRIM_THRESHOLD_": str(256 * MB),
}


@dataclass(frozen=True)
class Pipes:
    requests: IO[bytes]
    replies: IO[bytes]
    child: "subprocess.Popen[bytes] | None" = None
    """The worker, if it is this process's own child."""


class Forker:
    """Forks each worker from a warm parent, which it starts again if that is lost."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._parent: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def warm_up(self) -> None:
        with self._lock:
            self._control()

    def launch(self) -> Pipes:
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        pipes = Pipes(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"))
        try:
            with self._lock:
                socket.send_fds(self._control(), [b"w"], [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return pipes

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _control(self) -> socket.socket:
        if self._parent is None or self._parent[0].poll() is not None:
            self._stop()
            ours, theirs = socket.socketpair()
            with theirs:
                number = theirs.fileno()
                process = _start(["fork", str(number)], subprocess.DEVNULL, pass_fds=[number])
            self._parent = process, ours
        return self._parent[1]

    def _stop(self) -> None:
        if self._parent:
            process, control = self._parent
            control.close()
            process.kill()
            process.wait()
            self._parent = None


class Spawner:
    """Starts each worker afresh. After `warm_up`, one is waiting with its libraries loaded."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spare: subprocess.Popen[bytes] | None = None

    def warm_up(self) -> None:
        with self._lock:
            self._spare = self._spare or _start(["single"], subprocess.PIPE)

    def launch(self) -> Pipes:
        with self._lock:
            child, self._spare = self._spare or _start(["single"], subprocess.PIPE), None
        assert child.stdin
        assert child.stdout
        return Pipes(child.stdin, child.stdout, child)

    def close(self) -> None:
        with self._lock:
            if self._spare:
                self._spare.kill()
                self._spare.communicate()
                self._spare = None


def _start(arguments: list[str], streams: int, **options: Any) -> "subprocess.Popen[bytes]":
    project = Path(__file__).resolve().parents[2]
    program = PROGRAM.format(paths=[str(project), *package_folders()])
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, *arguments],
        stdin=streams,
        stdout=streams,
        stderr=subprocess.DEVNULL,
        env=ENVIRONMENT | inherited,
        cwd=project.anchor,
        start_new_session=True,
        **options,
    )
