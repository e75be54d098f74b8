"""How long a report of 30 claims takes to check, once the models and its pages are loaded."""

import argparse
import time
from pathlib import Path

from benchmarks.claims import add_model_option, load, ranker_for
from tools.context import RunContext
from tools.text.check.judge import Case, check_claim, check_claims

CLAIMS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    add_model_option(parser)
    arguments = parser.parse_args()
    ranker, started = ranker_for(arguments), time.perf_counter()
    check_claim("A tower stands there.", ["The tower stands on a reef."], ranker, RunContext())
    print(f"loading the models: {time.perf_counter() - started:.1f} s")
    for name, evidence in (("expertqa", "a passage"), ("wice", "a whole page")):
        cases: list[Case] = [case for _, case in load(arguments.data, name)[:CLAIMS]]
        started, used = time.perf_counter(), time.process_time()
        check_claims(cases, ranker, RunContext())
        print(
            f"{CLAIMS} claims, each against {evidence}: {time.perf_counter() - started:.1f} s "
            f"({time.process_time() - used:.1f} s of processor time)"
        )


if __name__ == "__main__":
    main()
