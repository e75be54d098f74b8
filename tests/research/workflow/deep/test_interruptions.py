import os
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

import research
from tests.support.deep_crew import BRIEF, ON_DISCOUNTS, quote_the_best
from tests.support.scripted_model import refusal

PROJECT = Path(__file__).parents[4]
FIRST_FINDING = "Discounting explained falling margins in 27% of the cases reviewed."


@pytest.fixture
def stalled(web, crew):
    """A crew that hangs on its second step until `release` is set."""
    reached, release = threading.Event(), threading.Event()

    def write(prompt):
        if "Question: Do price" in prompt:
            reached.set()
            release.wait(60)
        return quote_the_best(prompt)

    model = crew(plan={"steps": [ON_DISCOUNTS]}, write=write)
    model.reached, model.release = reached, release
    yield model
    release.set()


@pytest.mark.timeout(600)
@pytest.mark.skipif(sys.platform != "linux", reason="It forks a process that is already warm.")
def test_a_run_killed_at_every_step_gives_the_same_report(web, sales, crew, tmp_path):
    model = crew()
    whole = research.ask(BRIEF, files=[sales], depth="deep", refresh=True)
    steps, prompts, searches = research.runs()[0]["steps"], Counter(model.prompts), web.searched()
    model.prompts.clear()
    web.calls.clear()

    ended = subprocess.run(
        [sys.executable, "-m", "tests.support.killer", BRIEF, sales],
        env=os.environ | {"CITECREW_HOME": str(tmp_path / "other"), "PYTHONPATH": str(PROJECT)},
        capture_output=True,
        text=True,
    )
    assert ended.stdout, ended.stderr
    resumed = research.Report.model_validate_json(ended.stdout)
    kills = Path("kills.txt").read_text().splitlines()
    assert {f"{number} {name}" for number, name in enumerate(steps, 1)} < set(kills)
    assert (resumed.status, resumed.title, resumed.blocks) == (
        "answered",
        whole.title,
        whole.blocks,
    )
    assert Counter(model.prompts) == prompts
    assert sorted(web.searched()) == sorted(searches)


def test_stop_keeps_the_finished_sections_and_the_run_can_go_on(stalled):
    handle = research.start(BRIEF, depth="deep")
    assert stalled.reached.wait(60)
    handle.stop()
    report = handle.report()
    assert (report.status, report.claims[0].text) == ("cancelled", FIRST_FINDING)
    assert report.unanswered == ["Do price increases restore margins?"]
    stalled.release.set()
    assert research.resume(handle.id).report().status == "answered"
    assert len(stalled.asked("plan")) == 1


def test_the_time_limit_ends_in_a_partial_report(stalled, monkeypatch):
    stalled.release.set()
    research.ask(BRIEF, depth="deep")  # so that loading libraries does not use up the time
    stalled.release.clear()
    monkeypatch.setenv("CITECREW_MAX_SECONDS", "6")
    report = research.ask(BRIEF, depth="deep")
    assert (report.status, report.claims[0].text) == ("partial", FIRST_FINDING)
    assert "limit of 6 seconds" in report.message


@pytest.mark.parametrize(("setting", "limit"), [("MODEL_CALLS", "2"), ("TOKENS", "200")])
def test_a_limit_on_the_model_ends_in_a_partial_report(web, crew, monkeypatch, setting, limit):
    monkeypatch.setenv(f"CITECREW_MAX_{setting}", limit)
    model = crew(plan={"steps": [ON_DISCOUNTS]})
    report = research.ask(BRIEF, depth="deep")
    assert (report.status, report.claims[0].text) == ("partial", FIRST_FINDING)
    assert f"limit of {limit}" in " ".join(report.notices)
    assert len(model.prompts) == 2


def test_a_model_that_goes_away_leaves_what_was_found(web, crew):
    crew(plan={"steps": [ON_DISCOUNTS]}, revise=refusal(401, "No such key"))
    report = research.ask(BRIEF, depth="deep")
    assert (report.status, report.claims[0].text) == ("partial", FIRST_FINDING)
    assert "refused the API key" in report.message


def test_a_branch_keeps_the_work_and_writes_the_report_anew(web, crew):
    model = crew(plan={"steps": [ON_DISCOUNTS]})
    first = research.ask(BRIEF, depth="deep")
    branch = research.resume(first.run, from_step="write the report").report()
    assert (branch.blocks, branch.usage.model_calls) == (first.blocks, 1)
    assert len(model.asked("refine")) == 2
