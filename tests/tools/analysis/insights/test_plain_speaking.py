"""What is said of patterns that fail their test, or that would be no news."""

import numpy as np
import pandas as pd

from harness.generated_sales import noise


def said(insights, kind):
    return " ".join(claim.text for it in insights if it.kind == kind for claim in it.claims)


def staff():
    random = np.random.default_rng(0)
    level = np.repeat(["Junior", "Senior", "Director"], [100, 50, 10])
    pay = np.repeat([36_000, 68_000, 140_000], [100, 50, 10]) * random.uniform(0.9, 1.1, 160)
    hired = random.choice(pd.date_range("2016-01-01", "2024-12-31"), 160)
    return pd.DataFrame({"level": level, "hire date": hired, "salary": pay.round(-2)})


def test_a_tall_month_that_fails_the_test_is_named_with_the_rows_it_rests_on(insights):
    sales = noise(rows=700, spread="exponential")[["date", "revenue"]]
    sales.loc[sales.index[sales["date"] >= "2023-05-01"][:3], "revenue"] = 1500
    [month] = [it for it in insights(sales) if it.hypothesis.startswith("One month")]
    assert not month.held
    assert "stands out most is May 2023" in month.claims[0].text
    assert "chance" in month.claims[0].text
    assert "comes from 3 of its" in month.claims[0].text


def test_a_gap_that_fails_the_test_is_given_in_figures(insights):
    tried = insights(noise(rows=60, spread="lognormal")[["region", "revenue"]])
    assert "highest for “Central” (110.7)" in said(tried, "segments")
    assert "may be chance" in said(tried, "segments")
    assert "revenue reaches" in said(tried, "outlier")


def test_a_leap_in_the_last_of_a_few_months_is_told_and_not_forecast(insights):
    months = pd.date_range("2025-01-01", periods=12, freq="MS")
    revenue = [80, 84, 81, 89, 88, 95, 94, 96, 102, 106, 105, 190]
    tried = insights(pd.DataFrame({"month": months, "revenue": revenue}))
    assert "December 2025" in said(tried, "outlier")
    assert "too few rows to test" in said(tried, "change")
    assert not said(tried, "forecast")


def test_groups_that_only_restate_a_category_are_left_out(findings):
    random = np.random.default_rng(0)
    product = np.tile(["Boiler", "Pump", "Plan", "Valve"], 100)
    revenue = np.tile([4000, 5000, 200, 160], 100) * random.lognormal(0, 0.3, 400)
    sales = pd.DataFrame({"revenue": revenue, "cost": revenue * random.uniform(0.5, 0.8, 400)})
    assert said(findings(sales.assign(product=random.permutation(product))), "clusters")
    assert not said(findings(sales.assign(product=product)), "clusters")


def test_pay_differs_by_level_and_is_neither_concentrated_nor_a_course_in_time(insights):
    tried = insights(staff())
    assert [it.headline for it in tried if it.held] == [
        "Average salary is highest where level is “Director”"
    ]
    assert not {"trend", "break", "change"} & {it.kind for it in tried}


def test_bands_cut_from_a_measure_are_no_finding(findings):
    sales = noise(rows=400, spread="lognormal")[["revenue"]]
    sales["size"] = pd.qcut(sales["revenue"], 3, labels=["Small", "Middling", "Large"])
    assert not said(findings(sales), "segments")


def test_sales_that_grow_with_transactions_are_no_finding(findings):
    count = np.random.default_rng(0).integers(100, 900, 200)
    revenue = count * np.random.default_rng(1).normal(30, 2, 200)
    assert findings(pd.DataFrame({"Sales (EUR)": revenue, "Transactions": count})) == []


def test_a_few_invoices_a_month_are_followed_by_month(insights):
    days = pd.date_range("2025-01-02", "2025-12-30", freq="8D")
    amounts = np.random.default_rng(0).lognormal(8, 1, len(days))
    tried = insights(pd.DataFrame({"date": days, "amount": amounts}))
    assert "Total amount by month" in {it.computation.title for it in tried}
