"""Lines, areas, points, heatmaps and pies, and the lines and notes that a layout adds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import blended_transform_factory

from research.exports.charts.plot import Plot
from research.exports.charts.scale import Numbers, Scale
from research.exports.charts.text import (
    Spec,
    Undrawable,
    colour,
    number,
    plain,
    point_labels,
    wrap_text,
)
from research.exports.style import FAINT, INK
from tools.analysis.chart_style import COLOURS

DASHES = {"solid": "-", "dot": ":", "dashdot": "-."}
STEPS = {"hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}
MOST_LABELS = 60
MOST_LABELLED_CELLS = 150
SMALLEST_LABELLED_SLICE = 0.03


def draw_lines(plots: Sequence[Plot]) -> None:
    tops: dict[str, Numbers] = {}
    before: tuple[Numbers, Numbers] | None = None
    for plot in plots:
        x, y = plot.values(plot.x), plot.values(plot.y)
        shade = colour(plot.trace.get("fillcolor"), (*plot.colour[:3], 0.35))
        fill, area = plot.trace.get("fill", "none"), None
        if group := plot.trace.get("stackgroup"):
            x, y = _stackable(plot, plots)
            floor = tops.get(group, np.zeros(len(x)))
            y = tops[group] = floor + y
            area = plot.axes.fill_between(x, floor, y, color=shade, linewidth=0)
        elif fill == "tozeroy" or (fill == "tonexty" and before is None):
            area = plot.axes.fill_between(x, 0, y, color=shade, linewidth=0)
        elif fill == "toself":
            [area] = plot.axes.fill(x, y, color=shade, linewidth=0)  # type: ignore[assignment]
        elif fill in ("tonexty", "tonextx") and before is not None:
            outline = np.r_[x, before[0][::-1]], np.r_[y, before[1][::-1]]
            known = ~np.isnan(outline[0] + outline[1])
            [area] = plot.axes.fill(outline[0][known], outline[1][known], color=shade, linewidth=0)  # type: ignore[assignment]
        elif fill != "none":
            raise Undrawable("an area filled sideways")
        before = x, y
        shown = _line_and_points(plot, x, y) or area
        if shown is not None:
            shown.set_label(plot.name)


def _stackable(plot: Plot, plots: Sequence[Plot]) -> tuple[Numbers, Numbers]:
    """Its values at every place that its stack has, with zero where it has none."""
    if plot.is_flat or plot.trace.get("groupnorm"):
        raise Undrawable("areas stacked sideways or scaled to 100%")
    stack = [other for other in plots if other.trace.get("stackgroup") == plot.trace["stackgroup"]]
    places = np.unique(np.concatenate([other.values(other.x) for other in stack]))
    own = dict(zip(plot.values(plot.x), np.nan_to_num(plot.values(plot.y)), strict=True))
    if len(own) < len(plot.values(plot.x)):
        raise Undrawable("a stacked area with several values at one place")
    return places, np.array([own.get(place, 0) for place in places])


def _line_and_points(plot: Plot, x: Numbers, y: Numbers) -> Any:
    """Returns what stands for the trace in the legend."""
    trace, axes, line, marker = plot.trace, plot.axes, plot.part("line"), plot.part("marker")
    is_short = len(x) < 20 and "stackgroup" not in trace
    mode, shown = trace.get("mode", "lines+markers" if is_short else "lines"), None
    alpha = trace.get("opacity", marker.get("opacity"))
    if "markers" in mode:
        size = np.array(marker.get("size", 6), dtype=float)
        area = size**2 if size.ndim == 0 else 300 * size / np.nanmax(size)
        shown = axes.scatter(x, y, area * 0.5, plot.fills(), alpha=alpha, linewidths=0, zorder=4)
    stroke = colour(line.get("color"), plot.colour)
    if "lines" in mode and line.get("width", 1) and stroke[3]:
        known = ~np.isnan(y) | (not trace.get("connectgaps"))
        [shown] = axes.plot(  # type: ignore[assignment]
            x[known],
            y[known],
            color=stroke,
            alpha=trace.get("opacity"),
            linewidth=line.get("width", 2) * 0.8,
            linestyle=DASHES.get(line.get("dash", "solid"), "--"),
            drawstyle=STEPS.get(line.get("shape", ""), "default"),
            zorder=3,
        )
    plot.error_bars(x, y)
    if "text" in mode and len(x) <= MOST_LABELS:
        for label, at in zip(point_labels(trace, len(x)), zip(x, y, strict=True), strict=False):
            axes.annotate(label, at, (0, 5), textcoords="offset points", ha="center", fontsize=8)
    return shown


def draw_heatmaps(plots: Sequence[Plot]) -> None:
    for plot in plots:
        trace = plot.trace
        z = np.array(trace["z"], dtype=float)
        if z.ndim == 1:
            (x, columns), (y, rows) = (
                np.unique(plot.values(s), return_inverse=True) for s in (plot.x, plot.y)
            )
            cells, z = z, np.full((len(y), len(x)), np.nan)
            z[rows, columns] = cells
        else:
            z = z.T if trace.get("transpose") else z
            y, x = (
                plot.values(scale) if scale.letter in trace else np.arange(count)
                for scale, count in zip((plot.y, plot.x), z.shape, strict=True)
            )
            z = z[np.argsort(y)][:, np.argsort(x)]
            x, y = np.sort(x), np.sort(y)
        low, high = plot.shade_limits(trace, "z", z)
        shades = plot.shades(trace, diverging=low < 0 < high)
        mesh = plot.axes.pcolormesh(
            _cell_edges(x), _cell_edges(y), z, cmap=shades, vmin=low, vmax=high, zorder=2
        )
        plot.add_key(mesh, trace)
        if "texttemplate" in trace and z.size <= MOST_LABELLED_CELLS:
            for row, column in np.argwhere(~np.isnan(z)):
                value = z[row, column]
                labels = point_labels({"texttemplate": trace["texttemplate"], "z": value}, 1)
                ink = "white" if sum(mesh.to_rgba(value)[:3]) < 1.5 else INK
                label = (
                    labels[0] if labels and ":" in trace["texttemplate"] else number(value, ",.2~f")
                )
                plot.axes.text(
                    x[column], y[row], label, ha="center", va="center", color=ink, size=8
                )


def _cell_edges(middles: Numbers) -> Numbers:
    halves = np.diff(middles) / 2 if len(middles) > 1 else np.array([0.5])
    edges: Numbers = np.r_[middles[0] - halves[0], middles[:-1] + halves, middles[-1] + halves[-1]]
    return edges


def draw_pie(axes: Axes, trace: Spec) -> None:
    names = trace.get("labels") or range(len(trace["values"]))
    totals: dict[str, float] = defaultdict(float)
    for name, value in zip(names, trace.get("values") or [1] * len(names), strict=True):
        totals[plain(name)] += value or 0
    if min(totals.values()) < 0:
        raise Undrawable("a pie with negative values")
    slices = list(totals.items())
    if trace.get("sort", True):
        slices.sort(key=lambda item: -item[1])
    whole = sum(totals.values())
    labels = [f"{wrap_text(name, 30, 3)}  {value / whole:.1%}" for name, value in slices]
    is_crowded = min(totals.values()) / whole < SMALLEST_LABELLED_SLICE
    axes.pie(
        [value for _, value in slices],
        labels=labels,
        labeldistance=None if is_crowded else 1.1,
        colors=COLOURS,
        startangle=90,
        counterclock=False,
        wedgeprops={"width": 1 - trace.get("hole", 0), "edgecolor": "white"},
    )
    if is_crowded:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), ncols=1 + len(slices) // 15)


def draw_additions(axes: Axes, layout: Spec, scales: dict[str, Scale]) -> None:
    for shape in layout.get("shapes", []):
        frame, ((x0, x1), (y0, y1)) = _locate_item(axes, shape, scales, "0", "1")
        line = shape.get("line", {})
        if shape.get("type") == "line":
            dash = DASHES.get(line.get("dash", "solid"), "--")
            stroke = colour(line.get("color"), FAINT)
            axes.plot([x0, x1], [y0, y1], dash, color=stroke, lw=1, transform=frame, zorder=5)
        elif shape.get("type") == "rect":
            shade = colour(shape.get("fillcolor"), FAINT)
            box = Rectangle((x0, y0), x1 - x0, y1 - y0, color=shade, alpha=0.15, transform=frame)
            axes.add_patch(box)
        else:
            raise Undrawable("a freely drawn shape")
    for note in layout.get("annotations", []):
        frame, ([x], [y]) = _locate_item(axes, {"x": 0.5, "y": 0.5, **note}, scales, "")
        has_arrow = note.get("showarrow", True)
        axes.annotate(
            plain(note),
            (x, y),
            (0, 16 if has_arrow else 0),
            xycoords=frame,
            textcoords="offset points",
            ha=note.get("xanchor", "center").replace("auto", "center"),
            va={"top": "top", "middle": "center"}.get(note.get("yanchor"), "bottom"),
            arrowprops={"arrowstyle": "-", "color": FAINT} if has_arrow else None,
            fontsize=8,
        )


def _locate_item(
    axes: Axes, item: Spec, scales: dict[str, Scale], *ends: str
) -> tuple[Any, list[list[float]]]:
    """Each coordinate is a value of its axis or, for "paper" and "domain", a share of the frame."""
    frames, places = [], []
    for letter in "xy":
        reference = item.get(f"{letter}ref", letter)
        is_share = reference.endswith(("paper", "domain"))
        if not is_share and (
            reference != letter or (scales[letter].kind == "log" and ends == ("",))
        ):
            raise Undrawable("a note on a second or logarithmic axis")
        frames.append(axes.transAxes if is_share else axes.transData)
        place = float if is_share else scales[letter].place
        places.append([place(item[letter + end]) for end in ends])
    return blended_transform_factory(*frames), places
