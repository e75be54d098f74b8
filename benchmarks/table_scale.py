"""Time and memory from a large CSV file to its profile, beside pandas and ydata-profiling.

Each measurement runs in a process of its own, and leaves out the time of its imports.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import duckdb

ROWS = """
SELECT i + 1 AS order_id,
       DATE '2022-01-01' + (hash(i, 1) % 1095)::INT AS order_date,
       ['North', 'South', 'East', 'West', 'Central'][(hash(i, 2) % 5)::INT + 1] AS region,
       'Product ' || hash(i * 3) % 200 AS product,
       ['Web', 'Store', 'Phone'][(hash(i * 5) % 3)::INT + 1] AS channel,
       hash(i * 7) % 50000 AS customer_id,
       (hash(i * 11) % 9)::INT + 1 AS quantity,
       (hash(i * 13) % 50000 + 100) / 100 AS unit_price,
       CASE WHEN hash(i * 17) % 50 > 0 THEN hash(i * 19) % 30 / 100 END AS discount,
       round(quantity * unit_price, 2) AS revenue
FROM range({rows}) AS numbers(i)
"""
FRAME = """
import resource, sys, tempfile, time
from pathlib import Path
{imports}
path, start, busy = Path(sys.argv[1]), time.perf_counter(), time.process_time()
{work}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
peak *= 1 if sys.platform == "darwin" else 1024
print(time.perf_counter() - start, time.process_time() - busy, peak / 1e9)
"""
CITECREW = FRAME.format(
    imports="import pandas; from tools.tables.read import read_tables",
    work="read_tables(path, Path(tempfile.mkdtemp(dir=path.parent)))",
)
PANDAS = FRAME.format(
    imports="import pandas",
    work="frame = pandas.read_csv(path); frame.describe(); frame.duplicated().sum()",
)
YDATA = FRAME.format(
    imports="import pandas; from ydata_profiling import ProfileReport",
    work="ProfileReport(pandas.read_csv(path), minimal=True, progress_bar=False).get_description()",
)


def sales_file(folder: str, rows: int) -> Path:
    path = Path(folder) / f"sales_{rows}.csv"
    duckdb.execute(f"COPY ({ROWS.format(rows=rows)}) TO ? (FORMAT csv)", [str(path)])
    return path


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return "{:.2f} s ({:.2f} s of processor time), peak {:.2f} GB".format(*self)


def measure(python: str, program: str, path: Path) -> Cost:
    # ydata-profiling would report each use to its makers, and the wait would count against it.
    environment = os.environ | {"YDATA_PROFILING_NO_ANALYTICS": "1", "TQDM_DISABLE": "1"}
    printed = subprocess.check_output([python, "-c", program, path], env=environment, text=True)
    return Cost(*map(float, printed.split()[-3:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used: the rows are generated")
    parser.add_argument("--ydata-python", help="an interpreter that has ydata-profiling")
    parser.add_argument("--ten-million", action="store_true", help="also read 10M rows, once")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    programs = {"citecrew": (sys.executable, CITECREW), "pandas": (sys.executable, PANDAS)}
    if arguments.ydata_python:
        programs["ydata-profiling"] = (arguments.ydata_python, YDATA)
    with tempfile.TemporaryDirectory() as folder:
        path = sales_file(folder, 1_000_000)
        # Taken in turns, so that a busy moment falls on all alike.
        rounds = [
            {name: measure(*program, path) for name, program in programs.items()}
            for _ in range(arguments.repeats)
        ]
        costs = {name: statistics.median_low(each[name] for each in rounds) for name in programs}
        ours = costs["citecrew"].seconds
        for name, cost in costs.items():
            print(f"1M rows, {name}: {cost}; citecrew takes {ours / cost.seconds:.2f} times this")
        if arguments.ten_million:
            cost = measure(sys.executable, CITECREW, sales_file(folder, 10_000_000))
            print(f"10M rows, citecrew: {cost}; {cost.seconds / ours:.1f} times 1M")


if __name__ == "__main__":
    main()
