"""Each review mode and each decision, with no model."""

import json
import subprocess
import sys
from pathlib import Path

import research
from harness.loopback import Reply

WHY = "Why do margins fall: discounting and supplier contracts"
QUESTION = "How often does discounting explain falling margins?"
OWN_CODE = "result = int(sales.units.max())"


def go(report, action, text=""):
    return research.resume(report.run, action, text).report()


def approve_all(report):
    kinds = []
    while report.pause:
        kinds.append(report.pause.kind)
        report = go(report, "approve")
    return kinds, report


def test_a_plan_is_edited_from_a_fresh_process(web):
    paused = research.ask(WHY, depth="deep", review="plan")
    assert "search: Why do margins fall: Discounting" in paused.pause.content
    Path("plan.md").write_text("Hypotheses:\n* Prices lag.\n\nSteps\n- Price increases | churn\n")
    command = ["resume", paused.run, "--edit", "plan.md", "--json"]
    script = "import sys, ui.cli; sys.exit(ui.cli.main(sys.argv[1:]))"
    ended = subprocess.run(
        [sys.executable, "-c", script, *command], capture_output=True, check=True
    )
    report = json.loads(ended.stdout)
    assert report["status"] == "partial"
    assert "Open: Prices lag." in report["markdown"]
    assert web.searched()[1:] == ["churn"]


def test_the_built_in_plan_follows_guidance(web):
    paused = research.ask(WHY, depth="deep", review="plan")
    paused = go(go(paused, "reply", "leave out discounting"), "reply", "Also look at churn")
    assert "Discounting" not in paused.pause.content
    assert paused.pause.content.endswith("Churn")
    unchanged = go(paused, "edit", "Steps")
    assert (unchanged.pause.content, "no steps" in unchanged.message) == (
        paused.pause.content,
        True,
    )
    assert "## Churn" in go(unchanged, "approve").markdown


def test_rejecting_a_plan_ends_the_run_and_skipping_it_gives_a_single_answer(web):
    rejected = go(research.ask(WHY, depth="deep", review="plan"), "reject")
    assert (rejected.status, rejected.message) == ("cancelled", "You rejected the plan.")
    assert len(web.searched()) == 1
    _, skipped = approve_all(go(research.ask(WHY, depth="deep", review="plan"), "skip"))
    assert (skipped.status, skipped.title) == ("partial", "")


def test_a_built_in_report_is_revised_too(web):
    paused = go(research.ask(WHY, depth="deep", review="plan-and-answer"), "approve")
    assert "## Discounting" in paused.markdown
    report = go(go(paused, "reply", "Drop the section on discounting"), "skip")
    assert (report.status, "## Discounting" in report.markdown) == ("partial", False)


def test_a_finished_report_is_revised_without_starting_again(web):
    first = research.ask(WHY, depth="deep")
    searches = len(web.searched())
    revised = go(first, "reply", "Add a section on churn")
    assert (revised.title, "## Churn" in revised.markdown) == (first.title, True)
    assert len(web.searched()) == searches + 1


def test_the_code_of_an_examination_is_reviewed_piece_by_piece(sales):
    paused = research.ask("Why did margins fall?", files=[sales], depth="deep", review="all")
    paused = go(paused, "approve")
    assert paused.pause.kind == "code"
    following = go(paused, "approve")
    assert following.pause.content not in ("", paused.pause.content)
    assert go(following, "reject").message == "You rejected the code."


def test_the_searches_of_a_single_question_wait_for_the_person(web):
    paused = research.ask(QUESTION, review="plan")
    assert (paused.pause.kind, web.calls) == ("plan", [])
    report = go(go(paused, "regenerate"), "edit", "discounting cases\n")
    assert (report.status, web.searched()[0]) == ("answered", "discounting cases")


def test_searches_can_be_guided_or_skipped(web):
    paused = go(research.ask(QUESTION, review="plan"), "reply", "in retail")
    assert "in retail" in paused.pause.content
    assert (go(paused, "skip").claims, web.calls) == ([], [])


def test_the_built_in_coders_code_is_reviewed(sales):
    def paused():
        return research.ask("Total revenue by region", files=[sales], review="all")

    assert "groupby" in paused().pause.content
    assert approve_all(paused())[0] == ["code", "answer"]
    assert go(paused(), "edit", OWN_CODE).claims[0].text == "The result is 14."
    assert "Enterprise" in go(paused(), "reply", "only Enterprise").pause.content
    assert go(paused(), "regenerate").pause.kind == "code"
    assert go(paused(), "skip").message == "You skipped this step."


def test_a_failed_search_can_be_tried_again_or_accepted(web):
    search, web.routes["/search"] = web.routes["/search"], Reply("Not here.", 404)
    assert go(research.ask(QUESTION, review="error"), "approve").status == "failed"
    paused = research.ask(QUESTION, review="error")
    assert paused.pause.kind == "error"
    web.routes["/search"] = search
    assert "27%" in go(paused, "regenerate").markdown


def test_a_failed_step_of_a_deep_run_can_be_reworded(sales):
    paused = research.ask("Why did margins fall?", files=[sales], depth="deep", review="all")
    paused = go(paused, "edit", "code: Total turnips by region")
    assert (paused.pause.kind, paused.pause.content) == ("error", "Total turnips by region")
    _, report = approve_all(go(paused, "edit", "Total units by region"))
    assert (report.status, "units" in report.claims[0].text) == ("answered", True)


def test_a_single_answer_is_sent_back_or_rejected(sales):
    paused = research.ask("Total revenue by region", files=[sales], review="plan-and-answer")
    revised = go(paused, "reply", "only Enterprise")
    assert "Enterprise" in revised.claims[0].text
    kept = go(revised, "reply", "with more panache")
    assert (kept.blocks, "earlier one" in kept.message) == (revised.blocks, True)
    assert go(kept, "reject").status == "cancelled"
