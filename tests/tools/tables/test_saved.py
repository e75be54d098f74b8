import json
from pathlib import Path

import pytest

from harness.table_cases import case_faults
from harness.table_questions import Asker, cited_cells

FILES = Path(__file__).parent / "saved"
CASES = [json.loads(it) for it in (FILES / "expected.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def asker():
    with Asker() as asker:
        yield asker


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_export_as_people_save_it_gives_the_right_value(asker, folder, case):
    assert case_faults(asker, FILES / case["file"], case, folder) == []


@pytest.mark.parametrize(
    ("file", "question", "value"),
    [
        ("pnl_a.xlsx", "what is the net income", 11500),
        ("pnl_a.xlsx", "how much was rent", 12000),
        ("regions_a.xlsx", "total farms in SOUTH", 1364),
        ("balance_a.csv", "total running bal", 5320),
    ],
)
def test_lines_groups_and_balances_can_be_asked_about(asker, file, question, value):
    assert value in cited_cells(asker.ask(question, FILES / file))


def test_cells_that_are_not_numbers_are_named_in_the_answer(asker):
    draft = asker.ask("total revenue", FILES / "text_total_a.csv")
    assert "about 1200" in " ".join(draft.notices)


def test_the_total_of_a_column_kept_as_text_is_declined_with_the_cause(asker, tmp_path):
    path = tmp_path / "tests.csv"
    path.write_text("site,lead\na,<5\nb,<5\na,12\nb,40\na,7\nb,9\n")
    draft = asker.ask("total lead", path)
    assert (draft.status, "“<5”" in draft.message) == ("needs_input", True)


def test_a_running_total_is_taken_at_its_end_in_each_series(asker, tmp_path):
    path = tmp_path / "doses.csv"
    doses = {"Peru": [5, 12, 30, 31, 40], "Chad": [1, 4, 9, 17, ""]}
    rows = [f"{land},2025-01-0{day},{n}" for land in doses for day, n in enumerate(doses[land], 1)]
    path.write_text("\n".join(["country,date,cumulative doses", *reversed(rows)]))
    assert cited_cells(asker.ask("total cumulative doses", path)) == [57]
    assert {40, 17} <= set(cited_cells(asker.ask("cumulative doses by country", path)))
