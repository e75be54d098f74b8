"""What version 1 stored with a model opens, and its paused runs go on. Never regenerate it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import research
from harness.scripted_crew import SUMS_REVENUE, plan

STORED = Path(__file__).with_name("crew_of_version_1")


@pytest.fixture
def stored(home):
    shutil.copytree(STORED, home)
    for name in ("citecrew", "steps"):
        with closing(sqlite3.connect(home / f"{name}.sqlite")) as database:
            database.executescript((home / f"{name}.sql").read_text(encoding="utf-8"))
    return {run["question"]: run for run in research.runs()}


@pytest.mark.parametrize("question", ["Margin by region", "Why do margins differ?"])
def test_a_crews_answer_opens_and_can_be_rewritten_with_its_citations(stored, crew, question):
    old = research.resume(stored[question]["run"]).report()
    assert old.claims[0].text == "South has the lowest margin, at 20.0%."
    model = crew(understand=plan(), write="South: {20%|C1.B1}.")
    new = research.ask("Shorter", conversation=old.conversation)
    assert "at 20.0%. [C1.A1] [C1.B1]" in model.asked["write"][0].text
    assert (new.claims[0].support, new.evidence[0].key) == ("computed", old.evidence[0].key)


def test_its_definitions_still_apply(stored, crew):
    model = crew(**SUMS_REVENUE)
    research.ask("And by segment?", conversation=stored["Margin by region"]["conversation"])
    assert "In force: Margin is profit over revenue" in model.asked["understand"][0].text


@pytest.mark.parametrize(
    "question", ["What drives margin?", "Margin for each region", "What drives revenue?"]
)
def test_a_paused_run_goes_on_to_its_end(stored, crew, question):
    crew(**SUMS_REVENUE)
    report = research.resume(stored[question]["run"]).report()
    assert report.pause
    for _ in range(4):
        report = research.resume(report.run, "approve").report() if report.pause else report
    # The last has no model, and four rows are too few for the built-in tests.
    assert report.claims or report.message == "The table has too few rows or figures to examine."
    assert report.status == ("not_found" if question == "What drives revenue?" else "answered")


def test_a_bundle_replays():
    replayed = research.replay(STORED / "answer.zip")
    assert {check.kind for check in replayed.checks} == {"file", "claim", "computation"}
    assert replayed.differences == []
