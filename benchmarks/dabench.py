"""InfiAgent-DABench with no model: how many questions are answered rightly, declined or wrong.

Only the question is asked; its separate constraints are not shown. An answer is right if each
expected number, as rounded there, is a cell that the takeaway cites, and each expected name opens
the takeaway's list. A yes or no, or any other word that is not a cell, has to be read: those
answers count as "to read" and are printed with --show.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from agents.draft import Draft
from harness.table_questions import Asker, cited_cells, takeaway
from tools.evidence import Cell

NUMBER = re.compile(r"-?\d+(\.(\d+))?")


def matches(cell: Cell, expected: str) -> bool:
    number = NUMBER.fullmatch(expected.strip())
    if number and isinstance(cell, int | float):
        return abs(cell - float(expected)) <= 0.5001 * 0.1 ** len(number[2] or "")
    return str(cell).casefold() == expected.casefold()


def verdict(draft: Draft, question: dict[str, Any]) -> str:
    if draft.status != "answered":
        return "declined"
    cells = cited_cells(draft)
    first_name = [cell for cell in cells if isinstance(cell, str)][:1]
    missed = [
        expected
        for _, expected in question["answers"]
        if not any(
            matches(it, expected) for it in (cells if NUMBER.fullmatch(expected) else first_name)
        )
    ]
    if any(NUMBER.fullmatch(expected) for expected in missed):
        return "wrong"
    return "right" if not missed else "wrong" if question["plain"] else "to read"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dabench", description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    folder = arguments.data / "dabench"
    counts: dict[str, Counter[str]] = {"plain": Counter(), "other": Counter()}
    with Asker() as asker:
        for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines():
            question = json.loads(line)
            draft = asker.ask(question["question"], folder / question["file"])
            found = verdict(draft, question)
            counts["plain" if question["plain"] else "other"][found] += 1
            if arguments.show and found != "right" and (question["plain"] or found != "declined"):
                print(f"{found.upper()} {question['question']}\n  expected: {question['answers']}")
                print(f"  {draft.message or takeaway(draft)}")
    for name, count in counts.items():
        total = count.total()
        print(
            name,
            "·",
            ", ".join(
                f"{it} {count[it]} of {total} ({count[it] / total:.0%})" for it in sorted(count)
            ),
        )


if __name__ == "__main__":
    main()
