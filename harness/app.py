"""The app in a process of its own, as a person starts it."""

import re
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]


class App:
    """Takes its settings from the environment at the moment it starts."""

    READY = r"Citecrew is at (?P<url>http://127.0.0.1:(?P<port>\d+))"

    def __init__(self, command=(sys.executable, ROOT / "app.py"), port=0, **options):
        self._command, self._options, self.port = command, options, port
        self.start()

    def start(self):
        self.process = self._spawn()
        self.errors = []
        for line in self.process.stderr:
            if found := re.search(self.READY, line):
                self.url, self.port = found.groupdict().get("url"), found.groupdict().get("port")
                threading.Thread(target=self._drain, daemon=True).start()
                return
            self.errors.append(line)
        raise AssertionError("".join(self.errors))

    def _spawn(self):
        command = [*self._command, *self._arguments()]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **self._options)

    def _arguments(self):
        return ["--port", str(self.port)]

    def _drain(self):
        with self.process.stderr as lines:
            self.errors.extend(lines)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Worker(App):
    READY = "The worker is taking runs"

    def __init__(self):
        super().__init__([sys.executable, "-c", "import sys, ui.cli; sys.exit(ui.cli.main())"])

    def _arguments(self):
        return ["worker"]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value
