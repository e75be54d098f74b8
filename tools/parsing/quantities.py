"""Finds a text's numbers and dates, and which of a sentence's do not stand in a passage."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import TypeVar

from tools.parsing import numbers, scales
from tools.parsing.quantity import Bound, Quantity
from tools.parsing.sentence_dates import find_dates
from tools.parsing.units import CURRENCIES_IN_SENTENCES, CURRENCY_SIGNS, UNITS_IN_SENTENCES

T = TypeVar("T")

BOUNDS: dict[str, Bound] = {
    r"no more than|not more than|less than|fewer than|under|below|up to|at most|nearly|almost|<"
    r"|weniger als|fast|knapp|menos de|casi|moins de|presque": "under",
    r"no less than|no fewer than|more than|over|above|at least|exceed\w*|upwards of|surpass\w*"
    r"|topp\w+|in excess of|>|mehr als|über|más de|plus de": "over",
    r"about|around|roughly|approximately|some|circa|close to|near|estimated|~|≈|etwa|rund"
    r"|unos|cerca de|environ": "about",
}
BOUND = re.compile(rf"(?<!\w)({'|'.join(BOUNDS)}) ?(?:an? )?$", re.I)
UP_TO_TEN = "|".join(word for word, n in numbers.ENGLISH_NUMBERS.items() if 1 <= n <= 10)
COUNT = rf"(?:{UP_TO_TEN}|\d{{1,2}})"
PARTS = {"half": 2, "quarter": 4} | {w: n for w, n in numbers.ORDINALS.items() if 3 <= n <= 10}
FRACTION = re.compile(
    rf"\b(?:(?P<top>a|{COUNT})[ -](?P<part>{'|'.join(PARTS)})s?\b(?![ -](?:time|century|mile))"
    rf"|(?<!first )(?<!second )(?<!-)half\b(?!-| an? )"
    rf"|(?P<some>{COUNT}) (?:in|out of) (?:every )?(?P<all>{COUNT})\b(?![.,]?\d))",
    re.I,
)
SPOKEN = re.compile(rf"\b(?:{'|'.join(numbers.ORDINALS | numbers.MULTIPLES)})\b", re.I)
RANGE = re.compile(r" ?(?:[-–—]|to|and|or|bis|und|a|y|à|et) ?")
LONGER_SCALE = "|".join(word for word in scales.POWERS if len(word) > 1)
HEADING_SCALE = re.compile(rf"(?:\bin |\(\W{{0,3}}|[{CURRENCY_SIGNS}] ?)({LONGER_SCALE})s?\b", re.I)
MARKS = re.compile(r"\[\d[\d, –-]*\]|https?://\S+")
COUNTED = re.compile(r" (\w+ )?(people|\w{3,}[^s]s)\b")  # "5m users" are not metres
MODEL = re.compile(r"(\w [A-Z]\w+|\b([Vv]ersion|[Tt]ype|[Pp]hase)) $")  # the Aster 5, type 2


def find_unstated(
    claimed: Sequence[Quantity], stated: Sequence[Quantity], text: str
) -> list[Quantity]:
    """`text` is where `stated` comes from: its headings may say "in millions"."""
    sizes = {_look_up(scales.SCALES, word) or 1 for word in HEADING_SCALE.findall(text)}
    known = [*stated] + [
        replace(quantity, value=quantity.value * scale, kind=kind)
        for scale in sizes
        for quantity in stated
        for kind in ([quantity.kind] if quantity.kind else {each.kind for each in claimed})
    ]
    return [quantity for quantity in claimed if not any(map(quantity.follows_from, known))]


@lru_cache(maxsize=20_000)
def quantities(text: str, language: str = "en") -> tuple[Quantity, ...]:
    """In the order in which they stand."""
    found: list[Quantity] = []
    rest = MARKS.sub(lambda mark: "\0" * len(mark[0]), text)
    for finder in (
        find_dates,
        _fractions,
        lambda rest: _numbers(rest, language),
        _find_spoken_quantities,
    ):
        new = list(finder(rest))
        letters = list(rest)
        for quantity in new:
            letters[quantity.start : quantity.end] = "\0" * (quantity.end - quantity.start)
        found, rest = found + new, "".join(letters)
    return tuple(sorted(found, key=lambda quantity: quantity.start))


def _fractions(text: str) -> Iterator[Quantity]:
    def count(word: str | None) -> int:
        return int(word) if word and word.isdigit() else numbers.ENGLISH_NUMBERS.get(word or "", 1)

    for match in FRACTION.finditer(text):
        top, part, some, whole = (group and group.lower() for group in match.groups())
        share = count(some) / (count(whole) or 1) if some else count(top) / PARTS[part or "half"]
        loose = top in (None, "a") and not text.startswith(" of", match.end())
        bound = _read_bound(text, match.start())
        if share < 1:
            yield Quantity(
                match[0], *match.span(), 100 * share, "percent", step=7, loose=loose,
                bound="about" if bound == "exact" else bound,
            )  # fmt: skip


def _find_spoken_quantities(text: str) -> Iterator[Quantity]:
    for match in SPOKEN.finditer(text):
        word = match[0].lower()
        kind = "ordinal" if word in numbers.ORDINALS else "times"
        value = numbers.ORDINALS.get(word) or numbers.MULTIPLES[word]
        yield Quantity(match[0], *match.span(), value, kind, step=1, loose=True)


def _numbers(text: str, language: str) -> Iterator[Quantity]:
    matches = list(_pattern(language).finditer(text))
    for match, following in pairwise([*matches, None]):
        assert match
        parts = match.groupdict()
        # In "3 to 5 million tonnes", the first number borrows from the second.
        if following and RANGE.fullmatch(text, match.end(), following.start()):
            first, second = _read(match, parts, language), following.groupdict()
            bare = _read(following, second | {"scale": None, "unit": None}, language)
            if first.kind != "year" and not parts["unit"]:
                parts["unit"] = second["unit"]
                if first.value < bare.value:
                    parts["scale"] = parts["scale"] or second["scale"]
        yield _read(match, parts, language)


def _read(match: re.Match[str], parts: dict[str, str | None], language: str) -> Quantity:
    text, digits = match.string, parts["digits"] or ""
    place = match[0], match.start(), match.end()
    before = text[max(0, match.start() - 24) : match.start()]
    if digits:
        number = numbers.read_digits(digits, language)
    else:
        number = numbers.read_words(match["words"], language)
    if number is None:
        return Quantity(*place, float(re.sub(r"\D", "", digits)[:15]), "code")
    if parts["ordinal"]:
        return Quantity(*place, float(number), "ordinal")
    kind, factor, scale = _measure(parts, text[match.end() : match.end() + 20])
    if not kind and scale == 1 and re.fullmatch(r"1\d{3}|20\d\d|2100", digits):
        return Quantity(*place, float(number), "year")
    if digits and not parts["currency"] and re.search(r"[A-Za-z]$|[A-Z]-$", before):
        return Quantity(*place, float(number), "code", loose=True)  # A320, COVID-19
    if not kind and scale == 1 and re.fullmatch(r"\d\d?", digits) and MODEL.search(before):
        return Quantity(*place, float(number), "code")
    exponent = int(number.as_tuple().exponent) or int(number.normalize().as_tuple().exponent)
    return Quantity(
        *place,
        value=float(number) * scale * factor * (-1 if parts["minus"] else 1),
        kind=kind,
        step=10.0**exponent * scale * factor,
        factor=factor,
        bound="over" if text.startswith("+", match.end()) else _read_bound(text, match.start()),
        loose=not digits and number * int(scale) <= 1,
    )


def _measure(parts: dict[str, str | None], following: str) -> tuple[str, float, float]:
    """The kind, the unit's factor and the scale."""
    currency, unit, letter = parts["currency"], parts["unit"], parts["letter"]
    scale = _look_up(scales.SCALES, parts["scale"]) or 1
    if letter == "m" and not currency and not unit and not COUNTED.match(following):
        unit = letter
    elif letter:
        scale = 10.0 ** scales.LETTERS[letter.lower()]
    kind, factor = _look_up(UNITS_IN_SENTENCES, currency or unit) or ("", 1)
    return kind, factor, scale


def _read_bound(text: str, start: int) -> Bound:
    match = BOUND.search(text, max(0, start - 24), start)
    return _look_up(BOUNDS, match and match[1]) or "exact"


def _look_up(table: Mapping[str, T], word: str | None) -> T | None:
    return next((table[key] for key in table if word and _exactly(key).fullmatch(word)), None)


@cache
def _exactly(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


@cache
def _pattern(language: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<minus>(?<![^\s(|])(?<![\d%] )[-−](?=[{CURRENCY_SIGNS}\d])|\bminus )?"
        rf"(?:(?<![a-z])(?P<currency>{'|'.join(CURRENCIES_IN_SENTENCES)}) ?)?"
        rf"(?:(?P<digits>{numbers.DIGITS})|(?P<words>{numbers.words_pattern(language)}))"
        rf"(?:(?P<ordinal>{numbers.ORDINAL_ENDING})\b|"
        rf"(?:[\s-]?(?P<scale>{'|'.join(scales.SCALES)})(?!\w)|(?P<letter>[mbt])\b(?![²/]))?"
        rf"(?:[\s-]?(?:de )?(?P<unit>{'|'.join(UNITS_IN_SENTENCES)})(?!\w))?)",
        re.I,
    )
