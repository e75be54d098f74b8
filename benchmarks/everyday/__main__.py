"""Put everyday questions to the no-key mode: right, right after a click, declined or wrong."""

import argparse
import contextlib
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import research
from agents.draft import Draft
from benchmarks.everyday.scoring import Question, Verdict, judge
from benchmarks.everyday.tables import write_tables

MODEL_AND_STORE_SETTINGS = ("CITECREW_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "OLLAMA_")


@contextlib.contextmanager
def empty_home() -> Iterator[Path]:
    """Work in a temporary folder, away from the person's store, keys and `.env`."""
    for name in [name for name in os.environ if name.startswith(MODEL_AND_STORE_SETTINGS)]:
        del os.environ[name]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
    ):
        os.environ["CITECREW_HOME"] = str(Path(folder, "home"))
        yield Path(folder)


def attempt(question: Question, path: Path, conversations: dict[str, str]) -> tuple[Verdict, str]:
    """Ask one turn, and return its verdict with an account of what came back."""
    known = conversations.get(question.conversation)
    try:
        report = research.ask(
            question.question, files=[] if known else [path], conversation=known, web="off"
        )
    except Exception as error:  # A crash is one wrong answer, not the end of the measurement.
        return "wrong", f"  raised:   {error!r}"
    conversations[question.conversation] = report.conversation
    said = report.claims[0].text if report.claims else report.message
    account = (
        f"  reading:  {report.reading}\n  {report.status}: {said}\n  offered:  {report.choices}"
    )
    verdict = judge_report(question, report)
    for choice in report.choices if verdict == "declined" and question.expected else ():
        clicked = research.ask(choice, conversation=report.conversation, web="off")
        if judge_report(question, clicked) == "right":
            return "one click", account
    return verdict, account


def judge_report(question: Question, report: Draft) -> Verdict:
    results = report.computations
    return judge(question, report.status, results, report.claims[0].text if report.claims else "")


def show_miss(question: Question, verdict: Verdict, account: str) -> None:
    wanted = "; ".join(
        " ".join([*number.labels, f"{number.value:.8g}"]) for number in question.expected
    )
    print(f"{verdict.upper()} [{question.conversation}] {question.question}")
    print(f"  expected: {wanted}\n{account}\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everyday", description=__doc__)
    parser.add_argument(
        "--questions",
        type=Path,
        metavar="FILE",
        default=Path(__file__).with_name("questions.jsonl"),
    )
    parser.add_argument("--tables", type=Path, help="the folder of the files that they name")
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    if not arguments.questions.is_file():
        parser.error(f"There is no file {arguments.questions}. Name one with --questions.")
    lines = arguments.questions.read_text(encoding="utf-8").splitlines()
    questions = [Question.model_validate_json(line) for line in lines if line.strip()]

    tables = arguments.tables and arguments.tables.resolve()
    verdicts: Counter[tuple[bool, str]] = Counter()
    conversations: dict[str, str] = {}
    with empty_home() as folder:
        paths = (
            {it.table: tables / it.table for it in questions} if tables else write_tables(folder)
        )
        for question in questions:
            verdict, account = attempt(question, paths[question.table], conversations)
            verdicts[bool(question.expected), verdict] += 1
            if arguments.show and verdict != ("right" if question.expected else "declined"):
                show_miss(question, verdict, account)
    for has_answer, title in ((True, "answerable"), (False, "unanswerable")):
        counts = {name: verdicts[has_answer, name] for name in get_args(Verdict)}
        told = ", ".join(f"{count} {name}" for name, count in counts.items())
        print(f"{sum(counts.values())} {title}: {told}")


if __name__ == "__main__":
    main()
