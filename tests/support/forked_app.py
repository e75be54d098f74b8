"""The app in a process of its own, forked from one that has already imported the libraries."""

import multiprocessing
import os
import sys

from harness.app import App, Worker

CAN_FORK = sys.platform == "linux"


def start_fork_server():
    """Call it before a test changes the environment, which some libraries read on import."""
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(["tests.support.preloaded"])
    forkserver.ensure_running()


class ForkedApp(App):
    """Where a test is about starting up, or a library reads a setting on import, use `App`."""

    def _spawn(self):
        return _Fork(["serve", *self._arguments()])


class ForkedWorker(Worker):
    def _spawn(self):
        return _Fork(self._arguments())


class _Fork:
    """As much of `Popen` as the tests use."""

    def __init__(self, arguments):
        context = multiprocessing.get_context("forkserver")
        ours, theirs = context.Pipe(duplex=False)
        with ours, theirs:
            self._process = context.Process(target=_run, args=(arguments, dict(os.environ), theirs))
            self._process.start()
            self.stderr = os.fdopen(os.dup(ours.fileno()))
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def wait(self, seconds=None):
        self._process.join(seconds)
        return self._process.exitcode


def _run(arguments, environment, errors):
    from tests.support.preloaded import SET_BY_IMPORTS
    from ui.cli import main

    os.environ.clear()
    os.environ.update(environment | SET_BY_IMPORTS)
    os.dup2(errors.fileno(), 2)
    errors.close()
    sys.exit(main(arguments))
