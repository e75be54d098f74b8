"""Each sentence of the executive report is true as read, and agrees with its chart."""

import numpy as np
import pandas as pd
import pytest

import research
from tests.support.insights import read
from tools.analysis.insights.rounding import shorten_figure
from tools.evidence import CellFormat


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def report_on(tmp_path):
    def write_report(frame):
        frame.to_csv(tmp_path / "list.csv", index=False)
        report = research.executive_report([tmp_path / "list.csv"])
        assert report.notices == []
        return report

    return write_report


def join_claims(report):
    return " ".join(claim.text for claim in report.claims)


def find_result(report, title):
    return next(it for it in report.evidence if it.title == title)


def make_towns(random):
    months = pd.date_range("2020-01-01", periods=36, freq="MS")
    frame = pd.DataFrame(
        [(f"Town {n}", month, 50 * (n + 1)) for n in range(24) for month in months],
        columns=["town", "month", "sales"],
    )
    frame["sales"] += random.integers(0, 40, len(frame))
    return frame.assign(inventory=random.uniform(3, 9, len(frame)).round(1))


def test_coverage_shares_and_chart_agree_with_the_total(report_on, random):
    frame = make_towns(random)
    frame = frame[(frame["town"] != "Town 3") | (frame["month"] != "2022-06-01")]
    report = report_on(frame)
    latest = frame[frame["month"] >= "2022"].groupby("town")["sales"].sum()
    text = join_claims(report)
    assert "covers 24 towns, with some periods missing for 1 of them" in text
    assert f"{latest.nlargest(3).sum() / latest.sum():.1%} of the total of {latest.sum():,}" in text
    assert "among the 23 with full figures" in text
    drawn = find_result(report, "Total sales by month").figure["data"][0]["y"]
    assert drawn == frame[frame["town"] != "Town 3"].groupby("month")["sales"].sum().tolist()


def test_a_stock_adds_up_only_if_it_grows_with_the_size_of_its_series(tmp_path, random):
    frame = make_towns(random)
    assert read(frame, tmp_path, "a")["inventory"].aggregation == "unsure"
    frame["inventory"] *= frame["sales"]
    assert read(frame, tmp_path, "b")["inventory"].aggregation == "balance"


@pytest.mark.parametrize(
    ("value", "text"),
    [(89_833_103_640, "$89.8 billion"), (-999_700_000, "-$1 billion"), (9_999_999, None)],
)
def test_large_figures_are_rounded_for_the_reader(value, text):
    assert shorten_figure(value, CellFormat(prefix="$")) == text


def test_highest_is_claimed_only_among_the_groups_compared(report_on, random):
    sizes = [200, 200, 200, 4]
    price = np.repeat([100, 150, 200, 900], sizes) + random.normal(0, 9, 604)
    report = report_on(pd.DataFrame({"town": np.repeat(list("ABCD"), sizes), "price": price}))
    assert (
        "among the 3 groups with at least 20 records, average price is highest" in report.markdown
    )
    assert "is highest where" not in report.markdown


def test_a_rare_value_at_the_end_of_a_scale_joins_its_neighbour(report_on, random):
    rooms = np.repeat([1, 2, 3, 4], [200, 200, 200, 4])
    price = 100 * rooms + random.normal(0, 60, 604)
    text = join_claims(report_on(pd.DataFrame({"rooms": rooms, "price": price})))
    assert f"to {price[rooms >= 3].mean():.1f} at the high end (3 or more)" in text


def test_a_band_says_which_edge_it_holds(report_on, random):
    dose = random.integers(0, 200, 900) / 2
    frame = pd.DataFrame({"dose": dose, "price": dose + random.normal(99, 30, 900)})
    result = find_result(report_on(frame), "Average price by dose")
    band = dict(zip(result.columns, result.rows[1], strict=True))
    low, high = map(float, band["Group"].removeprefix("over ").split(" up to "))
    assert band["Rows"] == ((dose > low) & (dose <= high)).sum()


def make_lessons(random):
    staff = pd.DataFrame({"tutor": range(1, 41), "height": random.normal(170, 9, 40)})
    staff["wing"] = random.permutation(np.repeat(["East", "West"], 20))
    staff["score"] = random.normal(50, 10, 40) + 3 * (staff["wing"] == "East")
    lessons = staff.loc[staff.index.repeat(40)]
    return lessons.assign(score=lessons["score"] + random.normal(0, 1, len(lessons)))


def test_a_number_that_fixes_other_columns_is_an_id_unless_they_follow_it(tmp_path, random):
    lessons = make_lessons(random)
    assert read(lessons, tmp_path, "a")["tutor"].role == "id"
    lessons = lessons.assign(height=lessons["tutor"] ** 2, wing=lessons["tutor"] // 10)
    assert read(lessons, tmp_path, "b")["tutor"].role == "measure"


def test_many_rows_for_few_people_make_no_finding(report_on, random):
    lessons = make_lessons(random)
    assert "where “height” is" in join_claims(report_on(lessons.drop(columns="tutor")))
    text = join_claims(report_on(lessons))
    assert "“height”" not in text
    assert "where wing is" not in text


def test_a_gap_that_shrinks_is_drawn_as_told_and_a_lesser_one_is_listed(report_on, random):
    senior = random.random(1200) < 0.5
    site = np.where(random.random(1200) < np.where(senior, 0.9, 0.1), "Leeds", "York")
    desk = np.where(random.random(1200) < np.where(senior, 0.6, 0.4), "fixed", "shared")
    wage = np.where(senior, 60_000, 40_000) + random.normal(0, 6000, 1200)
    grade = np.where(senior, "Senior", "Junior")
    report = report_on(
        pd.DataFrame({"grade": grade, "site": site, "desk": desk, "age": 40, "wage": wage})
    )
    result = find_result(report, "Average wage by site")
    told = dict(zip(result.columns, result.rows[0], strict=True))
    high, low = (np.array(it["y"]) for it in result.figure["data"])
    assert abs(high - low) == pytest.approx([told["Gap"], told["Gap when alike"]])
    assert (
        f"By desk: {wage[desk == 'fixed'].mean():,.0f} for “fixed”, against"
        f" {wage[desk == 'shared'].mean():,.0f} for “shared”."
        " That gap mostly goes after allowing for grade."
    ) in join_claims(report)


def test_with_no_plain_subject_each_family_of_measures_gets_a_link(report_on, random):
    soil, light = random.choice(["clay", "sand"], 400), random.choice(["sun", "shade"], 400)
    stem = random.normal(20, 2, 400) + 4 * (soil == "clay")
    leaf = random.normal(9, 1, 400) + 2 * (light == "sun")
    columns = {"stem": stem, "stalk": stem + random.normal(0, 0.9, 400), "leaf": leaf}
    report = report_on(pd.DataFrame({"soil": soil} | columns | {"light": light}))
    assert "does not say which measure matters most" in report.markdown
    assert "Average leaf is higher where light is “sun”" in report.markdown
    assert "is higher where soil is “clay”" in report.markdown
    assert "rises with" not in report.markdown


def test_a_yes_or_no_column_may_stand_among_guessed_subjects(report_on, random):
    frame = pd.DataFrame({"count": random.integers(1, 9, 200), "mass": random.normal(9, 1, 200)})
    frame = frame.assign(sealed=random.random(200) < 0.9, depth=random.normal(5, 1, 200))
    report = report_on(frame.assign(kept=random.choice(["yes", "no"], 200)))
    assert f"Total count is {frame['count'].sum():,}" in join_claims(report)
    report = report_on(frame.drop(columns="count").assign(kept=random.choice(["yes", "no"], 200)))
    assert "does not say which measure matters most" in report.markdown


def test_the_code_of_a_series_is_not_averaged_and_a_constant_has_no_course(report_on, random):
    codes = random.choice(np.arange(114, 2600), 40, replace=False)
    frame = pd.DataFrame(
        [(code, year, code % 7 + 9.5) for code in codes for year in range(2010, 2020)],
        columns=["municipality", "year", "schooling"],
    )
    frame["grants"] = (random.uniform(5, 6, len(frame)) + frame["year"] - 2010).round(2)
    said = join_claims(report_on(frame)).lower()
    assert "average grants" in said
    assert "average municipality" not in said
    assert "schooling was" not in said
