"""Nothing that the writer wrote vanishes, and nothing is passed unread."""

import pytest
from docx import Document

import research
from agents.request import Request
from harness.scripted_crew import (
    BY_REGION,
    FINDS_HEIGHT,
    HEIGHT,
    SUMS_REVENUE,
    call,
    object_to,
    plan,
)
from research.editing import edit_sentence
from research.exports.html import render_answer
from research.settings import load_settings
from research.workspace import Workspace

TRUE, FALSE = "North made {1,500|C1.B1}.", "South made {999|C1.B2}."


@pytest.fixture
def ask(crew, sales_csv):
    def ask(**script):
        ask.model = crew(**SUMS_REVENUE | script)
        return research.ask("Revenue by region?", files=[sales_csv])

    return ask


def test_a_failed_proof_goes_back_with_its_reason_and_the_evidence(ask):
    report = ask(write=f"{TRUE} {FALSE}", correct="2: South made {850|C1.B2}.")
    [sent] = ask.model.asked["correct"]
    assert "It says “999” where the result has 850" in sent.text
    assert "South | 850" in sent.text
    assert ([it.text for it in report.claims], report.withheld) == (
        ["North made 1,500.", "South made 850."],
        [],
    )


def test_a_second_failure_is_listed_with_its_reason_in_every_rendering(ask, tmp_path):
    report = ask(write=f"{TRUE} {FALSE}")
    reason = "It says “999” where the result has 850."
    assert report.to_dict()["withheld"] == [{"text": "South made 999.", "reason": reason}]
    assert (report.status, len(report.claims)) == ("answered", 1)
    research.export(report, tmp_path / "answer.docx")
    printed = " ".join(part.text for part in Document(tmp_path / "answer.docx").paragraphs)
    for shown in (report.markdown, render_answer(report), printed):
        assert f"“South made 999.” {reason}" in shown


def test_an_answer_that_is_itself_withheld_is_not_answered(ask):
    report = ask(write=f"{FALSE} {TRUE}")
    assert (report.status, "not a full answer" in report.message) == ("partial", True)


def test_the_analyst_sees_all_that_the_writer_saw_and_its_objection_goes_back(ask):
    objection = object_to("profit", "The column is revenue.")
    report = ask(write="North's profit is {1,500|C1.B1}.", review=objection, correct=f"1: {TRUE}")
    assert all(BY_REGION in it.text and "West | 490" in it.text for it in ask.model.asked["review"])
    assert "FAILED: The column is revenue." in ask.model.asked["correct"][0].text
    assert (report.status, report.claims[0].text) == ("answered", "North made 1,500.")


@pytest.mark.parametrize(("verdict", "kept"), [("partly", 2), ("unsupported", 1)])
def test_what_the_analyst_still_doubts_is_marked_or_withheld(ask, verdict, kept):
    report = ask(
        write=f"{TRUE} Discounts caused it.", review=object_to("Discounts", "Untested.", verdict)
    )
    assert (len(report.sentences), len(report.withheld)) == (kept, 2 - kept)
    assert "Discounts caused it." in report.markdown
    assert "Untested" in report.markdown


def test_a_line_that_the_analyst_passed_over_is_unchecked(ask):
    report = ask(write=f"{TRUE} West made {{490|C1.B3}}.", review={"holds": [1], "answered": "yes"})
    assert [claim.support for claim in report.claims] == ["computed", "unchecked"]


def test_a_typed_value_is_not_computed(ask):
    code = "result = {'rows': len(sales), 'total': 5120}"
    turns = [call("run_code", code=code, title="Total", final=True), "Use C1."]
    report = ask(code=turns, write="Revenue is {5,120|C1.B1}. It has {6|C1.A1} rows.\n\n[table C1]")
    assert "Typed into the code" in ask.model.asked["code"][1].last
    assert (report.status, [it.text for it in report.claims]) == ("partial", ["It has 6 rows."])
    assert "typed into the code" in report.withheld[0].reason
    assert "typed into the code" in report.notices[0]


def test_the_local_check_is_a_hint_that_the_analyst_may_overrule(crew, lighthouses):
    def write(asked):
        return f"Skerry Point Lighthouse is not 41 metres tall {asked.cite('is 41 metres tall')}."

    model = crew(**FINDS_HEIGHT | {"write": write})
    assert research.ask(HEIGHT).claims[0].support == "supported"
    assert "A rough check objects" in model.asked["review"][0].text


@pytest.mark.parametrize(
    ("second", "status", "told"),
    [("sum", "answered", "agrees on 1,500"), ("max", "partial", "gives 1,200 in place of 1,500")],
)
def test_a_double_check_works_figures_out_blind_and_shows_both(ask, second, status, told):
    code = f"result = {{'1': sales[sales.region == 'North'].revenue.{second}()}}"
    first = ask(write=TRUE, recompute=call("run_code", code=code, title="Again", final=True))
    workspace = Workspace(load_settings())
    run = workspace.ask(
        first.conversation, Request(question="Double-check", double_check=first.run)
    )
    report = workspace.wait(run)
    [asked] = ask.model.asked["recompute"]
    assert ("North made ⟨1⟩." in asked.text, "groupby" in asked.text, "1,500" in asked.text) == (
        True,
        False,
        False,
    )
    assert (report.status, told in report.markdown) == (status, True)
    assert report.claims[0].support == ("computed" if status == "answered" else "partly")


def test_a_double_check_can_be_asked_for_in_words_and_looks_for_what_contradicts(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    first = research.ask(HEIGHT)
    turns = [call("find", query="lamp converted"), object_to("41 metres", "It was shortened.")]
    model.script |= {"understand": plan(double_check=True), "review": turns}
    report = research.ask("Are you sure?", conversation=first.conversation)
    assert (report.status, report.claims[0].support) == ("partial", "unsupported")
    assert "0 of 1 statements held" in report.markdown


@pytest.mark.parametrize(
    ("text", "support"), [("North sold 1,500.", "computed"), ("North lost 1,500.", "unsupported")]
)
def test_an_edit_says_so_and_keeps_its_label_only_if_it_earns_it(ask, text, support):
    first = ask(write=TRUE, review=object_to("lost"))
    report = edit_sentence(Workspace(load_settings()), first.run, 0, text)
    assert (report.claims[0].support, report.to_dict()["claims"][0]["edited"]) == (support, True)
    assert "*(edited" in report.markdown


def test_anothers_report_gets_the_same_proof_and_review(crew, lighthouses):
    crew(review=object_to("never", "It was lit."))
    claims = ["La tour mesure 41 mètres", "It is 52 metres tall", "Its lamp was never lit"]
    report = "\n\n".join(f"{it} ([source]({lighthouses.url}/page/0))." for it in claims)
    assert [it.support for it in research.check(report)] == [
        "supported",
        "unsupported",
        "unsupported",
    ]


def test_a_double_check_names_a_cells_row_and_replaces_an_earlier_one(ask):
    table = "| Region | Revenue |\n|---|---|\n| North | {1,500|C1.B1} |"
    code = "result = {'1': sales[sales.region == 'North'].revenue.sum()}"
    report = ask(write=table, recompute=call("run_code", code=code, title="Again", final=True))
    workspace = Workspace(load_settings())
    for _ in range(2):
        request = Request(question="Double-check", double_check=report.run)
        report = workspace.wait(workspace.ask(report.conversation, request))
    assert "row “North”, column “Revenue”" in ask.model.asked["recompute"][0].text
    assert report.markdown.count("agrees on 1,500") == 1


@pytest.mark.parametrize(("plotted", "is_named"), [("revenue", False), ("target", True)])
def test_a_typed_column_is_named_only_if_the_chart_shows_it(ask, plotted, is_named):
    code = (
        f"{BY_REGION}\nresult['target'] = 975\nfigure = px.bar(result, x='region', y='{plotted}')"
    )
    turns = [call("run_code", code=code, title="Revenue in 2025"), "Use C1."]
    report = ask(code=turns, write=f"{TRUE}\n\n[chart C1]")
    assert any("typed into the code" in it for it in report.notices) == is_named
    assert report.evidence[0].title == "Revenue in 2025"
