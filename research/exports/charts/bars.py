"""Bars, histograms, waterfalls and boxes: the traces that share out the room at each place."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.cbook import boxplot_stats

from research.exports.charts.plot import Plot
from research.exports.charts.scale import Numbers
from research.exports.charts.text import Undrawable, colour, point_labels
from research.exports.style import FAINT, INK
from tools.analysis.chart_style import COLOURS

MOST_BARS = 3000
MOST_LABELS = 40
MOST_BINS = 60
SUMMARIES: dict[str, Any] = {"count": len, "sum": sum, "avg": np.mean, "min": min, "max": max}
FIVE_NUMBERS = {
    "whislo": "lowerfence",
    "q1": "q1",
    "med": "median",
    "q3": "q3",
    "whishi": "upperfence",
}


def draw_bars(plots: Sequence[Plot]) -> None:
    layout, along = plots[0].layout, plots[0].along
    if layout.get("barnorm"):
        raise Undrawable("bars scaled to 100%")
    series = [_bars(plot, plots) for plot in plots]
    if sum(len(places) for places, _ in series) > MOST_BARS:
        raise Undrawable(f"more than {MOST_BARS:,} bars")
    if along.names:
        places, sizes = (np.concatenate(parts) for parts in zip(*series, strict=True))
        known = ~np.isnan(places + sizes)
        totals = np.bincount(places[known].astype(int), sizes[known], len(along.names))
        along.order_by(totals.astype(float))
        series = [_bars(plot, plots) for plot in plots]
    mode = layout.get("barmode", "group")
    is_binned = plots[0].trace["type"] == "histogram" and not along.names
    room = _room([places for places, _ in series]) * (
        1 - layout.get("bargap", 0.04 if is_binned else 0.28)
    )
    tops: dict[object, float] = defaultdict(float)
    for turn, (plot, (places, sizes)) in enumerate(zip(plots, series, strict=True)):
        if mode not in ("stack", "relative"):
            tops.clear()
        bases = _bases(plot, places, sizes, tops, by_sign=mode != "stack")
        width = room / len(plots) if mode == "group" else room
        if mode == "group":
            places = places + (turn - (len(plots) - 1) / 2) * width
        is_stacked = mode in ("stack", "relative") and len(plots) > 1
        _draw(plot, places, sizes, bases, plot.trace.get("width", width), is_stacked)


def _draw(
    plot: Plot, places: Numbers, sizes: Numbers, bases: Numbers, width: Any, is_stacked: bool
) -> None:
    axes, trace = plot.axes, plot.trace
    fills = _waterfall_fills(plot, sizes) if trace["type"] == "waterfall" else plot.fills()
    alpha = trace.get("opacity", plot.part("marker").get("opacity"))
    draw = axes.barh if plot.is_flat else axes.bar
    bars = draw(places, sizes, width, bases, color=fills, alpha=alpha, label=plot.name, zorder=2)
    for bar, base in zip(bars, bases, strict=True):
        if base:
            bar.sticky_edges.x.clear()
            bar.sticky_edges.y.clear()
    ends = places, bases + sizes
    plot.error_bars(*(ends[::-1] if plot.is_flat else ends))
    if (
        trace["type"] != "histogram"
        and len(places) <= MOST_LABELS
        and (labels := point_labels(trace, len(places)))
    ):
        style: dict[str, Any] = (
            {"label_type": "center", "color": "white"} if is_stacked else {"padding": 2}
        )
        axes.bar_label(bars, labels, fontsize=8, **style)
        (axes.set_xmargin if plot.is_flat else axes.set_ymargin)(0.12)


def _bars(plot: Plot, plots: Sequence[Plot]) -> tuple[Numbers, Numbers]:
    if plot.trace["type"] == "histogram":
        return _bin_values(plot, plots)
    places, sizes = plot.values(plot.along), plot.values(plot.across)
    if plot.across.kind not in ("linear", "log"):
        raise Undrawable("bars whose lengths are not numbers")
    running = 0.0
    for step, measure in enumerate(plot.trace.get("measure", [])):
        if measure == "total":
            sizes[step] = running
        running = sizes[step] if measure in ("total", "absolute") else running + sizes[step]
    return places, sizes


def _bases(
    plot: Plot, places: Numbers, sizes: Numbers, tops: dict[object, float], by_sign: bool
) -> Numbers:
    """Where each bar starts. Bars of one trace at one place pile up, as in Plotly."""
    trace = plot.trace
    bases: Numbers = np.zeros(len(places)) + np.array(trace.get("base", 0), dtype=float)
    if trace["type"] == "waterfall":
        running = 0.0
        for step, measure in enumerate(trace.get("measure") or ["relative"] * len(places)):
            start = 0 if measure in ("total", "absolute") else running
            bases[step] += start
            running = start + np.nan_to_num(sizes[step])
    elif "base" not in trace:
        for step, (place, size) in enumerate(zip(places, sizes, strict=True)):
            pile = place, by_sign and size < 0
            bases[step] = tops[pile]
            tops[pile] += np.nan_to_num(size)
    return bases


def _waterfall_fills(plot: Plot, sizes: Numbers) -> list[Any]:
    usual = {"increasing": COLOURS[0], "decreasing": COLOURS[3], "totals": FAINT}
    measures = plot.trace.get("measure") or ["relative"] * len(sizes)
    kinds = (
        "totals" if measure != "relative" else "decreasing" if size < 0 else "increasing"
        for measure, size in zip(measures, sizes, strict=True)
    )
    return [colour(plot.part(kind).get("marker", {}).get("color"), usual[kind]) for kind in kinds]


def _bin_values(plot: Plot, plots: Sequence[Plot]) -> tuple[Numbers, Numbers]:
    trace, along = plot.trace, plot.along
    values = plot.values(along)
    has_sizes = plot.across.letter in trace
    sizes = plot.values(plot.across) if has_sizes else np.ones(len(values))
    if along.names:
        edges = np.arange(len(along.names) + 1) - 0.5
    else:
        edges = _edges(plot, np.concatenate([other.values(along) for other in plots]))
    known = ~np.isnan(sizes) & (values >= edges[0]) & (values <= edges[-1])
    bins = np.minimum(np.digitize(values[known], edges), len(edges) - 1) - 1
    summary = SUMMARIES[trace.get("histfunc", "count") if has_sizes else "count"]
    groups = (sizes[known][bins == place] for place in range(len(edges) - 1))
    heights = np.array([summary(group) if len(group) else 0 for group in groups], dtype=float)
    norm = trace.get("histnorm") or ""
    if norm.startswith(("percent", "probability")):
        heights *= (100 if norm == "percent" else 1) / heights.sum()
    if norm.endswith("density"):
        heights /= np.diff(edges)
    if plot.part("cumulative").get("enabled"):
        raise Undrawable("a cumulative histogram")
    return (edges[:-1] + edges[1:]) / 2, heights


def _edges(plot: Plot, values: Numbers) -> Numbers:
    values, letter = values[~np.isnan(values)], plot.along.letter
    bins = plot.part(f"{letter}bins")
    low, high = values.min(), values.max()
    if "size" in bins and plot.along.kind != "date":
        size = bins["size"]
        low, high = bins.get("start", low // size * size), bins.get("end", high + size / 1e6)
        if (high - low) / size <= MOST_BARS:
            return np.arange(low, high + size * 0.999999999, size)
    count = plot.trace.get(f"nbins{letter}") or min(MOST_BINS, int(np.sqrt(len(values))) + 1)
    if np.all(values % 1 == 0):
        size = max(1, np.ceil((high - low) / count))
        return np.arange(low - 0.5, high + size, size)
    return np.histogram_bin_edges(values, min(count, MOST_BARS))


def _room(series: Sequence[Numbers]) -> float:
    """The distance between the two closest places."""
    places = np.unique(np.concatenate(series))
    gaps = np.diff(places[~np.isnan(places)])
    return float(gaps.min()) if len(gaps) else 1


def draw_boxes(plots: Sequence[Plot]) -> None:
    boxes: list[dict[str, Any]]
    for turn, plot in enumerate(plots):
        trace, places = plot.trace, plot.values(plot.along)
        if "q1" in trace:
            given = {"lowerfence": trace["q1"], "upperfence": trace["q3"], **trace}
            columns = [np.array(given[name], dtype=float) for name in FIVE_NUMBERS.values()]
            boxes = [
                dict(zip(FIVE_NUMBERS, box, strict=True), fliers=[])
                for box in zip(*columns, strict=True)
            ]
        else:
            sizes = plot.values(plot.across)
            known = ~np.isnan(sizes + places)
            sizes, owners, places = sizes[known], places[known], np.unique(places[known])
            boxes = [boxplot_stats(sizes[owners == place])[0] for place in places]
        count = len(plots) if plot.layout.get("boxmode") == "group" else 1
        width = 0.6 * _room([places]) / count
        line = {"color": plot.colour}
        plot.axes.bxp(
            boxes,
            positions=places + (turn % count - (count - 1) / 2) * width,
            widths=width * 0.9,
            orientation="horizontal" if plot.is_flat else "vertical",
            patch_artist=True,
            manage_ticks=False,
            boxprops={"facecolor": (*plot.colour[:3], 0.35), "edgecolor": plot.colour},
            medianprops={"color": INK},
            whiskerprops=line,
            capprops=line,
            flierprops={"markersize": 3, "markeredgecolor": plot.colour},
            label=plot.name,
        )
