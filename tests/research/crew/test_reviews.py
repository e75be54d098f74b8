"""Each review mode and each decision, with a model."""

import pytest

import research
from agents.request import Request
from harness.loopback import Reply
from harness.scripted_crew import (
    BY_REGION,
    FINDS_HEIGHT,
    HEIGHT,
    SUMS_REVENUE,
    call,
    plan,
    step,
)
from research import services
from research.settings import load_settings
from research.workspace import Workspace
from tools.sandbox.pool import Sandbox

QUESTION = "Revenue by region?"
ON_HEIGHT = step("web", "How tall is it?", searches=["Skerry Point"])
ON_REGIONS = step("data", "Total revenue by region")


def go(report, action, text=""):
    return research.resume(report.run, action, text).report()


def approve_all(report):
    kinds = []
    while report.pause:
        kinds.append(report.pause.kind)
        report = go(report, "approve")
    return kinds, report


@pytest.mark.parametrize("depth", ["standard", "deep"])
@pytest.mark.parametrize(
    ("mode", "pauses"),
    [
        ("plan", ["plan"]),
        ("error", []),
        ("plan-and-answer", ["plan", "answer"]),
        ("all", ["plan", "code", "answer"]),
    ],
)
def test_each_mode_pauses_where_it_says_and_repeats_no_call(
    crew, lighthouses, sales_csv, depth, mode, pauses
):
    model = crew(**SUMS_REVENUE | {"understand": plan(ON_HEIGHT, ON_REGIONS)})
    kinds, report = approve_all(research.ask(QUESTION, files=[sales_csv], depth=depth, review=mode))
    assert (kinds, report.status) == (pauses, "answered")
    assert len(model.prompts) == len(set(model.prompts))
    assert len(lighthouses.calls_to("/search")) == 1


def test_the_searches_of_a_single_question_can_be_guided_edited_or_skipped(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    paused = go(research.ask(HEIGHT, review="plan"), "reply", "Try its reef")
    assert "Their guidance: Try its reef" in model.asked["understand"][1].text
    assert go(paused, "edit", "granite reef\n").status == "answered"
    assert [it.query["q"] for it in lighthouses.calls_to("/search")] == ["granite reef"]
    model.script["write"] = "Without a search I cannot say."
    assert go(research.ask(HEIGHT, review="plan"), "skip").usage.searches == 0


def test_the_supervisor_keeps_to_the_plan_that_the_person_agreed(crew, lighthouses, sales_csv):
    stubborn = {"drop": [1], "add": [ON_HEIGHT]}
    understood = plan(ON_HEIGHT, ON_REGIONS, hypotheses=["North leads."])
    model = crew(**SUMS_REVENUE | {"understand": understood, "supervise": stubborn})
    paused = research.ask(QUESTION, files=[sales_csv], depth="deep", review="plan")
    assert paused.pause.content.splitlines() == [
        "Hypotheses", "- North leads.", "", "Steps",
        "1. search: How tall is it? | Skerry Point", "2. code: Total revenue by region",
    ]  # fmt: skip
    report = go(paused, "edit", "code: Total revenue by region\nthen chart: Revenue by segment")
    assert (report.status, lighthouses.calls) == ("answered", [])
    assert "Revenue by segment\nShow it as a chart" in model.asked["code"][1].text


def test_a_plan_can_be_rejected_or_skipped(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    assert go(research.ask(HEIGHT, depth="deep", review="plan"), "reject").status == "cancelled"
    _, report = approve_all(go(research.ask(HEIGHT, depth="deep", review="plan"), "skip"))
    assert (report.status, model.asked["supervise"]) == ("answered", [])


def test_a_models_code_can_be_regenerated_guided_edited_and_skipped(crew, sales_csv):
    model = crew(
        **SUMS_REVENUE
        | {
            "code": lambda asked: call(
                "run_code", code=BY_REGION + " " * asked.turn, title="Revenue", final=True
            ),
            "write": "North: {C1.B1}.",
        }
    )
    paused = research.ask(QUESTION, files=[sales_csv], review="all")
    paused = go(go(paused, "regenerate"), "reply", "use the largest")
    _, again, guided = model.asked["code"]
    assert ("another approach" in again.last, "use the largest" in guided.last) == (True, True)
    edited = BY_REGION.replace("sum()", "max()")
    report = go(go(paused, "edit", edited), "approve")
    assert (report.evidence[0].code, report.claims[0].text) == (edited, "North: 1,200.")
    skipped = go(research.ask(QUESTION, files=[sales_csv], review="all"), "skip")
    assert (skipped.status, skipped.message) == ("cancelled", "You skipped this step.")


def test_code_that_only_looks_is_reviewed_too(crew, sales_csv):
    crew(**SUMS_REVENUE | {"code": call("look", code="sales.head()")})
    paused = research.ask(QUESTION, files=[sales_csv], review="all")
    assert paused.pause.content == "sales.head()"
    assert go(paused, "reject").message == "You rejected the code."


def test_failed_code_waits_for_the_person(crew, sales_csv):
    broken = call("run_code", code="result = sales['lost']", title="Lost", final=True)
    crew(**SUMS_REVENUE | {"code": [broken, SUMS_REVENUE["code"]]})
    paused = research.ask(QUESTION, files=[sales_csv], review="error")
    assert (paused.pause.kind, paused.pause.content) == ("error", "result = sales['lost']")
    still_wrong = go(paused, "edit", "result = 1 / 0")
    assert "ZeroDivisionError" in still_wrong.message
    assert go(still_wrong, "approve").status == "answered"


def test_a_failed_search_can_be_tried_again(crew, lighthouses):
    crew(**FINDS_HEIGHT)
    search, lighthouses.routes["/search"] = lighthouses.routes["/search"], Reply("Not here.", 404)
    paused = research.ask(HEIGHT, review="error")
    lighthouses.routes["/search"] = search
    assert (paused.pause.kind, go(paused, "regenerate").status) == ("error", "answered")


def test_pauses_of_steps_side_by_side_come_one_at_a_time(crew, sales_csv):
    def code(asked):
        column = "segment" if "revenue by segment" in asked.text else "region"
        return call("run_code", code=BY_REGION.replace("region", column), title="Sums", final=True)

    steps = [ON_REGIONS, step("data", "Total revenue by segment")]
    crew(understand=plan(*steps), code=code, write="Enterprise made {1,990|C1.B1}.")
    first = go(research.ask(QUESTION, files=[sales_csv], depth="deep", review="all"), "approve")
    second = go(first, "skip")
    assert ("region" in first.pause.content, "segment" in second.pause.content) == (True, True)
    _, report = approve_all(second)
    assert (report.status, report.unanswered) == ("partial", [ON_REGIONS["task"]])


def test_an_answer_that_is_sent_back_is_revised_with_its_evidence(crew, sales_csv):
    model = crew(**SUMS_REVENUE)
    paused = research.ask(QUESTION, files=[sales_csv], review="plan-and-answer")
    model.script |= {"understand": plan(), "write": "North: {1,500|C1.B1}."}
    report = go(go(paused, "reply", "Make it shorter"), "approve")
    assert (report.question, report.claims[0].text) == (QUESTION, "North: 1,500.")
    assert (len(model.asked["code"]), len(report.evidence)) == (1, 1)


@pytest.fixture
def unconfined(monkeypatch):
    sandbox = Sandbox(confine=False)
    monkeypatch.setattr(services, "sandbox", lambda settings: sandbox)
    yield
    sandbox.close()


def test_unconfined_code_runs_only_once_the_person_agrees_for_the_conversation(
    crew, sales_csv, unconfined
):
    model = crew(**SUMS_REVENUE)
    workspace, request = Workspace(load_settings()), Request(question=QUESTION, is_attended=True)
    paused = workspace.wait(workspace.ask(workspace.new_conversation(), request, [sales_csv]))
    assert ("cannot confine code" in paused.message, model.asked["code"]) == (True, [])
    assert go(paused, "approve").status == "answered"
    assert workspace.wait(workspace.ask(paused.conversation, request)).status == "answered"


@pytest.mark.parametrize("hosted", ["true", "false"])
def test_where_nobody_can_be_asked_only_typed_analyses_run(
    crew, sales_csv, unconfined, monkeypatch, hosted
):
    monkeypatch.setenv("CITECREW_HOSTED", hosted)
    typed = '{"table": "sales", "measures": [{"aggregate": "sum", "column": "revenue"}]}'
    turns = [SUMS_REVENUE["code"], call("analyse", plan=typed, final=True)]
    crew(**SUMS_REVENUE | {"code": turns, "write": "It is {C1.A1}."})
    report = research.ask(QUESTION, files=[sales_csv])
    assert (report.claims[0].text, len(report.evidence)) == ("It is 2,840.", 1)
    assert "only built-in analyses" in " ".join(report.notices)
