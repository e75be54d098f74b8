"""DABench through the crew, on the endpoint that OPENAI_BASE_URL and CITECREW_MODEL name.

Each question is sent with its constraints and answer format. It is right only if every answer
equals the result cell of the same name. Prose earns nothing, and nor does the built-in coder.
"""

import argparse
import json
import os
import random
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import research
from tools.errors import CitecrewError
from tools.evidence import Cell, Computation

LEVELS = ("easy", "medium", "hard")
WORDING = """{question}
Constraints: {constraints}
Answer format: {format}
Give the result as one row, with one column for each @name above, named exactly so without the @."""
TRUTH = {"true": True, "yes": True, "false": False, "no": False}
NUMBER = re.compile(r"-?\d+(?:\.(\d+))?")
FEWEST_DECIMALS = 2

Question = dict[str, Any]


def chosen(questions: list[Question], ids: list[int], limit: int | None) -> list[Question]:
    """A limit takes the same shuffled questions every time, from each level in turn."""
    if ids:
        questions = [question for question in questions if question["id"] in ids]
    shuffled = random.Random(0).sample(questions, len(questions))
    seen: Counter[str] = Counter()
    turns = {}
    for question in shuffled:
        seen[question["level"]] += 1
        turns[question["id"]] = seen[question["level"]]
    return sorted(shuffled, key=lambda question: turns[question["id"]])[:limit]


def named_cells(computation: Computation) -> dict[str, Cell]:
    """From one row, or from rows of a name and a value."""
    if len(computation.rows) == 1:
        pairs = list(zip(computation.columns, computation.rows[0], strict=True))
    else:
        pairs = [(str(row[0]), row[1]) for row in computation.rows if len(row) == 2]
    return {name.lstrip("@").casefold(): cell for name, cell in pairs}


def matches(cell: Cell, gold: str) -> bool:
    """Lists are compared item by item, in order."""
    if isinstance(cell, bool):
        return TRUTH.get(gold.casefold()) is cell
    ours = _items(f"{cell:.12f}" if isinstance(cell, float) else "" if cell is None else str(cell))
    theirs = _items(gold)
    return len(ours) == len(theirs) and all(map(_same_item, ours, theirs))


def _items(text: str) -> list[str]:
    return [item.strip(" '\"[]{}").casefold() for item in re.split("[,:]", text)]


def _same_item(ours: str, gold: str) -> bool:
    if not ((number := NUMBER.fullmatch(gold)) and NUMBER.fullmatch(ours)):
        return ours == gold
    decimals = max(len(number[1] or ""), FEWEST_DECIMALS)
    return round(float(ours), decimals) == float(gold)


def judged(question: Question, folder: Path) -> tuple[str, str]:
    """The verdict, and what was answered."""
    try:
        report = research.ask(
            WORDING.format(**question), files=[folder / question["file"]], web="off"
        )
    except CitecrewError as error:
        return "failed", str(error)
    results = [item for item in report.evidence if isinstance(item, Computation)]
    if report.status != "failed" and report.written_by != "crew":
        return "fell back", " ".join(report.notices)
    if report.status != "answered" or not results:
        return "declined" if report.status == "needs_input" else "failed", report.message
    cells = named_cells(results[-1])
    gold = {name.casefold(): value for name, value in question["answers"]}
    right = all(name in cells and matches(cells[name], value) for name, value in gold.items())
    return "right" if right else "wrong", f"{cells}, gold {gold}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--ids", type=int, nargs="+", default=[])
    parser.add_argument("--parallel", type=int, default=1)
    options = parser.parse_args()
    folder = options.data / "dabench"
    lines = (folder / "questions.jsonl").read_bytes().splitlines()
    questions = chosen(list(map(json.loads, lines)), options.ids, options.limit)

    verdicts: Counter[tuple[str, str]] = Counter()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        ThreadPoolExecutor(options.parallel) as threads,
    ):
        os.environ.setdefault("CITECREW_HOME", home)
        outcomes = threads.map(lambda question: judged(question, folder), questions)
        for question, (verdict, answer) in zip(questions, outcomes, strict=True):
            verdicts[question["level"], verdict] += 1
            print(f"{question['id']:>4} {question['level']:<6} {verdict:<9} {answer}", flush=True)
    for levels in *([level] for level in LEVELS), LEVELS:
        counts = Counter(verdict for level, verdict in verdicts.elements() if level in levels)
        if total := counts.total():
            share = counts["right"] / total
            print(f"{', '.join(levels)}: {share:.0%} right of {total} {dict(counts)}")


if __name__ == "__main__":
    main()
