"""How long the sandbox takes: a cold start, a conversation's first worker, and a follow-up."""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from tools.context import RunContext
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.pool import Sandbox
from tools.tables.read import read_tables
from tools.tables.table import Table

ROUNDS = 15
IDLE_SECONDS = 10
"""Long enough for the warm parent to load its remaining libraries."""
CHART = """
rows = sales[sales["segment"] == "Enterprise"]
result = rows.groupby("region", as_index=False)["revenue"].sum()
figure = px.bar(result, x="region", y="revenue", title="Revenue by region")
rows_used = len(rows)
"""


def sales(rows: int, folder: Path) -> list[Table]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 730, rows), "D"),
            "region": random.choice(["North", "South", "East", "West"], rows),
            "segment": random.choice(["Enterprise", "Consumer", "Public"], rows),
            "units": random.integers(1, 50, rows),
            "revenue": random.gamma(2, 300, rows).round(2),
            "cost": random.gamma(2, 200, rows).round(2),
        }
    )
    folder.mkdir()
    frame.to_csv(folder / "sales.csv", index=False)
    return read_tables(folder / "sales.csv", folder / TABLES_FOLDER)


def time_work(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {median(seconds) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms")


def measure(root: Path) -> None:
    small, large = root / "small", root / "large"
    tables = {small: sales(1000, small), large: sales(1_000_000, large)}

    def chart(sandbox: Sandbox, folder: Path) -> float:
        session = sandbox.session(folder, tables[folder])
        return time_work(partial(session.run, CHART, RunContext(), title="Revenue"))

    cold = []
    for _ in range(3):
        sandbox = Sandbox()
        cold.append(chart(sandbox, small))
        sandbox.close()
    print(f"level: {sandbox.level}")
    show("cold start, to a chart of 1,000 rows", cold)

    sandbox.warm_up()
    time.sleep(IDLE_SECONDS)
    bare = []
    for _ in range(ROUNDS):
        sandbox.release(small)
        session = sandbox.session(small, tables[small])
        bare.append(
            time_work(partial(session.run, "result = len(sales)", RunContext(), title="Rows"))
        )
    show("first worker in a warm app, to a row count", bare)
    for name, folder in ("1,000", small), ("1M", large):
        first = []
        for _ in range(ROUNDS):
            sandbox.release(folder)
            first.append(chart(sandbox, folder))
        show(f"first worker in a warm app, to a chart of {name} rows", first)
    show("follow-up with a chart on 1M rows", [chart(sandbox, large) for _ in range(ROUNDS)])
    sandbox.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="not used: the tables are generated")
    parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        measure(Path(root))


if __name__ == "__main__":
    main()
