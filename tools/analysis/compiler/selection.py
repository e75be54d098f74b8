"""Code that picks the rows and columns of an analysis and leaves them in `rows`."""

from tools.analysis.compiler.loading import can_fold, load, load_folded
from tools.analysis.compiler.script import BLANK, Script, cell, mask, period, period_name
from tools.analysis.plan import Derived, Plan
from tools.analysis.wording import group_label
from tools.evidence import CellFormat
from tools.tables.table import Table


def select_rows(script: Script, wanted: list[str], complete: list[str], fold: bool = False) -> None:
    """Rows with a blank in any of `complete` are left out. `fold` if only measures follow."""
    plan, schema = script.plan, script.schema
    needed = [*wanted, *plan.named_columns(), *(join.column for join in plan.joins)]
    stored = {name: schema.origins[name] for name in needed if name in schema.origins}
    script.names |= {name.lower() for name in needed}

    def columns_of(table: Table) -> dict[str, str]:
        return {own: name for name, (origin, own) in stored.items() if origin is table}

    lookups = [next(it for it in schema.tables if it.variable == join.table) for join in plan.joins]
    for number, (join, table) in enumerate(zip(plan.joins, lookups, strict=True), 1):
        names = {join.key: join.column} | columns_of(table)
        renamed = {own: name for own, name in names.items() if own != name}
        script.add(
            f"lookup{number} = {load(table, list(names))}.dropna(subset={[join.key]!r})"
            + (f".rename(columns={renamed!r})" if renamed else "")
        )
    own = list(columns_of(schema.table))
    if fold and can_fold(plan, schema, own):
        script.tally = script.name("Rows folded")
        script.add("# The table is large, so DuckDB first adds up the rows that are alike.")
        script.add(f"rows = {load_folded(plan, schema.table, own, script.tally)}")
    else:
        script.add(f"rows = {load(schema.table, own or [schema.table.columns[0].name])}")
    for number, join in enumerate(plan.joins, 1):
        script.add(
            f"rows = rows.merge(lookup{number}, on={join.column!r}, how='left', "
            "validate='many_to_one')"
        )
    for derived in plan.derived:
        if derived.name in needed:
            script.add(f"{cell(derived.name)} = {_formula(derived, script)}")
    # "Above average" and "outlier" mean among the rows that the other filters keep.
    for test in sorted(plan.filters, key=lambda test: test.test not in ("is", "between")):
        script.add(f"rows = rows[{mask(test, script)}]")
    script.skipped = [name for name in dict.fromkeys(complete) if _has_blanks(name, script)]
    if script.skipped:
        script.add(f"rows = rows.dropna(subset={script.skipped!r})")


def in_time_order(table: Table) -> str:
    rows = "rows.iloc[::-1]" if table.newest_first else "rows"
    return f"{rows}.sort_values({table.dated_by!r}, kind='stable', na_position='first')"


def required_keys(plan: Plan) -> list[str]:
    """A blank can be a group of its own, but it has no place in time or in a contest."""
    is_contest = plan.limit or plan.having or plan.tally or plan.kind == "difference"
    return [group.column for group in plan.groups if group.grain or is_contest]


def make_keys(script: Script) -> None:
    for group in script.plan.groups:
        column = script.schema[group.column]
        key = script.name(group_label(group)) if group.grain else group.column
        script.keys.append(key)
        if group.grain:
            script.add(f"{cell(key)} = {period(group.column, group.grain, script.plan.year_start)}")
        elif column.type == "number":
            script.formats[key] = column.format


def write_groupby(script: Script) -> str:
    return f"rows.groupby({script.keys!r}, dropna=False)"


def name_keys(script: Script) -> None:
    """Replace periods and blanks in `result` with what a person would call them."""
    for group, key in zip(script.plan.groups, script.keys, strict=True):
        keys = cell(key, "result")
        if group.grain:
            script.add(f"{keys} = {period_name(keys, group.grain, script.plan.year_start)}")
        elif _has_blanks(key, script) and key not in script.skipped:
            script.add(f"{keys} = {keys}.astype(object).fillna({BLANK!r})")


def formats_of(script: Script, names: list[str]) -> dict[str, CellFormat]:
    return {name: script.schema[name].format for name in names}


def _has_blanks(name: str, script: Script) -> bool:
    origin = script.schema.origins.get(name)
    is_looked_up = origin is not None and origin[0] is not script.schema.table
    return bool(script.schema[name].missing) or is_looked_up


def _formula(derived: Derived, script: Script) -> str:
    sides = (derived.left, derived.right)
    left, right = (cell(side) if isinstance(side, str) else repr(side) for side in sides)
    if isinstance(derived.left, str) and script.schema[derived.left].type == "date":
        return f"({left} - {right}) / pd.Timedelta(days=1)"
    if derived.operator == "/" and isinstance(derived.right, str):
        return f"{left} / {right}.where({right} != 0)"
    return f"{left} {derived.operator} {right}"
