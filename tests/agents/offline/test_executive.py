import json
import re

import numpy as np
import pandas as pd
import pytest

import research
from harness.generated_sales import noise, with_dominant_segment
from research.exports.formats import export
from ui.cli import main

SECTIONS = ["Summary and scope", "What the data shows", "What can be done", "What was analysed"]
PLAIN = re.compile(r"By region, North accounts for [\d.]+% of total revenue")
FAITHFUL = ["{A1} brings in {C1} of revenue, or {B1}.", "The next largest is {A2}, with {C2}."]


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


@pytest.fixture
def sales(tmp_path):
    frame = with_dominant_segment(noise(rows=400))[["region", "revenue"]]
    return saved(frame, tmp_path / "sales.csv")


def headings(report, level=1):
    return [it.text for it in report.blocks if it.kind == "heading" and it.level == level]


def advice(report):
    return " ".join(
        " ".join([it.text, *it.steps]) for it in report.blocks if it.kind == "commentary"
    )


def test_the_report_has_only_the_sections_that_apply_and_cites_every_claim(tmp_path):
    frame = with_dominant_segment(noise(last_day="2024-12-10"))
    report = research.executive_report([saved(frame, tmp_path / "sales.csv")])
    assert (report.status, report.written_by, report.notices) == ("answered", "built-in", [])
    assert headings(report) == [it for it in SECTIONS if it != "What can be done"]
    assert "2. North leads in total revenue" in headings(report, 2)
    assert "December 2024 looks incomplete" in report.markdown
    card = next(block for block in report.blocks if block.kind == "kpis").cards[1]
    assert (card.label, card.value) == (
        "Total revenue, whole period",
        f"{frame['revenue'].sum():,.0f}",
    )
    keys = {item.key for item in report.evidence}
    assert all(claim.citations[0].evidence in keys for claim in report.claims)
    assert not any(item.builds_on for item in report.evidence)
    assert export(report, tmp_path / "board.pdf")[0].read_bytes().startswith(b"%PDF")


def test_a_bundle_of_the_report_replays_with_no_difference(tmp_path, capsys):
    frame = with_dominant_segment(noise(rows=400)).rename(columns={"revenue": "revenue 2"})
    report = research.executive_report([saved(frame, tmp_path / "sales.csv")])
    [bundle] = export(report, tmp_path / "board.zip")
    assert main(["replay", str(bundle)]) == 0, capsys.readouterr().out


def test_noise_gives_a_description_and_no_actions(tmp_path):
    report = research.executive_report([saved(noise(rows=300), tmp_path / "sales.csv")])
    assert "call for no action" in advice(report)
    assert "(finding" not in advice(report)


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_a_tiny_table_is_only_described(tmp_path, rows):
    frame = pd.DataFrame({"name": ["Ash", "Elm", "Oak"], "height": [3.5, 7.25, 9]}).head(rows)
    report = research.executive_report([saved(frame, tmp_path / "trees.csv")])
    assert report.status == "answered"
    assert f"has {rows} record" in report.markdown
    assert "too little here to test" in advice(report)


def test_measures_are_summed_only_where_that_means_something(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("currency,amount,price\nEUR,10,2\nEUR,30,4\nJPY,5000,700\nJPY,,900\n")
    report = research.executive_report([path])
    [measures] = [
        it for it in report.evidence if "Median" in it.columns and "Measure" in it.columns
    ]
    assert {row[0]: row[2] for row in measures.rows} == {
        "amount in EUR": 20, "amount in JPY": 5000, "price in EUR": 3, "price in JPY": 800,
    }  # fmt: skip
    assert "Total amount in EUR is 40." in [it.text for it in report.claims]


def test_the_command_reports_on_several_files(sales, tmp_path, capsys):
    staff = saved(pd.DataFrame({"team": ["A", "B"], "salary": [10, 20]}), tmp_path / "staff.csv")
    out = tmp_path / "board.md"
    assert main(["report", str(staff), str(sales), "--out", str(out), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["status"] == "answered"
    text = out.read_text(encoding="utf-8")
    assert "| salary | 10 | 15 | 20 |" in text
    assert "North leads in total revenue (sales)" in text


def test_a_document_alone_is_refused_with_advice(tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n\nSales were good this year.")
    report = research.executive_report([tmp_path / "notes.md"])
    assert report.status == "failed"
    assert "needs a table" in report.message


def test_a_card_shows_an_average_to_three_digits(tmp_path):
    frame = pd.DataFrame({"age": [40] + [41] * 15})
    report = research.executive_report([saved(frame, tmp_path / "staff.csv")])
    assert next(it for it in report.blocks if it.kind == "kpis").cards[0].value == "40.9"


def test_a_currency_in_a_header_is_shown_on_the_card_and_named_once(tmp_path):
    frame = pd.DataFrame({"Amount (EUR)": [10, 30]})
    report = research.executive_report([saved(frame, tmp_path / "fees.csv")])
    assert "**€40**" in report.markdown
    assert "| amount (€) | 10 | 20 | 30 |" in report.markdown


def test_a_running_total_is_reported_at_its_end_and_a_rate_is_never_added(tmp_path):
    random, days = np.random.default_rng(0), pd.date_range("2025-01-01", periods=60)
    lands = {name: random.integers(1, size, 60) for name, size in (("Peru", 900), ("Chad", 90))}
    frame = pd.concat(
        pd.DataFrame({"country": name, "date": days, "total doses": new.cumsum()}).assign(
            jobless=random.uniform(4, 9, 60)
        )
        for name, new in lands.items()
    )
    report = research.executive_report([saved(frame, tmp_path / "doses.csv")])
    whole = sum(new.sum() for new in lands.values())
    assert report.claims[1].text == f"Total doses had reached {whole:,} by 01 Mar 2025."
    assert f"highest for Peru ({lands['Peru'].sum():,})" in report.claims[2].text
    assert f"{frame['total doses'].sum():,}" not in report.markdown
    assert "total jobless" not in report.markdown.lower()


def test_a_rise_that_fails_the_test_of_trend_is_still_told_as_a_rise(tmp_path):
    frame = pd.DataFrame({"year": range(2015, 2024), "Exports": [5, 9, 6, 14, 8, 11, 19, 12, 21]})
    report = research.executive_report([saved(frame, tmp_path / "trade.csv")])
    assert "higher than in 2015" in headings(report, 2)[1]
    assert "21 in 2023" in report.claims[1].text
    assert "trend" not in " ".join(claim.text for claim in report.claims)


def test_a_link_is_told_in_averages_and_sizes_that_grow_together_are_no_finding(tmp_path):
    random = np.random.default_rng(0)
    trips, age = random.integers(10, 900, 300), random.integers(20, 70, 300)
    frame = pd.DataFrame({"trips": trips, "miles": (trips * random.normal(9, 2, 300)).round()})
    frame = frame.assign(age=age, charges=age * 40 + random.normal(0, 400, 300).round())
    text = research.executive_report([saved(frame, tmp_path / "fleet.csv")]).markdown
    over = int(re.search(r"rise as “age” goes up: .* high end \(over (\d+)", text)[1])
    assert f"to {frame.loc[frame['age'] > over, 'charges'].mean():,.0f} at the high end" in text
    assert not re.search("(rises?|falls?) with “(trips|miles)", text)


def test_notes_on_the_reading_come_without_advice_on_the_app(tmp_path):
    path = tmp_path / "fees.csv"
    path.write_text("shop,revenue\nA,10\nB,20\nC,ask Jo\nD,40\nE,55\n")
    [notice] = research.executive_report([path]).notices
    assert notice.endswith("“ask Jo”.")


def test_a_series_that_joins_late_is_not_counted_as_growth(tmp_path):
    rows = [(year, shop, 100 + year % 2) for year in range(2010, 2021) for shop in "ABC"]
    frame = pd.DataFrame([*rows, (2020, "D", 900)], columns=["year", "shop", "revenue"])
    report = research.executive_report([saved(frame, tmp_path / "shops.csv")])
    assert report.claims[1].text == (
        "Total revenue was 1,200 in 2020; for the 3 shops with full data for both periods,"
        " the figure was down 0.99% on 2019."
    )
