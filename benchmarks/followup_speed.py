"""How long a follow-up takes on a million rows with no model, chart included."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from agents.draft import Chart, Draft
from harness.table_questions import Asker

FIRST = "Revenue by region"
FOLLOW_UPS = (
    "only Enterprise",
    "compare margins between 2024 and 2025",
    "Revenue by month",
    "break that down by region",
    "top 5 products by profit",
    "what about last quarter",
)


def sales(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    revenue = random.lognormal(5, 1, rows).round(2)
    return pd.DataFrame(
        {
            "Order ID": np.arange(rows),
            "Date": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.integers(0, 731, rows), "D"),
            "Region": random.choice(["North", "South", "East", "West"], rows),
            "Segment": random.choice(["Enterprise", "Consumer", "Small Business"], rows),
            "Product": random.choice([f"Model {number}" for number in range(200)], rows),
            "Customer": random.choice([f"C{number:05}" for number in range(10_000)], rows),
            "Quantity": random.integers(1, 10, rows),
            "Discount": random.choice([0, 0.1, 0.2], rows),
            "Revenue": revenue,
            "Profit": (revenue * random.normal(0.3, 0.1, rows)).round(2),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.followup_speed", description=__doc__
    )
    parser.add_argument("--data", type=Path, help="not used: the table is generated")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    seconds: dict[str, list[float]] = {question: [] for question in FOLLOW_UPS}
    with tempfile.TemporaryDirectory() as folder, Asker() as asker:
        path = Path(folder, "sales.parquet")
        sales(arguments.rows).to_parquet(path)
        for _ in range(arguments.repeats):
            history: list[Draft] = [asker.ask(FIRST, path)]
            for question in FOLLOW_UPS:
                start = time.perf_counter()
                history.append(asker.ask(question, path, history))
                seconds[question].append(time.perf_counter() - start)
                if not any(isinstance(block, Chart) for block in history[-1].blocks):
                    raise SystemExit(f"No chart for “{question}”: {history[-1].message}")
    for question, times in seconds.items():
        print(f"{statistics.median(times):6.3f} s  {question}")
    print(f"{max(map(statistics.median, seconds.values())):6.3f} s  the slowest of these medians")


if __name__ == "__main__":
    main()
