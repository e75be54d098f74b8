"""Code for measures by group: summaries, shares, growth and comparisons."""

from collections.abc import Callable

from tools.analysis.compiler import charts
from tools.analysis.compiler.script import Script, cell, mask, masks, period
from tools.analysis.compiler.selection import (
    in_time_order,
    make_keys,
    name_keys,
    required_keys,
    select_rows,
    write_groupby,
)
from tools.analysis.periods import lag, later_label, partial_periods
from tools.analysis.plan import Measure, Term
from tools.analysis.wording import conditions, measure_label, side_label
from tools.evidence import CellFormat

PERCENT = CellFormat(percent=True)
POINTS = CellFormat(suffix=" points", decimals=1)
METHODS = {
    "sum": "sum(min_count=1)",
    "latest": "sum(min_count=1)",
    "distinct": "nunique()",
    "population std": "std(ddof=0)",
    "kurtosis": "kurt()",
}


def summary(script: Script) -> None:
    plan = script.plan
    prepare(script)
    script.add(f"rows_used = {script.row_count()}", "")
    aggregate(script, "result =")
    if not plan.groups:
        return
    _add_empty_periods(script)
    script.add("result = result.reset_index()")
    label = sort_by = script.labels[0]
    values = cell(label, "result")
    if plan.kind == "share":
        others = script.keys[:-1]
        whole = f"result.groupby({others!r}, dropna=False)[{label!r}].transform('sum')"
        share = cell(script.name("Share", PERCENT), "result")
        script.add(f"{share} = {values} / {whole if others else f'{values}.sum()'}")
    if plan.cumulative:
        others = _other_keys(script)
        source = f"result.groupby({others!r}, dropna=False)" if others else "result"
        running = script.name("Running total", script.formats[label])
        script.add(f"{cell(running, 'result')} = {cell(label, source)}.cumsum()")
        script.labels = [running]
    changes = _growth(script) if plan.kind == "growth" else []
    name_keys(script)
    if changes:
        sort_by = changes[-1 if plan.relative else 0]
    _set_aside_partial_periods(script, changes)
    for limit in plan.having:
        test = "==" if limit.test == "is" else limit.test
        kept = cell(script.labels[limit.measure], "result")
        script.add(f"result = result[{kept} {test} {limit.value!r}]")
    _finish(script, sort_by, [sort_by] if changes and plan.order else script.labels)
    if plan.is_share_of_leaders:
        script.add(f"{cell(script.name('Running share', PERCENT), 'result')} = {share}.cumsum()")


def compare(script: Script) -> None:
    plan = script.plan
    prepare(script)
    script.add("", "def measured(rows):")
    aggregate(script, "return", indent="    ")
    script.add("")
    for variable, side in zip(("baseline", "compared"), plan.sides, strict=True):
        script.add(f"{variable} = rows[{mask(side, script)}]")
    used = "baseline.index.union(compared.index)"
    script.add(f"rows_used = {script.row_count(f'rows.loc[{used}]' if script.tally else used)}")
    script.add("baseline, compared = measured(baseline).align(measured(compared))")
    is_over_time = script.schema[plan.sides[0].column].role == "date"
    columns: dict[str, str] = {}
    for measure, label in zip(plan.measures, script.labels, strict=True):
        style = script.formats[label]
        blank = ".fillna(0)" if measure.adds_up and plan.groups else ""
        old, new = (cell(label, source) + blank for source in ("baseline", "compared"))
        for side, values in zip(plan.sides, (old, new), strict=True):
            columns[script.name(f"{label}, {side_label(side, script.schema)}", style)] = values
        word = "Change" if is_over_time else "Difference"
        columns |= _changes(
            script, f"{word} in {label}" if script.labels[1:] else word, label, old, new
        )
    script.frame("result =", columns, one_row=False)
    names = list(columns)
    if not plan.groups:
        charts.two_sides(script, names[:2])
        return
    script.add("result = result.reset_index()")
    name_keys(script)
    has_percent = not script.formats[script.labels[0]].percent
    change = names[3 if plan.relative and has_percent else 2]
    _finish(script, change if plan.order else names[1], [change] if plan.order else names[:2])


def prepare(script: Script) -> None:
    """Leave in `rows` the rows to use, with a column for each group."""
    plan = script.plan
    shared = set.intersection(*(_list_needed_columns(measure) for measure in plan.measures))
    # A test of difference needs the spread of the single rows.
    table = script.schema.table
    is_latest = any(term.aggregate == "latest" for term in plan.terms)
    ordering = [*table.dated_by, *(table.series or [])] if is_latest else []
    fold = plan.kind != "difference" and not is_latest
    select_rows(script, ordering, [*required_keys(plan), *sorted(shared)], fold)
    if is_latest:
        script.add(f"rows = {in_time_order(table)}")
    make_keys(script)
    for measure in plan.measures:
        label = measure_label(measure, script.schema)
        script.labels.append(script.name(label, script.schema.format_of(measure)))


def _list_needed_columns(measure: Measure) -> set[str]:
    """The columns that a row must have filled in to count towards the measure."""
    names = [name for term in measure.terms for name in (term.column, term.weight)]
    is_one_sum = measure.over and measure.over.column is None
    if measure.where and is_one_sum:
        return {test.column for test in measure.where if test.test not in ("missing", "is")}
    return {name for name in names if name}


def aggregate(script: Script, target: str, indent: str = "") -> None:
    start = len(script.lines)
    columns = {
        label: _ratio([_term(term, measure, script) for term in measure.terms], script)
        for label, measure in zip(script.labels, script.plan.measures, strict=True)
    }
    if script.keys:
        script.add(f"groups = {write_groupby(script)}")
    script.lines[start:] = [indent + line for line in script.lines[start:]]
    script.frame(target, columns, one_row=not script.keys, indent=indent)


def _ratio(terms: list[str], script: Script) -> str:
    if len(terms) == 2 and not script.keys:
        return f"{terms[0]} / ({terms[1]} or np.nan)"
    return " / ".join(terms)


def _term(term: Term, measure: Measure, script: Script) -> str:
    source = "groups" if script.keys else "rows"

    def column(name: str, values: str) -> str:
        if not script.keys or values == cell(name):
            return cell(name, source) if values == cell(name) else f"({values})"
        name = script.name(name)
        script.add(f"{cell(name)} = {values}")
        return cell(name, source)

    # Both parts of a ratio must come from the same rows.
    others = _list_needed_columns(measure) - {term.column, *script.skipped}
    tests = [f"{cell(name)}.notna()" for name in sorted(others) if script.schema[name].missing]
    tests += (
        [f"({masks(term.where, script)})" if tests else masks(term.where, script)]
        if term.where
        else []
    )
    kept = " & ".join(tests)
    if script.tally and term.aggregate in ("count", "mean"):
        return _of_folded_rows(term, tests, column, script)
    if term.column is None:
        if kept:
            return f"{column(conditions(term.where, script.schema) or 'Counted', kept)}.sum()"
        return "groups.size()" if script.keys else "len(rows)"
    values = cell(term.column)
    if term.grain:
        values = period(term.column, term.grain, script.plan.year_start)
    if kept:
        values += f".where({kept})"
    if term.aggregate == "latest":
        values = _last_of_each_series(term.column, values, script)
    if term.weight:
        weights = f"{cell(term.weight)}.where({values}.notna())"
        weighted = column(f"Weighted {term.column}", f"{values} * {cell(term.weight)}")
        return f"({weighted}.sum() / {column('Weight', weights)}.sum())"
    values = column(term.column, values)
    return _write_aggregate(values, term)


def _last_of_each_series(name: str, values: str, script: Script) -> str:
    keys = list(dict.fromkeys([*script.keys, *(script.schema.table.series or [])]))
    filled = f"rows[{values}.notna()]"
    last = f"{filled}.drop_duplicates({keys!r}, keep='last')" if keys else f"{filled}.tail(1)"
    return f"{cell(name)}.where(rows.index.isin({last}.index))"


def _write_aggregate(values: str, term: Term) -> str:
    if term.aggregate == "range":
        return f"({values}.max() - {values}.min())"
    if term.aggregate == "percentile":
        return f"{values}.quantile({term.percentile / 100!r})"
    if term.aggregate == "sum" and term.where:
        return f"{values}.sum()"
    return f"{values}.{METHODS.get(term.aggregate, f'{term.aggregate}()')}"


def _of_folded_rows(
    term: Term, tests: list[str], column: Callable[[str, str], str], script: Script
) -> str:
    """A count or a mean, when each row stands for several."""
    filled = [f"{cell(term.column)}.notna()"] if term.column else []
    kept = " & ".join(f"({test})" for test in [*filled, *tests])
    rows = cell(script.tally) + (f".where({kept}, 0)" if kept else "")
    count = f"{column(script.tally, rows)}.sum()"
    if term.aggregate == "count" or not term.column:
        return count
    total = column(term.column, f"{cell(term.column)}.where({kept})")
    return f"({total}.sum(min_count=1) / {count})"


def _add_empty_periods(script: Script) -> None:
    """A month with no orders belongs in a trend. A month with no reading is merely unknown."""
    plan, timeline = script.plan, script.plan.timeline
    if not timeline or plan.groups[1:] or script.schema.table.series is not None:
        return
    is_broken_up = any(
        it.column == timeline.column and (it.part or it.negate or it.test == "is")
        for it in plan.filters
    )
    if is_broken_up or plan.kind != "summary" or plan.order or plan.limit or plan.tally:
        return
    pairs = zip(script.labels, plan.measures, strict=True)
    noughts = {label: 0 for label, measure in pairs if measure.adds_up}
    script.add(
        "# Periods with no rows are added, unless most are empty.",
        "known = result.index.dropna()",
        "if len(known) and known.max().ordinal - known.min().ordinal < 2 * len(known):",
        "    empty = pd.period_range(known.min(), known.max(), name=known.name).difference(known)",
        "    if len(empty):",
        f"        result = pd.concat([result, pd.DataFrame({noughts!r}, empty)]).sort_index()",
    )


def _other_keys(script: Script) -> list[str]:
    pairs = zip(script.plan.groups, script.keys, strict=True)
    return [key for group, key in pairs if group is not script.plan.timeline]


def _time_key(script: Script) -> str:
    return next(key for key in script.keys if key not in _other_keys(script))


def _changes(script: Script, name: str, label: str, old: str, new: str) -> dict[str, str]:
    style = script.formats[label]
    if style.percent:
        return {script.name(name, POINTS): f"({new} - {old}) * 100"}
    return {
        script.name(name, style): f"{new} - {old}",
        script.name(f"{name} %", PERCENT): f"({new} - {old}) / {old}.abs().replace(0, np.nan)",
    }


def _growth(script: Script) -> list[str]:
    plan, key, label = script.plan, _time_key(script), script.labels[0]
    script.add(
        f"earlier = result.assign(**{{{key!r}: {cell(key, 'result')} + {lag(plan)}}})",
        f"before = result[{script.keys!r}].merge(earlier, how='left')[{label!r}]",
    )
    changes = _changes(script, "Change", label, "before", cell(label, "result"))
    script.add(*(f"{cell(name, 'result')} = {values}" for name, values in changes.items()))
    return list(changes)


def _set_aside_partial_periods(script: Script, changes: list[str]) -> None:
    """A short period's total says nothing about change, and must not be ranked as the worst."""
    plan = script.plan
    if not plan.measures[0].adds_up or not (partial := partial_periods(plan, script.schema)):
        return
    periods = cell(_time_key(script), "result")
    if changes:
        unlike = [*partial, *(later_label(span.first, plan) for span in partial.values())]
        script.add("# These periods, or the ones they are compared with, are incomplete.")
        script.add(f"result.loc[{periods}.isin({unlike!r}), {changes!r}] = np.nan")
    elif plan.order == "ascending" and plan.limit:
        script.add("# These periods are incomplete.")
        script.add(f"result = result[~{periods}.isin({list(partial)!r})]")


def _finish(script: Script, sort_by: str, charted: list[str]) -> None:
    plan = script.plan
    if plan.tally:
        name = script.name(f"Number of different {script.keys[-1]}")
        script.frame("result =", {name: "len(result)"}, one_row=True)
        return
    is_nominal = not any(
        group.grain or script.schema[group.column].type in ("number", "date")
        for group in plan.groups
    )
    if plan.order or plan.limit or is_nominal:
        sort(script, sort_by)
    if plan.limit == 1 and not plan.within:
        charts.by_group(script, charted)
        keep_first(script, sort_by)
    else:
        keep_first(script, sort_by)
        charts.by_group(script, charted)
    if plan.pivot:
        down, across = script.keys
        script.add(
            "",
            f"result = result.pivot_table(index={down!r}, columns={across!r}, "
            f"values={script.labels[0]!r}, aggfunc='first', sort=False)",
        )


def sort(script: Script, by: str) -> None:
    ascending = script.plan.order == "ascending"
    if script.plan.limit:
        script.add(f"result = result.dropna(subset={[by]!r})")
    script.add(f"result = result.sort_values({by!r}, ascending={ascending!r}, kind='stable')")


def keep_first(script: Script, by: str) -> None:
    plan = script.plan
    if plan.limit is None:
        return
    outer = script.keys[:-1] if plan.within else []
    values = cell(by, f"result.groupby({outer!r})" if outer else "result")
    method = "dense" if plan.limit == 1 else "first"
    script.add(
        "",
        f"place = {values}.rank(method={method!r}, ascending={plan.order == 'ascending'!r})",
        f"result = result[place.between({plan.skip + 1}, {plan.skip + plan.limit})]",
    )
    if outer:
        script.add(f"result = result.sort_values({outer!r}, kind='stable')")
