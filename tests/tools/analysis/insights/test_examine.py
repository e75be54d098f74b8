import numpy as np
import pandas as pd
import pytest

from harness.generated_sales import NOISE, PLANTED, noise, scale_revenue
from tools.figures import cell_text

SALES = ["date", "region", "revenue"]


def text(insight):
    return " ".join(claim.text for claim in insight.claims)


def of_kind(insights, kind):
    return next(insight for insight in insights if insight.kind == kind)


def cell(insight, column):
    return insight.computation.rows[0][insight.computation.columns.index(column)]


@pytest.mark.parametrize(
    ("kind", "words"),
    [("break", "September 2023"), ("concentration", "North"), ("outlier", "order id 1077")],
)
def test_a_planted_effect_leads_the_findings(findings, kind, words):
    first = findings(PLANTED[kind](noise()))[0]
    assert first.kind == kind
    assert words in text(first)
    assert first.headline
    assert first.computation.figure
    assert not first.computation.builds_on
    for claim in first.claims:
        assert claim.support == "computed"
        for place in claim.citations[0].cells:
            assert cell_text(first.computation, *place) in claim.text


@pytest.mark.parametrize(("seed", "spread"), list(enumerate(NOISE)))
def test_pure_noise_yields_no_finding(insights, seed, spread):
    tried = insights(noise(seed, rows=(200, 2000)[seed % 2], spread=spread))
    assert {"segments", "outlier", "relationship", "season"} <= {it.kind for it in tried}
    assert [text(it) for it in tried if it.held or it.score or it.action] == []


@pytest.mark.parametrize("last_day", ["2024-12-10", "2024-12-28"])
def test_an_incomplete_last_month_is_not_a_fall(insights, last_day):
    tried = insights(noise(rows=20_000, last_day=last_day)[SALES])
    assert not any(insight.held for insight in tried)
    assert cell(of_kind(tried, "change"), "Later").endswith("November 2024")


def test_short_months_are_not_a_season(findings):
    days = pd.date_range("2021-01-01", "2024-12-31")
    steady = np.random.default_rng(0).normal(100, 1, len(days))
    assert findings(pd.DataFrame({"date": days, "revenue": steady})) == []


def test_growth_with_a_season_is_found_and_forecast(findings):
    months = pd.date_range("2020-01-01", periods=48, freq="MS")
    course = 1000 * 1.02 ** np.arange(48) * np.where(months.month == 12, 1.5, 1)
    revenue = course * np.random.default_rng(0).normal(1, 0.02, 48)
    found = findings(pd.DataFrame({"month": months, "revenue": revenue}))
    assert (found[0].kind, found[0].direction) == ("trend", 1)
    assert "highest in December" in text(of_kind(found, "season"))
    forecast = of_kind(found, "forecast")
    assert cell(forecast, "Period") == "January 2024"
    assert cell(forecast, "Forecast") == pytest.approx(1000 * 1.02**48, rel=0.05)


def test_one_odd_month_is_neither_a_season_nor_a_break(findings):
    sales = noise()[SALES]
    found = findings(scale_revenue(sales, sales["date"].between("2023-05-01", "2023-05-31"), 2.5))
    assert (found[0].kind, found[0].about) == ("outlier", "May 2023")
    assert not {"season", "break", "trend"} & {it.kind for it in found}


def test_the_latest_change_names_the_group_behind_it(findings):
    sales = noise(rows=20_000)[SALES]
    is_hit = (sales["date"] >= "2024-12-01") & (sales["region"] == "East")
    change = of_kind(findings(scale_revenue(sales, is_hit, 0.1)), "change")
    assert (change.direction, change.about) == (-1, "East")


@pytest.mark.parametrize("cause", ["rate", "mix"])
def test_a_fall_in_margin_is_split_into_rate_and_mix(findings, cause):
    sales = noise(rows=8000)[[*SALES, "product"]]
    is_late = sales["date"] >= "2024-07-01"
    if cause == "mix":
        sales.loc[is_late & (sales["product"] == "Lamp"), "product"] = "Desk"
    is_dear = (sales["product"] == "Desk") & (is_late | (cause == "mix"))
    scatter = np.random.default_rng(1).normal(1, 0.03, len(sales))
    sales["cost"] = (sales["revenue"] * np.where(is_dear, 0.95, 0.5) * scatter).round(2)
    change = of_kind(findings(sales, "why did margins fall?"), "change")
    moved = 100 * (cell(change, "All after") - cell(change, "All before"))
    assert (change.measure, cell(change, "Column")) == ("Margin", "product")
    assert cell(change, "All rate") + cell(change, "All mix") == pytest.approx(moved)
    assert cell(change, f"All {cause}") / moved > 0.7


def test_a_derived_column_is_not_a_relationship_but_a_real_link_is(findings):
    random = np.random.default_rng(0)
    plots = pd.DataFrame(random.uniform(5, 50, (300, 3)), columns=["across", "along", "rain"])
    plots["area"] = plots["across"] * plots["along"]
    assert findings(plots) == []
    plots["harvest"] = 2 * plots["rain"] + random.normal(0, 8, 300)
    [related] = findings(plots)
    assert (related.measure, related.about) == ("Average harvest", "rain")


def test_rows_that_form_separate_groups_are_segmented(findings):
    random = np.random.default_rng(0)
    centres = np.repeat([[20, 20], [40, 25], [30, 45]], 100, axis=0)
    points = pd.DataFrame(centres + random.normal(0, 2, (300, 2)), columns=["age", "score"])
    assert len(of_kind(findings(points), "clusters").computation.rows) == 3


def test_mixed_currencies_are_never_added(findings):
    sales = PLANTED["concentration"](noise())[SALES]
    sales["currency"] = np.where(sales.index % 3, "EUR", "JPY")
    first = findings(scale_revenue(sales, sales["currency"] == "JPY", 160))[0]
    euros = sales.query("currency == 'EUR' and region == 'North'")["revenue"].sum()
    assert first.measure == "Total revenue in EUR"
    assert cell(first, "Value") == pytest.approx(euros)


def test_awkward_names_stay_text_in_the_code(findings):
    names = {"region": "a'b\"{{ c }}\\", "revenue": "revenue {x} <i>'"}
    first = findings(PLANTED["concentration"](noise())[SALES].rename(columns=names))[0]
    assert names["region"] in text(first)


def test_an_outcome_in_words_is_related_to_the_measures(findings):
    calls = np.arange(400) % 37 + 0.5
    frame = pd.DataFrame({"wait": calls, "churn": np.where(calls > 25, "yes", "no")})
    assert any("churn" in text(it) and "wait" in text(it) for it in findings(frame))
