"""What a measure goes with, and whether that holds among rows that are alike."""

import numpy as np
import pandas as pd
import pytest

from tests.support.insights import read
from tools.analysis.insights.metrics import metrics

ROWS = 1200


@pytest.fixture
def random():
    return np.random.default_rng(0)


def about(found, name):
    return next(it for it in found if it.about == name and not it.is_aside)


def test_a_table_with_an_outcome_is_about_its_rate(findings, random):
    plan = random.choice(["basic", "full", "family"], ROWS)
    left = random.random(ROWS) < np.where(plan == "basic", 0.5, 0.1)
    frame = pd.DataFrame({"total minutes": random.integers(9, 900, ROWS), "plan": plan})
    first = findings(frame.assign(churn=np.where(left, "yes", "no")))[0]
    assert first.claims[0].text == (
        f"The churn rate is {left[plan == 'basic'].mean():.1%} where plan is “basic”,"
        f" against {left[plan != 'basic'].mean():.1%} for the other records."
    )
    assert first.focus == "records where plan is “basic”"


def test_a_gap_that_comes_from_another_column_is_told_as_such(findings, random):
    senior = random.random(ROWS) < 0.5
    site = np.where(random.random(ROWS) < np.where(senior, 0.8, 0.2), "Leeds", "York")
    pay = np.where(senior, 60_000, 30_000) + random.normal(0, 2000, ROWS)
    frame = pd.DataFrame({"grade": np.where(senior, "Senior", "Junior"), "site": site, "wage": pay})
    gap = about(findings(frame.assign(age=random.integers(20, 60, ROWS))), "site")
    assert gap.headline == "The gap by site is much smaller once grade is allowed for"
    result = dict(zip(gap.computation.columns, gap.computation.rows[0], strict=True))
    assert result["Gap"] > 15_000 > 500 > result["Gap when alike"]


def test_a_gap_that_reverses_like_for_like_is_told_as_reversed(findings, random):
    weight = random.uniform(1, 10, ROWS)
    fine = random.random(ROWS) < 1 - weight / 11
    price = 100 * weight + 80 * fine + random.normal(0, 70, ROWS)
    frame = pd.DataFrame({"weight": weight, "cut": np.where(fine, "Fine", "Rough"), "price": price})
    gap = about(findings(frame), "cut")
    assert "runs the other way" in gap.claims[0].text
    assert gap.claims[1].text.endswith("lower where cut is “Rough” than where it is “Fine”.")
    assert gap.computation.figure["layout"]["legend"]["title"]["text"] == "cut"


def test_a_column_that_matters_in_one_group_only_is_found(findings, random):
    smokes, mass = random.random(ROWS) < 0.2, random.uniform(18, 40, ROWS)
    price = 5000 + smokes * (14_000 + 900 * (mass - 18)) + random.normal(0, 1500, ROWS)
    frame = pd.DataFrame({"smoker": np.where(smokes, "yes", "no"), "mass": mass, "price": price})
    assert about(findings(frame), "smoker and mass").kind == "combination"


def test_a_total_that_only_mirrors_the_rows_is_no_finding(findings, random):
    channel = random.choice(["Shop", "Web", "Phone"], ROWS, p=[0.8, 0.1, 0.1])
    assert findings(pd.DataFrame({"channel": channel, "revenue": random.normal(90, 9, ROWS)})) == []


@pytest.mark.parametrize("name", ["TotalWorkingYears", "StockOptionLevel", "Mo_Sold", "total_fat"])
def test_a_word_beside_the_noun_does_not_make_a_column_add_up(tmp_path, random, name):
    table = read(pd.DataFrame({name: random.integers(1, 13, 200)}), tmp_path, "list")
    assert table[name].aggregation != "sum"


def test_what_does_not_grow_with_the_population_is_not_added_up(tmp_path, random):
    people = random.integers(1000, 900_000, 60)
    columns = {"population": people, "cases": people // 50, "deaths": random.integers(5, 90, 60)}
    table = read(pd.DataFrame(columns), tmp_path, "towns")
    assert (table["cases"].aggregation, table["deaths"].aggregation) == ("sum", "unsure")


def test_small_steps_do_not_make_a_balance(tmp_path, random):
    columns = {"date": pd.date_range("2024-01-01", periods=50).repeat(3), "pools": [0] * 149 + [1]}
    table = read(pd.DataFrame(columns | {"x": random.normal(42, 0.002, 150)}), tmp_path)
    assert (table.series, table["x"].aggregation) == (None, "average")


@pytest.mark.parametrize("focus", ["cost / units", "cost per unit"])
def test_a_ratio_that_is_asked_for_is_the_one_examined(tmp_path, focus):
    frame = pd.DataFrame({"revenue": [9.0, 20, 31], "cost": [7.0, 11, 6], "units": [4, 5, 8]})
    [metric] = metrics(read(frame, tmp_path), focus)
    assert (metric.label, metric.columns) == ("Cost divided by units", ("cost", "units"))
