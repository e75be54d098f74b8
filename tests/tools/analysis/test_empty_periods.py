import pandas as pd
import pytest

from tests.support import shop
from tests.support.shop import Chat
from tools.sandbox.pool import Sandbox


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    days = pd.to_datetime(["2025-01-01", "2025-01-01", "2025-03-31", "2025-03-31"])
    folder, sandbox = tmp_path_factory.mktemp("gaps"), Sandbox()
    tables = shop.upload(folder, orders=pd.DataFrame({"Date": days, "Revenue": [1, 3, 5, 9]}))
    yield lambda question: Chat(sandbox, folder, tables).ask(question)
    sandbox.close()


@pytest.mark.parametrize(
    ("measure", "values"), [("total revenue", [4, 0, 14]), ("average revenue", [2, None, 7])]
)
def test_a_month_with_no_orders_stays_in_the_trend(ask, measure, values):
    rows = ask(f"{measure} by month").evidence[0].rows
    assert [list(row) for row in rows] == [[f"2025-0{n}", it] for n, it in enumerate(values, 1)]
