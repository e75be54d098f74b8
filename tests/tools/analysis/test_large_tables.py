"""A table too large for pandas gives the results that pandas would."""

import pandas as pd
import pytest

from tests.support import shop
from tests.support.shop import Chat, result
from tools.sandbox import limits


@pytest.fixture(scope="module")
def ask(tmp_path_factory, sandbox):
    orders, folder = shop.orders(), tmp_path_factory.mktemp("large")
    orders["Order Date"] += pd.to_timedelta(orders.index % 24, unit="h")
    orders.loc[::7, "Cost"] = None
    orders.loc[::11, "Revenue"] = None
    orders.loc[::13, "Region"] = None
    tables = shop.upload(folder, customers=shop.customers(), orders=orders)
    return lambda question: Chat(sandbox, folder, tables).ask(question)


@pytest.mark.parametrize(
    ("question", "is_folded"),
    [
        ("total revenue", True),
        ("how many rows in orders", True),
        ("average revenue and average cost by region", True),
        ("margin by region in 2025", True),
        ("monthly revenue excluding North", True),
        ("revenue by hour", True),
        ("what share of revenue is North", True),
        ("revenue in 2025 vs 2024 by region", True),
        ("average revenue per customer", True),
        ("forecast revenue for the next 3 months", True),
        ("median revenue by region", False),
        ("total revenue where revenue is over 100", False),
        ("the 5 largest orders", False),
    ],
)
def test_duckdb_and_pandas_agree(ask, monkeypatch, question, is_folded):
    small = ask(question)
    monkeypatch.setattr(limits, "PANDAS_CELLS", 10)
    large = ask(question)
    assert ("count(*)" in large.evidence[0].code) == is_folded
    pd.testing.assert_frame_equal(result(large), result(small), check_dtype=False)
    assert large.evidence[0].rows_used == small.evidence[0].rows_used
    assert [claim.text for claim in large.claims] == [claim.text for claim in small.claims]
