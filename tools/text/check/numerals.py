"""Numbers in digits and in words, and the scale words and units that go with them."""

import re
from decimal import Decimal

from tools.figures import DECIMAL_COMMA

DIGITS = r"\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"


def number_spellings(names: str, start: int = 1, step: int = 1) -> dict[str, int]:
    """Spaces separate values, and bars the spellings of one value."""
    return {w: start + n * step for n, group in enumerate(names.split()) for w in group.split("|")}


WORDS = {
    "en": number_spellings(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen",
        start=0,
    )
    | number_spellings("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    "de": number_spellings("zwei drei vier fünf sechs sieben acht neun zehn elf zwölf", 2),
    "es": number_spellings("dos tres cuatro cinco seis siete ocho nueve diez once doce", 2),
    "fr": number_spellings("deux trois quatre cinq six sept huit neuf dix onze douze", 2),
}
ORDINALS = number_spellings(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
MULTIPLES = number_spellings("twice|double|doubled|doubling triple|tripled|tripling quadrupled", 2)
SCALES = {
    r"dozen": 12,
    r"hundred": 1e2,
    r"thousand|k|tausend|mille|mil(?! millones)": 1e3,
    r"lakhs?": 1e5,
    r"millions?|mn|mln|mio\.?|millionen|millones|millón": 1e6,
    r"crores?": 1e7,
    r"billions?|bn|bln|mrd\.?|milliarden?|milliards?|mil millones": 1e9,
    r"trillions?|tn|trn|billionen|billones": 1e12,
}
LETTER_SCALES = {"m": 1e6, "b": 1e9, "t": 1e12}
CURRENCIES = {
    r"(?:US|[ACS]|AU|CA|NZ|HK)?\$|USD|(?:US |U\.S\. )?dollars?|dólares": "dollar",
    r"€|EUR|euros?": "euro",
    r"£|GBP|pounds? sterling": "pound",
    r"¥|JPY|CNY|RMB|yen|yuan": "yen or yuan",
    r"₹|INR|Rs\.?|rupees?": "rupee",
    r"CHF|(?:Swiss )?francs?|Franken": "franc",
}
UNITS: dict[str, tuple[str, float]] = {
    r"percentage[ -]points?|pp|ppts?|prozentpunkten?|puntos porcentuales": ("points", 1),
    r"basis[ -]points?|bps": ("points", 0.01),
    r"%|per ?cent|pct|prozent|por ciento|pour cent": ("percent", 1),
    r"times|x|×|fold": ("times", 1),
    r"cents?": ("dollar", 0.01),
    r"km/h|kph|kilomet(?:er|re)s? (?:per|an) hour": ("speed", 1),
    r"mph|miles? (?:per|an) hour": ("speed", 1.609344),
    r"km²|km2|sq\.? km|square kilomet(?:er|re)s?": ("area", 1e6),
    r"sq\.? mi|square miles?": ("area", 2589988),
    r"m²|m2|square met(?:er|re)s?": ("area", 1),
    r"sq\.? ft|square f[eo]{2}t": ("area", 0.092903),
    r"hectares?|ha": ("area", 1e4),
    r"acres?": ("area", 4046.86),
    r"km|kilomet(?:er|re)[sn]?|kilómetros": ("length", 1e3),
    r"m|met(?:er|re)[sn]?|metros|mètres": ("length", 1),
    r"cm|centimet(?:er|re)s?": ("length", 0.01),
    r"mm|millimet(?:er|re)s?": ("length", 0.001),
    r"miles?|mi": ("length", 1609.344),
    r"f[eo]{2}t|ft": ("length", 0.3048),
    r"inch(?:es)?": ("length", 0.0254),
    r"gigaton(?:ne)?s?|gt": ("mass", 1e12),
    r"(?:metric )?ton(?:ne)?s?|tonnen|toneladas": ("mass", 1e3),
    r"kg|kilo(?:gram)?s?": ("mass", 1),
    r"g|grams?": ("mass", 1e-3),
    r"mg|milligrams?": ("mass", 1e-6),
    r"[µμ]g|mcg|micrograms?": ("mass", 1e-9),
    r"lbs?": ("mass", 0.453592),
    r"lit(?:er|re)s?": ("volume", 1),
    r"ml|millilit(?:er|re)s?": ("volume", 1e-3),
    r"gallons?": ("volume", 3.78541),
    r"° ?C|degrees? (?:Celsius|C)": ("celsius", 1),
    r"° ?F|degrees? (?:Fahrenheit|F)": ("fahrenheit", 1),
    r"seconds?": ("time", 1 / 3600),
    r"minutes?|mins?": ("time", 1 / 60),
    r"hours?|hrs?": ("time", 1),
    r"days?": ("time", 24),
    r"weeks?": ("time", 168),
    r"months?": ("time", 730.5),
    r"years?": ("time", 8766),
    r"decades?": ("time", 87660),
}
for power, prefix in enumerate(("kilo", "mega", "giga", "tera"), start=1):
    UNITS[rf"{prefix[0]}wh|{prefix}watt[ -]hours?"] = ("energy", 1000**power)
    UNITS[rf"{prefix[0]}w|{prefix}watts?"] = ("power", 1000**power)
    UNITS[rf"{prefix[0]}b|{prefix}bytes?"] = ("data", 1000**power)
UNITS |= {pattern: (name, 1) for pattern, name in CURRENCIES.items()}


def read_digits(digits: str, language: str) -> Decimal | None:
    """None for what is no number, such as 3.11.2. Only "1,200" and "1.200" need the language."""
    digits = re.sub(r"[^\d.,]", "", digits)
    for point, group in (",.", ".,") if language in DECIMAL_COMMA else (".,", ",."):
        whole, _, fraction = digits.partition(point)
        grouped = re.fullmatch(rf"[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}|\d*", whole)
        if grouped and (fraction.isdigit() or not fraction):
            return Decimal(f"{whole.replace(group, '') or 0}.{fraction}")
    return None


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
    tens = rf"(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -]{word}|{word}"
    article = r"a(?= (?:dozen|thousand|[mb]illion|trillion|decade)\b)"
    return rf"\b(?:(?:a|{word}) hundred(?: (?:and )?(?:{tens}))?|{tens}|{article})\b"
