"""Code that lists rows, the values of columns, or the columns themselves."""

from tools.analysis.compiler import charts
from tools.analysis.compiler.measures import PERCENT, keep_first, sort
from tools.analysis.compiler.script import Script
from tools.analysis.compiler.selection import formats_of, select_rows


def rows(script: Script) -> None:
    plan = script.plan
    names = list(dict.fromkeys([*plan.columns, *(it.name for it in script.schema.table.columns)]))
    select_rows(script, names, [])
    script.formats |= formats_of(script, names)
    script.add("rows_used = len(rows)", "", f"result = rows[{names!r}]")
    if plan.order:
        sort(script, plan.columns[0])
        keep_first(script, plan.columns[0])
    elif plan.limit:
        script.add(f"result = result.head({plan.limit})")
    is_ranking = plan.order and plan.limit and 1 < plan.limit <= charts.MOST_BARS
    if is_ranking and plan.columns[1:] and script.schema[names[0]].type == "number":
        charts.ranked_rows(script, plan.columns[-1], names[0])


def values(script: Script) -> None:
    names = script.plan.columns
    select_rows(script, names, [] if names[1:] else names)
    script.formats |= formats_of(script, names)
    script.add(
        "rows_used = len(rows)",
        "",
        f"counts = rows.groupby({names!r}, sort=False, dropna=False).size()",
        f"result = counts.reset_index(name={script.name('Rows')!r})",
    )


def columns(script: Script) -> None:
    plan = script.plan
    names = plan.columns or [column.name for column in script.schema.table.columns]
    select_rows(script, names, [])
    script.formats["Blank %"] = PERCENT
    script.add("rows_used = len(rows)", "", f"rows = rows[{names!r}]")
    gaps = {"Blank": "rows.isna().sum()", "Blank %": "rows.isna().mean()"}
    script.frame("result =", gaps | {"Different values": "rows.nunique()"}, one_row=False)
    script.add(
        "result = result.rename_axis('Column').reset_index()",
        f"result = result.sort_values('Blank', ascending={plan.order == 'ascending'!r})",
    )
    if names[1:] and plan.style.chart != "none" and any(script.schema[it].missing for it in names):
        script.add(
            "",
            f"shown = result[result['Blank'] > 0].head({charts.MOST_BARS})",
            "figure = go.Figure(go.Bar(x=shown['Blank'], y=shown['Column'], orientation='h'"
            f"{charts.colour(script)}))",
        )
        down = charts.axis("", category=True) | {"autorange": "reversed"}
        charts.layout(script, charts.axis("Blank cells"), down)
