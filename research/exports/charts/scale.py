"""One axis of a figure: where each value lies on it, and how it is labelled."""

import math
import re
import textwrap
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import NDArray

from research.exports.charts.text import Spec, Undrawable, number, plain, scale_of, wrap_text

Numbers = NDArray[np.float64]

DATE = re.compile(r"\d{4}-\d\d(-\d\d([T ][\d:.]+(Z|[+-][\d:]+)?)?)?")
MOST_NAMES = {"x": 30, "y": 45}
CHARACTERS_ACROSS = 96


class Scale:
    def __init__(self, letter: str, settings: Spec, values: Sequence[Any]) -> None:
        """`values` are those of every trace on the axis."""
        self.letter, self.settings = letter, settings
        values = [value for value in values if value is not None]
        if any(isinstance(value, list | dict) for value in values):
            raise Undrawable("an axis of several levels")
        self.kind = settings.get("type", "-").strip("-") or _kind(values)
        self.names = self._order_names(values) if self.kind == "category" else []
        self._places = {name: place for place, name in enumerate(self.names)}

    def places(self, values: Sequence[Any]) -> Numbers:
        return np.array([self.place(value) for value in values], dtype=float)

    def place(self, value: Any) -> float:
        if value is None:
            return math.nan
        if self.kind == "category":
            # A shape or a note may be placed between two categories, by number.
            return self._places[name] if (name := _name(value)) in self._places else float(value)
        if self.kind == "date":
            text = f"{value}-01-01"[:10] if len(str(value)) < 10 else value
            return float(dates.date2num(datetime.fromisoformat(text).replace(tzinfo=None)))
        return float(value)

    def apply(self, axes: Axes) -> None:
        """Call once everything is drawn."""
        settings, axis = self.settings, getattr(axes, f"{self.letter}axis")
        limit = getattr(axes, f"set_{self.letter}lim")
        if self.kind == "log":
            getattr(axes, f"set_{self.letter}scale")("log", nonpositive="clip")
        low, high = axis.get_view_interval()
        if None not in (ends := settings.get("range") or [None]):
            low, high = (10**end if self.kind == "log" else self._end(end) for end in ends)
        elif self.kind == "category":
            low, high = -0.6, len(self.names) - 0.4
        elif self.kind == "linear" and settings.get("rangemode") == "tozero":
            low, high = min(low, 0), max(high * 1.03, 0)
        limit(*((high, low) if settings.get("autorange") == "reversed" else (low, high)))
        axis.set_label_text(wrap_text(plain(settings.get("title")), 60))
        self._ticks(axis, max(abs(low), abs(high)))
        axis.set_visible(settings.get("visible", True))

    @property
    def has_grid(self) -> bool:
        return self.kind in ("linear", "log") and self.settings.get("showgrid", True)

    def _end(self, end: Any) -> float:
        return float(end) if self.kind == "category" else self.place(end)

    def _ticks(self, axis: Axis, reach: float) -> None:
        settings, pattern = self.settings, self.settings.get("tickformat", "")
        if "tickvals" in settings and "ticktext" in settings:
            self._name_ticks(axis, list(self.places(settings["tickvals"])), settings["ticktext"])
        elif self.kind == "category":
            self._name_ticks(axis, list(range(len(self.names))), self.names)
        elif self.kind == "date":
            locator = dates.AutoDateLocator(minticks=3, maxticks=9)
            axis.set_major_locator(locator)
            formatter = dates.ConciseDateFormatter(locator)
            is_portable = pattern and not re.search(r"%[^YybBmdaAHMS]", pattern)
            axis.set_major_formatter(dates.DateFormatter(pattern) if is_portable else formatter)
        else:
            is_year = not pattern and min(axis.get_view_interval()) >= 1800 and reach <= 2200
            if self.kind == "linear":
                whole = is_year or pattern == "d" or settings.get("dtick") == 1
                axis.set_major_locator(ticker.MaxNLocator(7, steps=[1, 2, 5, 10], integer=whole))
            pattern = "d" if is_year else pattern
            axis.set_major_formatter(lambda value, _: self._tick(value, pattern, reach))
            axis.set_minor_formatter(ticker.NullFormatter())

    def _tick(self, value: float, pattern: str, reach: float) -> str:
        value = 0 if abs(value) < reach * 1e-12 and self.kind == "linear" else value
        prefix, suffix = (plain(self.settings.get(key)) for key in ("tickprefix", "ticksuffix"))
        scale, unit = 1.0, ""
        if not pattern and not suffix and value and reach >= 10_000:
            scale, unit = scale_of(abs(value))
        text = number(value / scale, pattern)
        return f"{'-' * text.startswith('-')}{prefix}{text.removeprefix('-')}{unit}{suffix}"

    def _name_ticks(self, axis: Axis, places: list[float], names: Sequence[Any]) -> None:
        step = math.ceil(len(places) / MOST_NAMES[self.letter]) or 1
        labels = [plain(name) for name in names[::step]]
        room = CHARACTERS_ACROSS // max(len(labels), 1) - 1
        longest = max((len(word) for label in labels for word in label.split()), default=0)
        if self.letter == "y":
            lines = 3 if len(labels) <= 12 else 2 if len(labels) <= 20 else 1
            axis.set_ticks(places[::step], [wrap_text(label, 44, lines) for label in labels])
        elif max(longest, 1) <= room and all(len(textwrap.wrap(it, room)) <= 4 for it in labels):
            axis.set_ticks(places[::step], [wrap_text(label, room, 8) for label in labels])
        else:
            labels = [wrap_text(label, 36, 2 if len(labels) <= 14 else 1) for label in labels]
            axis.set_ticks(places[::step], labels, rotation=40, ha="right", rotation_mode="anchor")

    def _order_names(self, values: Sequence[Any]) -> list[str]:
        names = list(dict.fromkeys(map(_name, values)))
        order = self.settings.get("categoryorder", "array")
        if order.startswith("category"):
            return sorted(names, reverse=order.endswith("descending"))
        first = map(_name, self.settings.get("categoryarray", [])) if order == "array" else ()
        return list(dict.fromkeys([*first, *names]))

    def order_by(self, totals: Numbers) -> None:
        """Follow an order such as "total descending", given each category's total."""
        order = self.settings.get("categoryorder", "")
        if self.kind == "category" and order.startswith(("total", "sum")):
            ranks = np.argsort(-totals if order.endswith("descending") else totals, kind="stable")
            self.names = [self.names[rank] for rank in ranks]
            self._places = {name: place for place, name in enumerate(self.names)}


def _kind(values: Sequence[Any]) -> str:
    if all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        return "linear"
    return "date" if all(DATE.fullmatch(str(value)) for value in values) else "category"


def _name(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
