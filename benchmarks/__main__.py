"""Runs the benchmarks one after another: `python -m benchmarks --data FOLDER`."""

import argparse
import os
import subprocess
import sys
from pathlib import Path


def commands(options: argparse.Namespace) -> list[list[object]]:
    """Each module with its arguments, less those that lack a peer, a model or a database."""
    data: list[object] = ["--data", options.data]
    plain = (
        "articles hotpot xquad manuals failures messy pollock dabench wtq claims planted "
        "check_speed sandbox_start followup_speed report_coverage responsiveness financebench "
        "saved_documents document_speed updates broad_speed"
    )
    chosen: list[list[object]] = [[name, *data] for name in plain.split()]
    ydata = ["--ydata-python", options.ydata_python] if options.ydata_python else []
    chosen += [["everyday"], ["report_speed"], ["table_scale", "--ten-million", *ydata]]
    chosen += [["hosting", scenario, *data] for scenario in ("crowd", "soak")]
    chosen.append(["sentences", *data])
    if "TEST_POSTGRES_URL" in os.environ and "TEST_MYSQL_URL" in os.environ:
        chosen += [["databases", measure] for measure in ("speed", "writes")]
    if options.database:
        chosen.append(["hosting", "workers", *data, "--database", options.database])
        chosen.append(["schedules", "--database", options.database])
    if options.model_url and options.peer_python:
        both = [*data, "--peer-python", options.peer_python, "--keep", options.keep]
        both += ["--model-url", options.model_url]
        chosen += [["peers.two_hop", *both], ["peers.tokens", *both]]
        chosen.append(["peers.broad", *both, "--judge-url", options.model_url])
    return chosen


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the evaluation data, with `lab` beside it")
    add("--peer-python", help="the Python of an environment with gpt-researcher")
    add("--ydata-python", help="the Python of an environment with ydata-profiling")
    add("--model-url", help="an OpenAI-compatible server, for the side-by-side benchmarks")
    add("--keep", default="benchmark-replies", help="a folder for what that model writes")
    add("--database", help="an empty PostgreSQL database")
    failures = 0
    for name, *arguments in commands(parser.parse_args()):
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]
        failures += subprocess.run(command, check=False).returncode != 0
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
