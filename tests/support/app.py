"""The app in a process of its own, as a person starts it."""

import re
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).parents[2]


class App:
    """Takes its settings from the environment at the moment it starts."""

    def __init__(self, command=(sys.executable, ROOT / "app.py"), **options):
        self._command, self._options, self.port = command, options, 0
        self.start()

    def start(self):
        command = [*self._command, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **self._options)
        self.errors = []
        for line in self.process.stderr:
            if found := re.search(r"Citecrew is at (http://127.0.0.1:(\d+))", line):
                self.url, self.port = found[1], int(found[2])
                threading.Thread(target=self._drain, daemon=True).start()
                return
            self.errors.append(line)
        raise AssertionError("".join(self.errors))

    def _drain(self):
        with self.process.stderr as lines:
            self.errors.extend(lines)

    def kill(self):
        self.process.kill()
        self.process.wait()
