"""Generated sales with nothing in them but chance, into which a test plants one effect."""

import numpy as np
import pandas as pd

from tools.context import RunContext
from tools.insights.examine import examine
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.read import read_tables

REGIONS = ["North", "South", "East", "West", "Central"]
NOISE = {
    "normal": lambda random, rows: random.normal(100, 15, rows),
    "uniform": lambda random, rows: random.uniform(10, 200, rows),
    "exponential": lambda random, rows: random.exponential(100, rows),
    "lognormal": lambda random, rows: random.lognormal(4, 1, rows),
    "pareto": lambda random, rows: 20 * (1 + random.pareto(1.5, rows)),
    "student": lambda random, rows: 10 * random.standard_t(3, rows),
}


def noise(seed=0, rows=3000, spread="normal", last_day="2024-12-31"):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "order_id": np.arange(rows) + 1000,
            "date": np.sort(random.choice(pd.date_range("2022-01-01", last_day), rows)),
            "region": random.choice(REGIONS, rows),
            "product": random.choice(["Desk", "Chair", "Lamp", "Shelf"], rows),
            "customer": [f"Customer {n}" for n in random.integers(0, rows // 10, rows)],
            "revenue": NOISE[spread](random, rows).round(2),
            "units": random.integers(1, 20, rows),
            "delivery_time": NOISE[spread](random, rows).round(2),
        }
    )


def read(frame, folder, name="sales"):
    path = folder / f"{name}.csv"
    frame.to_csv(path, index=False)
    return read_tables(path, folder / TABLES_FOLDER)[0]


def examined(frame, folder, sandbox, focus=None):
    """Every insight. No examination may have been left out."""
    table, events = read(frame, folder), []
    session = sandbox.session(folder, [table])
    insights = examine(table, folder / TABLES_FOLDER, session, RunContext(events.append), focus)
    assert [event.text for event in events if event.kind == "notice"] == []
    return insights
