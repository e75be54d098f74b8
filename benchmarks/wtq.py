"""WikiTableQuestions with no model: how many are answered, and how many of those rightly.

Most of these questions lie outside the grammar, so this measures whether it knows when to decline.
An answer is right if the takeaway's first sentence gives the expected values and no rival to them.
A comparison given in place of a yes or a no counts as wrong, even if it settles the question.
"""

import argparse
import contextlib
import json
import re
from datetime import datetime
from pathlib import Path

from agents.draft import Draft
from harness.table_questions import Asker, cited_cells, claims, takeaway
from tools.evidence import Cell, Computation
from tools.tables.names import words


def normal(value: Cell) -> float | str:
    text = str(value).strip()
    with contextlib.suppress(ValueError):
        text = datetime.strptime(text, "%B %d, %Y").date().isoformat()  # noqa: DTZ007
    number = re.fullmatch(r"[$€£]?(-?[\d,]*\.?\d+)(%| [a-z]+)?", text)
    return round(float(number[1].replace(",", "")), 2) if number else " ".join(words(text.lower()))


def is_right(draft: Draft, answers: list[str]) -> bool:
    expected = {normal(answer) for answer in answers}
    cells = cited_cells(draft)[: len(claims(draft)[0].citations[0].cells)]
    given = [normal(cell) for cell in cells]
    text = claims(draft)[0].text
    if text.endswith("with more in the table.") and isinstance(
        found := draft.evidence[0], Computation
    ):
        given = [normal(row[0]) for row in found.rows]
    if " a difference of " in text:
        wanted = next(iter(expected))
        return isinstance(given[2], float) and abs(given[2]) == wanted
    if ", and " in text and " lowest (" in text:
        given = given[:2]
    names = {value for value in given if isinstance(value, str)}
    if all(isinstance(value, str) for value in expected):
        return names == expected
    return expected <= set(given) and len(given) <= 2 * len(expected)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wtq", description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="list the wrong answers")
    arguments = parser.parse_args()
    folder = arguments.data / "wtq"
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    answered = right = 0
    with Asker() as asker:
        for question in map(json.loads, lines):
            draft = asker.ask(question["question"], folder / question["file"])
            if draft.status != "answered":
                continue
            answered += 1
            if is_right(draft, question["answers"]):
                right += 1
            elif arguments.show:
                print(f"{question['question']} {question['answers']}\n  {draft.reading}")
                print(f"  {takeaway(draft)}")
    print(f"answered {answered} of {len(lines)} ({answered / len(lines):.1%})")
    print(f"right    {right} of {answered} ({right / max(answered, 1):.1%})")


if __name__ == "__main__":
    main()
