"""Words that multiply a number: "k", "million", "Mrd." and "万"."""

import re
from functools import cache

NAMES = {3: "thousand", 6: "million", 9: "billion"}
"""By power of ten."""
ABBREVIATIONS = {"k": 3, "m": 6, "mn": 6, "bn": 9}
POWERS = {name: power for power, name in NAMES.items()} | ABBREVIATIONS
"""The scales of a cell or a question, which has no sentence around it to settle a rarer one."""
LETTERS = {"k": 3, "m": 6, "b": 9, "t": 12}
SCALE_NAME = "|".join(NAMES.values())
SCALE_ABBREVIATION = "|".join(ABBREVIATIONS)
SCALES = {word: 10.0**power for word, power in POWERS.items() if word != "m"} | {
    r"dozen": 12,
    r"hundred": 1e2,
    r"tausend|mille|mil(?! millones)": 1e3,
    r"lakhs?": 1e5,
    r"millions|mln|mio\.?|millionen|millones|millón": 1e6,
    r"crores?": 1e7,
    r"billions|bln|mrd\.?|milliarden?|milliards?|mil millones": 1e9,
    r"trillions?|tn|trn|billionen|billones": 1e12,
}
"""Patterns for a sentence, where "m" is as often metres."""


@cache
def load_local_scales(language: str) -> tuple[re.Pattern[str], dict[str, float]]:
    """The language's words for powers of ten, from Unicode's locale data, and the English ones."""
    from babel import Locale, UnknownLocaleError

    scales: dict[str, float] = {}
    for code in dict.fromkeys(["en", language, *["zh_Hant"] * (language == "zh")]):
        try:
            forms = Locale.parse(code).compact_decimal_formats
        except (ValueError, UnknownLocaleError):
            continue
        for plurals in forms.values():
            for size, form in (item for sizes in plurals.values() for item in sizes.items()):
                word = re.sub(r"[0'‏]", "", form.pattern).replace("\xa0", " ").strip(" .").lower()
                # A letter or two, such as "M", is as often a unit.
                if "0" in form.pattern and (len(word) > 2 or not word.isascii()):
                    scales[word] = int(size) / 10 ** (form.pattern.count("0") - 1)
    words = "|".join(map(re.escape, sorted(scales, key=len, reverse=True)))
    letter = r"[a-zà-öø-ÿа-я]"
    return re.compile(rf"(?<!{letter})({words})s?(?!{letter})", re.IGNORECASE), scales


def find_heading_scales(text: str, language: str) -> list[float]:
    """Scale words that follow no number, as in "($ in millions)"."""
    pattern, scales = load_local_scales(language)
    found = (m for m in pattern.finditer(text) if not text[: m.start()].rstrip()[-1:].isdecimal())
    return sorted({scales[match[1].lower()] for match in found})
