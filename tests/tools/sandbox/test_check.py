import pytest

from tools.sandbox.check import parse, refuse_system_access
from tools.sandbox.errors import CodeError
from tools.sandbox.limits import Limits
from tools.sandbox.names import names_in


def check(code):
    refuse_system_access(parse(code, Limits()))
    return names_in(code)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("x = 1\nimport os", "Line 2 was refused: `os` cannot be imported"),
        ("from subprocess import run", "cannot be imported"),
        ("from . import x", "cannot be imported"),
        ("from pandas.io.common import os", "cannot be imported"),
        ("from pandas import read_csv", "reads or writes files"),
        ("open('a')", "`open` is not available"),
        ("pd.read_csv('a.csv')", "already loaded"),
        ("sales.to_csv('a.csv')", "`downloads` saves one"),
        ("sales.to_csv(path_or_buf='a.csv')", "reads or writes files"),
        ("sales.to_csv(**{'path_or_buf': 'a.csv'})", "reads or writes files"),
        ("np.load('a.npy')", "reads or writes files"),
        ("pd.io.common.os.getcwd()", "reaches the system"),
        ("().__class__", "internals"),
        ("__import__('os')", "internals"),
        ("duckdb.sql(\"select * from read_csv('a')\")", "SQL reads or writes"),
        ("duckdb.sql(\"select * from 'a.csv'\")", "SQL reads or writes"),
        ("duckdb.sql(\"copy sales to 'a.csv'\")", "SQL reads or writes"),
        ("result = (", "syntax error on line 1"),
        ("x" * 100_001, "shorten it"),
        ("x = " + "1 + " * 20_000 + "1", "simplify it|nested too deeply"),
        ("x = " + "1 + " * 600 + "1", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_system_access_and_unreadable_code_are_refused_with_a_reason(code, reason):
    with pytest.raises(CodeError, match=reason):
        check(code)


@pytest.mark.parametrize(
    "code",
    [
        "result = t.open.mean() + t.load.sum() + t.read_time.sum() + t['os'].nunique()",
        "from sklearn.model_selection import train_test_split\nresult = 1",
        "result = t.query('a > 1').to_dict()",
        "result = t.to_csv(index=False)",
        "result = duckdb.sql('select 1').fetch_df()",
        "result = t[t.note == \"Copy sent to 'sales'\"]",
    ],
)
def test_ordinary_analysis_passes(code):
    assert "result" in check(code).writes


@pytest.mark.parametrize(
    ("code", "reads", "writes"),
    [
        ("a = a + b", "a b", "a"),
        ("a = 1\nb = a", "", "a b"),
        ("a += 1", "a", "a"),
        ("a['x'] = b", "a b", "a"),
        ("a.fit(b)", "a b", "a"),
        ("a = [x for x in b if x]", "b", "a"),
        ("def f(x):\n    y = x\n    return y + z", "z", "f"),
        ("a = f(lambda x: x, x)", "f x", "a"),
        ("a = b.query('n > @limit')", "b limit", "a"),
        ("a = f(f'select {n} from t join \"u\" using (k)')", "f n t u", "a"),
    ],
)
def test_names_are_read_before_they_are_set_or_written(code, reads, writes):
    names = names_in(code)
    assert (names.reads, names.writes) == (set(reads.split()), set(writes.split()))
