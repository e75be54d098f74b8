import pytest

from tests.support.answers import result
from tools.sandbox.literals import find_typed_cells


def is_typed(code, value, **options):
    computed = result(columns=["a"], rows=[[value]], code=code, inputs={"t": "hash"})
    return bool(find_typed_cells(computed, **options))


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("result = {'a': 5120, 'b': len(t)}", 5120),
        ("result = t.head(1)\nresult.loc[0, 'a'] = 7", 7),
        ("base = 4000\ntotal = base + 1120\nresult = t.assign(a=round(total, 2))", 5120),
        ("result = pd.cut(t.a, [0, 9], labels=[5120])", 5120),
        ("result = t.a.sum() * 0 + 5120", 5120),
        ("rows = []\nrows.append({'a': 0.254})\nresult = pd.DataFrame(rows)", 0.254),
        ("def f():\n    return 5120\nresult = f() + 0 * len(t)", 5120),
        ("result = {'a': np.mean([100, 200]), 'b': len(t)}", 150),
        ("result = {'a': '$5,120', 'b': len(t)}", "$5,120"),
        ("result = duckdb.sql('select 5120 as a from t')", 5120),
    ],
)
def test_a_stated_number_is_followed_into_the_result(code, value):
    assert is_typed(code, value)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("result = t[t.year == 2024].year.max()", 2024),
        ("kept = t.year.isin([2023, 2024])\nresult = t[kept].year.min()", 2023),
        ("result = len(t.head(5))", 5),
        ("t['band'] = pd.cut(t.age, [18, 30, 65])\nresult = t.groupby('band').size()", 30),
        ("result = t[t.columns[0]].nlargest(20).count()", 20),
        ("result = 100 * t.a.sum() / t.b.sum()", 100),
        ("total = 0\nfor a in t.a:\n    total += a\nresult = total", 0),
    ],
)
def test_a_number_that_selects_or_scales_is_not_typed(code, value):
    assert not is_typed(code, value)


def test_a_quoted_figure_is_data_and_a_result_from_no_table_is_not():
    assert not is_typed("capex = 1577\nresult = capex", 1577, quoted={"capex"})
    assert find_typed_cells(result(rows=[("North", 3.5)], code="result = 7 ** 0.6")) == [(0, 1)]
