"""The first call sees the conversation, and decides who is needed."""

import pytest

import research
from harness.scripted_crew import (
    FINDS_HEIGHT,
    HEIGHT,
    SUMS_REVENUE,
    approve,
    call,
    plan,
    step,
)


def follow(report, question, **options):
    return research.ask(question, conversation=report.conversation, **options)


def test_a_plain_fact_takes_three_calls_and_the_writer_sees_no_address(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    report = research.ask(HEIGHT)
    [claim] = report.claims
    assert (report.status, report.written_by, report.usage.model_calls) == ("answered", "crew", 3)
    assert (claim.text, claim.support) == ("The tower rises 41 metres.", "supported")
    assert claim.citations[0].quote == "is 41 metres tall"
    assert "/page/" not in model.asked["write"][0].text


def test_a_plain_question_about_a_table_takes_four_calls(crew, sales_csv):
    crew(**SUMS_REVENUE)
    report = research.ask("Revenue by region?", files=[sales_csv])
    [claim] = report.claims
    assert (report.status, report.usage.model_calls) == ("answered", 4)
    assert (claim.text, claim.support) == ("North has the most revenue, 1,500.", "computed")
    assert claim.citations[0].cells == [(0, 1)]
    assert "| South | 850 |" in report.markdown


def test_small_talk_needs_no_search_even_with_the_web_off(crew, lighthouses):
    crew(understand=plan(), write="Hello! I search the web and analyse your tables.")
    report = research.ask("hello, what can you do?", web="off")
    assert (report.status, report.claims, lighthouses.calls) == ("answered", [], [])
    assert report.markdown.startswith("Hello! I search the web and analyse your tables.\n")


def test_a_translation_keeps_its_citations_and_looks_nothing_up(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    first = research.ask(HEIGHT)
    lighthouses.calls.clear()
    model.script |= {
        "understand": plan(language="fr"),
        "write": lambda asked: f"La tour mesure 41 mètres {asked.cite('is 41 metres tall')}.",
    }
    second = follow(first, "translate your last answer into French")
    assert "The tower rises 41 metres. [P" in model.asked["understand"][1].text
    assert (second.language, lighthouses.calls) == ("fr", [])
    assert second.claims[0].citations == first.claims[0].citations
    assert "Skerry Point Lighthouse](" in second.markdown


def test_a_later_turn_sees_computes_on_and_cites_earlier_figures(crew, sales_csv, tmp_path):
    model = crew(**SUMS_REVENUE)
    first = research.ask("Revenue by region?", files=[sales_csv])
    code = "result = {'gap': result.revenue.max() - result.revenue.min()}"
    model.script |= {
        "code": call("run_code", code=code, title="Gap", final=True),
        "write": "West's {490|C1.B3} is {1,010|C2.A1} behind.",
    }
    second = follow(first, "So who is furthest behind?")
    assert "West | 490" in model.asked["code"][1].text
    assert second.claims[0].support == "computed"
    research.export(second, tmp_path / "answer.zip")
    assert research.replay(tmp_path / "answer.zip").differences == []


def test_the_model_and_not_a_shared_word_decides_where_a_question_goes(crew, lighthouses, tmp_path):
    (tmp_path / "sights.csv").write_text("sight,visits\nSkerry Point Lighthouse,7\nPier,9\n")
    model = crew(**FINDS_HEIGHT)
    report = research.ask(HEIGHT, files=[tmp_path / "sights.csv"])
    [first] = model.asked["understand"]
    assert ("sights.csv" in first.text, "'visits'" in first.text, "Pier" in first.text) == (
        True,
        True,
        False,
    )
    assert "41 metres" in report.claims[0].text


def test_a_data_dictionary_beside_the_tables_reaches_the_coder(crew, sales_csv, tmp_path):
    (tmp_path / "notes.txt").write_text("Revenue is counted before returns. It is in euros.")
    model = crew(**SUMS_REVENUE)
    research.ask("Revenue by region?", files=[sales_csv, tmp_path / "notes.txt"])
    assert "notes.txt: a document" in model.asked["understand"][0].text
    assert "counted before returns" in model.asked["code"][0].text
    assert "counted before returns" in model.asked["write"][0].text


def test_filters_and_definitions_stand_above_the_answer_and_carry_on(crew, sales_csv):
    understood = plan(step("data"), in_force=["Segment is Retail"])
    model = crew(**SUMS_REVENUE | {"understand": understood})
    first = research.ask("Revenue by region, for Retail only", files=[sales_csv])
    assert [item.label for item in first.context] == ["Segment is Retail"]
    follow(first, first.context[0].removal)
    assert "In force: Segment is Retail" in model.asked["understand"][1].text


def test_only_one_clarifying_question_is_put(crew, lighthouses):
    doubt = {"ask": "Which lighthouse?", "choices": ["Skerry Point", "Gull Rock"]}
    crew(**FINDS_HEIGHT | {"understand": FINDS_HEIGHT["understand"] | doubt})
    first = research.ask("How tall is the lighthouse?")
    assert (first.status, first.message, first.choices) == ("needs_input", *doubt.values())
    assert research.resume(first.run, "reply", "Skerry Point").report().status == "answered"


@pytest.mark.parametrize(("answered", "status"), [("partly", "partial"), ("no", "not_found")])
def test_the_status_is_the_analysts_word_on_what_was_asked(crew, lighthouses, answered, status):

    def review(asked):
        return approve(asked, answered=answered, open=["Its cost"])

    crew(**FINDS_HEIGHT | {"review": review})
    report = research.ask("How tall is Skerry Point Lighthouse, and what did it cost?")
    assert (report.status, report.unanswered) == (status, ["Its cost"])


def test_the_draft_streams_without_its_marks(crew, lighthouses, monkeypatch):
    monkeypatch.setattr("agents.writer.STREAM_SECONDS", 0)
    crew(**FINDS_HEIGHT)
    parts = [event.draft for event in research.start(HEIGHT) if event.draft]
    assert len(parts) > 1
    assert "".join(parts) == "The tower rises 41 metres."


def test_a_crew_leaves_no_prompt_on_disk_and_prints_nothing(crew, sales_csv, capfd):
    import os
    from pathlib import Path

    crew(**SUMS_REVENUE)
    research.ask("Revenue by region, {tools} and {input}?", files=[sales_csv])
    files = [path for path in Path(os.environ["CREWAI_STORAGE_DIR"]).rglob("*") if path.is_file()]
    assert [path for path in files if b"Revenue by region" in path.read_bytes()] == []
    assert capfd.readouterr() == ("", "")
