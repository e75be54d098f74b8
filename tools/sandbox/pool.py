"""The sandbox as the app sees it: one worker for each conversation, capped and reaped."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from tools.context import RunContext
from tools.errors import CitecrewError
from tools.evidence import Computation
from tools.sandbox import kernel
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.launcher import Forker, Spawner
from tools.sandbox.limits import Limits
from tools.sandbox.session import Session
from tools.sandbox.worker import POLL_SECONDS, Worker
from tools.tables.table import Table

Level = Literal["kernel", "process"]

DESCRIPTIONS: dict[Level, str] = {
    "kernel": "Code runs in a process confined by the kernel (Landlock and seccomp), with no"
    " network, no other programs, and no files but its conversation's tables.",
    "process": "Code is checked and then runs in a separate process under time and memory limits,"
    " which is weaker than the kernel confinement used on Linux: hostile code could reach your"
    " files and the network.",
}


@dataclass
class _Slot:
    worker: Worker | None = None
    busy: bool = False
    last_used: float = 0


class Sandbox:
    """Process-wide and thread-safe.

    `confine=False` gives the weaker mode of macOS and Windows anywhere. `check_code=False` turns
    the AST check off, so that the guards behind it can be tested.
    """

    def __init__(
        self, limits: Limits | None = None, *, confine: bool = True, check_code: bool = True
    ) -> None:
        self.limits = limits or Limits()
        self.level: Level = "kernel" if confine and kernel.available() else "process"
        self._check_code = check_code
        self._launcher = Forker() if self.level == "kernel" else Spawner()
        self._slots: dict[Path, _Slot] = {}
        self._changed = threading.Condition()
        self._reaping = False

    def describe(self) -> str:
        return DESCRIPTIONS[self.level]

    def warm_up(self) -> None:
        """Start loading the libraries in another process, and return at once."""
        self._launcher.warm_up()

    def session(
        self, folder: Path, tables: Sequence[Table], earlier: Sequence[Computation] = ()
    ) -> Session:
        """`earlier` holds the conversation's computations so far, oldest first."""
        folder = folder.resolve()
        lease = partial(self._lease, folder)
        return Session(lease, folder, tables, earlier, self.limits, self._check_code)

    def release(self, folder: Path) -> None:
        """End a conversation's worker, even in the middle of a run."""
        with self._changed:
            self._drop(folder.resolve())

    def close(self) -> None:
        with self._changed:
            for folder in list(self._slots):
                self._drop(folder)
        self._launcher.close()

    @contextmanager
    def _lease(self, folder: Path, run: RunContext) -> Iterator[Worker]:
        with self._changed:
            while (slot := self._free_slot(folder)) is None:
                self._changed.wait(POLL_SECONDS)
                run.raise_if_stopped()
            slot.busy = True
        try:
            if slot.worker and not slot.worker.alive:
                slot.worker.close()
                slot.worker = None
            slot.worker = slot.worker or self._start(folder, run)
            yield slot.worker
        finally:
            with self._changed:
                slot.busy, slot.last_used = False, time.monotonic()
                if slot.worker and self._slots.get(folder) is not slot:
                    slot.worker.close()
                self._start_reaping()
                self._changed.notify_all()

    def _start(self, folder: Path, run: RunContext) -> Worker:
        tables = folder / TABLES_FOLDER
        try:
            tables.mkdir(parents=True, exist_ok=True)
            pipes = self._launcher.launch()
        except OSError as error:
            raise CitecrewError(
                f"The sandbox could not start ({error.strerror}); try again."
            ) from error
        return Worker(pipes, tables, self.limits, run)

    def _free_slot(self, folder: Path) -> _Slot | None:
        if folder not in self._slots and len(self._slots) >= self.limits.max_workers:
            if not (idle := self._idle()):
                return None
            self._drop(min(idle, key=idle.__getitem__))
        slot = self._slots.setdefault(folder, _Slot())
        return None if slot.busy else slot

    def _idle(self) -> dict[Path, float]:
        return {folder: slot.last_used for folder, slot in self._slots.items() if not slot.busy}

    def _drop(self, folder: Path) -> None:
        slot = self._slots.pop(folder, None)
        if slot and slot.worker:
            slot.worker.close()
        self._changed.notify_all()

    def _start_reaping(self) -> None:
        if not self._reaping:
            self._reaping = True
            threading.Thread(target=self._reap, daemon=True, name="sandbox-reaper").start()

    def _reap(self) -> None:
        with self._changed:
            while idle := self._idle():
                oldest = min(idle, key=idle.__getitem__)
                remaining = idle[oldest] + self.limits.idle_seconds - time.monotonic()
                if remaining > 0:
                    self._changed.wait(remaining)
                else:
                    self._drop(oldest)
            self._reaping = False
