"""The executive report on real tables, on pure noise and on planted effects."""

import argparse
import tempfile
from collections import Counter
from itertools import product, takewhile
from pathlib import Path

import pandas as pd

from agents.draft import Draft, Heading
from agents.offline.executive.report import executive_report
from agents.request import Request
from agents.run import Run
from harness.generated_sales import NOISE, PLANTED, noise
from research import services
from research.services import Services
from research.settings import Settings
from research.uploads import read_upload
from tools.analysis.insights.examine import examine
from tools.analysis.insights.insight import Insight
from tools.context import RunContext
from tools.errors import CitecrewError
from tools.events import Event
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.read import read_tables

SETTINGS = Settings()
SIZES = (60, 400, 3000)


def report_on(path: Path, folder: Path) -> Draft:
    """An examination that had to be left out counts as an error."""
    events: list[Event] = []
    upload = read_upload(path, path.name, folder, [], SETTINGS.upload_bytes)
    request, context = Request(question="", executive=True), RunContext(events.append)
    draft = executive_report(
        Run("", request, Services(SETTINGS), folder, context, uploads=[upload])
    )
    if notices := [event.text for event in events if event.kind == "notice"]:
        raise CitecrewError(" ".join(notices))
    return draft


def real_tables(files: list[Path], name: str, folder: Path, show: bool) -> None:
    written = 0
    for path in files:
        try:
            draft = report_on(path, folder)
        except CitecrewError as error:
            print(f"  {path.name}: {error}")
            continue
        written += 1
        if show:
            opening = takewhile(lambda it: it != Heading(text="What was analysed"), draft.blocks)
            summary = next((it.claims for it in opening if it.kind == "bullets"), [])
            print(path.name, *(claim.text for claim in summary), sep="\n    ")
    print(f"{name}: {written} of {len(files)} files give a report without error")


def findings(sales: pd.DataFrame, folder: Path) -> list[Insight]:
    sales.to_parquet(folder / "sales.parquet")
    [table] = read_tables(folder / "sales.parquet", folder / TABLES_FOLDER)
    session = services.sandbox(SETTINGS).session(folder, [table])
    return [it for it in examine(table, folder / TABLES_FOLDER, session, RunContext()) if it.held]


def measure_generated_tables(seeds: range, folder: Path) -> None:
    cases, alarms = list(product(seeds, SIZES, NOISE)), 0
    for number, (seed, rows, spread) in enumerate(cases):
        if found := findings(noise(1000 * seed + number, rows, spread), folder):
            alarms += 1
            print(f"  {spread}, {rows} rows: {found[0].claims[0].text}")
    print(f"noise: {alarms} of {len(cases)} tables give a finding")
    led: Counter[str] = Counter()
    spreads = ("normal", "uniform", "exponential", "lognormal")
    for (kind, plant), seed, spread in product(PLANTED.items(), seeds, spreads):
        found = findings(plant(noise(seed, spread=spread)), folder)
        if [it.kind for it in found[:1]] == [kind]:
            led[kind] += 1
        else:
            print(f"  {kind} in {spread}: {[it.kind for it in found]}")
    for kind in PLANTED:
        print(f"planted {kind}: leads in {led[kind]} of {len(seeds) * len(spreads)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="without it, only generated tables are tried")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each report's summary")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("dabench/tables", "pollock/files") if arguments.data else ():
            real_tables(sorted((arguments.data / name).iterdir()), name, folder, arguments.show)
        if arguments.seeds:
            measure_generated_tables(
                range(arguments.first_seed, arguments.first_seed + arguments.seeds), folder
            )


if __name__ == "__main__":
    main()
