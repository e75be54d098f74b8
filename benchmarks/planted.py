"""How many planted changes the claim check catches, and how many true restatements it passes."""

import argparse
import tomllib
from collections import defaultdict
from pathlib import Path

from benchmarks.claims import add_model_option, ranker_for
from tools.context import RunContext
from tools.text.check.judge import Case, check_claims

FOLDER = Path(__file__).with_name("planted_cases")
CHANGES = ("number", "scale", "subject", "negation", "direction")


def load(name: str, one_page: bool = False) -> list[tuple[str, Case]]:
    sources = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))["sources"]
    page = [source["text"] for source in sources]
    return [
        (kind, Case(claim, page if one_page else [source["text"]]))
        for source in sources
        for kind, claims in source.items()
        if kind != "text"
        for claim in claims
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=["development", "held_out"], default="held_out")
    parser.add_argument("--errors", action="store_true", help="print each wrong verdict")
    parser.add_argument("--data", help="not used: the cases are part of the project")
    parser.add_argument("--one-page", action="store_true", help="join all sources as the evidence")
    add_model_option(parser)
    arguments = parser.parse_args()
    cases = load(arguments.set, arguments.one_page)
    verdicts = check_claims([case for _, case in cases], ranker_for(arguments), RunContext())
    right: dict[str, list[bool]] = defaultdict(list)
    for (kind, case), verdict in zip(cases, verdicts, strict=True):
        right[kind].append(verdict.holds == (kind == "faithful"))
        if arguments.errors and not right[kind][-1]:
            print(f"{kind}: {case.claim} ({verdict.score}: {verdict.reason})")
    right["all five changes"] = [each for kind in CHANGES for each in right[kind]]
    for kind, results in right.items():
        outcome = "passed" if kind == "faithful" else "caught"
        print(
            f"{kind}: {sum(results)} of {len(results)} {outcome}, {sum(results) / len(results):.1%}"
        )


if __name__ == "__main__":
    main()
