"""Time and memory from a large CSV file to its profile, beside pandas and ydata-profiling.

Each measurement runs in a process of its own, and leaves out the time of its imports.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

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
path, start = Path(sys.argv[1]), time.perf_counter()
{work}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024))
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
    duckdb.sql(ROWS.format(rows=rows)).write_csv(str(path))
    return path


def measure(python: str, program: str, path: Path) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    done = subprocess.run([python, "-c", program, path], capture_output=True, text=True, check=True)
    seconds, peak = map(float, done.stdout.split()[-2:])
    return seconds, peak / 1e9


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
            {name: measure(*program, path)[0] for name, program in programs.items()}
            for _ in range(arguments.repeats)
        ]
        times = {name: statistics.median(each[name] for each in rounds) for name in programs}
        ours = times["citecrew"]
        for name, seconds in times.items():
            print(
                f"1M rows, {name}: {seconds:.2f} s (citecrew takes {ours / seconds:.2f} times this)"
            )
        if arguments.ten_million:
            seconds, peak = measure(sys.executable, CITECREW, sales_file(folder, 10_000_000))
            print(f"10M rows: {seconds:.1f} s, {seconds / ours:.1f} times 1M, peak {peak:.2f} GB")


if __name__ == "__main__":
    main()
