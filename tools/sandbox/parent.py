"""The sandbox's own program: a warm parent that forks workers, or one worker where none can fork.

It starts with a clean environment and is sent nothing but pipes, so a worker inherits no secret
and nothing of another conversation.
"""

import gc
import importlib
import os
import select
import signal
import socket
import sys
from typing import NoReturn

from tools.sandbox import interpreter, kernel

# Loaded only once nobody is waiting, so that they never slow a cold start.
LATER_MODULES = (
    "scipy.stats", "duckdb", "sklearn.linear_model", "sklearn.ensemble", "statsmodels.api",
)  # fmt: skip
QUIET_SECONDS = 3


def fork_workers(control: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    kernel.available()
    interpreter.rehearse()
    gc.freeze()
    later, patience = list(LATER_MODULES), QUIET_SECONDS
    while True:
        if later and not select.select([control], [], [], patience)[0]:
            importlib.import_module(later.pop(0))
            gc.freeze()
            patience = 0
            continue
        message, pipes, _, _ = socket.recv_fds(control, 1, 2)
        if not message:
            return
        if os.fork() == 0:
            control.close()
            _work(*pipes, confined=True)
        for pipe in pipes:
            os.close(pipe)
        patience = QUIET_SECONDS


def _work(requests: int, replies: int, *, confined: bool) -> NoReturn:
    try:
        interpreter.serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), confined)
    finally:
        os._exit(0)


def main() -> None:
    gc.enable()
    if sys.argv[1] == "fork":
        fork_workers(socket.socket(fileno=int(sys.argv[2])))
        os._exit(0)
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    _work(requests, replies, confined=False)
