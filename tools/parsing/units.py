"""Currencies and units of measure."""

import re
from typing import NamedTuple


class Currency(NamedTuple):
    sign: str
    code: str
    spellings: str
    """A pattern for the other ways in which a sentence names it."""


class Unit(NamedTuple):
    kind: str
    factor: float
    """Its size in the base unit of its kind."""
    symbols: str
    """A pattern for how a cell or a sentence writes it."""
    words: str = ""
    """A pattern for how only a sentence does."""


_DOLLAR = r"(?:US|AU|CA|NZ|HK|[ACRS])?\$"
_RUPEES = r"Rs\.?"
_CURRENCIES = {
    "dollar": Currency("$", "USD", rf"{_DOLLAR}|(?:US |U\.S\. )?dollars?|dólares"),
    "euro": Currency("€", "EUR", "euros?"),
    "pound": Currency("£", "GBP", "pounds? sterling"),
    "yen or yuan": Currency("¥", "JPY", "CNY|RMB|yen|yuan"),
    "rupee": Currency("₹", "INR", f"{_RUPEES}|rupees?"),
    "franc": Currency("", "CHF", "(?:Swiss )?francs?|Franken"),
}
CURRENCY_SIGNS = "".join(it.sign for it in _CURRENCIES.values())
CURRENCY_CODES = "|".join(it.code for it in _CURRENCIES.values()) + (
    "|CNY|RMB|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|SGD|HKD"
    "|TRY|RUB|AED|SAR|ILS|NGN|IDR|THB"
)
CURRENCY = rf"{_DOLLAR}|[{CURRENCY_SIGNS}₩₽₺₪₫₦₱฿]|{CURRENCY_CODES}|{_RUPEES}|kr\.?|zł|Kč"
"""As a cell or a heading writes one."""
SAME_CURRENCY = {it.code: it.sign for it in _CURRENCIES.values() if it.sign} | {"US$": "$"}

_METRES = "met(?:er|re)"
_UNITS = [
    Unit("points", 1, "", "percentage[ -]points?|pp|ppts?|prozentpunkten?|puntos porcentuales"),
    Unit("points", 0.01, "", "basis[ -]points?|bps"),
    Unit("percent", 1, "%", "per ?cent|pct|prozent|por ciento|pour cent"),
    Unit("times", 1, "", "times|x|×|fold"),
    Unit("dollar", 0.01, "", "cents?"),
    Unit("speed", 1, "km/h", f"kph|kilo{_METRES}s? (?:per|an) hour"),
    Unit("speed", 1.609344, "mph", "miles? (?:per|an) hour"),
    Unit("area", 1e6, "km²", rf"km2|sq\.? km|square kilo{_METRES}s?"),
    Unit("area", 2589988, "", r"sq\.? mi|square miles?"),
    Unit("area", 1, "m²", f"m2|square {_METRES}s?"),
    Unit("area", 0.092903, "", r"sq\.? ft|square f[eo]{2}t"),
    Unit("area", 1e4, "", "hectares?|ha"),
    Unit("area", 4046.86, "", "acres?"),
    Unit("length", 1e3, "km", f"kilo{_METRES}[sn]?|kilómetros"),
    Unit("length", 1, "m", f"{_METRES}[sn]?|metros|mètres"),
    Unit("length", 0.01, "cm", f"centi{_METRES}s?"),
    Unit("length", 0.001, "mm", f"milli{_METRES}s?"),
    Unit("length", 1609.344, "mi", "miles?"),
    Unit("length", 0.3048, "ft", "f[eo]{2}t"),
    Unit("length", 0.0254, "", "inch(?:es)?"),
    Unit("mass", 1e12, "", "gigaton(?:ne)?s?|gt"),
    Unit("mass", 1e3, "", "(?:metric )?ton(?:ne)?s?|tonnen|toneladas"),
    Unit("mass", 1, "kg", "kilo(?:gram)?s?"),
    Unit("mass", 1e-3, "g", "grams?"),
    Unit("mass", 1e-6, "mg", "milligrams?"),
    Unit("mass", 1e-9, "", "[µμ]g|mcg|micrograms?"),
    Unit("mass", 0.453592, "lbs?"),
    Unit("volume", 1, "", "lit(?:er|re)s?"),
    Unit("volume", 1e-3, "ml", "millilit(?:er|re)s?"),
    Unit("volume", 3.78541, "", "gallons?"),
    Unit("celsius", 1, "°C", "° C|degrees? (?:Celsius|C)"),
    Unit("fahrenheit", 1, "°F", "° F|degrees? (?:Fahrenheit|F)"),
    Unit("time", 1 / 3600, "", "seconds?"),
    Unit("time", 1 / 60, "min", "minutes?|mins"),
    Unit("time", 1, "hours?|hrs?"),
    Unit("time", 24, "days?"),
    Unit("time", 168, "", "weeks?"),
    Unit("time", 730.5, "", "months?"),
    Unit("time", 8766, "years?"),
    Unit("time", 87660, "", "decades?"),
]
for power, prefix in enumerate(("kilo", "Mega", "Giga", "Tera"), start=1):
    _UNITS += [
        Unit("energy", 1000**power, f"{prefix[0]}Wh", f"{prefix}watt[ -]hours?"),
        Unit("power", 1000**power, f"{prefix[0]}W", f"{prefix}watts?"),
        Unit("data", 1000**power, f"{prefix[0].upper()}B", f"{prefix}bytes?"),
    ]


def _join_patterns(*patterns: str) -> str:
    return "|".join(filter(None, patterns))


UNIT = _join_patterns(*(it.symbols for it in _UNITS), "t|oz|l|L|ms|sec|h|[kMG]Hz|pcs|units?")
"""As a cell or a heading writes one. The last few are not looked for in a sentence."""
CURRENCIES_IN_SENTENCES: dict[str, tuple[str, float]] = {
    _join_patterns(re.escape(it.sign), it.code, it.spellings): (kind, 1)
    for kind, it in _CURRENCIES.items()
}
UNITS_IN_SENTENCES = {
    _join_patterns(it.symbols, it.words): (it.kind, it.factor) for it in _UNITS
} | CURRENCIES_IN_SENTENCES
"""For each pattern, in either case, its kind and its factor."""


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))
