"""Code under construction, and the expressions that every kind of analysis shares."""

from dataclasses import dataclass, field

from tools.analysis.periods import DAY, day_of, filter_span, frequency, label_format
from tools.analysis.plan import AVERAGE, Filter, Grain, Plan
from tools.analysis.schema import Schema
from tools.evidence import CellFormat
from tools.parsing.months import MONTHS, WEEKDAYS
from tools.tables.names import find_unused_name

BLANK = "(blank)"
FENCE = 1.5
"""An outlier lies this many interquartile ranges outside the quartiles,"""
Z_LIMIT = 3
"""or this many standard deviations from the mean."""
RECURRING = {
    "hour": "hour",
    "weekday": "day_of_week",
    "month of year": "month",
}


@dataclass
class Script:
    plan: Plan
    schema: Schema
    lines: list[str] = field(default_factory=list)
    formats: dict[str, CellFormat] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)
    """The result's column for each group."""
    labels: list[str] = field(default_factory=list)
    """The result's column for each measure."""
    skipped: list[str] = field(default_factory=list)
    """Rows in which one of these columns is blank are left out."""
    names: set[str] = field(default_factory=set)
    tally: str = ""
    """If each of `rows` stands for several of the table's, the column that says how many."""

    @property
    def code(self) -> str:
        return "\n".join(self.lines).strip() + "\n"

    def row_count(self, rows: str = "rows") -> str:
        return f"int({cell(self.tally, rows)}.sum())" if self.tally else f"len({rows})"

    def add(self, *lines: str) -> None:
        self.lines += lines

    def name(self, wanted: str, style: CellFormat | None = None) -> str:
        """A name for a new column that no other has."""
        name = find_unused_name(wanted, self.names, " ")
        self.names.add(name.lower())
        if style:
            self.formats[name] = style
        return name

    def frame(self, target: str, columns: dict[str, str], one_row: bool, indent: str = "") -> None:
        opening, closing = ("[{", "}]") if one_row else ("{", "}")
        self.add(f"{indent}{target} pd.DataFrame({opening}")
        self.add(*(f"{indent}    {name!r}: {value}," for name, value in columns.items()))
        self.add(f"{indent}{closing})")


def cell(name: str, source: str = "rows") -> str:
    return f"{source}[{name!r}]"


def period(column: str, grain: Grain, year_start: int) -> str:
    """An expression that sorts in calendar order. `period_name` makes it readable."""
    dates = f"{cell(column)}.dt"
    if grain == "month of year" and year_start > 1:
        return f"({dates}.month - {year_start}) % 12 + 1"
    if grain in RECURRING:
        return f"{dates}.{RECURRING[grain]}"
    if grain == "quarter of year":
        return f"{period(column, 'quarter', year_start)}.dt.quarter"
    return f"{dates}.to_period({frequency(grain, year_start)!r})"


def period_name(periods: str, grain: Grain, year_start: int) -> str:
    months = MONTHS[year_start - 1 :] + MONTHS[: year_start - 1]
    start = ".dt.start_time" if grain == "week" else ""
    return {
        "hour": f"{periods}.map(lambda hour: f'{{hour:02.0f}}:00')",
        "weekday": f"{periods}.map(dict(enumerate({list(WEEKDAYS)!r})))",
        "month of year": f"{periods}.map(dict(enumerate({list(months)!r}, 1)))",
        "quarter of year": f"{periods}.map(lambda quarter: f'Q{{quarter:.0f}}')",
    }.get(grain, f"{periods}{start}.dt.strftime({label_format(grain, year_start)!r})")


def fences(values: str, plan: Plan) -> tuple[str, str]:
    if plan.method == "z-score":
        centre, reach = (f"{values}.mean()",) * 2, f"{Z_LIMIT} * {values}.std(ddof=0)"
    else:
        centre = (f"{values}.quantile(0.25)", f"{values}.quantile(0.75)")
        reach = f"{FENCE} * ({centre[1]} - {centre[0]})"
    return f"{centre[0]} - {reach}", f"{centre[1]} + {reach}"


def mask(test: Filter, script: Script) -> str:
    """An expression that is true for the rows that pass."""
    values = cell(test.column)
    if test.test == "missing":
        return f"{values}.{'notna' if test.negate else 'isna'}()"
    passing = _passing(test, script)
    if not test.negate:
        return passing
    # A blank is not "North", but it is neither over nor under 5.
    is_open = script.schema[test.column].missing and test.test not in ("is", "contains")
    return f"~({passing}) & {values}.notna()" if is_open else f"~({passing})"


def masks(tests: list[Filter], script: Script) -> str:
    parts = [mask(test, script) for test in tests]
    return " & ".join(f"({part})" for part in parts) if parts[1:] else parts[0]


def _passing(test: Filter, script: Script) -> str:
    values = cell(test.column)
    if script.schema[test.column].type == "date":
        return _on_dates(test)
    if test.test == "is":
        return f"{values}.isin({test.values!r})"
    if test.test == "between":
        return f"{values}.between({test.values[0]!r}, {test.values[1]!r})"
    if test.test == "outlier":
        low, high = fences(values, script.plan)
        return f"({values} < {low}) | ({values} > {high})"
    if test.test == "contains":
        return " | ".join(
            f"{values}.str.contains({part!r}, case=False, regex=False, na=False)"
            for part in test.values
        )
    bound = f"{values}.mean()" if test.values == [AVERAGE] else repr(test.values[0])
    return f"{values} {test.test} {bound}"


def _on_dates(test: Filter) -> str:
    dates = cell(test.column)
    if test.part == "weekday":
        return f"{dates}.dt.day_of_week.isin({[WEEKDAYS.index(str(day)) for day in test.values]!r})"
    if test.part:
        return f"{dates}.dt.month.isin({[MONTHS.index(str(name)) + 1 for name in test.values]!r})"
    span = filter_span(test.but(negate=False))
    if span is None:
        days = [day_of(value).isoformat() for value in test.values]
        return f"{dates}.dt.strftime('%Y-%m-%d').isin({days!r})"
    if test.test in (">", ">="):
        return f"{dates} >= {span.first.isoformat()!r}"
    end = (span.last + DAY).isoformat()
    if test.test in ("<", "<="):
        return f"{dates} < {end!r}"
    return f"{dates}.between({span.first.isoformat()!r}, {end!r}, inclusive='left')"
