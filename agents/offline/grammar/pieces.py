"""The words, numbers and signs of a question, and the ways in which a run of them can be read."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property

from agents.offline.grammar.keywords import PHRASES, Keyword
from agents.offline.grammar.names import Words, key
from agents.offline.grammar.vocabulary import GLUE
from agents.offline.grammar.words import singular
from tools.parsing.scales import SCALE_ABBREVIATION, SCALE_NAME
from tools.parsing.units import CURRENCY_SIGNS

PIECE = re.compile(
    rf"(?P<number>(?:(?<![\w)])-)?[{CURRENCY_SIGNS}]?"
    r"(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?"
    rf"(?:{SCALE_ABBREVIATION}|th| ?%| (?:percent|{SCALE_NAME}))?(?![^\W_]))"
    r"|[^\W_]+?(?=n't\b)|n't\b|[^\W_]+|[<>!]=|[^\s_]",
    re.IGNORECASE,
)


class Rank(IntEnum):
    """Of two readings of the same words, the earlier here wins."""

    DEFINED = auto()
    NAMED_VALUE = auto()
    RATE_FORMULA = auto()
    COLUMN = auto()
    PERIOD = auto()
    MARKED_VALUE = auto()
    KEYWORD = auto()
    GLUE = auto()
    VALUE = auto()
    KIND_OF_ROW = auto()
    ROW_NOUN = auto()
    FORMULA = auto()
    NEAR_COLUMN = auto()
    VERB = auto()
    NEAR_VALUE = auto()
    FAR_COLUMN = auto()
    PART_OF_VALUE = auto()


@dataclass(frozen=True)
class Candidate:
    rank: Rank
    kind: str
    value: object = None
    traits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    word: str
    """In lower case."""
    parts: Words
    """As in a name: `unitPrices` is unit and price."""
    is_number: bool
    is_respelt: bool = False

    def respelt(self, word: str | None) -> "Piece":
        return replace(self, word=word, parts=key(word), is_respelt=True) if word else self


def cut(text: str) -> list[Piece]:
    return [
        Piece(*it.span(), it[0].lower().replace("n't", "not"), key(it[0]), bool(it["number"]))
        for it in PIECE.finditer(text)
    ]


class Stretch:
    """A run of pieces, and what stands around it."""

    def __init__(self, text: str, pieces: list[Piece], at: int, stop: int) -> None:
        self.text, self.at, self.stop, self._pieces = text, at, stop, pieces
        own = pieces[at:stop]
        self.words = [piece.word for piece in own]
        self.said = tuple(part for piece in own for part in piece.parts)
        self.span = start, end = own[0].start, own[-1].end
        self.written = text[start:end]
        self.is_number = all(piece.is_number for piece in own)
        self.is_respelt = any(piece.is_respelt for piece in own)
        self.is_plural = singular(self.words[-1]) != self.words[-1]
        self.is_quoted = text[start - 1 : start] + text[end : end + 1] in ('""', "''", "``")
        self.is_name = bool(own[0].parts and own[-1].parts)

    def word(self, step: int) -> str:
        """So many pieces before the run, or after it."""
        place = self.at + step if step < 0 else self.stop - 1 + step
        return self._pieces[place].word if 0 <= place < len(self._pieces) else ""

    @cached_property
    def keyword(self) -> Keyword | None:
        if "-" in (self.words[0], self.words[-1]):
            return None
        found = PHRASES.get(tuple(word for word in self.words if word != "-"))
        # "And under 500" opens a test, where "30 and under" closes one.
        opens_a_test = self.word(1).lstrip(CURRENCY_SIGNS)[:1].isdigit()
        return None if found and found.kind == "orso" and opens_a_test else found

    @property
    def is_glue(self) -> bool:
        """ "Us" is a country in capitals, or after "the" or "in"."""
        is_shouted = self.written.isupper() and not self.text.isupper()
        is_country = self.words == ["us"] and (is_shouted or self.word(-1) in ("the", "in"))
        return all(word in GLUE for word in self.words) and not is_country

    @property
    def is_ordinary(self) -> bool:
        """Made of words of the grammar, or cut by punctuation: only an exact name will do."""
        is_cut = any(word in ",;?/()*+" for word in self.words)
        return is_cut or self.keyword is not None or self.is_glue

    @property
    def has_loose_end(self) -> bool:
        return self.words[0] in GLUE or self.words[-1] in GLUE
