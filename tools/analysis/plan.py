"""One analysis of a table, as plain data. A question, a form or a model fills it in."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field

from tools.evidence import Cell
from tools.records import Record

Aggregate = Literal[
    "sum", "mean", "median", "min", "max", "count", "distinct", "range",
    "std", "population std", "var", "skew", "kurtosis", "percentile", "latest",
]  # fmt: skip
Grain = Literal[
    "day", "week", "month", "quarter", "year",
    "hour", "weekday", "month of year", "quarter of year",
]  # fmt: skip
Test = Literal["is", ">", ">=", "<", "<=", "between", "contains", "missing", "outlier"]
Kind = Literal[
    "summary", "share", "growth", "compare", "rows", "values", "columns",
    "correlation", "distribution", "outliers", "difference", "forecast",
]  # fmt: skip
ChartType = Literal["bar", "line", "area", "pie", "scatter", "heatmap", "none"]

MEASURED = ("summary", "share", "growth", "compare", "difference", "forecast")
"""The kinds that take measures. The others take columns."""
GROUPED = (*MEASURED, "correlation", "distribution", "outliers")
"""The kinds whose code heeds groups. For any other, they are refused."""
TIMELINE: tuple[Grain, ...] = ("day", "week", "month", "quarter", "year")
"""The grains whose periods follow one another, where the others recur."""
AVERAGE = "average"
"""As a filter's value for a number column, this stands for the column's mean."""
LONGEST_FORECAST = 120


class Part(Record):
    # A misspelt field must be refused: ignoring it would answer a different question.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Filter(Part):
    """Keeps the rows that pass. Dates are ISO days, and `between` includes both ends."""

    column: str
    test: Test = "is"
    values: list[Cell] = Field(default_factory=list)
    negate: bool = False
    part: Literal["weekday", "month of year"] | None = None
    """Test the name of a date's weekday or month."""
    label: str = ""
    """What to call a period, such as "Q1 2025"."""


class Derived(Part):
    """A new column, worked out in each row. One date less another is a number of days."""

    name: str
    left: str | float
    operator: Literal["+", "-", "*", "/"]
    right: str | float


class Term(Part):
    """One number from many rows. A count with no column counts rows.

    "latest" is for a balance or a running total: the last value of each series, added up.
    """

    aggregate: Aggregate = "count"
    column: str | None = None
    where: list[Filter] = Field(default_factory=list)
    """Only these rows count towards this number."""
    weight: str | None = None
    grain: Grain | None = None
    """With `distinct` on a date: count the periods that have rows."""
    percentile: float = Field(default=50, ge=0, le=100)


class Measure(Term):
    """A term, or its ratio to another. A margin is the sum of profit `over` the sum of revenue."""

    over: Term | None = None
    percent: bool = False
    label: str = ""

    @property
    def terms(self) -> list[Term]:
        return [self, self.over] if self.over else [self]

    @property
    def is_share(self) -> bool:
        return (
            self.percent
            and self.over == Term(aggregate=self.aggregate, column=self.column)
            and bool(self.where)
        )

    @property
    def has_shares(self) -> bool:
        return self.adds_up or (self.over is None and self.aggregate == "latest")

    @property
    def adds_up(self) -> bool:
        return self.over is None and self.aggregate in ("sum", "count")


class Group(Part):
    column: str
    grain: Grain | None = None


class Threshold(Part):
    """Keeps the groups whose measure passes."""

    measure: int = Field(default=0, ge=0)
    """Its place among the plan's measures."""
    test: Literal["is", ">", ">=", "<", "<="]
    value: float


class Join(Part):
    """Looks each row's `column` up in the `key` of another table, which must not repeat."""

    table: str
    column: str
    key: str


class Style(Part):
    """What was asked of the chart. Anything left unset is chosen to fit the result."""

    chart: ChartType | None = None
    horizontal: bool | None = None
    stacked: bool | None = None
    log: bool | None = None
    labels: bool | None = None
    legend: bool | None = None
    colour: Annotated[str, Field(pattern=r"^([a-z]+|#[0-9a-fA-F]{6})$")] | None = None
    title: str | None = None


class Plan(Part):
    """Join, derive, filter, then do what `kind` says.

    summary: measures by groups. share: the same, with each group's part of the whole.
    growth: the same, with the change from the period before; one group has a grain.
    compare: measures for two `sides`. rows: the rows, sorted by the first of `columns`.
    values: the different values of `columns`. columns: each column's gaps.
    correlation, distribution, outliers: of `columns`.
    difference: tests whether a measure differs between the values of one group.
    forecast: one measure by one group that has a grain.
    """

    table: str
    """The table's variable."""
    kind: Kind = "summary"
    joins: list[Join] = Field(default_factory=list)
    derived: list[Derived] = Field(default_factory=list)
    filters: list[Filter] = Field(default_factory=list)
    measures: list[Measure] = Field(default_factory=list)
    groups: list[Group] = Field(default_factory=list)
    columns: list[str] = Field(default_factory=list)
    sides: list[Filter] = Field(default_factory=list)
    """The baseline, then what is compared with it."""
    having: list[Threshold] = Field(default_factory=list)
    tally: bool = False
    """Count the groups that are left, in place of listing them."""
    order: Literal["descending", "ascending"] | None = None
    """By the first measure, or by its change."""
    relative: bool = False
    """Order by the change in percent."""
    limit: int | None = Field(default=None, ge=1)
    """A limit of one keeps ties."""
    skip: int = Field(default=0, ge=0)
    within: bool = False
    """Apply the limit to the last group within each of the others."""
    pivot: bool = False
    cumulative: bool = False
    yearly: bool = False
    """Measure growth against the same period a year before."""
    method: Literal["spearman", "z-score", "normality"] | None = None
    """In place of Pearson's correlation, the interquartile rule, or a plain distribution."""
    horizon: int = Field(default=6, ge=1, le=LONGEST_FORECAST)
    year_start: int = Field(default=1, ge=1, le=12)
    """The month in which the year begins."""
    style: Style = Style()

    @property
    def timeline(self) -> Group | None:
        return next((group for group in self.groups if group.grain in TIMELINE), None)

    @property
    def is_share_of_leaders(self) -> bool:
        """Such as the top five's, which is wanted for all of them together too."""
        return (
            self.kind == "share" and (self.limit or 0) > 1 and not (self.groups[1:] or self.tally)
        )

    @property
    def terms(self) -> list[Term]:
        return [term for measure in self.measures for term in measure.terms]

    @property
    def conditions(self) -> list[Filter]:
        return [*self.filters, *self.sides, *(test for term in self.terms for test in term.where)]

    def named_columns(self) -> list[str]:
        """The columns that the plan reads, with those that its derived columns are made from."""
        names: list[str | float | None] = [*self.columns, *(group.column for group in self.groups)]
        names += [name for term in self.terms for name in (term.column, term.weight)]
        names += [condition.column for condition in self.conditions]
        for derived in reversed(self.derived):
            if derived.name in names:
                names += [derived.left, derived.right]
        return list(dict.fromkeys(name for name in names if isinstance(name, str)))
