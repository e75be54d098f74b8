"""The columns that a plan can name: its table's, those it joins, and those it derives."""

from collections.abc import Sequence

from tools.analysis.plan import Aggregate, Derived, Join, Measure, Plan
from tools.errors import CitecrewError
from tools.evidence import CellFormat
from tools.tables.names import find_unused_name
from tools.tables.table import Column, Table

NAMES_IN_A_MESSAGE = 12
UNITLESS = ("count", "distinct", "var", "skew", "kurtosis")


class Schema:
    def __init__(self, plan: Plan, tables: Sequence[Table]) -> None:
        self.tables = tables
        self.table = find_table(plan.table, tables)
        self.columns: dict[str, Column] = {column.name: column for column in self.table.columns}
        self.origins = {name: (self.table, name) for name in self.columns}
        """The table that holds each stored column, and its name there."""
        self.repeated: dict[str, Table] = {}
        """Looked-up amounts that repeat in the rows that point at them, and so have no sum."""
        for join in plan.joins:
            self.join(join)
        for derived in plan.derived:
            self.derive(derived)

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            known = ", ".join(list(self.columns)[:NAMES_IN_A_MESSAGE])
            raise CitecrewError(f"{self.table.name} has no column “{name}”; use one like {known}.")
        return self.columns[name]

    def join(self, join: Join) -> None:
        other = find_table(join.table, self.tables)
        key = next((column for column in other.columns if column.name == join.key), None)
        if key is None:
            raise CitecrewError(f"{other.name} has no column “{join.key}”; name another key.")
        if key.distinct + key.missing < other.rows or key.type != self[join.column].type:
            raise CitecrewError(
                f"{join.key} does not pick out one row of {other.name} for each {join.column}; "
                "join on a key of the same type that does not repeat."
            )
        own = self[join.column]
        is_one_to_one = self.origins.get(join.column, (None,))[0] is self.table and (
            own.distinct + own.missing == self.table.rows
        )
        for column in other.columns:
            if column is not key:
                taken = {name.lower() for name in self.columns}
                is_vague = column.name.lower() in {*taken, "name", "title"}
                name = find_unused_name(
                    f"{other.name} {column.name}" if is_vague else column.name, taken, " "
                )
                additive = column.additive and is_one_to_one
                self.columns[name] = column.model_copy(
                    update={"name": name, "additive": additive, "ratio": None, "weight": None}
                    | {"aggregation": column.aggregation if additive else "average"}
                )
                self.origins[name] = (other, column.name)
                if column.role == "measure" and not is_one_to_one:
                    self.repeated[name] = other

    def derive(self, derived: Derived) -> Column:
        if derived.name in self.columns:
            raise CitecrewError(f"There is already a column “{derived.name}”; use another name.")
        parts = [self[side] for side in (derived.left, derived.right) if isinstance(side, str)]
        types = [part.type for part in parts]
        is_duration = types == ["date", "date"] and derived.operator == "-"
        if not is_duration and set(types) != {"number"}:
            raise CitecrewError(f"Make “{derived.name}” from number columns, or from two dates.")
        adding = [part.additive for part in parts]
        additive = {"*": any(adding), "/": adding == [True]}.get(derived.operator, all(adding))
        formats = [part.format for part in parts if part.format.prefix or part.format.suffix]
        keeps_unit = formats and (derived.operator != "/" or len(formats) == 1)
        self.columns[derived.name] = Column(
            name=derived.name,
            type="number",
            role="measure",
            additive=additive,
            format=formats[0] if keeps_unit else CellFormat(),
            missing=max(part.missing for part in parts),
            distinct=max(part.distinct for part in parts),
        )
        return self.columns[derived.name]

    def format_of(self, measure: Measure) -> CellFormat:
        if measure.percent:
            return CellFormat(percent=True)
        if measure.column is None or measure.aggregate in UNITLESS:
            return CellFormat()
        style = self[measure.column].format
        below = measure.over and measure.over.column
        return CellFormat() if below and self[below].format == style else style


def usual_aggregate(column: Column) -> Aggregate:
    return "latest" if column.is_level else "sum" if column.aggregation == "sum" else "mean"


def find_table(name: str, tables: Sequence[Table]) -> Table:
    for attribute in ("variable", "name"):
        for table in tables:
            if getattr(table, attribute) == name:
                return table
    known = ", ".join(table.variable for table in tables)
    advice = f"use one of {known}" if tables else "attach a file first"
    raise CitecrewError(f"There is no table “{name}”; {advice}.")
