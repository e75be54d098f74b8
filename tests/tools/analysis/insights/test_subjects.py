"""Which measures and periods are examined."""

import pandas as pd
import pytest

from tests.support.insights import read
from tools.analysis.insights.metrics import metrics
from tools.analysis.insights.timeline import find_timeline
from tools.sandbox.conventions import TABLES_FOLDER

ORDERS = pd.DataFrame(
    {
        "customer_id": [101, 205, 317, 101],
        "unit_price": [2.5, 4.0, 1.25, 9.0],
        "discount_rate": [0.1, 0.2, 0.05, 0.3],
        "units": [4, 5, 8, 2],
        "revenue": [10.0, 20.0, 10.0, 18.0],
        "cost": [7.0, 11.0, 6.5, 12.0],
    }
)


def test_ids_prices_and_rates_are_never_summed(tmp_path):
    table = read(ORDERS, tmp_path)
    found = [*metrics(table), *metrics(table, "price"), *metrics(table, "discount")]
    assert {it.columns[0] for it in found if it.is_total} == {"revenue", "cost", "units"}
    assert not any("customer_id" in it.columns for it in found)


@pytest.mark.parametrize(
    ("focus", "label"),
    [("margins", "Margin"), ("Why did costs rise?", "Total cost"), ("weather", "Total revenue")],
)
def test_a_focus_picks_the_lead_measure(tmp_path, focus, label):
    assert metrics(read(ORDERS, tmp_path), focus)[0].label == label


def days(first, last, step="D"):
    return list(pd.date_range(first, last, freq=step))


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (days("2023-01-10", "2024-06-29"), ("month", "2023-02", "2024-05")),
        (days("2023-01-01", "2024-06-30", "B"), ("month", "2023-01", "2024-06")),
        (days("2023-01-01", "2024-06-01", "MS"), ("month", "2023-01", "2024-06")),
        (days("2023-01-01", "2024-05-01", "MS") * 4 + days("2024-06-01", "2024-06-01"),
         ("month", "2023-01", "2024-05")),
        (days("2023-01-01", "2024-06-30") + days("2099-01-01", "2099-01-01"),
         ("month", "2023-01", "2024-06")),
        (days("2024-03-01", "2024-03-20 09:00", "h"), ("day", "2024-03-02", "2024-03-19")),
        (days("2010-01-01", "2020-01-01", "YS"), ("year", "2010", "2020")),
        (days("1970-01-01", "2020-04-01", "MS"), ("month", "1970-01", "2020-04")),
        ([f"{2020 + n // 4} Q{n % 4 + 1}" for n in range(10)], ("quarter", "2020Q1", "2022Q2")),
        ([round(1949 + n / 12, 3) for n in range(30)], ("month", "1949-01", "1951-06")),
    ],
)  # fmt: skip
def test_the_timeline_holds_only_complete_periods(tmp_path, dates, expected):
    table = read(pd.DataFrame({"date": dates, "revenue": 1.5, "day": 3}), tmp_path)
    timeline = find_timeline(table, tmp_path / TABLES_FOLDER)
    assert (timeline.grain, str(timeline.first), str(timeline.last)) == expected


def test_a_year_and_a_month_column_make_one_timeline(insights):
    months = pd.date_range("2022-01-01", periods=30, freq="MS")
    revenue = [100 + n % 3 + 80 * (n >= 15) for n in range(30)]
    sales = pd.DataFrame({"Year": months.year, "Month": months.strftime("%b"), "Sales": revenue})
    assert insights(sales)[0].about == "April 2023"


def test_each_indicator_in_one_column_is_a_measure_and_a_part_of_the_date_is_none(tmp_path):
    frame = pd.DataFrame(
        {"date": days("2024-01-01", "2024-01-20") * 2, "value": range(100, 220, 3)}
    )
    frame = frame.assign(indicator=["jobs"] * 20 + ["rent"] * 20, day_of_year=[*range(1, 21)] * 2)
    labels = [it.label for it in metrics(read(frame, tmp_path))]
    assert labels == ["Average value in jobs", "Average value in rent"]


def test_the_last_noun_of_a_phrase_is_its_subject(tmp_path):
    frame = pd.DataFrame({"Cards": [2, 3, 4, 1], "Balance": [333, 903, 580, 964]})
    focus = "What drives credit card balance?"
    assert metrics(read(frame, tmp_path), focus)[0].columns == ("Balance",)
