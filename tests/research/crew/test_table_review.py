"""A model corrects a table's reading and description, only where code is unsure."""

import pytest

import research
from harness.scripted_crew import SUMS_REVENUE, call, plan, step

STRAY_TOTAL = "region,revenue\nNorth,1500\nTotal,1700\nSouth,400\nEast,90\n"
TOTAL = {
    "understand": plan(step("data", "Total revenue")),
    "code": call("run_code", code="result = {'all': t.revenue.sum()}", title="All", final=True),
    "write": "Revenue is {C1.A1}.",
    "tables": {"tables": [{"table": "t", "not_data_rows": [3, 99]}]},
}


@pytest.fixture
def unsure(tmp_path):
    (tmp_path / "t.csv").write_text(STRAY_TOTAL)
    return tmp_path / "t.csv"


def test_an_unsure_reading_is_corrected_once_and_the_reader_is_told(crew, unsure):
    model = crew(**TOTAL)
    report = research.ask("Total revenue?", files=[unsure])
    assert report.claims[0].text == "Revenue is 1,990."
    assert "left out as totals or notes are row 3." in " ".join(report.notices)
    assert "3: ['Total', '1700']" in model.asked["tables"][0].text
    research.ask("And again?", conversation=report.conversation)
    assert len(model.asked["tables"]) == 1


def test_a_clean_table_costs_no_call(crew, sales_csv):
    model = crew(**SUMS_REVENUE)
    assert research.ask("Revenue by region?", files=[sales_csv]).status == "answered"
    assert not model.asked["tables"]


def test_no_row_is_shown_when_values_are_not_shared(crew, unsure, monkeypatch):
    monkeypatch.setenv("CITECREW_SHARE_VALUES", "false")
    model = crew(**TOTAL)
    research.ask("Total revenue?", files=[unsure])
    assert model.prompts
    assert "1700" not in "".join(model.prompts)


def test_a_report_follows_the_models_description(crew, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("land,xa,gld\nPeru,2.5,31\nUK,1.5,25\nEngland,1.5,20\nChad,3.5,9\n")
    columns = [{"name": "gld", "label": "gold medals", "aggregation": "sum"}, {"name": "none"}]
    said = {"table": "t", "main_measure": "gld", "columns": columns, "summing_names": ["UK"]}
    crew(tables={"tables": [said]}, code="", write="")
    report = research.executive_report([path])
    card = report.blocks[1].cards[0]
    assert (card.label, card.value) == ("Total gold medals", "60")
