"""Which language a text is in, and what its words are worth."""

import math
import re
import unicodedata
from functools import cache, lru_cache

import Stemmer
from bm25s import stopwords
from wordfreq import get_frequency_dict

from tools.strings import strip_accents
from tools.text.phrases import cue, measures

LATIN_SCRIPT = ("en", "de", "es", "fr", "it", "pt", "nl", "sv", "pl", "tr")
OTHER_SCRIPTS = ("ru", "uk", "el", "ar", "he", "hi", "zh", "ja", "ko")
LANGUAGES = LATIN_SCRIPT + OTHER_SCRIPTS
STOP_WORDS = {
    "en": stopwords.STOPWORDS_EN_PLUS,
    "de": stopwords.STOPWORDS_GERMAN,
    "es": stopwords.STOPWORDS_SPANISH,
    "fr": stopwords.STOPWORDS_FRENCH,
    "it": stopwords.STOPWORDS_ITALIAN,
    "pt": stopwords.STOPWORDS_PORTUGUESE,
    "nl": stopwords.STOPWORDS_DUTCH,
    "sv": stopwords.STOPWORDS_SWEDISH,
    "tr": stopwords.STOPWORDS_TURKISH,
    "ru": stopwords.STOPWORDS_RUSSIAN,
    "zh": stopwords.STOPWORDS_CHINESE,
    "ko": stopwords.STOPWORDS_KOREAN,
}
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0900-\u0963])+")
RAREST = 5e-7
"""The frequency taken for a word that is not among a language's common ones."""
SWITCHING_ODDS = 2.5
"""The log odds that another language needs over the expected one: names belong to none."""


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFC", text))


def detect_language(text: str, expected: str = "en") -> str:
    """The language in which these words are likeliest. It is meant for a few words of question."""
    found = [word for word in words(text) if word.isalpha() or not word.isascii()][:60]
    if foreign := [word for word in found if ord(word[0]) >= 0x370 and not _is_symbol(word)]:
        return max(OTHER_SCRIPTS, key=lambda code: _likelihood(foreign, code))
    # Names say little about the sentence around them; a question's first word says much.
    plain = [word for n, word in enumerate(found) if n == 0 or word.islower()]
    names = [word for word in found[1:] if not word.islower()]

    if expected == "en" and not "".join(plain).isascii():
        expected = ""

    def odds(code: str) -> float:
        prior = SWITCHING_ODDS * (code == expected)
        return _likelihood(plain, code) + _likelihood(names, code) / 5 + prior

    return max(LATIN_SCRIPT, key=odds)


@lru_cache(maxsize=100_000)
def is_stop_word(word: str, language: str) -> bool:
    if word.isupper() and len(word) > 1:  # US, IT and WHO are not "us", "it" and "who"
        return False
    word = word.lower()
    return word in STOP_WORDS.get(language, ()) or bool(cue(language, "filler").fullmatch(word))


def keywords(text: str, language: str) -> list[str]:
    """The words that carry meaning, as they are written."""
    text = text.lower() if text.isupper() and " " in text else text
    return [word for word in words(text) if not is_stop_word(word, language)]


@lru_cache(maxsize=20_000)
def terms(text: str, language: str) -> tuple[str, ...]:
    """The keywords in the form in which they are compared."""
    return tuple(stem(word, language) for word in keywords(text, language))


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    word = word.lower()
    if _has_stemmer(language):
        word = Stemmer.Stemmer(language, 0).stemWord(word)  # one each: they are not thread-safe
    return strip_accents(word)


def rarity(word: str, language: str) -> float:
    """From about 0.1 for the commonest words of a language to 1 for names and jargon."""
    return max(0.1, (math.log10(_frequency(word, language)) + 2.3) / (math.log10(RAREST) + 2.3))


def weighted_terms(text: str, language: str) -> dict[str, float]:
    return {stem(word, language): rarity(word, language) for word in keywords(text, language)}


def stand_ins(question: str, language: str) -> dict[str, tuple[str, ...]]:
    """The terms that may stand for one of the question's: "worth" for the "big" of "how big"."""
    return {
        stem(match[0].split()[-1], language): terms(instead, language)
        for asking, instead in measures(language)
        if (match := asking.search(question))
    }


def fragments(text: str, language: str) -> set[str]:
    """Runs of four letters from the keywords, which match across inflections and compounds."""
    marked = [f"_{word.lower()}_" for word in keywords(text, language)]
    return {word[n : n + 4] for word in marked for n in range(max(1, len(word) - 3))}


def _frequency(word: str, language: str) -> float:
    known = language if language in LANGUAGES else "en"
    return float(get_frequency_dict(known, "small").get(word.casefold(), RAREST))


def _likelihood(found: list[str], language: str) -> float:
    return sum(math.log(_frequency(word, language)) for word in found)


def _is_symbol(word: str) -> bool:
    """A lone Greek letter, as in "β-blocker" or "5 μg"."""
    return "GREEK" in unicodedata.name(word[0], "") and sum(not c.isascii() for c in word) == 1


@cache
def _has_stemmer(language: str) -> bool:
    try:
        Stemmer.Stemmer(language)
    except KeyError:
        return False
    return True
