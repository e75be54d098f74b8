"""Finds published figures for a measure, and whether the person's own can be set against them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from agents.draft import Draft
from agents.offline.published.benchmark_scope import is_of_another_group, scope_of
from agents.offline.published.comparison import OUTSIDE, ComparisonParts
from agents.offline.writer.sentences import Sentence, sentences_of
from tools.evidence import Citation, Computation, Passage
from tools.figures import cell_text
from tools.parsing.months import MONTHS_IN
from tools.parsing.quantities import quantities
from tools.parsing.quantity import LABELS, Quantity
from tools.tables.table import Table
from tools.text.figures import PERIODS, Figure, figures_in, is_forecast, period_of, qualifiers_of
from tools.text.language import terms, words

MOST_SENTENCES = 4
DAYS = {"month": (27, 32), "quarter": (88, 93), "year": (360, 370), "week": (7, 7), "day": (1, 1)}
PER_PERIOD = re.compile(r"churn|retention|attrition|turnover|growth|inflation|yield|return", re.I)
OF_CUSTOMERS = re.compile(r"churn|retention", re.I)
BY_REVENUE = re.compile(
    r"\b(revenue|mrr|arr|dollar)[ -](churn|retention)|\bof (\w+ )?(revenue|mrr|arr)\b"
    r"|÷ total (\w+ )?(revenue|mrr|arr)\b",
    re.I,
)
USUAL = {"gross", "median", "average"}
"""These alone do not make two figures of different things."""
CHANGE_BEFORE = re.compile(
    r"\b(by|(?:fell|rose|dropped|down|up|improved|\w+creased) from)\W+(about |around )?$", re.I
)
OTHER_AFTER = re.compile(
    r"\W*(\w+er\b(?<!per)(?<!over)(?<!under)(?<!customer)|more|less|\w+crease|reduction|drop|rise"
    r"|improvement|of (?!(their |its )?(customers|subscribers|users|accounts|revenue|mrr|arr)))",
    re.I,
)
LINKING = set(terms("about around roughly equivalent equal median average", "en"))


@dataclass(frozen=True)
class OwnFigure:
    computation: Computation
    column: int
    quantity: Quantity
    """As it is shown, which is rounded."""
    period: str
    period_from_rows: bool
    definition: frozenset[str]

    @property
    def citation(self) -> Citation:
        return Citation(evidence=self.computation.key, cells=[(0, self.column)])

    @property
    def value(self) -> float:
        """In the base unit of its kind, so 3 for 3%."""
        style = self.computation.formats.get(self.computation.columns[self.column])
        cell = float(self.computation.rows[0][self.column] or 0)
        return cell * (100 if style and style.percent else self.quantity.factor)


@dataclass(frozen=True)
class Benchmark:
    sentence: Sentence
    figure: Figure
    period: str
    """Empty also where the measure has no period, as with a margin."""
    scope: str
    """Whom the source says that it is for, as in "for small firms"."""
    obstacle: str
    """Why no gap may be computed, if none may."""


def own_figure(draft: Draft, halves: ComparisonParts, tables: Sequence[Table]) -> OwnFigure | None:
    """None unless the answer is one row, in which one figure is plainly the measure."""
    results = draft.computations
    if not results or results[0].row_count != 1:
        return None
    result, wanted = results[0], set(terms(halves.measure, "en"))
    found = {n: it for n in range(len(result.columns)) if (it := _cell_quantity(result, n))}
    named = [n for n in found if wanted & set(terms(result.columns[n], "en"))] or list(found)
    if len(columns := [n for n in named if found[n].kind == "percent"] or named) != 1:
        return None
    quantity, header = found[columns[0]], result.columns[columns[0]].replace("_", " ")
    about = f"{header}. {result.title}. {draft.reading}".replace("_", " ")
    used = [table for table in tables if table.variable in result.inputs]
    stated = period_of(header) or period_of(result.title)
    # Growth worked out from monthly rows may be over any span; a column of growth is monthly.
    names = " ".join(column.name for table in used for column in table.columns)
    per_row = OF_CUSTOMERS.search(halves.measure) or wanted <= set(terms(names, "en"))
    of_rows = _period_of_rows(used) if quantity.kind == "percent" and per_row and not stated else ""
    definition = _definition(about, halves.measure)
    period = stated or of_rows or halves.period
    return OwnFigure(result, columns[0], quantity, period, bool(of_rows), definition)


def benchmarks(
    own: OwnFigure | None, halves: ComparisonParts, evidence: Sequence[Passage]
) -> list[Benchmark]:
    """From the few best sentences, those that can be compared first."""
    by_sentence = [
        found
        for sentence in sentences_of([p for p in evidence if _in_scope(p, halves)], "en")
        if (
            found := [
                _judge_benchmark(own, halves, sentence, it) for it in _on(sentence, halves, own)
            ]
        )
    ]
    by_sentence.sort(key=lambda found: all(benchmark.obstacle for benchmark in found))
    return [benchmark for found in by_sentence[:MOST_SENTENCES] for benchmark in found]


def conversion(measure: str, kind: str) -> str:
    """How a figure for one period becomes one for `n` of them, in Python. Empty if unknown."""
    if kind != "percent":
        return "value * n"
    if re.search("churn", measure, re.I):
        return "100 * (1 - (1 - value / 100) ** n)"
    if re.search("retention", measure, re.I):
        return "100 * (value / 100) ** n"
    return "100 * ((1 + value / 100) ** n - 1)" if re.search("growth", measure, re.I) else ""


def _cell_quantity(result: Computation, column: int) -> Quantity | None:
    if type(result.rows[0][column]) not in (int, float):
        return None
    shown = cell_text(result, 0, column)
    # A bare number may have its unit in its header, as in "salary_usd".
    header = result.columns[column].replace("%", " pct")
    readings = [quantities(f"{shown} {unit}".strip()) for unit in ("", *words(header)[::-1])]
    found = [reading[0] for reading in readings if reading]
    if not found or found[0].kind in LABELS:
        return None
    return next((quantity for quantity in found if quantity.kind), found[0])


def _period_of_rows(tables: list[Table]) -> str:
    """A rate from a table of months is monthly. One from a list of customers is not."""
    columns = [column for table in tables for column in table.columns]
    if any(column.role == "id" or column.type == "boolean" for column in columns):
        return ""
    periods = {c.name.lower() for c in columns if c.type != "date"} & set(PERIODS)
    for column in columns:
        if column.type == "date" and column.distinct > 1:
            first, last = (
                date.fromisoformat(str(d)[:10]) for d in (column.minimum, column.maximum)
            )
            step = (last - first).days / (column.distinct - 1)
            return next((name for name, (low, high) in DAYS.items() if low <= step <= high), "")
    return next((period for period in PERIODS if period in periods), "")


def _definition(text: str, measure: str) -> frozenset[str]:
    by_revenue = OF_CUSTOMERS.search(measure) and BY_REVENUE.search(text)
    return frozenset(qualifiers_of(text) - USUAL | ({"revenue"} if by_revenue else set()))


def _core(measure: str) -> set[str]:
    """Without the words of its definition, so that "net churn" is found and then told apart."""
    if match := OF_CUSTOMERS.search(measure):
        return set(terms(match[0], "en"))
    return set(terms(measure, "en")) - set(terms(" ".join(qualifiers_of(measure)), "en"))


def _in_scope(passage: Passage, halves: ComparisonParts) -> bool:
    """Asked about SaaS, a page on telecoms will not do."""
    names = [word for word in words(OUTSIDE.sub("", halves.published))[1:] if not word.islower()]
    wanted = set(terms(" ".join(names), "en")) - set(terms(halves.measure, "en"))
    return not wanted or not wanted.isdisjoint(terms(f"{passage.title} {passage.text}", "en"))


def _on(sentence: Sentence, halves: ComparisonParts, own: OwnFigure | None) -> Iterator[Figure]:
    """The figures that are levels of the measure, and not changes in it or shares of a survey."""
    core, follows = _core(halves.measure), False
    figures = figures_in(sentence.text)
    for figure in figures:
        lead = figure.before if figure.before == figures[0].before else figure.clause
        near = " ".join([lead, *figure.after.split()[:3]])
        bare = set(terms(figure.clause, "en")) <= LINKING
        kinds = {figure.quantity.kind, own.quantity.kind if own else figure.quantity.kind}
        alike = len(kinds) == 1 or not kinds & {"percent", "points", "time"}
        alike = alike and (bool(figure.quantity.kind) or kinds == {""})
        named = bool(core) and core <= set(terms(near, "en"))
        if not (alike or named):  # the "$1m" of "firms under $1m see 6%"
            continue
        follows = named or (follows and (bare or is_of_another_group(sentence.text, figure)))
        is_level = not (CHANGE_BEFORE.search(figure.before) or OTHER_AFTER.match(figure.after))
        if follows and alike and is_level:
            yield figure


def _judge_benchmark(
    own: OwnFigure | None, halves: ComparisonParts, sentence: Sentence, figure: Figure
) -> Benchmark:
    kind = figure.quantity.kind
    timeless = kind == "percent" and not PER_PERIOD.search(halves.measure)
    period = "" if timeless else figure.period
    scope = scope_of(sentence.text, figure, _core(halves.measure))
    if own is None:
        return Benchmark(sentence, figure, period, scope, "")
    ours = "" if timeless else own.period
    close = f"{figure.clause} {figure.after}"
    if not _core(halves.measure) <= set(terms(close, "en")):
        close = f"{sentence.text[: figure.quantity.start]} {figure.after}"
    theirs = _definition(close, halves.measure)
    convertible = {period, ours} <= MONTHS_IN.keys() and conversion(halves.measure, kind)
    obstacle = ""
    if kind != own.quantity.kind:
        obstacle = f"its unit is {kind}, and yours is {own.quantity.kind or 'not stated'}"
    elif theirs != own.definition:
        word = min(theirs ^ own.definition)
        side, other = ("it", "yours") if word in theirs else ("yours", "it")
        obstacle = f"{side} is defined as a “{word}” figure, and {other} is not"
    elif is_forecast(sentence.text):
        obstacle = "it is a forecast or an expectation, and yours is an actual figure"
    elif not period and (ours or (kind == "percent" and not timeless)):
        obstacle = "it does not say what period it covers"
    elif period and not ours:
        obstacle = f"it is per {period}, and your data does not say what period yours covers"
    elif period != ours and not convertible:
        obstacle = f"it is per {period}, and yours is per {ours}"
    return Benchmark(sentence, figure, period, scope, obstacle)
