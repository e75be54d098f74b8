"""The claim check against people's labels: balanced accuracy, supported against the rest."""

import argparse
import json
from pathlib import Path
from unittest.mock import patch

from tools.context import RunContext
from tools.text.check.judge import Case, check_claims
from tools.text.loading import Loader
from tools.text.ranking import Ranker

SETS = ("wice", "expertqa")


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--without", choices=["entailment", "models"], help="as if not downloaded")


def ranker_for(arguments: argparse.Namespace) -> Ranker:
    def unavailable() -> None:
        raise OSError("switched off for this measurement")

    if arguments.without:
        patch("tools.text.check.entailment.LOADER", Loader("entailment model", unavailable)).start()
    if arguments.without == "models":
        patch("tools.text.ranking.Embedder", unavailable).start()
    return Ranker()


def load(data: Path, name: str) -> list[tuple[bool, Case]]:
    with (data / name / "claims.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [(row["label"] == "supported", Case(row["claim"], row["evidence"])) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    add_model_option(parser)
    arguments = parser.parse_args()
    ranker = ranker_for(arguments)
    for name in SETS:
        labels, cases = zip(*load(arguments.data, name), strict=True)
        passed = [verdict.holds for verdict in check_claims(cases, ranker, RunContext())]
        true = sum(label and holds for label, holds in zip(labels, passed, strict=True))
        kept, let_through = true / sum(labels), (sum(passed) - true) / labels.count(False)
        print(
            f"{name}: {len(cases)} claims, balanced accuracy {(kept + 1 - let_through) / 2:.3f}; "
            f"passed {kept:.0%} of the supported and {let_through:.0%} of the rest; "
            f"{1 - true / sum(passed):.0%} of the passes were wrong"
        )


if __name__ == "__main__":
    main()
