"""Code that draws a result. Colours and the template are left to whatever shows the chart."""

import html

from tools.analysis.compiler.script import Script, cell
from tools.analysis.periods import partial_periods
from tools.analysis.plan import ChartType
from tools.analysis.wording import ranking_label, scope, side_label, title
from tools.evidence import CellFormat

MOST_BARS = 25
MOST_SERIES = 8
MOST_SLICES = 6
MOST_POINTS = 2000
UPRIGHT_BARS = 8
FINE = ("day", "week", "month")


def by_group(script: Script, columns: list[str]) -> None:
    """Draws `result`: the first or the time key along the axis, another key as the series."""
    plan = script.plan
    if plan.style.chart == "none" or len(script.keys) + (plan.kind == "compare") > 2:
        return
    pairs = sorted(zip(plan.groups, script.keys, strict=True), key=lambda pair: not pair[0].grain)
    group, along = pairs[0]
    split = pairs[1][1] if pairs[1:] else None
    is_ordered = bool(group.grain or script.schema[group.column].role == "date") and not plan.order
    chart = plan.style.chart or _fitting(script, is_ordered, group.grain)
    columns = [name for name in columns if _share_an_axis(name, columns[0], script)]
    style = script.formats.get(columns[0], CellFormat())
    script.add("")
    if chart == "pie":
        _pie(script, along, columns[0])
        return
    note = _choose_shown(script, along, split, columns[0], is_ordered)
    is_flat = chart == "bar" and _is_horizontal(
        script, group.column, is_ordered or bool(group.grain)
    )
    if chart == "heatmap" and split:
        axes = (
            f"{axis}={cell(name, 'shown')}"
            for axis, name in zip("xyz", (along, split, columns[0]), strict=True)
        )
        script.add(f"figure = go.Figure(go.Heatmap({', '.join(axes)}))")
        layout(script, axis(along, category=True), axis(split, category=True), note=note)
        return
    if split:
        trace = _trace(script, chart, "part", along, columns[0], "str(name)", is_flat, single=False)
        script.add("figure = go.Figure([", f"    {trace}")
        script.add(f"    for name, part in shown.groupby({split!r}, sort=False)", "])")
    else:
        script.add("figure = go.Figure([")
        for name in columns:
            label = repr(_text(name))
            trace = _trace(script, chart, "shown", along, name, label, is_flat, not columns[1:])
            script.add(f"    {trace},")
        script.add("])")
    is_calendar = is_ordered and group.grain in FINE and chart != "bar"
    names = axis(along, category=not is_calendar)
    if split and not is_calendar and is_ordered and group is plan.timeline:
        names["categoryorder"] = "category ascending"
    measured = script.labels[0] if plan.kind == "compare" and not plan.order else columns[0]
    sizes = axis(
        "" if columns[1:] and plan.kind != "compare" else measured, style, log=plan.style.log
    )
    if is_flat:
        names["autorange"] = "reversed"
    elif not style.percent or chart == "bar":
        sizes["rangemode"] = "tozero"
    is_stacked = plan.kind == "share" if plan.style.stacked is None else plan.style.stacked
    extras: dict[str, object] = {"showlegend": bool(split or columns[1:])}
    if split:
        extras["legend_title_text"] = _text(split)
    if chart == "bar":
        extras["barmode"] = "relative" if is_stacked else "group"
    layout(script, *((sizes, names) if is_flat else (names, sizes)), note=note, **extras)


def two_sides(script: Script, columns: list[str]) -> None:
    plan = script.plan
    if plan.style.chart == "none":
        return
    names = [side_label(side, script.schema) for side in plan.sides]
    label = script.labels[0]
    script.add(
        "", f"shown = pd.DataFrame({{'side': {names!r}, 'value': result[{columns!r}].iloc[0]}})"
    )
    if plan.style.chart == "pie":
        script.add("figure = go.Figure(go.Pie(labels=shown['side'], values=shown['value']))")
        layout(script)
        return
    is_flat = bool(plan.style.horizontal)
    trace = _trace(
        script,
        plan.style.chart or "bar",
        "shown",
        "side",
        "value",
        repr(_text(label)),
        is_flat,
        True,
    )
    script.add(f"figure = go.Figure({trace})")
    axes = [axis("", category=True), axis(label, script.formats[label], log=plan.style.log)]
    layout(script, *(axes[::-1] if is_flat else axes))


def ranked_rows(script: Script, name: str, size: str) -> None:
    style = script.plan.style
    if style.chart == "none":
        return
    is_flat = style.horizontal is not False
    trace = _trace(script, "bar", "result", name, size, repr(_text(size)), is_flat, single=True)
    script.add("", f"figure = go.Figure({trace})")
    names, sizes = axis(name, category=True), axis(size, script.formats[size], log=style.log)
    layout(script, *((sizes, names | {"autorange": "reversed"}) if is_flat else (names, sizes)))


def axis(
    name: str, style: CellFormat | None = None, category: bool = False, log: bool | None = None
) -> dict[str, object]:
    style = style or CellFormat()
    settings: dict[str, object] = {
        "title": _text(name),
        "type": "category" if category else "log" if log else None,
        "tickformat": ".1~%" if style.percent else None,
        "tickprefix": _text(style.prefix),
        "ticksuffix": _text(style.suffix),
        "automargin": True,
    }
    return {key: value for key, value in settings.items() if value}


def layout(script: Script, *axes: dict[str, object], note: str = "", **extras: object) -> None:
    plan = script.plan
    heading = plan.style.title or title(plan, script.schema)
    notes = [scope(plan, script.schema).strip(), note]
    notes += [ranking_label(plan)] if plan.limit and (plan.limit > 1 or plan.within) else []
    if plan.kind != "forecast":
        notes += [f"{name} is incomplete" for name in partial_periods(plan, script.schema)]
    subtitle = "; ".join(filter(None, notes))
    settings: dict[str, object] = {"title_text": _text(heading)}
    if subtitle:
        settings["title_subtitle_text"] = _text(subtitle)
    settings |= dict(zip(("xaxis", "yaxis"), axes, strict=False)) | extras
    if plan.style.legend is not None:
        settings["showlegend"] = plan.style.legend
    script.add("figure.update_layout(")
    script.add(*(f"    {key}={value!r}," for key, value in settings.items()), ")")


def colour(script: Script) -> str:
    chosen = script.plan.style.colour
    return f", marker_color={chosen!r}" if chosen else ""


def _text(text: str) -> str:
    """Plotly reads tags in a label."""
    return html.escape(text, quote=False)


def _fitting(script: Script, is_ordered: bool, grain: str | None) -> ChartType:
    plan = script.plan
    if is_ordered and grain not in ("year", "weekday", "quarter of year"):
        return "line"
    column = script.schema[plan.groups[0].column]
    is_whole = plan.kind == "share" and len(plan.groups) == 1 and not (plan.limit or plan.having)
    summed = plan.measures[0].column
    lowest = script.schema[summed].minimum if summed else 0
    is_positive = isinstance(lowest, int | float) and lowest >= 0
    return "pie" if is_whole and is_positive and column.distinct <= MOST_SLICES else "bar"


def _share_an_axis(name: str, first: str, script: Script) -> bool:
    if script.plan.kind == "compare" or name == first:
        return True
    measures = dict(zip(script.labels, script.plan.measures, strict=False))
    kinds = {
        (script.formats[it], measures[it].adds_up, not measures[it].column) for it in (name, first)
    }
    return len(kinds) == 1


def _is_horizontal(script: Script, name: str, is_time: bool) -> bool:
    plan, column = script.plan, script.schema[name]
    if plan.style.horizontal is not None:
        return plan.style.horizontal
    bars = min(column.distinct, plan.limit if plan.limit and plan.limit > 1 else MOST_BARS)
    longest = max((len(str(value)) for value, _ in column.top), default=0)
    return not is_time and column.type == "text" and (bars > UPRIGHT_BARS or bars * longest > 70)


def _choose_shown(script: Script, along: str, split: str | None, by: str, is_ordered: bool) -> str:
    """Keep the chart legible, and return a note of what that left out."""
    plan = script.plan
    counts = {
        key: script.schema[group.column].distinct if group.grain in (None, *FINE) else 0
        for group, key in zip(plan.groups, script.keys, strict=True)
    }
    script.add("shown = result")
    notes = []
    if split and counts[split] > MOST_SERIES and not plan.within:
        leaders = f"result.groupby({split!r})[{by!r}].sum().nlargest({MOST_SERIES}).index"
        script.add(f"shown = shown[{cell(split, 'shown')}.isin({leaders})]")
        notes.append(f"at most {MOST_SERIES} of {split}, the largest")
    is_short = plan.limit and 1 < plan.limit <= MOST_BARS and not split
    if counts[along] > MOST_BARS and not is_ordered and not is_short:
        first = f"{cell(along, 'shown')}.unique()[:{MOST_BARS}]"
        script.add(f"shown = shown[{cell(along, 'shown')}.isin({first})]")
        notes.append(f"at most the first {MOST_BARS} of {along}")
    return "; ".join(notes)


def _trace(
    script: Script,
    chart: ChartType,
    source: str,
    along: str,
    size: str,
    name: str,
    is_flat: bool,
    single: bool,
) -> str:
    style = script.plan.style
    names, sizes = cell(along, source), cell(size, source)
    data = f"y={names}, x={sizes}, orientation='h'" if is_flat else f"x={names}, y={sizes}"
    shared = f"name={name}, {data}" + (colour(script) if single else "")
    if style.labels:
        is_percent = (script.formats.get(size) or script.formats[script.labels[0]]).percent
        is_total = bool(script.plan.measures) and script.plan.measures[0].aggregate == "sum"
        digits = (
            ".1%"
            if is_percent
            else ".3~s"
            if is_total and not script.plan.measures[0].over
            else ",.2~f"
        )
        template = f"%{{{'x' if is_flat else 'y'}:{digits}}}"
        shared += f", texttemplate={template!r}"
    if chart in ("bar", "heatmap"):
        return f"go.Bar({shared})"
    is_dense = any(group.grain in ("day", "week") for group in script.plan.groups)
    mode = "markers" if chart == "scatter" else "lines" if is_dense else "lines+markers"
    if style.labels:
        mode += "+text"
        shared += ", textposition='top center'"
    stack = ", stackgroup='all'" if chart == "area" or style.stacked else ""
    return f"go.Scatter({shared}, mode={mode!r}{stack})"


def _pie(script: Script, along: str, size: str) -> None:
    script.add(
        f"slices = result.groupby({along!r})[{size!r}].sum().sort_values(ascending=False)",
        f"if len(slices) > {MOST_SERIES + 1}:",
        f"    slices = pd.concat([slices.iloc[:{MOST_SERIES}], "
        f"pd.Series({{'All others': slices.iloc[{MOST_SERIES}:].sum()}})])",
        "figure = go.Figure(go.Pie(labels=slices.index.astype(str), values=slices, hole=0.4, "
        "sort=False, direction='clockwise', textinfo='percent'))",
    )
    layout(script)
