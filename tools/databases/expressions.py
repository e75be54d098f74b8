"""SQL for the parts of a typed plan, which gives on every database what pandas gives on a file."""

from collections.abc import Sequence
from datetime import date

import sqlglot
from sqlglot import exp

from tools.analysis.periods import DAY, day_of, filter_span
from tools.analysis.plan import Derived, Filter
from tools.database_table import Listing
from tools.evidence import Cell
from tools.parsing.months import MONTHS, WEEKDAYS
from tools.tables.table import ColumnType

USUAL = {
    "text": "CAST({0} AS TEXT)",
    "double": "CAST({0} AS DOUBLE)",
    "moment": "CAST({0} AS TIMESTAMP)",
    "day": "CAST({0} AS DATE)",
    "weekday": "ISODOW({0})",
    "month": "MONTH({0})",
    "seconds": "DATE_DIFF('second', {1}, {0})",
    "position": "STRPOS({0}, {1})",
}
"""In DuckDB's dialect, from which sqlglot translates for those that `OWN` leaves out."""
OWN = {
    "duckdb": {"text": 'CAST({0} AS TEXT) COLLATE "binary"'},
    "postgres": {
        "weekday": "EXTRACT(ISODOW FROM {0})",
        "month": "EXTRACT(MONTH FROM {0})",
        "seconds": "EXTRACT(EPOCH FROM CAST({0} AS TIMESTAMP) - CAST({1} AS TIMESTAMP))",
    },
    "mysql": {
        "text": "CAST({0} AS CHAR) COLLATE utf8mb4_bin",
        "moment": "CAST({0} AS DATETIME)",
        "weekday": "WEEKDAY({0}) + 1",
        "seconds": "TIMESTAMPDIFF(SECOND, {1}, {0})",
    },
    "sqlite": {
        "text": "CAST({0} AS TEXT) COLLATE BINARY",
        "number": "CASE WHEN TYPEOF({0}) IN ('integer', 'real') THEN {0} END",
        "moment": "DATETIME({0})",
        "day": "DATE({0})",
        "weekday": "(CAST(STRFTIME('%w', {0}) AS INTEGER) + 6) % 7 + 1",
        "month": "CAST(STRFTIME('%m', {0}) AS INTEGER)",
        "seconds": "STRFTIME('%s', {0}) - STRFTIME('%s', {1})",
    },
}
SINGLE_PRECISION = {"postgres": "REAL", "mysql": "FLOAT", "duckdb": "FLOAT"}
HAVE_NAN = ("postgres", "duckdb")
PLACES = ("first_argument", "second_argument")


class Phrases:
    """Writes SQL in one dialect. Names and values are always quoted by sqlglot."""

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect

    def name(self, *parts: str) -> str:
        # Snowflake's driver gives in lower case the names that it keeps in upper case.
        names = (it.upper() if self.dialect == "snowflake" and it.islower() else it for it in parts)
        return ".".join(self.label(it) for it in names if it)

    def label(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def table(self, listing: Listing) -> str:
        return self.name(listing.schema_name, listing.name)

    def value(self, value: Cell) -> str:
        return exp.convert(value).sql(self.dialect)

    def call(self, phrase: str, *arguments: str) -> str:
        template = OWN.get(self.dialect, {}).get(phrase)
        if template is None:
            usual = USUAL[phrase].format(*PLACES)
            template = sqlglot.transpile(usual, read="duckdb", write=self.dialect)[0]
            template = template.replace(PLACES[0], "{0}").replace(PLACES[1], "{1}")
        return template.format(*arguments)

    def cell(self, column: str, kind: ColumnType, declared: str) -> str:
        """The column's values as they would be read from a file that it was saved to."""
        if kind == "text":
            return f"NULLIF(TRIM({self.call('text', column)}), '')"
        if kind == "date" and (self.dialect == "sqlite" or not is_dated(declared)):
            return self.call("moment", f"NULLIF({column}, '')")
        if kind != "number":
            return column
        if self.dialect == "sqlite":
            return self.call("number", column)
        if self.dialect in HAVE_NAN and declared.startswith(("REAL", "FLOAT", "DOUBLE")):
            column = f"NULLIF({column}, 'NaN')"
        if declared.partition("(")[0].partition(" ")[0] == SINGLE_PRECISION.get(self.dialect):
            # Widened directly, 0.1 would become 0.10000000149.
            return self.call("double", self.call("text", column))
        return f"CAST({column} AS NUMERIC)" if declared == "MONEY" else column

    def formula(self, derived: Derived, sides: Sequence[str], are_dates: bool) -> str:
        if are_dates:
            return f"({self.call('double', '(' + self.call('seconds', *sides) + ')')} / 86400)"
        # Whole numbers would be divided without a remainder, or overflow.
        left, right = (self.call("double", side) for side in sides)
        right = f"NULLIF({right}, 0)" if derived.operator == "/" else right
        return f"({left} {derived.operator} {right})"

    def condition(self, test: Filter, cell: str, kind: ColumnType) -> str:
        if test.test == "missing":
            return f"{cell} IS {'NOT ' * test.negate}NULL"
        passing = self._passing(test, cell, kind)
        if not test.negate:
            return f"({passing})"
        # A blank is not "North", but it is neither over nor under 5.
        keeps_blanks = test.test in ("is", "contains")
        return f"(NOT ({passing}) OR {cell} IS NULL)" if keeps_blanks else f"NOT ({passing})"

    def _passing(self, test: Filter, cell: str, kind: ColumnType) -> str:
        if kind == "date":
            return self._on_dates(test, cell)
        if kind == "text":
            return self._on_text(test, cell)
        values = [self.value(it) for it in test.values]
        if test.test == "is":
            return f"{cell} IN ({', '.join(values)})"
        if test.test == "between":
            return f"{cell} BETWEEN {values[0]} AND {values[1]}"
        return f"{cell} {test.test} {values[0]}"

    def _on_text(self, test: Filter, cell: str) -> str:
        """Without regard to case. Some databases lower only A to Z, so other letters are named."""
        wanted = [str(it).lower() for it in test.values]
        lowered = f"LOWER({cell})"
        for letter in sorted({it for text in wanted for it in text if not it.isascii()}):
            if letter.upper() != letter and len(letter.upper()) == 1:
                lowered = f"REPLACE({lowered}, {self.value(letter.upper())}, {self.value(letter)})"
        if test.test == "is":
            values = dict.fromkeys(self.value(it.strip()) for it in wanted)
            return f"{lowered} IN ({', '.join(values)})"
        return " OR ".join(f"{self.call('position', lowered, self.value(it))} > 0" for it in wanted)

    def _on_dates(self, test: Filter, cell: str) -> str:
        if test.part:
            phrase, names = ("weekday", WEEKDAYS) if test.part == "weekday" else ("month", MONTHS)
            numbers = ", ".join(str(names.index(str(it)) + 1) for it in test.values)
            return f"({self.call(phrase, cell)}) IN ({numbers})"
        if span := filter_span(test.but(negate=False)):
            return self._within(cell, span.first, span.last)
        return " OR ".join(f"({self._within(cell, day_of(it), day_of(it))})" for it in test.values)

    def _within(self, cell: str, first: date, last: date) -> str:
        def write(day: date) -> str:
            text = self.value(day.isoformat())
            return self.call("day", text) if self.dialect == "trino" else text

        after = [f"{cell} >= {write(first)}"] if first > date.min else []
        return " AND ".join(after + ([f"{cell} < {write(last + DAY)}"] if last < date.max else []))


def is_dated(declared: str) -> bool:
    return declared.startswith(("DATE", "TIMESTAMP")) and not declared.endswith(("RANGE", "[]"))
