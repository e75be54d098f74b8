"""The numbers that a text writes in digits, in any language, with no regard to their units."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tools.parsing.numbers import DIGITS, read_digits
from tools.parsing.scales import load_local_scales

NUMERAL = re.compile(DIGITS)
ARABIC_SEPARATORS = str.maketrans("٫٬", ".,")
PERCENT = re.compile(r"\s?[%％٪]")
ABBREVIATION = re.compile(r"\s?[^\W\d_]{1,3}\b")
MINUS = re.compile(r"(?<![^\s(|])[-−][^\w\s]?$")


@dataclass(frozen=True)
class Number:
    text: str
    start: int
    end: int
    value: float
    """Of its digits, without sign or scale."""
    decimals: int = 0
    scale: float = 1
    """From the word after it, such as "million" or "万"."""
    is_negative: bool = False
    is_percent: bool = False
    may_be_scaled: bool = False
    """A short word follows, such as "bn", which may be a scale."""
    in_name: bool = False
    """As in Q3 or A320."""

    @property
    def is_year(self) -> bool:
        return self.text.isdecimal() and self.scale == 1 and 1800 <= self.value <= 2100

    @property
    def is_bare(self) -> bool:
        return self.text.isdecimal() and self.scale == 1 and not self.is_percent


@lru_cache(maxsize=4096)
def find_numbers(text: str, language: str) -> tuple[Number, ...]:
    text = text.translate(ARABIC_SEPARATORS)
    numbers: list[Number] = []
    for match in NUMERAL.finditer(text):
        is_one = read_digits(match[0], language) is not None
        for part in [match] if is_one else re.compile(r"\d+").finditer(text, *match.span()):
            number = _read_number(part, language)
            if numbers and numbers[-1].end == number.start and numbers[-1].scale > number.scale:
                number = _join(numbers.pop(), number, text)
            numbers.append(number)
    return tuple(numbers)


def _read_number(match: re.Match[str], language: str) -> Number:
    text, (start, end) = match.string, match.span()
    digits = read_digits(match[0], language)
    assert digits is not None
    pattern, scales = load_local_scales(language)
    word = pattern.match(text, end + text[end : end + 1].isspace())
    before = text[max(0, start - 3) : start]
    return Number(
        text=text[start : word.end() if word else end],
        start=start,
        end=word.end() if word else end,
        value=float(digits),
        decimals=-int(digits.as_tuple().exponent),
        scale=scales[word[1].lower()] if word else 1,
        is_negative=bool(MINUS.search(before)),
        is_percent=bool(PERCENT.match(text, end)) or before.endswith("%"),
        may_be_scaled=bool(ABBREVIATION.match(text, end)),
        in_name=before[-1:].isascii() and before[-1:].isalpha() and match[0].isdecimal(),
    )


def _join(first: Number, second: Number, text: str) -> Number:
    """Such as 1億2,000万."""
    value = first.value * first.scale / second.scale + second.value
    return replace(second, text=text[first.start : second.end], start=first.start, value=value)
