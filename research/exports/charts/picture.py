"""A Plotly figure as a PNG or SVG picture, with its title and its source line."""

import io
import logging
import threading
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from research.exports import style
from research.exports.charts.bars import draw_bars, draw_boxes
from research.exports.charts.marks import draw_additions, draw_heatmaps, draw_lines, draw_pie
from research.exports.charts.plot import Plot
from research.exports.charts.scale import Scale
from research.exports.charts.text import Spec, Undrawable, plain, wrap_text

WIDTH, HEIGHT, ROW_HEIGHT, TALLEST = 6.7, 2.0, 0.2, 6.5
"""In inches, without the title and the source line."""
DOTS_PER_INCH = 240
LETTERS_AN_INCH = 16
DRAWERS = (
    (("heatmap",), draw_heatmaps),
    (("bar", "histogram", "waterfall"), draw_bars),
    (("box",), draw_boxes),
    (("scatter", "scattergl"), draw_lines),
)
REFUSAL = "This chart cannot be drawn as a picture, because it has {}. The HTML export shows it."
# Matplotlib's settings are global.
DRAWING = threading.Lock()


@dataclass(frozen=True)
class Picture:
    content: bytes
    title: str
    proportion: float
    """Its height, divided by its width."""
    refusal: str = ""
    """Why the picture holds only this sentence."""


def draw(figure: Spec, title: str, source: str, kind: str = "png") -> Picture:
    """`title` is used if the figure has none."""
    layout = figure.get("layout", {})
    heading = layout.get("title", {})
    subtitle = plain(heading.get("subtitle")) if isinstance(heading, dict) else ""
    words = plain(heading) or plain(title.replace("<", "&lt;")), subtitle, source
    with DRAWING, matplotlib.rc_context(_settings()), warnings.catch_warnings(action="ignore"):
        canvas = Figure(layout="constrained")
        try:
            return _finish_picture(canvas, draw_traces(canvas, figure), words, kind)
        except Undrawable as error:
            cause = str(error)
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
            cause = "values that do not fit its axes"
        canvas, refusal = Figure(), REFUSAL.format(cause)
        canvas.text(0.01, 0.45, wrap_text(refusal, 115), va="center", color=style.ALERT)
        return _finish_picture(canvas, 0.5, words, kind, refusal)


def draw_traces(canvas: Figure, figure: Spec) -> float:
    """Returns the height that the traces need."""
    layout, axes = figure.get("layout", {}), canvas.add_subplot()
    traces = [_complete(trace) for trace in figure["data"] if trace.get("visible", True) is True]
    if not traces:
        raise Undrawable("no data")
    if [trace["type"] for trace in traces] == ["pie"]:
        draw_pie(axes, traces[0])
        return HEIGHT
    plots = _plots(axes, traces, layout)
    frames = list(dict.fromkeys(plot.axes for plot in plots))
    for frame in frames:
        for kinds, drawer in DRAWERS:
            if alike := [p for p in plots if p.axes is frame and p.trace["type"] in kinds]:
                drawer(alike)
    first = next((plot for plot in plots if plot.axes is axes), plots[0])
    draw_additions(axes, layout, {"x": first.x, "y": first.y})
    first.x.apply(axes)
    for plot in {plot.axes: plot for plot in plots}.values():
        plot.y.apply(plot.axes)
    if first.across.has_grid:
        axes.grid(axis=first.across.letter)  # type: ignore[arg-type]
    _legend(axes, frames, layout)
    rows = len(first.y.settings.get("tickvals", first.y.names))
    if first.is_flat and rows:
        lines = max((it.get_text().count("\n") + 1 for it in axes.get_yticklabels()), default=1)
        thickness = max(0.9 if rows > 6 else 1.2, 0.8 * lines)
        if layout.get("barmode", "group") == "group":
            thickness = max(thickness, 0.7 * len(plots))
        return min(TALLEST, max(1.1, 0.55 + ROW_HEIGHT * rows * thickness))
    texts = [label.get_text() for label in axes.get_xticklabels() if label.get_rotation()]
    slanted = [len(line) for text in texts for line in text.split("\n")]
    return min(TALLEST, max(HEIGHT, ROW_HEIGHT * rows)) + 0.04 * max(slanted, default=0)


def _complete(trace: Spec) -> Spec:
    """With the type and the places that Plotly would assume."""
    trace = {"type": "scatter", **{key: value for key, value in trace.items() if value is not None}}
    if trace["type"] == "box" and "q1" not in trace and ("x" in trace) != ("y" in trace):
        sizes, places = "yx" if "y" in trace else "xy"
        names = [trace.get("name") or " "] * len(trace[sizes])
        return trace | {places: names, "orientation": "v" if sizes == "y" else "h"}
    if trace["type"] == "box" and "q1" in trace and "x" not in trace and "y" not in trace:
        return trace | {"x": [trace.get("name") or " "] * len(trace["q1"])}
    is_stepped = trace.keys() & {"x0", "y0", "dx", "dy"} and not {"x", "y"} <= trace.keys()
    if is_stepped and trace["type"] != "histogram":
        raise Undrawable("points placed by a start and a step")
    return trace


def _plots(axes: Axes, traces: list[Spec], layout: Spec) -> list[Plot]:
    for trace in traces:
        if not any(trace["type"] in kinds for kinds, _ in DRAWERS):
            raise Undrawable(f"a trace of the type “{trace['type']}”")
    frames = {"y": axes}
    if any(t.get("yaxis") == "y2" for t in traces) and layout.get("yaxis2", {}).get("overlaying"):
        frames["y2"] = axes.twinx()
    if any(t.get("xaxis", "x") != "x" or t.get("yaxis", "y") not in frames for t in traces):
        raise Undrawable("several panels")
    x = Scale("x", layout.get("xaxis", {}), [value for t in traces for value in t.get("x", [])])
    heights = {
        name: Scale(
            "y",
            layout.get(name.replace("y", "yaxis"), {}),
            [value for t in traces if t.get("yaxis", "y") == name for value in t.get("y", [])],
        )
        for name in frames
    }
    return [
        Plot(trace, layout, frames[name := trace.get("yaxis", "y")], x, heights[name], position)
        for position, trace in enumerate(traces)
    ]


def _legend(axes: Axes, frames: list[Axes], layout: Spec) -> None:
    entries = {
        wrap_text(label, 45, 3): handle
        for frame in frames
        for handle, label in zip(*frame.get_legend_handles_labels(), strict=True)
    }
    if entries and layout.get("showlegend", len(entries) > 1):
        widest = max(len(line) for label in entries for line in label.split("\n"))
        axes.figure.legend(
            entries.values(),
            entries,
            loc="outside upper left",
            ncols=max(1, 100 // (widest + 9)),
            title=plain(layout.get("legend", {}).get("title")).replace("_", " ") or None,
            alignment="left",
        )


def _finish_picture(
    canvas: Figure, height: float, words: tuple[str, str, str], kind: str, refusal: str = ""
) -> Picture:
    title, subtitle, source = (
        wrap_text(words[0], 88),
        wrap_text(words[1], 120),
        wrap_text(plain(words[2].replace("<", "&lt;")), 140, 3),
    )
    title_height = 0.2 * len(title.splitlines())
    top = 0.1 + title_height + 0.16 * len(subtitle.splitlines())
    bottom = 0.08 + 0.14 * len(source.splitlines())
    legends = [legend.get_window_extent().height / canvas.dpi + 0.08 for legend in canvas.legends]
    whole = height + top + bottom + sum(legends)
    canvas.set_size_inches(WIDTH, whole)
    for axes in canvas.axes:
        # An upright label longer than the plot is high would run over the title.
        axes.set_ylabel(
            wrap_text(axes.get_ylabel(), max(int(LETTERS_AN_INCH * (height - 0.6)), 8), 4)
        )
    canvas.set_layout_engine("constrained", rect=(0, bottom / whole, 1, height / whole))
    for legend in canvas.legends:
        legend.set_in_layout(False)
        legend.set_bbox_to_anchor((0, 1 - top / whole))
    canvas.text(0.01, 1 - 0.05 / whole, title, va="top", size=11.5, weight="semibold")
    canvas.text(0.01, 1 - (0.06 + title_height) / whole, subtitle, va="top", color=style.FAINT)
    canvas.text(0.01, 0.04 / whole, source, va="bottom", size=7.5, color=style.FAINT)
    content = io.BytesIO()
    facts = {"Title": words[0], "Description": source}
    canvas.savefig(content, format=kind, dpi=DOTS_PER_INCH, metadata=facts)
    return Picture(content.getvalue(), words[0], whole / WIDTH, refusal)


@cache
def font_families() -> list[str]:
    # It warns that the fonts of last resort have no semibold.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    for path in style.REGULAR, style.BOLD, style.CJK, *style.SCRIPTS.values():
        font_manager.fontManager.addfont(path)
    return ["Source Sans Pro", *style.SCRIPTS, "DejaVu Sans", "Noto Sans CJK JP"]


@cache
def _settings() -> dict[Any, Any]:
    return {
        "font.family": font_families(),
        "font.size": 9,
        "text.parse_math": False,
        "text.usetex": False,
        "text.color": style.INK,
        "axes.labelcolor": style.FAINT,
        "axes.edgecolor": "#b9bfc6",
        "axes.axisbelow": True,
        "axes.xmargin": 0.03,
        "grid.color": "#e6e9e6",
        "legend.frameon": False,
        "legend.borderaxespad": 0.1,
        "xtick.color": style.FAINT,
        "ytick.color": style.FAINT,
        "ytick.major.size": 0,
        **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
    }
