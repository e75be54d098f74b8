"""Fits the weights in `tools/text/check/scoring.py`, and cross-validates them."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from benchmarks import claims, planted
from tools.context import RunContext
from tools.text.check.judge import Case, examine
from tools.text.check.scoring import signals
from tools.text.check.source import Source
from tools.text.check.statement import Statement
from tools.text.ranking import Ranker

PLANTED_WEIGHT = 0.25


def examine_claims(
    sets: dict[str, list[tuple[bool, Case]]], ranker: Ranker
) -> Iterator[tuple[str, bool, bool, object]]:
    """For each claim: its set, its label, whether the rules let it pass, and its signals."""
    for name, cases in sets.items():
        for label, case in cases:
            source = Source(case.evidence, "", ranker, RunContext())
            if source.sentences and source.language == "en":
                found = examine(Statement(case.claim, "en"), source, RunContext())
                yield name, label, not found.findings, signals(found.excerpt, found.inference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    claims.add_model_option(parser)
    arguments = parser.parse_args()
    sets = {name: claims.load(arguments.data, name) for name in claims.SETS}
    for name, one_page in (("planted", False), ("planted, one page", True)):
        sets[name] = [(k == "faithful", case) for k, case in planted.load("development", one_page)]
    rows = list(examine_claims(sets, claims.ranker_for(arguments)))
    names, labels, clear, features = map(np.array, zip(*rows, strict=True))
    groups = [f"{name} {label}" for name, label, _, _ in rows]
    sizes = Counter(groups)
    weights = np.array([200 / sizes[group] for group in groups])
    weights[~np.isin(names, claims.SETS)] *= PLANTED_WEIGHT

    def fit_weights(rows: NDArray[np.intp]) -> LogisticRegression:
        rows = rows[clear[rows]]
        model = LogisticRegression(C=10, fit_intercept=False)
        return model.fit(features[rows], labels[rows], weights[rows])

    passed = np.zeros_like(labels)
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(features, groups):
        passed[test] = fit_weights(train).predict(features[test]) & clear[test]
    print("weights:", fit_weights(np.arange(len(rows))).coef_[0].round(2).tolist())
    for name in sets:
        kept, caught = (
            np.mean(passed[(names == name) & (labels == v)] == v) for v in (True, False)
        )
        print(f"{name}: {(kept + caught) / 2:.3f} (passed {kept:.0%}, caught {caught:.0%})")


if __name__ == "__main__":
    main()
