"""Our own fixed sentences, and the cues that we look for, from one file per language."""

import re
import tomllib
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("languages")


def say(language: str, phrase: str, **values: object) -> str:
    """A fixed sentence in that language, or in English if there is no file for it."""
    return _file(language)["phrases"][phrase].format(**values)


@cache
def cue(language: str, name: str) -> re.Pattern[str]:
    return re.compile(_file(language)["cues"][name], re.IGNORECASE)


@cache
def measures(language: str) -> list[tuple[re.Pattern[str], str]]:
    """Each way of asking for a measure, with the words that an answer would have."""
    table = _file(language)["measures"]
    return [(re.compile(rf"\b(?:{key})\b", re.IGNORECASE), table[key]) for key in table]


@cache
def list_translations() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def _file(language: str) -> dict[str, dict[str, str]]:
    name = language if language in list_translations() else "en"
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
