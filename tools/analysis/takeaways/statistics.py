"""Takeaways of statistical analyses. They claim no cause, and say when chance could explain it."""

from tools.analysis.compiler.forecast import FEWEST_PERIODS
from tools.analysis.compiler.script import FENCE, Z_LIMIT
from tools.analysis.compiler.statistics import SHAPIRO_ROWS
from tools.analysis.periods import grain_of
from tools.analysis.takeaways.sentences import Piece, Result
from tools.analysis.wording import in_sentence
from tools.errors import CitecrewError
from tools.evidence import Claim

SIGNIFICANCE = 0.05
STRENGTHS = ((0.7, "a strong"), (0.4, "a moderate"), (0.1, "a weak"), (0, "a negligible"))
SKEWED = 0.5
MOST_TOLD = 3


def _opening(result: Result, row: int) -> Piece:
    return ["For ", result.name(row), ", "] if result.script.keys else ""


def _p_value(result: Result, row: int) -> tuple[bool, Piece]:
    at = (row, len(result.computation.columns) - 1 - (result.script.plan.kind == "correlation"))
    p = result.number(at)
    # A p-value too small for a float is stored as 0, which it is not.
    return p is not None and p < SIGNIFICANCE, ["p ≈ " if p == 0 else "p = ", at]


def correlation(result: Result) -> list[Claim]:
    claims = []
    kind = "Spearman's" if result.script.plan.method == "spearman" else "Pearson's"
    for row in result.rows[:MOST_TOLD]:
        pair = [_opening(result, row), result.at(row, "First"), " and ", result.at(row, "Second")]
        r = result.number(at := result.at(row, "Correlation"))
        if r is None:
            claims.append(result.say(pair, " vary too little, or in too few rows, to correlate"))
            continue
        strength = next(word for least, word in STRENGTHS if abs(r) >= least)
        is_clear, p = _p_value(result, row)
        found = f"{strength} {'positive' if r > 0 else 'negative'}" if is_clear else "no clear"
        claims.append(
            result.say(
                pair, f" have {found} correlation{result.scope} ({kind} r = ", at, ", ", p, ")"
            )
        )
    return claims


def distribution(result: Result) -> list[Claim]:
    claims = []
    for row in result.rows[:MOST_TOLD]:
        at = {name: result.at(row, name) for name in result.computation.columns}
        subject = [_opening(result, row), at["Column"], result.scope]
        skew = result.number(at["Skewness"])
        if "p-value" in at and result.value(at["p-value"]) is not None:
            departs, p = _p_value(result, row)
            is_long = (result.number(at["Rows"]) or 0) > SHAPIRO_ROWS
            test = "D'Agostino and Pearson's test" if is_long else "Shapiro–Wilk test"
            verdict = (
                "is not normally distributed"
                if departs
                else "is consistent with a normal distribution"
            )
            claims.append(result.say(subject, f" {verdict} ({test}, ", p, ")"))
        claims.append(result.say(
            subject, " runs from ", at["Lowest"], " to ", at["Highest"], ", with a median of ",
            at["Median"], " and a mean of ", at["Mean"],
        ))  # fmt: skip
        if skew is not None and len(result.rows) == 1:
            tail = "high" if skew > 0 else "low"
            shape = (
                f"has a long tail of {tail} values"
                if abs(skew) > SKEWED
                else "is roughly symmetric"
            )
            claims.append(result.say(
                "Half of the values lie between ", at["Lower quartile"], " and ",
                at["Upper quartile"], f", and the distribution {shape} (skewness ",
                at["Skewness"], ")",
            ))  # fmt: skip
    return claims


def outliers(result: Result) -> list[Claim]:
    rule = (
        f"more than {Z_LIMIT} standard deviations from the mean"
        if result.script.plan.method == "z-score"
        else f"more than {FENCE} interquartile ranges outside the quartiles"
    )
    return [
        result.say(
            _opening(result, row), result.at(row, "Outliers"), " of ", result.at(row, "Rows"),
            " values of ", result.at(row, "Column"), f"{result.scope} are outliers: below ",
            result.at(row, "Usual from"), " or above ", result.at(row, "Usual to"),
            f", which is {rule}",
        )
        for row in result.rank_rows(result.at(0, "Outliers")[1])[:MOST_TOLD]
    ]  # fmt: skip


def difference(result: Result) -> list[Claim]:
    last = len(result.computation.columns) - 1
    ranked = result.rank_rows(1)
    if result.value((0, last)) is None or len(ranked) < 2:
        raise CitecrewError(
            "A test needs two groups of two or more rows that vary; widen the filter."
        )
    is_clear, p = _p_value(result, 0)
    verdict = "is statistically significant" if is_clear else "could well be chance"
    return [
        result.say(
            f"{result.script.labels[0]}{result.scope} is ", (ranked[0], 1), " for ",
            result.name(ranked[0]), " and ", (ranked[-1], 1), " for ", result.name(ranked[-1]),
        ),
        result.say(f"The difference between the groups {verdict} (", (0, last - 1), ", ", p, ")"),
    ]  # fmt: skip


def forecast(result: Result) -> list[Claim]:
    grain = grain_of(result.script.plan)
    if len(result.computation.columns) == 1:
        raise CitecrewError(
            f"A forecast needs {FEWEST_PERIODS} complete {grain}s and there are "
            f"{result.value((0, 0))}; use a shorter period or more data."
        )
    what = in_sentence(result.script.labels[0]) + result.scope
    claims = [
        result.say(
            f"The forecast of {what} for ", result.name(row), " is ", (row, 1),
            ", likely between ", (row, 2), " and ", (row, 3),
        )
        for row in dict.fromkeys([0, result.rows[-1]])
    ]  # fmt: skip
    ours, naive = result.number((0, 4)), result.number((0, 5))
    if ours is not None and naive is not None:
        verdict = "better than" if ours < naive else "so it did no better than"
        claims.append(result.say(
            f"Tried on the latest known {grain}s, the method was off by ", (0, 4),
            f", {verdict} repeating the last value (", (0, 5), ")",
        ))  # fmt: skip
    return claims
