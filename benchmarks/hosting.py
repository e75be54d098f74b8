"""A hosted Citecrew under load, over a long time, and losing a worker. Loopback only."""

import argparse
import json
import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.practice import read_lines
from benchmarks.servers import fresh_home, lab_script, serving
from harness.app import App, Worker, eventually
from harness.client import Visitor

VISITORS = 20
ROUNDS = 3
IN_A_ROW = 500
WORKER_RUNS = 50
MEGABYTE = 2**20


def own_table(folder: Path, number: int) -> Path:
    """Equal names and different totals, so that any crossing shows."""
    path = folder / f"visitor{number}" / "sales.csv"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"region,revenue\nNorth,{1000 + number}\nSouth,500\nWest,250\n")
    return path


def has_own_total(visitor: Visitor, folder: Path, number: int) -> bool:
    conversation = visitor.conversation(own_table(folder, number))
    report = visitor.ask("total revenue by region", conversation)["report"]
    return bool(report["evidence"]) and report["evidence"][0]["rows"][0][1] == 1000 + number


def footprint(app: App) -> tuple[int, int, int, int]:
    """Megabytes (shared pages counted once), processes, open files and threads."""
    root = psutil.Process(app.process.pid)
    family, memory, files, threads = [root, *root.children(recursive=True)], 0, 0, 0
    for process in family:
        with suppress(psutil.Error):
            memory += process.memory_full_info().pss
            files += process.num_fds()
            threads += process.num_threads()
    return memory // MEGABYTE, len(family), files, threads


def crowd(app: App, home: Path, questions: list[str]) -> None:
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.5):
            peak = max(peak, footprint(app)[0])

    def visit(number: int) -> tuple[int, int, list[float]]:
        visitor, errors, crossed, seconds = Visitor(app.url), 0, 0, []
        for question in questions[number * ROUNDS :][:ROUNDS]:
            started = time.monotonic()
            crossed += not has_own_total(visitor, home, number)
            errors += visitor.ask(question)["status"] == "failed"
            seconds.append((time.monotonic() - started) / 2)
        crossed += len(visitor.get("/conversations").json()) != 2 * ROUNDS
        return errors, crossed, seconds

    threading.Thread(target=watch, daemon=True).start()
    with ThreadPoolExecutor(VISITORS) as pool:
        errors, crossed, seconds = zip(*pool.map(visit, range(VISITORS)), strict=True)
    done.set()
    print(
        f"{VISITORS} visitors, {VISITORS * ROUNDS * 2} questions: {sum(errors)} errors, "
        f"{sum(crossed)} wrong or crossed, peak {peak:,} MB, "
        f"median {median(s for own in seconds for s in own):.1f} s a question"
    )


def soak(app: App, home: Path, questions: list[str]) -> None:
    visitor, errors = Visitor(app.url), 0
    for number in range(1, IN_A_ROW + 1):
        if number % 2:
            errors += not has_own_total(visitor, home, number)
        else:
            errors += visitor.ask(questions[number // 2])["status"] == "failed"
        if number % 100 == 0:
            line = "after {}: {:,} MB, {} processes, {} open files, {} threads; {} errors"
            print(line.format(number, *footprint(app), errors), flush=True)


def lose_a_worker(app: App, home: Path, questions: list[str]) -> None:
    doomed, survivor = Worker(), Worker()
    try:
        visitors = [Visitor(app.url) for _ in range(WORKER_RUNS)]
        runs = [v.start(q).json()["run"] for v, q in zip(visitors, questions, strict=False)]
        eventually(lambda: visitors[WORKER_RUNS // 4].finished(runs[WORKER_RUNS // 4])["report"])
        doomed.kill()
        for visitor, run in zip(visitors, runs, strict=True):
            eventually(lambda visitor=visitor, run=run: visitor.finished(run)["report"], 600)
        statuses = Counter(v.finished(r)["status"] for v, r in zip(visitors, runs, strict=True))
    finally:
        survivor.kill()
    logs = [read_lines(path) for path in home.glob("conversations/*/runs/*/events.jsonl")]
    resumed = sum(any(event["text"] == "Resumed" for event in log) for log in logs)
    print(f"{json.dumps(statuses)}; {resumed} resumed; {repeated_steps()} finished steps repeated")


def repeated_steps() -> int:
    """A step that a resumed run inherits keeps its time; one that is redone gets another."""
    import sqlalchemy as sa

    from research.store.database import postgres_engine

    query = """
        SELECT count(*) FROM (
            SELECT 1 FROM dbos.operation_outputs WHERE output <> 'null'
            GROUP BY split_part(workflow_uuid, '-', 1), function_id
            HAVING count(DISTINCT started_at_epoch_ms) > 1
        ) AS repeated
    """
    with postgres_engine(os.environ["CITECREW_DATABASE_URL"]).connect() as connection:
        return int(connection.scalar(sa.text(query)))


def main() -> None:
    scenarios = {"crowd": crowd, "soak": soak, "workers": lose_a_worker}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=list(scenarios))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--database", help="an empty PostgreSQL database, for `workers`")
    options = parser.parse_args()
    settings = {"CITECREW_HOSTED": "true", "CITECREW_ADDRESS_SHARES": "100"}
    if options.scenario == "workers":
        if not options.database:
            parser.error("workers needs --database")
        settings |= {"CITECREW_DATABASE_URL": options.database, "CITECREW_WEB_TAKES_RUNS": "false"}

    folder = options.data / "xquad_en"
    questions = [case["question"] for case in read_lines(folder / "questions.jsonl")]
    with (
        serving(lab_script(options, "practice_web.py"), folder / "pages.jsonl") as web,
        fresh_home(web, **settings) as home,
    ):
        app = App()
        try:
            scenarios[options.scenario](app, home, questions)
        finally:
            app.kill()
        print("".join(app.errors), end="")


if __name__ == "__main__":
    main()
