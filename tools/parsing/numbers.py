"""Numbers in digits and in words."""

import re
from decimal import Decimal
from typing import Literal

DecimalMark = Literal[".", ","]

DECIMAL_COMMA = ("de", "es", "fr", "it", "pt", "nl", "sv", "pl", "tr", "ru", "uk", "el")
SWAPPED = str.maketrans(",.", ".,")
WELL_FORMED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"),
}
LONGEST_NUMBER = 40
ORDINAL_ENDING = "st|nd|rd|th"
DIGITS = r"\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"


def _number_words(names: str, start: int = 1, step: int = 1) -> dict[str, int]:
    """Spaces separate values, and bars the spellings of one value."""
    return {w: start + n * step for n, group in enumerate(names.split()) for w in group.split("|")}


TENS = _number_words("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ENGLISH_NUMBERS = TENS | _number_words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    start=0,
)
_UNITS = "|".join(word for word, n in ENGLISH_NUMBERS.items() if 1 <= n <= 9)
TWO_WORD_NUMBER = rf"(?:{'|'.join(TENS)})[ -](?:{_UNITS})"
WORDS = {
    "en": ENGLISH_NUMBERS,
    "de": _number_words("zwei drei vier fünf sechs sieben acht neun zehn elf zwölf", 2),
    "es": _number_words("dos tres cuatro cinco seis siete ocho nueve diez once doce", 2),
    "fr": _number_words("deux trois quatre cinq six sept huit neuf dix onze douze", 2),
}
ORDINALS = _number_words(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
MULTIPLES = _number_words("twice|double|doubled|doubling triple|tripled|tripling quadrupled", 2)


def find_decimal_marks(digits: str) -> str:
    """Those with which the digits make sense: both for 1,234, and none for 3.11.2."""
    return "".join(mark for mark, pattern in WELL_FORMED.items() if pattern.fullmatch(digits))


def strip_grouping(digits: str, mark: str) -> str:
    """The digits as Python writes them, given their decimal mark."""
    return re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")


def localise(digits: str, language: str) -> str:
    """An English number with the separators of the language's own sentences."""
    return digits.translate(SWAPPED) if language in DECIMAL_COMMA else digits


def read_digits(digits: str, language: str) -> Decimal | None:
    """None for what is no number, such as 3.11.2. Only "1,200" and "1.200" need the language."""
    digits = re.sub(r"[^\d.,]", "", digits[:LONGEST_NUMBER])
    if not (marks := find_decimal_marks(digits)):
        return None
    mark = marks if len(marks) == 1 else localise(".", language)
    return Decimal(strip_grouping(digits, mark))


def read_words(text: str, language: str) -> Decimal:
    """Such as "forty-two" or "three hundred and six"."""
    total = 0
    for word in re.findall(r"\w+", text.lower()):
        total = (total or 1) * 100 if word == "hundred" else total + WORDS[language].get(word, 0)
    return Decimal(total or text.lower() != "zero")


def words_pattern(language: str) -> str:
    if language not in WORDS:
        return r"(?!)"
    word = f"(?:{'|'.join(WORDS[language])})"
    tens = f"{TWO_WORD_NUMBER}|{word}"
    article = r"a(?= (?:dozen|thousand|[mb]illion|trillion|decade)\b)"
    return rf"\b(?:(?:a|{word}) hundred(?: (?:and )?(?:{tens}))?|{tens}|{article})\b"
