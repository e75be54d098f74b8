"""Cuts a question into the longest stretches that are keywords, columns, values or periods."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from tools.analysis.grammar.catalog import Catalog, Options
from tools.analysis.grammar.dates import Calendar
from tools.analysis.grammar.names import CLASSIFIERS, Words, key
from tools.analysis.grammar.tokens import Token
from tools.analysis.grammar.vocabulary import (
    COLOURS,
    FORMULA_NAMES,
    GLUE,
    HINT_WORDS,
    LIGHT,
    NUMBER_WORDS,
    PHRASES,
)
from tools.analysis.grammar.words import SYNONYMS, corrected, singular, word_set
from tools.analysis.periods import MONTHS, WEEKDAYS

PIECE = re.compile(
    r"(?P<number>(?:(?<![\w)])-)?[$€£]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?"
    r"(?:k|m|bn|th| ?%| (?:percent|thousand|million|billion))?(?![^\W_]))"
    r"|[^\W_]+?(?=n't\b)|n't\b|[^\W_]+|[<>!]=|[^\s_]",
    re.IGNORECASE,
)
SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
QUOTED = re.compile(r"\"([^\"]+)\"|(?<!\w)'([^']+)'(?!\w)")
LONGEST_NAME = 12
GRAMMAR_WORDS = {word for phrase in PHRASES for word in phrase} | GLUE | LIGHT | set(HINT_WORDS)
GRAMMAR_WORDS |= {*SYNONYMS.split(), *(name.lower() for name in MONTHS + WEEKDAYS)}
GRAMMAR_WORDS |= {word for name in FORMULA_NAMES for word in name}
DAYS = {name.lower(): [name] for name in WEEKDAYS} | {"weekend": list(WEEKDAYS[5:])}
TIMING = re.compile(r"\b(long|time|hours?|days?|minutes?|fast|quick|slow|takes?|took)")
BEFORE_A_VALUE = word_set("in for from only just the vs versus than and or about excluding to with")

# Of two readings of the same words, the one with the lower rank wins.
DEFINED, NAMED_VALUE, COLUMN, PERIOD, KEYWORD, VALUE, ROW_NOUN = range(7)
FORMULA, NEAR_COLUMN, VERB, NEAR_VALUE, FAR_COLUMN, PART_OF_VALUE = range(7, 13)


@dataclass(frozen=True)
class Piece:
    text: str
    start: int
    end: int
    is_number: bool
    word: str
    """In lower case, with any slip corrected."""


@dataclass(frozen=True)
class Candidate:
    rank: float
    kind: str
    value: object = None
    traits: tuple[str, ...] = ()


class Lexer:
    def __init__(
        self, text: str, catalog: Catalog, calendar: Calendar | None, defined: Mapping[Words, str]
    ) -> None:
        self.text, self.catalog, self.calendar, self.defined = text, catalog, calendar, defined
        self.lower = "".join(letter.lower()[0] for letter in text)
        self.quoted = {found.span(found.lastindex or 0) for found in QUOTED.finditer(text)}
        self.pieces = [
            Piece(it[0], *it.span(), bool(it["number"]), it[0].lower().replace("n't", "not"))
            for it in PIECE.finditer(text)
        ]

    def tokens(self) -> list[Token]:
        tokens = self._scan()
        unknown = {token.start for token in tokens if token.kind == "unknown"}
        if unknown:
            known = sorted(self.catalog.known_words() | GRAMMAR_WORDS)
            self.pieces = [
                replace(it, word=corrected(it.word, known) or it.word)
                if it.start in unknown
                else it
                for it in self.pieces
            ]
            tokens = self._scan()
        return tokens

    def _scan(self) -> list[Token]:
        tokens: list[Token] = []
        lead: list[str] = []
        at = 0
        while at < len(self.pieces):
            stop, best = self._longest(at)
            pieces = self.pieces[at:stop]
            start, end = pieces[0].start, pieces[-1].end
            if best.kind == "glue":
                lead += [piece.word for piece in pieces]
            else:
                traits = set(best.traits)
                if any(it.word not in (it.text.lower(), "not") for it in pieces):
                    traits.add("near")
                if (start, end) in self.quoted:
                    traits.add("quoted")
                text = self.text[start:end]
                tokens.append(
                    Token(best.kind, best.value, start, end, text, tuple(lead), frozenset(traits))
                )
                lead = []
            at = stop
        return [*tokens, Token("end", None, len(self.text), len(self.text), "", tuple(lead))]

    def _longest(self, at: int) -> tuple[int, Candidate]:
        period = self._period(at)
        for stop in range(min(len(self.pieces), at + LONGEST_NAME), at, -1):
            found = list(self._candidates(at, stop))
            if period and period[0] == self.pieces[stop - 1].end:
                found.append(period[1])
            if found:
                return stop, min(found, key=lambda candidate: candidate.rank)
        return at + 1, Candidate(0, "unknown")

    def _word(self, at: int) -> str:
        return self.pieces[at].word if 0 <= at < len(self.pieces) else ""

    def _period(self, at: int) -> tuple[int, Candidate] | None:
        piece = self.pieces[at]
        found = self.calendar and self.calendar.read(self.lower, piece.start)
        if not found or not self.calendar:
            return None
        end, when = found
        if end == piece.end and piece.word == "may" and self._word(at + 1) in ("i", "we"):
            return None
        if end == piece.end and piece.is_number:
            before = PHRASES.get((self._word(at - 1),))
            is_amount = before is not None and before.kind in ("cmp", "top")
            is_amount = is_amount or self._word(at - 1) in ("least", "most")
            is_amount = is_amount or (
                self._word(at - 1) == "than" and self._word(at - 2) in ("more", "less")
            )
            is_close = abs(int(piece.word) - self.calendar.now.year) <= 3
            if not 1800 < int(piece.word) < 2100 or (is_amount and not is_close):
                return None
        return end, Candidate(PERIOD, "period", when)

    def _candidates(self, at: int, stop: int) -> Iterator[Candidate]:
        pieces = self.pieces[at:stop]
        spoken = tuple(piece.word for piece in pieces if piece.word != "-" or len(pieces) == 1)
        if (keyword := PHRASES.get(spoken)) and "-" not in (pieces[0].word, pieces[-1].word):
            yield Candidate(KEYWORD, keyword.kind, keyword.value)
        if len(pieces) == 1:
            yield from self._single(at)
        said = tuple(
            word
            for piece in pieces
            for word in key(piece.text if piece.word == piece.text.lower() else piece.word)
        )
        closes = pieces[-1].word in (")", "%", "]") and len(pieces) > 1
        if not said or not key(pieces[0].word) or not (key(pieces[-1].word) or closes):
            return
        written = self.text[pieces[0].start : pieces[-1].end]
        if closes:
            yield from (
                Candidate(COLUMN, self.catalog.kind(it), it)
                for it in self.catalog.stored
                if it.lower() == written.lower()
            )
            yield from self._values(at, stop, said, exact_only=True) if "(" in written else ()
            return
        is_broken = any(piece.word in ",;?/()*+" for piece in pieces)
        if said in self.defined:
            yield Candidate(DEFINED, "defined", [self.defined[said]])
        if not is_broken and said in FORMULA_NAMES:
            is_ratio = "/" in FORMULA_NAMES[said][0]
            yield from self._formula(said, COLUMN - 0.5 if is_ratio else FORMULA)
        if not all(piece.is_number for piece in pieces) or self._is_quoted(at, stop):
            is_small = all(word in GLUE for word in spoken) or keyword is not None
            yield from self._columns(at, stop, said, exact_only=is_broken or is_small)
            yield from self._values(at, stop, said, exact_only=is_broken or is_small)

    def _formula(self, said: Words, rank: float) -> Iterator[Candidate]:
        exact, names = self.catalog.columns(said)
        if exact == 0 and self.catalog.schema[names[0]].additive:
            return
        for text in FORMULA_NAMES[said]:
            if all(self._can_supply(part) for part in re.findall(r"[a-z][a-z ]*[a-z]", text)):
                has_own = exact < 1 and "/" not in text
                # A price times a quantity is not the revenue if there are discounts.
                if not has_own and not ("price" in text and self.catalog.concept("discount")):
                    yield Candidate(rank, "defined", [text], ("formula",))
                return

    def _can_supply(self, concept: str) -> bool:
        name = self.catalog.concept(concept)
        is_unit = concept in ("price", "unit cost")
        if name and self.catalog.schema[name].additive != is_unit:
            return True
        if concept == "order":
            return "order" in self.catalog.nouns or self.catalog.columns(("order",))[0] < 0.3
        return key(concept) in FORMULA_NAMES and any(self._formula(key(concept), 0))

    def _single(self, at: int) -> Iterator[Candidate]:
        piece = self.pieces[at]
        word = piece.word
        if piece.is_number:
            yield _number(word)
        elif word in NUMBER_WORDS and (
            word != "one" or self._word(at - 1) in ("than", "least", "top", "exactly", "only")
        ):
            yield Candidate(KEYWORD, "number", NUMBER_WORDS[word])
        elif word == "-" and self.text[piece.start - 1 : piece.end + 1] == " - ":
            yield Candidate(KEYWORD, "operator", "-")
        elif word in GLUE or not (word.isalnum() or (word,) in PHRASES):
            is_noise = word in GLUE or word in "$€£“”`[]"
            yield Candidate(KEYWORD + 0.5, "glue" if is_noise else "unknown")
        if singular(word) in DAYS and self.calendar:
            yield Candidate(ROW_NOUN, "weekday", DAYS[singular(word)])
        if word == "weekdays" and self.calendar:
            yield Candidate(ROW_NOUN, "weekday", list(WEEKDAYS[:5]))
        if word in COLOURS:
            yield Candidate(VERB, "style", f"colour {word}")
        if word in HINT_WORDS:
            yield Candidate(VERB, "hint", HINT_WORDS[word])
        elif word in LIGHT or word in self.catalog.topics:
            yield Candidate(VERB, "glue")
        if word.startswith(("un", "non")) and (rest := key(re.sub("^(un|non)", "", word))):
            names = [it for it in self.catalog.columns(rest)[1] if self.catalog.truth(it)]
            if options := self.catalog.values(rest):
                yield Candidate(NEAR_VALUE, "value", options, ("negated",))
            elif names:
                yield Candidate(NEAR_VALUE, "flag", names[0], ("negated",))

    def _is_quoted(self, at: int, stop: int) -> bool:
        return (self.pieces[at].start, self.pieces[stop - 1].end) in self.quoted

    def _columns(self, at: int, stop: int, said: Words, exact_only: bool) -> Iterator[Candidate]:
        catalog = self.catalog
        gap, names = catalog.columns(said)
        is_plural = singular(self._word(stop - 1)) != self._word(stop - 1)
        is_noun = len(said) == 1 and said[0] in catalog.nouns and not exact_only
        if is_noun:
            yield self._row_noun(said, gap, names, is_plural)
        if not names or (exact_only and gap > 0.11):
            return
        if gap > 0.11 and (self._word(at) in GLUE or self._word(stop - 1) in GLUE):
            return
        if gap > 0.11 and stop - at > 1 and self._opens_with_keyword(at, stop):
            return
        kinds = {catalog.kind(name) for name in names}
        rank: float = COLUMN if gap <= 0.22 else NEAR_COLUMN if gap < 1 else FAR_COLUMN
        if said == ("date",) or (
            exact_only
            and not self._is_quoted(at, stop)
            and self._is_keyword_here(at, stop, names[0])
        ):
            rank = FAR_COLUMN
        if kinds == {"date"} and 0 < gap < 1 and self._word(at).endswith(("ed", "ing")):
            rank = min(rank, NEAR_COLUMN)
        traits = ["near"] * (gap > 0.22)
        if (
            CLASSIFIERS.intersection(key(names[0])) - set(said)
            and gap < 1
            and not CLASSIFIERS & set(said)
        ):
            traits.append("loose")
            rank = (
                ROW_NOUN - 0.5
                if is_noun
                and not is_plural
                and not catalog.concept(said[0], "amount" * (said[0] == "expense"))
                else rank
            )
        if self._is_quoted(at, stop):
            rank = min(rank, COLUMN)
        if names[1:] and kinds != {"date"}:
            yield Candidate(rank, "ambiguous", names)
        else:
            yield Candidate(
                rank, catalog.kind(names[0]), names[0], (*traits, *["plural"] * is_plural)
            )

    def _row_noun(self, said: Words, gap: float, names: list[str], is_plural: bool) -> Candidate:
        """ "Sales" and "expenses" are rows when counted, and money otherwise."""
        catalog = self.catalog
        traits = ("plural",) * is_plural
        is_money = said[0] in ("sale", "expense", "payment", "donation")
        if is_money and (amount := catalog.concept(said[0], "amount", "total")):
            return Candidate(ROW_NOUN, "num", amount, (*traits, "rows", "near"))
        label = names[0] if gap < 1 and names[0] in catalog.labels else None
        return Candidate(ROW_NOUN, "entity", label, traits)

    def _opens_with_keyword(self, at: int, stop: int) -> bool:
        """ "Total revenue" must not be swallowed by a near match with Revenue Total."""
        first = PHRASES.get((self._word(at),))
        return first is not None and first.kind in ("agg", "top", "count") and stop > at

    def _is_keyword_here(self, at: int, stop: int, name: str) -> bool:
        """A column may be called Total or Month, and the word may still be meant as a word."""
        keyword = PHRASES.get(tuple(piece.word for piece in self.pieces[at:stop]))
        if keyword is None:
            return True
        if keyword.kind == "grain":
            return self.catalog.schema[name].type == "date"
        if keyword.kind not in ("agg", "count", "sort", "list", "much", "share"):
            return keyword.kind not in ("worth", "volume", "rate", "growth", "ratio", "compare")
        following = next((it.word for it in self.pieces[stop:] if it.word not in ("of", "the")), "")
        is_noun = singular(following) in self.catalog.nouns or following == "number"
        return (
            is_noun
            or (
                following not in GLUE
                and bool(key(following))
                and self.catalog.columns(key(following))[0] < 1.2
            )
            or (keyword.kind in ("sort", "list") and at == 0)
        )

    def _values(self, at: int, stop: int, said: Words, exact_only: bool) -> Iterator[Candidate]:
        catalog = self.catalog
        written = self.text[self.pieces[at].start : self.pieces[stop - 1].end]
        is_plural = singular(self._word(stop - 1)) != self._word(stop - 1)
        if options := catalog.values(said):
            as_stored = any(written in values for values in options.values())
            is_marked = (
                as_stored
                and not written.islower()
                and (at > 0 or written.isupper())
                and written != "I"
            )
            if self._is_quoted(at, stop) or self._is_beside_its_column(at, stop, options):
                yield Candidate(
                    NAMED_VALUE if not self._is_quoted(at, stop) else COLUMN + 0.5, "value", options
                )
            elif not exact_only or is_marked or len(said) > 2 or "," in written:
                yield Candidate(
                    self._value_rank(at, said, is_marked and exact_only), "value", options
                )
        elif exact_only:
            return
        elif options := catalog.near_values(said, whole=True):
            is_timed = TIMING.search(self.lower)
            is_verb = self._word(at) in LIGHT or self._word(at) in HINT_WORDS
            rank = NEAR_VALUE if is_timed or is_verb or catalog.columns(said)[0] < 0.62 else FORMULA
            yield Candidate(rank, "value", options, ("near",))
        elif (
            self._word(at) not in GLUE
            and self._word(stop - 1) not in GLUE
            and len("".join(said)) > 2
        ):
            is_words = any(word not in GRAMMAR_WORDS and not word.isdigit() for word in said)
            if is_words and (options := catalog.near_values(said, whole=False)):
                yield Candidate(
                    PART_OF_VALUE, "value", options, ("near", "part", *["plural"] * is_plural)
                )

    def _value_rank(self, at: int, said: Words, outranks_keyword: bool) -> float:
        if outranks_keyword:
            return KEYWORD - 0.5
        gap, names = self.catalog.columns(said)
        if (
            gap < 1
            and self._word(at - 1) in BEFORE_A_VALUE - {"the", "and", "or", "about", "with", "to"}
            and self.catalog.kind(names[0]) == "num"
        ):
            return NAMED_VALUE
        is_measure = (
            gap < 1 and self.catalog.kind(names[0]) == "num" and said[0] in ("sale", "revenue")
        )
        return NEAR_VALUE if is_measure else VALUE

    def _is_beside_its_column(self, at: int, stop: int, options: Options) -> bool:
        if (
            self._word(at) in ("a", "the", "in", "of", "by", "for", "and", "or", "is", "to")
            and self.pieces[at].text.islower()
        ):
            return False
        before = at - 1 - (self._word(at - 1) in ("is", "=", ":"))
        for place in (before, stop + (self._word(stop) == "-")):
            if (said := key(self._word(place))) and self._word(place) not in GLUE:
                gap, names = self.catalog.columns(said)
                if (
                    gap < 2
                    and names[0] in options
                    and self._word(place - 1) not in ("by", "which", "each")
                ):
                    return True
        return False


def _number(text: str) -> Candidate:
    digits = re.sub(r"[^\d.-]", "", text)
    unit = re.sub(r"[^a-z%]", "", text)
    size = float(digits) * SCALES.get(unit, 1)
    traits = ["money"] * bool(re.search("[$€£]", text)) + ["percent"] * (unit in ("%", "percent"))
    if size == float("inf"):
        return Candidate(KEYWORD, "unknown")
    return Candidate(
        KEYWORD,
        "nth" if unit == "th" else "number",
        int(size) if size.is_integer() else size,
        tuple(traits),
    )
