"""Takes one deep run to its end, killing its process once at every step. Prints the report.

Each kill comes at the worst moment: the step's work is done, and its value is not yet stored.
"""

import os
import signal
import sys
from importlib import import_module
from pathlib import Path

import research
from agents.steps import MemoisedSteps
from research.running.steps import DurableSteps
from tools.text.language import detect_language

KILLS = Path("kills.txt")
WARM = (
    "agents.double_check", "agents.outcome", "agents.planning", "bm25s", "huggingface_hub",
    "onnxruntime", "openai.resources.chat", "research.api", "tokenizers", "tools.web.client",
    "trafilatura",
)  # fmt: skip


def die_once_at_each_step(steps):
    kept = steps._keep_result

    def dying(self, name, kind, work):
        def work_then_die():
            value = work()
            place = f"{self.position} {name}\n"
            if place not in KILLS.read_text().splitlines(keepends=True):
                KILLS.write_text(KILLS.read_text() + place)
                os.kill(os.getpid(), signal.SIGKILL)
            return value

        return kept(self, name, kind, work_then_die)

    steps._keep_result = dying


def attempt(brief, table):
    if runs := research.runs():
        report = research.resume(runs[0]["run"]).report()
    else:
        report = research.ask(brief, files=[table], depth="deep", refresh=True)
    print(report.model_dump_json(), flush=True)


if __name__ == "__main__":
    for module in WARM:
        import_module(module)
    detect_language("This loads the word lists.")
    KILLS.touch()
    die_once_at_each_step(DurableSteps)
    die_once_at_each_step(MemoisedSteps)
    while child := os.fork():
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            sys.exit()
    attempt(*sys.argv[1:])
