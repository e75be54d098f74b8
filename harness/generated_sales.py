"""Generated sales with nothing in them but chance, and effects to plant in them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

NOISE: dict[str, Callable[[np.random.Generator, int], Any]] = {
    "normal": lambda random, rows: random.normal(100, 15, rows),
    "uniform": lambda random, rows: random.uniform(10, 200, rows),
    "exponential": lambda random, rows: random.exponential(100, rows),
    "lognormal": lambda random, rows: random.lognormal(4, 1, rows),
    "pareto": lambda random, rows: 20 * (1 + random.pareto(1.5, rows)),
    "student": lambda random, rows: 10 * random.standard_t(3, rows),
}


def noise(
    seed: int = 0, rows: int = 3000, spread: str = "normal", last_day: str = "2024-12-31"
) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "order_id": np.arange(rows) + 1000,
            "date": np.sort(random.choice(pd.date_range("2022-01-01", last_day), rows)),
            "region": random.choice(["North", "South", "East", "West", "Central"], rows),
            "product": random.choice(["Desk", "Chair", "Lamp", "Shelf"], rows),
            "customer": [f"Customer {n}" for n in random.integers(0, rows // 10, rows)],
            "revenue": NOISE[spread](random, rows).round(2),
            "units": random.integers(1, 20, rows),
            "delivery_time": NOISE[spread](random, rows).round(2),
        }
    )


def scale_revenue(sales: pd.DataFrame, where: "pd.Series[bool]", factor: float) -> pd.DataFrame:
    return sales.assign(revenue=sales["revenue"].mask(where, sales["revenue"] * factor).round(2))


def with_break(sales: pd.DataFrame) -> pd.DataFrame:
    return scale_revenue(sales, sales["date"] >= "2023-09-01", 1.6)


def with_dominant_segment(sales: pd.DataFrame) -> pd.DataFrame:
    return scale_revenue(sales, sales["region"] == "North", 5)


def with_outlier(sales: pd.DataFrame) -> pd.DataFrame:
    extreme = round(10 * sales["revenue"].max(), 2)
    return sales.assign(revenue=sales["revenue"].mask(sales["order_id"] == 1077, extreme))


PLANTED = {"break": with_break, "concentration": with_dominant_segment, "outlier": with_outlier}
