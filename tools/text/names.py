"""Finds the proper names in a text by their capitals."""

import re

from tools.text.language import is_stop_word, rarity, terms, words

CAPITALISED = r"(?:(?:[A-Z]\.)+|[A-ZÀ-ÖØ-ÞĀ-ŽА-Я][\w-]*(?:['’](?!s\b)\w+)?)"
JOINER = r"(?:of|the|de|la|del|von|van|du|da|&)"
NAME = re.compile(rf"(?<![\w-]){CAPITALISED}(?: (?:{JOINER} ){{0,2}}{CAPITALISED}| \d{{1,2}}\b)*")
QUOTED = re.compile(r'["“„«]\s?([^"“”„«»\n]{2,60}?)[,.]?\s?["”“»]')
TITLE_TRIM = re.compile(r"^(\d+\.)+\s+|\s+[(|]\s*.*$|\s+[-–—]\s+.*$")
RARE = 0.7


def names(text: str, language: str) -> list[str]:
    """Names and quoted titles, in order, each once."""
    quoted = [match for match in QUOTED.finditer(text) if not match[1].islower()]
    found = {match.start(): match[1] for match in quoted}
    for match in NAME.finditer(text):
        if any(quote.start() < match.start() < quote.end() for quote in quoted):
            continue
        parts = match[0].split()
        while parts and is_stop_word(parts[0], language):
            parts.pop(0)
        opens_sentence = text[: match.start()].rstrip(" ¿¡")[-1:] in ("", ".", "?", "!", "\n")
        if opens_sentence and parts == [match[0]] and rarity(match[0], language) < RARE:
            continue
        found[match.start()] = " ".join(parts)
    return list(dict.fromkeys(name for _, name in sorted(found.items()) if terms(name, language)))


def proper_names(text: str, language: str) -> list[str]:
    """German gives every noun a capital, so there only a noun after "in" or "von" counts."""
    found = names(text, language)
    if language != "de":
        return found
    return [name for name in found if re.search(rf"\b(in|von) {re.escape(name)}", text)]


def subject_of(title: str) -> str:
    """What a page is about: its title without section number, site name or bracketed note."""
    return TITLE_TRIM.sub("", title)


def mentions(text: str, name: str) -> bool:
    """Whether the name stands in the text as whole words, whatever the case or punctuation."""
    return f" {' '.join(words(name))} ".lower() in f" {' '.join(words(text))} ".lower()
