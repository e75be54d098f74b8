"""Small changes to text that every layer makes."""

import re
import unicodedata


def capitalise_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def shorten_text(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def format_count(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def space_words(name: str) -> str:
    """Both `unit_price` and `unitPrice` become two words."""
    return re.sub(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).strip() or name


def strip_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
