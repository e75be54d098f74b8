"""The names of months and weekdays."""

from tools.strings import strip_accents

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WEEKDAY = "(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?"
# English; German, Spanish and French; and their abbreviations, which in a sentence are often words.
_NAMES = (
    ("January Jan", "Januar enero janvier", "ene janv"),
    ("February Feb", "Februar febrero février", "févr"),
    ("March Mar", "März marzo mars", "Mrz"),
    ("April Apr", "abril avril", "abr avr"),
    ("May", "Mai mayo mai", ""),
    ("June Jun", "Juni junio juin", ""),
    ("July Jul", "Juli julio juillet", "juil"),
    ("August Aug", "agosto août", "ago"),
    ("September Sept Sep", "septiembre septembre", ""),
    ("October Oct", "Oktober octubre octobre", "Okt"),
    ("November Nov", "noviembre novembre", ""),
    ("December Dec", "Dezember diciembre décembre", "Dez dic"),
)


def _number_names(columns: int) -> dict[str, int]:
    rows = enumerate(_NAMES, start=1)
    return {name: month for month, row in rows for name in " ".join(row[:columns]).split()}


MONTHS = tuple(row[0].split()[0] for row in _NAMES)
ENGLISH_MONTH = "|".join(_number_names(1)).lower()
CASED_MONTHS = _number_names(2)
"""With the capitals that tell "March" from "march"."""
MONTH_NUMBERS = {strip_accents(name).lower(): month for name, month in _number_names(3).items()}
