"""A trace with its axes, and the points that it holds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap

from research.exports.charts.scale import Numbers, Scale
from research.exports.charts.text import Colour, Spec, colour, plain
from research.exports.style import ACCENT
from tools.analysis.chart_style import COLOURS

LIGHT_TO_DARK = ((0, "#eaf4f2"), (1, ACCENT))
DIVERGING = ((0, COLOURS[3]), (0.5, "#f7f7f5"), (1, ACCENT))


@dataclass(frozen=True)
class Plot:
    trace: Spec
    layout: Spec
    axes: Axes
    x: Scale
    y: Scale
    position: int

    @property
    def is_flat(self) -> bool:
        """Whether its bars or boxes lie on their side."""
        trace = self.trace
        if "orientation" in trace:
            return bool(trace["orientation"] == "h")
        if trace["type"] == "box":
            return "y" not in trace and "q1" not in trace
        return "x" not in trace and trace["type"] == "histogram"

    @property
    def along(self) -> Scale:
        return self.y if self.is_flat else self.x

    @property
    def across(self) -> Scale:
        return self.x if self.is_flat else self.y

    @property
    def name(self) -> str:
        """Its entry in the legend, if it has one."""
        return plain(self.trace.get("name")) if self.trace.get("showlegend", True) else ""

    @property
    def colour(self) -> Colour:
        palette = self.layout.get("colorway") or COLOURS
        given = self.part("marker").get("color")
        given = given if isinstance(given, str) else self.part("line").get("color")
        return colour(given, colour(palette[self.position % len(palette)], ACCENT))

    def part(self, name: str) -> Spec:
        return self.trace.get(name) or {}

    def values(self, scale: Scale) -> Numbers:
        """As in Plotly, a missing coordinate counts up from zero."""
        if scale.letter in self.trace:
            return scale.places(self.trace[scale.letter])
        count = len(self.trace.get("y" if scale.letter == "x" else "x", []))
        return np.arange(count, dtype=float)

    def fills(self) -> Any:
        """One colour, or one for each point. Colours that stand for numbers get their key."""
        marker = self.part("marker")
        given = marker.get("color")
        if not isinstance(given, list) or not given:
            return [self.colour]
        if any(isinstance(each, str) for each in given):
            return [colour(each, self.colour) for each in given]
        values = np.array(given, dtype=float)
        shades = ScalarMappable(cmap=self.shades(marker))
        shades.set_clim(*self.shade_limits(marker, "c", values))
        self.add_key(shades, marker)
        return shades.to_rgba(values)

    def shades(self, own: Spec, diverging: bool = False) -> LinearSegmentedColormap:
        settings = self._find_colour_axis(own)
        stops = settings.get("colorscale")
        if not isinstance(stops, list):
            stops = DIVERGING if diverging else LIGHT_TO_DARK
        steps = [(place, colour(shade, ACCENT)) for place, shade in stops]
        shades = LinearSegmentedColormap.from_list("shades", steps)
        return shades.reversed() if settings.get("reversescale") else shades

    def shade_limits(self, own: Spec, letter: str, values: Numbers) -> tuple[float, float]:
        settings, letter = self._find_colour_axis(own), "c" if "coloraxis" in own else letter
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        if (middle := settings.get(f"{letter}mid", 0 if low < 0 < high else None)) is not None:
            reach = max(high - middle, middle - low)
            low, high = middle - reach, middle + reach
        return settings.get(f"{letter}min", low), settings.get(f"{letter}max", high)

    def add_key(self, shades: Any, own: Spec) -> None:
        key = self.axes.figure.colorbar(shades, ax=self.axes, pad=0.02, aspect=28)
        key.set_label(plain(self._find_colour_axis(own).get("colorbar", {}).get("title")))
        key.outline.set_visible(False)

    def error_bars(self, x: Numbers, y: Numbers) -> None:
        for letter, values in ("x", x), ("y", y):
            error = self.part(f"error_{letter}")
            if error.get("visible", True) and ("array" in error or "value" in error):
                unit = abs(values) / 100 if error.get("type") == "percent" else np.ones_like(values)
                above = error.get("array", error.get("value"))
                below = error.get("arrayminus", error.get("valueminus", above))
                reach = [unit * np.array(side, dtype=float) for side in (below, above)]
                lengths: dict[str, Any] = {f"{letter}err": reach}
                self.axes.errorbar(x, y, **lengths, fmt="none", ecolor="#444", lw=0.8, capsize=2)

    def _find_colour_axis(self, own: Spec) -> Spec:
        return self.layout.get(own["coloraxis"], {}) if "coloraxis" in own else own
