"""Cuts a question into the longest stretches that are keywords, columns, values or periods."""

import re
from collections.abc import Iterator, Mapping

from agents.offline.grammar.catalog import Catalog
from agents.offline.grammar.dates import Calendar
from agents.offline.grammar.mentions import ASKING, mentions
from agents.offline.grammar.names import Words, key
from agents.offline.grammar.pieces import Candidate, Rank, Stretch, cut
from agents.offline.grammar.tokens import Token
from agents.offline.grammar.vocabulary import (
    COLOURS,
    COMMANDS,
    FORMULA_NAMES,
    GLUE,
    GRAMMAR_WORDS,
    GROUPINGS,
    HINT_WORDS,
    LIGHT,
)
from agents.offline.grammar.words import correct_spelling, is_common, singular, word_set
from tools.parsing.months import WEEKDAYS
from tools.parsing.numbers import ENGLISH_NUMBERS, TWO_WORD_NUMBER, read_words
from tools.parsing.scales import POWERS
from tools.parsing.units import CURRENCY_SIGNS

LONGEST_NAME = 12
DAYS = {name.lower(): [name] for name in WEEKDAYS} | {"weekend": list(WEEKDAYS[5:])}
AMOUNT_BEFORE = re.compile(r"\b(over|above|under|below|least|most|top|(more|less) than) $")
BEFORE_ONE = ("than", "least", "top", "exactly", "only")
SUBJECTS = word_set("is are was were been we it that they")
OBJECTS = word_set("the a an each that this it them me how which")
PHRASAL = re.compile(r"\b(break|add|sum|split|narrow|drill|pull|look|bring|tot|divide|cut|roll)\b")
NOT_A_WORD = 1.5
"""On the Zipf scale. A near match for something this rare is more likely a slip."""


class Lexer:
    def __init__(
        self, text: str, catalog: Catalog, calendar: Calendar | None, defined: Mapping[Words, str]
    ) -> None:
        self.text, self.catalog, self.calendar, self.defined = text, catalog, calendar, defined
        self.lower = "".join(letter.lower()[0] for letter in text)
        self.pieces = cut(text)

    def tokens(self) -> list[Token]:
        tokens = self._scan()
        unknown = {
            it.start
            for it in tokens
            if it.kind == "unknown"
            or (it.kind == "cat" and "near" in it.traits and not is_common(it.text, NOT_A_WORD))
        }
        if unknown:
            known = sorted(self.catalog.known_words() | GRAMMAR_WORDS)
            following = [piece.word for piece in self.pieces[1:]] + [""]
            self.pieces = [
                piece.respelt(_correction(piece.word, after, known))
                if piece.start in unknown
                else piece
                for piece, after in zip(self.pieces, following, strict=True)
            ]
            tokens = self._scan()
        return tokens

    def _scan(self) -> list[Token]:
        tokens: list[Token] = []
        lead: list[str] = []
        at = 0
        while at < len(self.pieces):
            stretch, best = self._longest(at)
            at = stretch.stop
            if best.kind == "glue":
                lead += stretch.words
                continue
            marks = {"near": stretch.is_respelt, "quoted": stretch.is_quoted}
            marks["plural"] = stretch.is_plural
            traits = frozenset({*best.traits, *(name for name in marks if marks[name])})
            tokens.append(
                Token(best.kind, best.value, *stretch.span, stretch.written, tuple(lead), traits)
            )
            lead = []
        return [*tokens, Token("end", None, len(self.text), len(self.text), "", tuple(lead))]

    def _longest(self, at: int) -> tuple[Stretch, Candidate]:
        alone = Stretch(self.text, self.pieces, at, at + 1)
        period = self._period(alone)
        for stop in range(min(len(self.pieces), at + LONGEST_NAME), at, -1):
            stretch = Stretch(self.text, self.pieces, at, stop)
            found = list(self._candidates(stretch))
            if period and period[0] == stretch.span[1]:
                found.append(period[1])
            if found:
                return stretch, min(found, key=lambda candidate: candidate.rank)
        return alone, Candidate(Rank.VERB, "unknown")

    def _period(self, first: Stretch) -> tuple[int, Candidate] | None:
        start, end = first.span
        if not self.calendar or not (found := self.calendar.read(self.lower, start)):
            return None
        word = first.words[0]
        if found[0] == end and word == "may" and first.word(1) in ("i", "we"):
            return None
        if found[0] == end and word.isdigit():
            is_amount = AMOUNT_BEFORE.search(self.lower[:start])
            is_recent = abs(int(word) - self.calendar.now.year) <= 3
            if not 1800 < int(word) < 2100 or (is_amount and not is_recent):
                return None
        return found[0], Candidate(Rank.PERIOD, "period", found[1])

    def _candidates(self, stretch: Stretch) -> Iterator[Candidate]:
        if keyword := stretch.keyword:
            yield Candidate(Rank.KEYWORD, keyword.kind, keyword.value)
        if len(stretch.words) == 1:
            yield from self._small_words(stretch)
            yield from self._common_words(stretch)
        elif re.fullmatch(TWO_WORD_NUMBER, stretch.written.lower()):
            yield Candidate(Rank.KEYWORD, "number", int(read_words(stretch.written, "en")))
        if stretch.is_name and stretch.said in self.defined:
            yield Candidate(Rank.DEFINED, "defined", self.defined[stretch.said])
        yield from mentions(stretch, self.catalog)

    def _small_words(self, stretch: Stretch) -> Iterator[Candidate]:
        word = stretch.words[0]
        if stretch.is_number:
            yield _number(word)
        elif word in ENGLISH_NUMBERS and (word != "one" or stretch.word(-1) in BEFORE_ONE):
            yield Candidate(Rank.KEYWORD, "number", ENGLISH_NUMBERS[word])
        elif word == "-" and self._is_minus(stretch):
            yield Candidate(Rank.KEYWORD, "operator", "-")
        elif word == "where" and stretch.at == 0:
            yield Candidate(Rank.KEYWORD, "where")
        elif word in ("up", "down") and self._is_a_direction(stretch):
            yield Candidate(Rank.KEYWORD, "growth", word)
        elif stretch.is_glue or _is_a_command(stretch):
            yield Candidate(Rank.GLUE, "glue")

    def _is_a_direction(self, word: Stretch) -> bool:
        """`sales up`, `are we down`; not `make up`, nor `break sales down`."""
        before = key(word.word(-1))
        is_subject = word.word(-1) in SUBJECTS or self.catalog.nouns.intersection(before)
        is_named = self.catalog.values(before) or before in FORMULA_NAMES
        is_named = is_named or (
            self.catalog.columns(before)[0] < 2 and not word.word(-1).endswith(("ed", "ing"))
        )
        return bool(is_subject or is_named) and not PHRASAL.search(self.lower[: word.span[0]])

    def _is_minus(self, dash: Stretch) -> bool:
        start, end = dash.span
        sides = [self.catalog.columns(key(dash.word(step)))[1] for step in (-1, 1)]
        is_spaced = self.text[start - 1 : end + 1] == " - "
        return (
            is_spaced
            and bool(sides[0] or dash.word(-1) in ("revenue", ")"))
            and bool(sides[1] or dash.word(1) == "cost")
        )

    def _common_words(self, stretch: Stretch) -> Iterator[Candidate]:
        word, before = stretch.words[0], stretch.word(-1)
        is_asked = before in (*ASKING, "what", "best", "worst", "top")
        is_counted = before == "many" and stretch.is_plural
        days = list(WEEKDAYS[:5]) if word == "weekdays" else DAYS.get(singular(word))
        if days and self.calendar:
            yield Candidate(Rank.ROW_NOUN, "weekday", days)
        if word in COLOURS:
            yield Candidate(Rank.VERB, "style", f"colour {word}")
        if word in HINT_WORDS:
            yield Candidate(Rank.VERB, "hint", HINT_WORDS[word])
        elif (word in LIGHT or word in self.catalog.topics) and not (
            is_counted or (is_asked and singular(word) in GROUPINGS)
        ):
            yield Candidate(Rank.VERB, "glue")


def _is_a_command(word: Stretch) -> bool:
    is_first = word.word(-1) in ("", "please", "now", "kindly")
    return word.words[0] in COMMANDS and is_first and word.word(1) in OBJECTS


def _correction(word: str, after: str, known: list[str]) -> str | None:
    """Names are known in the singular, so a plural is tried without its ending too."""
    if after in ("by", "per"):  # a measure stands here, and must not pass for a small word
        known = [name for name in known if name not in GLUE]
    if word.endswith("s") and not correct_spelling(word, known) and not is_common(word):
        return (one := correct_spelling(word[:-1], known)) and f"{one}s"
    return correct_spelling(word, known)


def _number(text: str) -> Candidate:
    unit = re.sub(r"[^a-z%]", "", text)
    size = float(re.sub(r"[^\d.-]", "", text)) * 10 ** POWERS.get(unit, 0)
    if abs(size) > 1e18:
        return Candidate(Rank.KEYWORD, "unknown")
    is_money = any(sign in text for sign in CURRENCY_SIGNS)
    traits = ["money"] * is_money + ["percent"] * (unit in ("%", "percent"))
    value = int(size) if size.is_integer() else size
    return Candidate(Rank.KEYWORD, "nth" if unit == "th" else "number", value, tuple(traits))
