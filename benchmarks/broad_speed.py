"""CPU for a broad question on Debian's manuals, with the model's time left out.

The searches are model-written. Every other reply is scripted: the writer restates two sentences
of each passage, and the analyst approves them. The process is warm, and no page is cached.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import pytest

from benchmarks.peers import products
from benchmarks.servers import lab_script, serving
from harness.loopback import Site
from harness.scripted_crew import Asked, plan, scripted_crew, step
from harness.scripted_model import completion

PASSAGE = re.compile(r'(?s)<passage id="(\w+)".*?>\n(.*?)</passage')
SENTENCE = re.compile(r"[A-Z][a-zA-Z ,]{60,160}(?=\.)")


def restate_passages(asked: Asked) -> str:
    return "\n\n".join(
        f'In short, {sentence} [{name} "{" ".join(sentence.split()[:8])}"].'
        for name, text in PASSAGE.findall(asked.text)
        for sentence in SENTENCE.findall(text)[:2]
    )


def write_script(case: dict[str, Any]) -> dict[str, Any]:
    survey = step("web", case["question"], searches=case["searches"], coverage="survey")
    further = [("search", {"query": query}) for query in case["further"]]
    turns = [completion(tool_calls=further)] * bool(further)
    return {"understand": plan(survey), "survey": [*turns, "Any."], "write": restate_passages}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    options = parser.parse_args()
    lines = Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()
    model, seconds = scripted_crew(Site, pytest.MonkeyPatch()), []
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "pages.jsonl")
        corpus.write_bytes(
            subprocess.check_output([sys.executable, lab_script(options, "manuals.py")])
        )
        with (
            serving(lab_script(options, "practice_web.py"), corpus) as web,
            products.citecrew(web, model.base_url, "scripted", cold=True) as ask,
        ):
            for case in map(json.loads, lines):
                model.script |= write_script(case)
                started = time.process_time()
                ask(case["question"])
                seconds.append(time.process_time() - started)
    print(f"broad: median {median(seconds):.1f} s of CPU, most {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
