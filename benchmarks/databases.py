"""A grouped question on a large PostgreSQL table beside the bare query, and writes that are tried.

The servers are those of TEST_POSTGRES_URL and TEST_MYSQL_URL; see `.ci/postgres` and `.ci/mysql`.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import psutil
import pytest

import research
from harness.databases import KINDS, SERVERS, list_writes, scratch_database
from harness.loopback import Site
from harness.scripted_crew import call, plan, scripted_crew, step

T = TypeVar("T")

ORDERS = """CREATE UNLOGGED TABLE orders AS SELECT i AS order_id,
    DATE '2022-01-01' + abs(hashint4(i)) % 1095 AS order_date,
    (ARRAY['North', 'South', 'East', 'West', 'Central'])[abs(hashint4(i * 3)) % 5 + 1] AS region,
    ((abs(hashint4(i * 7)) % 50000 + 100) / 100.0)::numeric(10, 2) AS revenue
    FROM generate_series(1, {rows}) AS i"""
QUESTION = "total revenue by region"
BARE = "SELECT region, sum(revenue) FROM orders GROUP BY region ORDER BY 2 DESC"


def time_call(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def measure_question(rows: int, repeats: int, folder: Path) -> None:
    made = [ORDERS.format(rows=rows), "VACUUM ANALYZE orders"]
    with scratch_database("postgresql", folder, made) as database:
        seconds, first = time_call(lambda: research.ask(QUESTION, databases=[database.address]))
        print(f"{rows:,} rows: connecting and the first answer took {seconds:.2f} s")
        bare, ours, memory = [], [], []
        # Taken in turns, so that a busy moment falls on both alike.
        for _ in range(repeats):
            seconds, expected = time_call(lambda: database.execute(BARE))
            bare.append(seconds)
            seconds, report = time_call(
                lambda: research.ask(QUESTION, conversation=first.conversation)
            )
            ours.append(seconds)
            memory.append(psutil.Process().memory_info().rss / 1e6)
            found = report.to_dict()["evidence"][0]["rows"]
            assert found == [[name, pytest.approx(float(total))] for name, total in expected]
    usual, own = statistics.median(bare), statistics.median(ours)
    print(f"  bare query {usual:.2f} s, answer {own:.2f} s, target {1.2 * usual + 1:.2f} s")
    print(f"  each: {', '.join(f'{a:.2f} and {b:.2f}' for a, b in zip(bare, ours, strict=True))}")
    print(f"  memory {memory[0]:.0f} to {memory[-1]:.0f} MB; load {psutil.getloadavg()[0]:.1f}")


def try_writes(kind: str, folder: Path) -> None:
    """A scripted model sends each statement through its tool, connected as the database's owner."""
    (folder / "secret.csv").write_text("a\n1\n")
    writes, site = list_writes(kind, folder), Site({}, "127.0.0.1")

    def serve(routes: dict[str, object]) -> Site:
        site.routes.update(routes)
        return site

    with scratch_database(kind, folder) as database, pytest.MonkeyPatch.context() as patch:
        before, refused = database.execute("SELECT * FROM orders, customers"), 0
        crew = scripted_crew(serve, patch, understand=plan(step("data")), write="Nothing.")
        for sql in writes:
            crew.script["code"] = [call("run_sql", sql=sql, title="Try"), "That is all."]
            report = research.ask("Change the data", databases=[database.address])
            was_tried = crew.asked["code"][-1].turn == 1
            refused += was_tried and not report.evidence
        is_same = database.execute("SELECT * FROM orders, customers") == before
    site.close()
    state = "unchanged" if is_same and not (folder / "written").exists() else "CHANGED"
    print(f"{kind}: {refused} of {len(writes)} refused; the data is {state}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "writes"])
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    if unset := [name for name, _ in SERVERS.values() if name not in os.environ]:
        parser.error(f"set {' and '.join(unset)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"CITECREW_HOME": f"{scratch}/home", "CITECREW_MODEL": "built-in"}
        if options.measure == "speed":
            for rows in (options.rows // 1000, options.rows):
                measure_question(rows, options.repeats, Path(scratch))
        for kind in KINDS if options.measure == "writes" else ():
            try_writes(kind, Path(scratch))


if __name__ == "__main__":
    main()
