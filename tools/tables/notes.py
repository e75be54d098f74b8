"""Wording shared by the notes that say how a file was read."""

import re
from collections.abc import Iterable, Sequence

from tools.strings import shorten_text

SHOWN = 5
_DRIFT = re.compile(r"(?<![\d.])(?=[\d.]{15})\d+\.(\d*?)(?:0{4,}|9{4,})\d{1,2}(?![\d.])")
"""What adding up binary fractions leaves in the last digits of a long number."""


_ADVICE = re.compile(r"(?<=\. )(Set the|Keep totals|Turn reshaping|Correct the|Open the) .*")
_WEIGHTY = re.compile(
    r"Rows (of|that|labelled)|could not be read|two ways|either order|negative|several"
)


def for_a_reader(notes: Iterable[str]) -> list[str]:
    """The notes that bear on the figures, without their advice on how to use the app."""
    return [_ADVICE.sub("", note).strip() for note in notes if _WEIGHTY.search(note)]


def quote(text: str, longest: int = 60) -> str:
    return f"“{shorten_text(' '.join(text.split()), longest)}”"


def quote_row(cells: Iterable[str | None]) -> str:
    line = " | ".join(cell for cell in cells if cell)
    return quote(_DRIFT.sub(lambda it: f"{float(it[0]):.{len(it[1])}f}", line), longest=200)


def list_first_few(items: Sequence[object], total: int | None = None) -> str:
    """The first few items, and how many more there are."""
    more = (total or len(items)) - min(SHOWN, len(items))
    return ", ".join(map(str, items[:SHOWN])) + (f" and {more:,} more" if more else "")


class Examples:
    """A count of some kind of row or cell, with the first few kept to show."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[str] = []

    def add(self, examples: Iterable[object], count: int = 1) -> None:
        self.count += count
        self.first = [*self.first, *map(str, examples)][:SHOWN]

    def note(self, sentence: str) -> list[str]:
        """The sentence with the examples in place of `{}`, if there are any."""
        return [sentence.format(list_first_few(self.first, self.count))] if self.count else []
