"""Questions to offer. Each is put to the grammar first, so that it can be sent as it stands."""

from collections.abc import Iterable, Iterator

from agents.offline.grammar.reader import Reader
from agents.offline.grammar.state import DataContext
from tools.analysis.periods import find_recorded_span
from tools.analysis.plan import Plan
from tools.analysis.schema import Schema, usual_aggregate
from tools.errors import CitecrewError
from tools.tables.names import words
from tools.tables.roles import MONEY_WORDS
from tools.tables.table import Column, Table

MOST_OFFERED = 4
MOST_TRIED = 12
FEW_VALUES = 12
LEADING = ("revenue", "sales", "amount", "profit", "spend", "salary")


def opening_questions(table: Table) -> Iterator[str]:
    measures, categories, date = _measures(table), _categories(table), _date(table)
    main = measures[0] if measures else None
    opening = {"sum": "total ", "mean": "average "}.get(usual_aggregate(main), "") if main else ""
    what = f"{opening}{main.name}" if main else "number of rows"
    if categories:
        yield f"What is the {what} by {categories[0].name}?"
    if date:
        yield f"Show the {what} by {'month' if find_recorded_span(date).days > 62 else 'day'}"
    if varied := [it for it in categories if it.distinct > 5]:
        yield f"Top 5 {varied[-1].name} by {what}"
    if measures[1:]:
        yield f"Is {measures[0].name} correlated with {measures[1].name}?"
    if main:
        yield f"What is the distribution of {main.name}?"
    yield "Which columns have missing values?"
    yield "How many rows are there?"


def next_questions(plan: Plan, schema: Schema) -> Iterator[str]:
    used = plan.named_columns()
    categories = [it for it in _categories(schema.table) if it.name not in used]
    date = _date(schema.table)
    if categories and plan.kind not in ("forecast", "rows", "values", "columns"):
        is_deeper = plan.measures and len(plan.groups) < 2 and plan.kind != "difference"
        yield (
            f"Break that down by {categories[0].name}"
            if is_deeper
            else f"By {categories[0].name} instead"
        )
    if plan.measures and date and plan.kind != "compare":
        span = find_recorded_span(date)
        if plan.kind != "forecast" and span.days > 300 and plan.timeline and not plan.groups[1:]:
            yield "Forecast the next 6 months"
        elif not plan.timeline:
            yield "Show the trend instead"
        if span.days > 400 and not plan.timeline:
            yield f"Compare {span.last.year - 1} and {span.last.year}"
    if plan.kind == "summary" and plan.groups and not (plan.timeline or plan.limit or plan.pivot):
        yield "As a share of the total"
    for column in categories[:1]:
        yield f"Only {column.name} {column.top[0][0]}"
    for column in [it for it in _measures(schema.table) if it.name not in used][:1]:
        yield f"What about {column.name}?"


def answerable(questions: Iterable[str], reader: Reader, most: int = MOST_OFFERED) -> list[str]:
    """The first few that can be read, each as an analysis of its own."""
    kept: list[str] = []
    seen: list[DataContext] = [reader.state]
    for question, _ in zip(questions, range(MOST_TRIED), strict=False):
        try:
            state = reader.read(question).state
        except CitecrewError:
            continue
        if all(state.plan != other.plan for other in seen):
            kept.append(question)
            seen.append(state)
        if len(kept) == most:
            break
    return kept


def _measures(table: Table) -> list[Column]:
    def importance(column: Column) -> tuple[int, bool, bool]:
        said = words(column.name)
        place = next((at for at, word in enumerate(LEADING) if word in said), len(LEADING))
        return place, not column.additive, MONEY_WORDS.isdisjoint(said)

    return sorted(
        (it for it in table.columns if it.role == "measure" and it.distinct > 1), key=importance
    )


def _categories(table: Table) -> list[Column]:
    categories = [
        it for it in table.columns if it.role == "category" and 1 < it.distinct < table.rows
    ]
    return sorted(categories, key=lambda it: not 2 < it.distinct <= FEW_VALUES)


def _date(table: Table) -> Column | None:
    return next((it for it in table.columns if it.type == "date" and it.distinct > 2), None)
