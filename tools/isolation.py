"""Run a function in another process, which is ended if it passes its memory or its time.

Files are read this way, since a few kilobytes can unpack to gigabytes inside a parser.
"""

import json
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import psutil
from pydantic import TypeAdapter

from tools.errors import DISK_FULL, CitecrewError, is_disk_full

T = TypeVar("T")

MB = 1024 * 1024
AT_ONCE = 4
POLL_SECONDS = 0.02
LARGEST_IDLE = 400 * MB
"""A process is used again, which saves loading its libraries, unless it has grown past this."""
INHERITED = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "LANG", "TZ")

Process = subprocess.Popen[bytes]

_turns = threading.Semaphore(AT_ONCE)
_idle: list[Process] = []
_working: dict[int, int] = {}
"""The memory of each process at work, by its id."""
_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda text: None)


@dataclass(frozen=True)
class Caps:
    memory: int
    """In bytes."""
    seconds: float


class OverCap(Exception):
    """Its text is what the work would have needed, such as "more than 800 MB of memory"."""


class Crashed(Exception):
    """Its text is the traceback, if the process lived to give one."""


def run_capped(work: Callable[[], T], kind: type[T], caps: Caps, scratch: Path) -> T:
    """`work` is a partial of a module's function. Its temporary files go to `scratch`."""
    request = pickle.dumps((work, kind, str(scratch)))
    with _turns, ThreadPoolExecutor(1) as thread:
        process = _take_process()
        try:
            exchange = thread.submit(_exchange, process, request, _listener.get())
            deadline = time.monotonic() + caps.seconds
            while not wait([exchange], POLL_SECONDS).done:
                _check_memory(process, caps)
                if time.monotonic() > deadline:
                    raise OverCap(f"more than {caps.seconds:,.0f} seconds")
            reply = json.loads(exchange.result() or '{"crash": "The process ended."}')
        except BaseException:
            _end(process)
            raise
        finally:
            _working.pop(process.pid, None)
        if "crash" in reply or _memory_of(process) > LARGEST_IDLE:
            _end(process)
        else:
            _idle.append(process)
    if "crash" in reply:
        raise Crashed(reply["crash"])
    if "refusal" in reply:
        raise CitecrewError(reply["refusal"])
    return TypeAdapter(kind).validate_json(reply["value"])


def _check_memory(process: Process, caps: Caps) -> None:
    """Together they may take half of the machine, and past that the largest gives way."""
    _working[process.pid] = own = _memory_of(process)
    sizes = list(_working.values())
    if own > caps.memory or (sum(sizes) > _machine_memory() / 2 and own == max(sizes)):
        raise OverCap(f"more than {min(own, caps.memory) // MB:,} MB of memory")


@cache
def _machine_memory() -> int:
    """In a container, its own limit."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


@contextmanager
def hearing_progress(listener: Callable[[str], None]) -> Iterator[None]:
    """Passes on what the work that is started within gives to `report_progress`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(text: str) -> None:
    _listener.get()(text)


def _take_process() -> Process:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    return _start()


def _start() -> Process:
    paths = [str(Path(__file__).resolve().parents[1]), *filter(None, sys.path)]
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1"},
        start_new_session=True,
    )


def _exchange(process: Process, request: bytes, listener: Callable[[str], None]) -> bytes:
    assert process.stdin
    assert process.stdout
    with suppress(OSError, ValueError):
        process.stdin.write(request.hex().encode() + b"\n")
        process.stdin.flush()
        while (line := process.stdout.readline()).startswith(b'"'):
            listener(json.loads(line))
        return line
    return b""


def _memory_of(process: Process) -> int:
    with suppress(psutil.Error):
        # On Windows a virtual environment's python.exe only starts the real one.
        own = psutil.Process(process.pid)
        return sum(
            it.memory_info().rss for it in [own, *(own.children() if os.name == "nt" else [])]
        )
    return 0


def _end(process: Process) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def serve() -> None:
    """The other process. It ends with the one that started it, even in the middle of its work."""
    requests: queue.Queue[bytes] = queue.Queue()

    def listen() -> None:
        for line in sys.stdin.buffer:
            requests.put(bytes.fromhex(line.decode()))
        os._exit(0)

    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    threading.Thread(target=listen, daemon=True).start()
    _listener.set(lambda text: print(json.dumps(text), file=replies, flush=True))
    while True:
        print(json.dumps(_reply_to(requests.get())), file=replies, flush=True)


def _reply_to(request: bytes) -> dict[str, Any]:
    try:
        work, kind, tempfile.tempdir = pickle.loads(request)
        return {"value": TypeAdapter(kind).dump_json(work()).decode()}
    except BaseException as error:  # A panic in a Rust library is no `Exception`.
        if is_disk_full(error):
            return {"refusal": DISK_FULL}
        if isinstance(error, CitecrewError):
            return {"refusal": str(error)}
        return {"crash": traceback.format_exc()}
