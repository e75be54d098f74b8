import pandas as pd
import pytest

from tests.support import shop
from tests.support.shop import Chat


@pytest.fixture(scope="module")
def ask(tmp_path_factory, sandbox):
    days = pd.to_datetime(["2025-01-01", "2025-01-01", "2025-03-31", "2025-03-31"])
    folder = tmp_path_factory.mktemp("gaps")
    tables = shop.upload(folder, orders=pd.DataFrame({"Date": days, "Revenue": [1, 3, 5, 9]}))
    return lambda question: Chat(sandbox, folder, tables).ask(question)


@pytest.mark.parametrize(
    ("measure", "values"), [("total revenue", [4, 0, 14]), ("average revenue", [2, None, 7])]
)
def test_a_month_with_no_orders_stays_in_the_trend(ask, measure, values):
    rows = ask(f"{measure} by month").evidence[0].rows
    assert [list(row) for row in rows] == [[f"2025-0{n}", it] for n, it in enumerate(values, 1)]
