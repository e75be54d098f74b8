import csv
import json

import pandas as pd
import pytest

from tests.support.sandboxes import SALES, run_in, stored, value_of
from tools.context import RunContext
from tools.sandbox import limits
from tools.sandbox.errors import CodeError


def notices_of(session, code):
    events = []
    run_in(session, code, RunContext(emit=events.append))
    return [event.text for event in events if event.kind == "notice"]


def test_a_computation_records_its_code_inputs_and_rows(session, sales):
    events = []
    code = "rows = sales[sales.revenue > 30]\nresult = rows.revenue.sum()\nrows_used = len(rows)"
    computed = run_in(session, code, RunContext(emit=events.append))
    assert computed.rows == [[350.5]]
    assert computed.inputs == {"sales": sales.sha256}
    assert (computed.rows_used, computed.rows_available) == (3, 4)
    assert [(event.kind, event.code) for event in events] == [("code", code)]


@pytest.mark.parametrize(
    ("expression", "columns", "first_row"),
    [
        ("sales.groupby('region').revenue.sum()", ["region", "revenue"], ["North", 150.5]),
        ("sales[sales.revenue > 150]", ["region", "revenue", "day"], ["South", 200, "2024-02-01"]),
        ("sales.set_index('region', drop=False)[['region']]", ["region"], ["North"]),
        ("sales.groupby(sales.day.dt.year).size()", ["day", "value"], [2024, 2]),
        ("sales.groupby(sales.day.dt.to_period('Q')).size()", ["day", "value"], ["2024Q1", 2]),
        (
            "sales.groupby('region').agg({'revenue': ['min', 'max']})",
            ["region", "revenue min", "revenue max"],
            ["North", 50, 100.5],
        ),
        ("sales[['revenue', 'revenue']]", ["revenue", "revenue 2"], [100.5, 100.5]),
        ("sales.revenue.describe()", ["label", "revenue"], ["count", 4]),
        ("pd.Series({2024: 1, 2025: 2})", ["label", "value"], [2024, 1]),
        (
            "{'n': np.int64(2), 'ok': np.True_, 'to': ['a', 'b']}",
            ["n", "ok", "to"],
            [2, True, "a, b"],
        ),
        ("{'a': {'mean': 1.5}, 'b': {'mean': 2}}", ["label", "mean"], ["a", 1.5]),
        ("{'a': np.inf, 'b': pd.NaT, 'c': pd.NA}", ["a", "b", "c"], [None, None, None]),
        ("{'id': 2**60 + 1, 'share': 0.5}", ["id", "share"], [2**60 + 1, 0.5]),
        ("pd.Timestamp('2024-01-01 10:30')", ["value"], ["2024-01-01T10:30:00"]),
        ("np.array(3.5)", ["value"], [3.5]),
        ("duckdb.sql('select sum(revenue) as total from sales')", ["total"], [375.5]),
    ],
)
def test_any_result_becomes_a_plain_table(session, expression, columns, first_row):
    computed = run_in(session, f"result = {expression}")
    assert (computed.columns, computed.rows[0]) == (columns, first_row)


def test_a_long_result_is_cut_and_says_how_long_it_was(session):
    computed = run_in(session, "result = np.arange(5000)")
    assert (len(computed.rows), computed.row_count) == (1000, 5000)


def test_outputs_of_an_earlier_run_are_not_sent_again(session):
    run_in(session, "result = sales\nfigure = px.bar(sales, x='region', y='revenue')")
    assert run_in(session, "result = 1").figure is None
    with pytest.raises(CodeError, match="Set `result`"):
        run_in(session, "total = 1")


def test_a_figure_has_plain_lists_and_nothing_remote(session):
    code = """
result = sales
figure = px.bar(sales, x='region', y='revenue', title='<b>A < B</b> <a href="//x.test">here</a>')
figure.add_layout_image(source='https://x.test/pixel.png')
"""
    figure = run_in(session, code).figure
    assert figure["data"][0]["y"] == [100.5, 200, 50, 25]
    assert not {"template", "images"} & set(figure["layout"])
    assert figure["layout"]["title"]["text"].startswith("<b>A < B</b> &lt;a href")
    assert "bdata" not in json.dumps(figure)


@pytest.mark.parametrize(
    ("x", "first"),
    [
        ("sales.day", "2024-01-05"),
        ("sales.day.dt.to_period('M')", "2024-01"),
        ("pd.cut(sales.revenue, [0, 150, 300])", "(0, 150]"),
        ("sales.revenue.shift()", None),
    ],
)
def test_dates_periods_bins_and_gaps_can_be_charted(session, x, first):
    figure = run_in(session, f"result = 1\nfigure = px.bar(x={x}, y=sales.revenue)").figure
    assert figure["data"][0]["x"][0] == first


def test_a_map_is_refused(session):
    with pytest.raises(CodeError, match="Maps"):
        run_in(session, "result = 1\nfigure = go.Figure(go.Scattergeo(lat=[1], lon=[1]))")


def test_a_huge_figure_is_left_out_with_a_notice(session):
    (notice,) = notices_of(session, "result = 1\nfigure = px.histogram(np.random.rand(150_000))")
    assert "chart was left out" in notice


def test_text_in_a_download_never_becomes_a_formula(session, folder):
    cells = {"=head": ["=1+1", "@x", " -cmd", "Zoë\n=2"], "n": [-1.5, 2, 3, 4]}
    code = f"result = 1\ndownloads = {{'Clean sales': pd.DataFrame({cells!r})}}"
    (download,) = run_in(session, code).downloads
    with (folder / "outputs" / download.file).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert (download.name, download.rows) == ("Clean_sales.csv", 4)
    assert [row[0] for row in rows] == ["'=head", "'=1+1", "'@x", "' -cmd", "Zoë\n=2"]
    assert rows[1][1] == "-1.5"


def test_a_table_is_fresh_for_each_run(session):
    run_in(session, "sales.loc[0, 'revenue'] = 0\nsales.drop(1, inplace=True)\nresult = 1")
    run_in(session, "sales = sales.head(1)\nresult = 1")
    run_in(session, "duckdb.sql('create table sales as select 1 as revenue')\nresult = 1")
    assert value_of(session, "result = sales.revenue.sum()") == 375.5
    assert value_of(session, "result = duckdb.sql('select sum(revenue) from sales')") == 375.5


def test_a_table_too_large_for_pandas_is_queried_under_its_name(session, monkeypatch):
    monkeypatch.setattr(limits, "PANDAS_CELLS", 5)
    assert value_of(session, "result = type(sales).__name__") == "DuckDBPyRelation"
    assert value_of(session, "result = duckdb.sql('SELECT count(*) FROM sales').df()") == 4


def test_variables_persist_and_are_rebuilt_when_the_worker_is_lost(sandbox, session, folder, sales):
    north = run_in(session, "north = sales[sales.region == 'North']\nresult = len(north)")
    other = run_in(session, "unrelated = 1\nresult = unrelated")
    noisy = run_in(session, "north['noise'] = np.random.rand(2)\nresult = north")
    before = run_in(session, "result = north.noise.sum()")
    sandbox.release(folder)
    after = run_in(sandbox.session(folder, [sales], [north, other, noisy]), before.code)
    assert after == before
    assert (noisy.builds_on, after.builds_on) == ([north.key], [noisy.key])
    assert after.rows_available == 4


def test_failed_or_discarded_code_changes_no_variable(session):
    run_in(session, "kept = [1]\nresult = 1")
    with pytest.raises(CodeError):
        run_in(session, "kept.append(2)\nresult = 1 / 0")
    session.attempt("kept = [1, 2, 3]\nresult = 1", RunContext(), title="Discarded")
    assert value_of(session, "result = len(kept)") == 1


def test_variables_made_from_a_replaced_table_are_gone(sandbox, session, folder):
    first = run_in(session, "total = sales.revenue.sum()\nresult = total")
    second = run_in(session, "double = total * 2\nresult = double")
    later = sandbox.session(folder, [stored(folder, SALES.head(2))], [first, second])
    with pytest.raises(CodeError, match="'total' is not defined"):
        run_in(later, "result = total")
    with pytest.raises(CodeError, match="'double' is not defined"):
        run_in(later, "result = double")


def test_a_failure_names_its_line_and_has_a_form_without_values(session):
    with pytest.raises(CodeError, match="line 2") as raised:
        run_in(session, "first = sales.region[0]\nresult = float(first)")
    assert "North" in raised.value.traceback
    assert raised.value.masked.startswith("Line 2: result = float(first)\nValueError")
    assert "North" not in raised.value.masked


def test_an_exceptions_name_cannot_carry_a_value(session):
    with pytest.raises(CodeError) as raised:
        run_in(session, "raise type(sales.region[0], (Exception,), {})()")
    assert "North" not in raised.value.masked


def test_only_a_join_whose_key_repeats_on_both_sides_is_reported(sandbox, folder, sales):
    heads = pd.DataFrame({"region": ["North", "North", "South"], "head": ["a", "b", "c"]})
    session = sandbox.session(folder, [sales, stored(folder, heads, "heads")])
    (notice,) = notices_of(session, "result = sales.merge(heads, on='region')")
    assert "4 rows with 3 gave 5" in notice
    assert not notices_of(session, "result = pd.merge(heads.tail(2), sales, how='left')")
    assert not notices_of(session, "result = sales.merge(heads, validate='many_to_many')")


def test_the_statistics_libraries_work_when_confined(session):
    code = """
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.ensemble import RandomForestRegressor
forest = RandomForestRegressor(3, n_jobs=-1).fit(sales[['revenue']], sales.revenue)
result = {
    'mean': smf.ols('revenue ~ 1', sales).fit().params.iloc[0],
    'r': stats.pearsonr(sales.revenue, -sales.revenue).statistic,
    'importance': forest.feature_importances_[0],
}
"""
    assert run_in(session, code, long=True).rows[0] == pytest.approx([93.875, -1, 1])


def test_rows_of_one_table_are_not_set_against_another(sandbox, folder, sales):
    visits = stored(folder, pd.DataFrame({"region": ["North"] * 50}), "visits")
    code = "rows = sales[sales.region.isin(visits.region)]\nresult = rows_used = len(rows)"
    computed = run_in(sandbox.session(folder, [sales, visits]), code)
    assert (computed.rows_used, computed.rows_available) == (2, None)
