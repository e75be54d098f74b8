"""Updating answers that were computed from tables."""

import json

import pytest

import research
from harness.scripted_crew import SUMS_REVENUE, call, object_to, plan, step
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError
from tools.tables.options import ReadOptions
from ui.cli import main


def add_rows(path, *rows):
    path.write_text(path.read_text() + "".join(f"{row}\n" for row in rows))


def changes_of(report, *kinds):
    return [
        (it["subject"], it["before"], it["after"])
        for it in report.to_dict()["changes"]
        if it["kind"] in kinds
    ]


def test_a_changed_file_gives_each_figure_before_and_after_and_the_new_leader(sales_csv):
    first = research.ask("revenue by region", files=[sales_csv])
    add_rows(sales_csv, "South,Retail,2000", "East,Retail,20")
    second = research.update(first.run)

    assert changes_of(second, "leader") == [("Total revenue by region", "North", "South")]
    assert changes_of(second, "figure") == [
        ("Total revenue by region, South", 850, 2850),
        ("Total revenue by region, East", None, 20),
    ]
    assert second.markdown.startswith("**What changed since")
    assert "South has the highest total revenue (2,850)" in second.markdown
    assert (second.to_dict()["update_of"], second.update.version) == (first.run, 2)
    assert not second.notices

    kept = Workspace(load_settings()).turn(first.run).report
    assert kept.blocks == first.blocks
    third = research.update(second.run)
    assert (third.update.changes, third.update.version, third.blocks) == ([], 3, second.blocks)


def test_rows_in_another_order_and_a_column_more_are_no_change(sales_csv):
    first = research.ask("revenue by region", files=[sales_csv])
    header, *rows = sales_csv.read_text().splitlines()
    sales_csv.write_text("\n".join([f"note,{header}", *(f"x,{row}" for row in reversed(rows))]))
    second = research.update(first.run)
    assert second.update.changes == []
    assert "Nothing has changed" in second.markdown


def test_the_command_takes_a_file_of_another_name(sales_csv, tmp_path, capsys):
    first = research.ask("total revenue", files=[sales_csv])
    (april := tmp_path / "april.csv").write_text(sales_csv.read_text() + "West,Retail,60\n")
    assert main(["update", first.run, "--file", str(april), "--json", "--out", "new.pdf"]) == 0
    second = json.loads(capsys.readouterr().out)
    [figure] = [it for it in second["changes"] if it["kind"] == "figure"]
    assert (figure["before"], figure["after"], figure["evidence"]) == (2840, 2900, ["1"])
    assert second["tables"] == ["april.csv"]
    assert (tmp_path / "new.pdf").read_bytes().startswith(b"%PDF")
    follow_up = research.ask("by region", conversation=first.conversation)
    assert ["West", 550] in follow_up.evidence[0].rows


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ("revenue", "turnover", "no longer has “revenue” (it has “turnover” instead)"),
        ("0\n", "0 or so, we think\n", "sales.csv"),
        (",Retail,", ",Retail,unknown ", "“revenue” held numbers and now holds text"),
    ],
)
def test_a_changed_layout_is_named_and_gives_no_figure(sales_csv, before, after, named):
    first = research.ask("revenue by region", files=[sales_csv])
    sales_csv.write_text(sales_csv.read_text().replace(before, after))
    second = research.update(first.run)
    assert (second.status, second.blocks) == ("failed", [])
    assert named in second.message


def test_another_currency_is_not_printed_as_the_old_one(tmp_path):
    (path := tmp_path / "costs.csv").write_text("team,cost\nA,$10\nB,$20\nA,$5\n")
    first = research.ask("total cost", files=[path])
    path.write_text("team,cost\nA,€10\nB,€20\nA,€7\n")
    assert "no longer marked $" in research.update(first.run).message


def test_one_more_month_joins_the_files_that_were_stacked(tmp_path):
    months = [tmp_path / f"sales_{name}.csv" for name in ("jan", "feb", "mar")]
    for number, path in enumerate(months, 1):
        path.write_text(f"date,revenue\n2026-0{number}-05,{number}00\n2026-0{number}-09,{number}\n")
    first = research.ask("total revenue", files=months[:2])
    second = research.update(first.run, files=[months[2]])
    assert [it[1:] for it in changes_of(second, "figure")] == [(303, 606)]

    (other := tmp_path / "staff.csv").write_text("name,age\nA,30\nB,41\n")
    with pytest.raises(CitecrewError, match="not one more part"):
        research.update(second.run, files=[other])


def test_the_persons_corrections_carry_over_unless_they_are_by_row_number(tmp_path):
    (path := tmp_path / "sales.csv").write_text("region,revenue\nNorth,10\nSouth,25\nAll EU,7\n")
    workspace = Workspace(load_settings())
    conversation = workspace.new_conversation()
    workspace.attach(conversation, path)
    by_label = ReadOptions(skip_labels={"region": ["All EU"]})
    workspace.reread(conversation, "sales.csv", "sales", by_label)
    first = research.ask("total revenue", conversation=conversation)
    add_rows(path, "West,5")
    second = research.update(first.run)
    assert [it[1:] for it in changes_of(second, "figure")] == [(35, 40)]

    workspace.reread(conversation, "sales.csv", "sales", ReadOptions(skip_rows=[4]))
    add_rows(path, "East,1")
    with pytest.raises(CitecrewError, match="left out by number"):
        research.update(second.run)


def test_a_file_that_cannot_be_read_again_is_said_to_be_the_old_one(sales_csv):
    first = research.ask("total revenue", files=[sales_csv])
    sales_csv.unlink()
    assert "No newer sales.csv was given" in research.update(first.run).markdown


def test_a_follow_up_keeps_its_filter(sales_csv):
    first = research.ask("revenue by region", files=[sales_csv])
    narrowed = research.ask("only Retail", conversation=first.conversation)
    add_rows(sales_csv, "North,Retail,5", "North,Enterprise,9000")
    assert [it[1:] for it in changes_of(research.update(narrowed.run), "figure")] == [(300, 305)]


def test_an_executive_report_is_made_anew(tmp_path):
    rows = [f"2025-{1 + n % 12:02}-10,{'ABC'[n % 3]},{100 + n}" for n in range(120)]
    (path := tmp_path / "orders.csv").write_text("date,product,revenue\n" + "\n".join(rows) + "\n")
    first = research.executive_report([path])
    assert research.update(first.run).update.changes == []
    add_rows(path, *["2025-12-11,B,900"] * 9)
    second = research.update(first.run)
    assert second.status == "answered"
    assert any(before != after for _, before, after in changes_of(second, "figure"))


def test_with_nothing_changed_no_model_is_called(crew, sales_csv):
    model = crew(**SUMS_REVENUE)
    first = research.ask("Which region sells most?", files=[sales_csv])
    calls = len(model.prompts)
    header, *rows = sales_csv.read_text().splitlines()
    sales_csv.write_text("\n".join([header, *reversed(rows)]))
    second = research.update(first.run)
    assert (len(model.prompts), second.update.changes) == (calls, [])
    assert [it.text for it in second.claims] == [it.text for it in first.claims]
    assert second.evidence[0].inputs != first.evidence[0].inputs
    assert second.to_dict()["claims"][0]["evidence"] == ["1"]


def test_a_sentence_that_no_longer_holds_is_rewritten_and_checked(crew, sales_csv):
    model = crew(**SUMS_REVENUE)
    first = research.ask("Which region sells most?", files=[sales_csv])
    add_rows(sales_csv, "South,Retail,2000")
    model.script["correct"] = "1: South has {the most|C1.B2 == max(C1.B)} revenue, {2,850|C1.B2}."
    second = research.update(first.run)

    assert [(it.text, it.support) for it in second.claims] == [
        ("South has the most revenue, 2,850.", "computed")
    ]
    assert "South is now the highest" in model.asked["correct"][0].text
    assert "South has" in model.asked["review"][-1].text
    assert changes_of(second, "statement") == [("", first.claims[0].text, second.claims[0].text)]
    assert (second.status, second.blocks[-1].kind) == ("answered", "table")
    assert research.replay(research.export(second, "new.zip")[0]).differences == []


def test_a_rank_that_the_writer_leaves_standing_is_withheld(crew, sales_csv):
    crew(**SUMS_REVENUE)
    first = research.ask("Which region sells most?", files=[sales_csv])
    add_rows(sales_csv, "South,Retail,2000")
    second = research.update(first.run)
    assert (second.status, second.claims) == ("partial", [])
    assert [it.text for it in second.withheld] == [first.claims[0].text]


def test_advice_that_is_out_of_date_is_caught_by_the_analyst(crew, sales_csv):
    model = crew(**SUMS_REVENUE | {"write": "North brings {1,500|C1.B1}. West needs help."})
    first = research.ask("How are we doing?", files=[sales_csv])
    add_rows(sales_csv, "West,Retail,900")
    model.script["review"] = object_to("West needs help", "South is the weakest now.")
    second = research.update(first.run)
    assert [it.text for it in second.sentences] == ["North brings 1,500."]
    assert [it.reason for it in second.withheld] == ["South is the weakest now."]


def test_a_figure_worked_out_in_the_text_is_never_kept_stale(crew, sales_csv):
    model = crew(**SUMS_REVENUE | {"write": "North leads South by {650|C1.B1 - C1.B2}."})
    first = research.ask("How far ahead is North?", files=[sales_csv])
    add_rows(sales_csv, "North,Retail,50")
    assert "650" not in " ".join(it.text for it in research.update(first.run).claims)
    model.script["correct"] = "1: North leads South by {700|C1.B1 - C1.B2}."
    assert [it.text for it in research.update(first.run).claims] == ["North leads South by 700."]


def test_without_the_model_that_wrote_it_stale_sentences_are_withheld(crew, sales_csv, monkeypatch):
    crew(**SUMS_REVENUE)
    first = research.ask("Which region sells most?", files=[sales_csv])
    monkeypatch.delenv("CITECREW_MODEL")
    monkeypatch.delenv("OPENAI_BASE_URL")
    add_rows(sales_csv, "South,Retail,2000")
    second = research.update(first.run)
    assert (second.status, second.claims) == ("partial", [])
    assert [it.text for it in second.withheld] == [first.claims[0].text]
    assert "| South | 2,850 |" in second.markdown


def test_code_that_builds_on_an_earlier_answer_runs_after_it(crew, sales_csv):
    retail = "retail = sales[sales.segment == 'Retail']\nresult = len(retail)"
    model = crew(
        understand=plan(step("data")),
        code=call("run_code", code=retail, title="Retail rows", final=True),
        write="There are {3|C1.A1} retail rows.",
    )
    first = research.ask("How many retail rows?", files=[sales_csv])
    total = call("run_code", code="result = retail.revenue.sum()", title="Retail", final=True)
    model.script |= {"code": total, "write": "They bring {850|C2.A1}."}
    second = research.ask("And their revenue?", conversation=first.conversation)
    add_rows(sales_csv, "East,Retail,50")
    model.script["correct"] = "1: They bring {900|C2.A1}."
    third = research.update(second.run)
    assert changes_of(third, "figure") == [("Retail", 850, 900)]
    assert [it.text for it in third.claims] == ["They bring 900."]


def test_code_that_picks_a_column_by_its_place_is_not_run_on_moved_columns(crew, sales_csv):
    code = call("run_code", code="result = sales.iloc[:, 2].sum()", title="Total", final=True)
    crew(understand=plan(step("data")), code=code, write="It is {2,840|C1.A1}.")
    first = research.ask("Total?", files=[sales_csv])
    header, *rows = sales_csv.read_text().splitlines()
    moved = [header.replace(",revenue", ",units,revenue")]
    sales_csv.write_text("\n".join(moved + [",7,".join(row.rsplit(",", 1)) for row in rows]))
    assert "columns of sales.csv have moved" in research.update(first.run).message


def test_with_values_withheld_the_model_sees_neither_version(crew, sales_csv, monkeypatch):
    monkeypatch.setenv("CITECREW_SHARE_VALUES", "false")
    model = crew(**SUMS_REVENUE | {"write": "{C1.A2} has {C1.B2}."})
    first = research.ask("Revenue by region", files=[sales_csv])
    add_rows(sales_csv, "South,Retail,2000")
    assert [it.text for it in research.update(first.run).claims] == ["South has 2,850."]
    assert not [it for it in model.prompts if "South" in it or "850" in it]


def test_only_a_finished_answer_can_be_updated(sales_csv):
    declined = research.ask("flibber the wotsit by region", files=[sales_csv], web="off")
    with pytest.raises(CitecrewError, match="no finished answer"):
        research.update(declined.run)
