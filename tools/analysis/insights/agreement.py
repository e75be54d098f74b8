"""English number: “fires were”, “revenue was”, and the plural of what a row is."""

import re
from collections.abc import Iterable

from tools.tables.names import words
from tools.tables.roles import is_plural

PLURAL_VERBS = {
    "is": "are", "was": "were", "has": "have", "follows": "follow", "peaks": "peak",
    "moves": "move", "tends": "tend", "rises": "rise", "falls": "fall", "reaches": "reach",
}  # fmt: skip


def pluralise(noun: str) -> str:
    if noun.endswith("s") and not noun.endswith("ss"):
        return noun
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ch|sh|ss|x)$", r"\1e", noun)) + "s"


def make_verbs_agree(text: str, labels: Iterable[str]) -> str:
    """Sentences are worded for a singular measure, and some labels are plurals."""
    for label in (it for it in labels if is_plural(words(it)[-1:]) and " of " not in it):
        pattern = r"(?<!of )(?<!by )(?<!per )(?<!where )(?<!and )(?<!as )(?<!once )"
        pattern += rf"\b({re.escape(label)}) ({'|'.join(PLURAL_VERBS)})\b"
        text = re.sub(
            pattern, lambda it: f"{it[1]} {PLURAL_VERBS[it[2].lower()]}", text, flags=re.I
        )
    return text
