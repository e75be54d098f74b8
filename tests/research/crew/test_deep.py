"""A deep run and the executive report are the same crew, with a supervisor."""

import os
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest
from docx import Document

import research
from harness.app import ROOT
from harness.scripted_crew import BY_REGION, SUMS_REVENUE, call, object_to, plan, step
from harness.scripted_model import refusal
from research.examples import write_sales

BRIEF = "Why does North lead, and how tall is Skerry Point?"
ON_HEIGHT = step("web", "How tall is Skerry Point?", searches=["Skerry Point"])
AGAIN = "result = {'1': sales.query('region == \"North\"').revenue.sum()}"


def write(asked):
    return (
        "# North and the tower\n\nNorth made {1,500|C1.B1}.\n\n## The tower\n\n"
        f"It rises 41 metres {asked.cite('is 41 metres tall')}."
    )


@pytest.fixture
def model(crew, lighthouses):
    return crew(
        understand=plan(step("data", "Revenue by region"), hypotheses=["North leads."]),
        code=[
            call("look", code="sales.shape"),
            call("run_code", code=BY_REGION, title="Sums"),
            "C1",
        ],
        supervise={"add": [ON_HEIGHT]},
        research=[call("search", query="granite reef"), "That is all."],
        write=write,
        recompute=call("run_code", code=AGAIN, title="Again", final=True),
    )


def test_the_supervisor_adds_a_step_once_and_the_figures_are_worked_out_twice(model, sales_csv):
    run = research.start(BRIEF, files=[sales_csv], depth="deep", outline=["The tower"])
    checklists = [event.text for event in run if event.kind == "plan"]
    report = run.report()
    assert (report.status, report.title) == ("answered", "North and the tower")
    assert "agrees on 1,500" in report.markdown
    assert "✓ search: How tall is Skerry Point?" in checklists[-1]
    assert "North | 1500" in model.asked["supervise"][0].text
    [asked] = model.asked["write"]
    assert ("in this order: The tower" in asked.text, "North leads." in asked.text) == (True, True)


def test_independent_steps_run_side_by_side(model, sales_csv):
    meeting = threading.Barrier(2, timeout=60)

    def meet(reply):
        return lambda asked: (meeting.wait(), reply)[1]

    model.script |= {
        "understand": plan(ON_HEIGHT, step("data")),
        "research": meet("Done."),
        "code": meet(SUMS_REVENUE["code"]),
    }
    for depth in ("standard", "deep"):
        assert research.ask(BRIEF, files=[sales_csv], depth=depth).status == "answered"


@pytest.mark.timeout(600)
@pytest.mark.skipif(sys.platform != "linux", reason="It forks a process that is already warm.")
def test_a_run_killed_at_every_step_gives_the_same_report(model, lighthouses, sales_csv, tmp_path):
    def searched():
        return sorted(it.query["q"] for it in lighthouses.calls_to("/search"))

    whole = research.ask(BRIEF, files=[sales_csv], depth="deep", refresh=True)
    steps, prompts, searches = research.runs()[0]["steps"], Counter(model.prompts), searched()
    model.prompts.clear()
    lighthouses.calls.clear()
    ended = subprocess.run(
        [sys.executable, "-m", "tests.support.killer", BRIEF, sales_csv],
        env=os.environ | {"CITECREW_HOME": str(tmp_path / "other"), "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert ended.stdout, ended.stderr
    resumed = research.Report.model_validate_json(ended.stdout)
    kills = Path("kills.txt").read_text().splitlines()
    assert {f"{number} {name}" for number, name in enumerate(steps, 1)} < set(kills)
    assert (resumed.status, resumed.markdown.split("As of")[0]) == (
        "answered",
        whole.markdown.split("As of")[0],
    )
    assert (Counter(model.prompts), searched()) == (prompts, searches)


def test_stop_keeps_what_was_found_and_the_run_can_go_on(model, sales_csv):
    reached, release = threading.Event(), threading.Event()
    model.script["research"] = lambda asked: (reached.set(), release.wait(60), "That is all.")[2]
    handle = research.start(BRIEF, files=[sales_csv], depth="deep")
    assert reached.wait(60)
    handle.stop()
    report = handle.report()
    release.set()
    assert (report.status, "| North | 1,500 |" in report.markdown) == ("cancelled", True)
    assert research.resume(handle.id).report().status == "answered"
    assert (len(model.asked["understand"]), len(model.asked["code"])) == (1, 3)


def test_a_model_that_goes_away_leaves_what_was_found(model, sales_csv):
    model.script["write"] = refusal(401, "No such key")
    report = research.ask(BRIEF, files=[sales_csv], depth="deep")
    assert (report.status, "| North | 1,500 |" in report.markdown) == ("partial", True)
    assert "refused the API key" in report.message


def test_a_branch_keeps_the_work_and_writes_anew(model, sales_csv):
    first = research.ask(BRIEF, files=[sales_csv], depth="deep")
    branch = research.resume(first.run, from_step="write").report()
    assert (branch.blocks, branch.usage.model_calls) == (first.blocks, 3)


def test_the_crew_follows_up_the_examination_and_writes_the_executive_report(crew, tmp_path):
    code = call("run_code", code="result = {'orders': len(sales)}", title="Orders", final=True)

    def write(asked):
        return f"# Sales\n\nThere are {{{asked.id_of('len(sales)}')}.A1}} orders."

    model = crew(code=code, write=write)
    report = research.executive_report([write_sales(tmp_path)])
    assert (report.status, report.written_by) == ("answered", "crew")
    assert [block.kind for block in report.blocks] == ["paragraph"]
    assert "What matters most" in model.asked["code"][0].text
    research.export(report, tmp_path / "report.docx")
    assert "len(sales)" not in " ".join(
        it.text for it in Document(tmp_path / "report.docx").paragraphs
    )


@pytest.mark.parametrize("shares", ["true", "false"])
def test_without_a_usable_model_the_built_in_executive_report_stands(
    crew, sales_csv, monkeypatch, shares
):
    monkeypatch.setenv("CITECREW_SHARE_VALUES", shares)
    model = crew(code="", write="")
    report = research.executive_report([sales_csv])
    assert (report.written_by, bool(report.notices)) == ("built-in", True)
    assert bool(model.prompts) == (shares == "true")


def test_a_doubted_sentence_is_kept_out_of_the_executive_reports_text(crew, sales_csv):
    crew(
        code=call("run_code", code="result = {'orders': len(sales)}", title="Orders", final=True),
        write=lambda asked: f"There are {{{asked.id_of('len(sales)}')}.A1}} orders. Ads did it.",
        review=object_to("Ads", "Untested.", "partly"),
    )
    report = research.executive_report([sales_csv])
    assert [(it.text, it.reason) for it in report.withheld] == [("Ads did it.", "Untested.")]
    assert len(report.sentences) == 1
