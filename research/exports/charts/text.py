"""Plotly's labels, number formats and colours, as matplotlib needs them."""

import html
import re
import textwrap
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from matplotlib.colors import to_rgba

Spec = Mapping[str, Any]
Colour = tuple[float, float, float, float]

D3_FORMAT = re.compile(
    r"(?P<sign>\+?)(?P<money>\$?)(?P<group>,?)(?:\.(?P<places>\d\d?))?(?P<trim>~?)(?P<kind>[df%serg]?)"
)
PLACEHOLDER = re.compile(r"%\{([\w.]+)(?::([^}]*))?\}")
SCALES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


class Undrawable(Exception):
    """The figure has something that a picture would get wrong. The text names it."""


def plain(label: object) -> str:
    """A label, or the text of a title, without Plotly's tags."""
    if isinstance(label, Mapping):
        label = label.get("text")
    text = re.sub(r"<br\s*/?>", "\n", "" if label is None else str(label), flags=re.I)
    text = html.unescape(re.sub(r"</?(b|i|sub|sup|extra)\s*>", "", text, flags=re.I))
    return CONTROL.sub(" ", text)


def wrap_text(text: str, width: int, lines: int = 2) -> str:
    # Chinese, Japanese and Korean characters are twice as wide.
    if any(ord(character) >= 0x2E80 for character in text):
        width = max(width // 2, 4)
    if lines == 1 and len(text := " ".join(text.split())) > width:
        # Long names often differ only at their ends.
        return f"{text[: width - width // 3 - 1]}…{text[-(width // 3) :]}"
    words = textwrap.wrap(text, width)
    return "\n".join(words[:lines]) + ("…" if words[lines:] else "")


def number(value: float, pattern: str = "") -> str:
    """By a d3 format such as `,.2~f` or `.1%`. Any other gives the plain number."""
    match = D3_FORMAT.fullmatch(pattern)
    if not match or not match["kind"]:
        return f"{value + 0.0:,.10g}" if abs(value) < 1e10 else f"{value:,.0f}"
    kind, size, unit = match["kind"], abs(value), ""
    places = 0 if kind == "d" else int(match["places"] or 6)
    if kind == "%":
        size, unit = size * 100, "%"
    if kind == "s":
        scale, unit = scale_of(size)
        digits = f"{float(f'{size / scale:.{places}g}'):g}"
    elif kind in ("r", "g"):
        rounded = Decimal(f"{size:.{max(places, 1) - 1}e}")
        digits = f"{rounded.normalize() if match['trim'] else rounded:{match['group']}f}"
    else:
        digits = f"{size:{match['group']}.{places}{'e' if kind == 'e' else 'f'}}"
        if (match["trim"] or not match["places"]) and "." in digits and kind != "e":
            digits = digits.rstrip("0").rstrip(".")
    sign = "-" if value < 0 and digits.strip("0.") else match["sign"]
    return f"{sign}{match['money']}{digits}{unit}"


def scale_of(size: float) -> tuple[float, str]:
    return next((scale for scale in SCALES if size >= scale[0]), (1, ""))


def point_labels(trace: Spec, count: int) -> list[str]:
    """What a trace writes beside each of its points. Empty if it writes nothing."""
    template = trace.get("texttemplate") or ("%{text}" if "text" in trace else "")
    if not isinstance(template, str) or trace.get("textposition") == "none":
        return []
    if not template or any(name not in trace for name, _ in PLACEHOLDER.findall(template)):
        return []

    def label(point: int) -> str:
        def fill(match: re.Match[str]) -> str:
            values = trace[match[1]]
            value = values[point] if isinstance(values, list) else values
            is_number = isinstance(value, int | float)
            return number(value, match[2] or "") if is_number else plain(value)

        return plain(PLACEHOLDER.sub(fill, template))

    return [label(point) for point in range(count)]


def colour(given: object, default: str | Colour) -> Colour:
    if isinstance(given, str) and (parts := re.fullmatch(r"rgba?\(([\d., ]+)\)", given)):
        red, green, blue, *alpha = map(float, parts[1].split(","))
        return red / 255, green / 255, blue / 255, alpha[0] if alpha else 1
    try:
        return to_rgba(given if isinstance(given, str) else default)
    except ValueError:
        return to_rgba(default)
