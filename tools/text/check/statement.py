"""A sentence with the parts that the check compares: its terms, clauses, numbers and names."""

import re
from dataclasses import dataclass
from functools import cached_property

from tools.parsing.quantities import quantities
from tools.parsing.quantity import Quantity
from tools.text.language import WORD, is_stop_word, rarity, stem, terms
from tools.text.names import proper_names
from tools.text.phrases import cue

CLAUSE_END = re.compile(
    r"[,;:](?=\s)(?! (?:who|which)\b)|\s[–—|-]\s|[—(]"
    r"|\b(?:while|whereas|but|and|although|though|however|against"
    r"|versus|vs|compared|than(?! \W?\d)|während|aber|und|mientras|pero|y|tandis|mais|et)\b"
)


OPENER = re.compile(r"\w+ly,|\w{4,}(ing|ed)\b|[\w-]+(:| (the|an?|your)\b)")
"""A first word that is an adverb, a verb or a label, whose capital makes it no name."""
SHORT_FORMS = ("US", "UK", "EU", "UN", "AI", "NZ", "NY", "LA", "GM", "GE")


@dataclass(frozen=True)
class Term:
    stem: str
    start: int
    weight: float


@dataclass(frozen=True)
class Statement:
    text: str
    language: str

    @cached_property
    def terms(self) -> list[Term]:
        return [
            Term(stem(word[0], self.language), word.start(), rarity(word[0], self.language))
            for word in WORD.finditer(self.text)
            if not is_stop_word(word[0], self.language)
        ]

    @cached_property
    def stems(self) -> set[str]:
        return {term.stem for term in self.terms}

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        return quantities(self.text, self.language)

    @cached_property
    def names(self) -> list[str]:
        """Dates and currency codes have capitals too, and are left out."""
        return [
            name
            for name in proper_names(self.text, self.language)
            if not any(q.start <= self.text.find(name) < q.end for q in self.quantities)
            and sum(map(str.isalpha, name)) > 1
            and not (self.text.startswith(name) and " " not in name and OPENER.match(self.text))
        ]

    @cached_property
    def clauses(self) -> list[range]:
        cuts = [cut.start() for cut in CLAUSE_END.finditer(self.text)]
        return list(map(range, [0, *cuts], [*cuts, len(self.text)]))

    @property
    def leans_back(self) -> bool:
        """Whether its subject is an "it" or a "she" from the sentence before."""
        return bool(cue(self.language, "leans_back").match(self.text))

    def clause_at(self, position: int) -> range:
        return next(clause for clause in self.clauses if position in clause)

    def stems_in(self, part: range) -> set[str]:
        return {term.stem for term in self.terms if term.start in part}

    def has_name(self, name: str) -> bool:
        """A part will do, such as a surname, and so will its initials."""
        wanted = terms(name, self.language)
        found = sum(map(self._has_form, wanted))
        if found == len(wanted) or (found and self._has_form(wanted[-1]) and not self._other(name)):
            return True
        if found and any(self.stems_of(own) <= set(wanted) for own in self.names):
            return True
        short = _initials(name)
        return bool(short) and any(_initials(own) == short for own in self.names)

    def stems_of(self, text: str) -> set[str]:
        return set(terms(text, self.language))

    def _has_form(self, wanted: str) -> bool:
        """Brazil and Brazilian are one name."""
        return wanted in self.stems or (
            len(wanted) >= 4
            and any(
                len(own) >= 4 and (own.startswith(wanted) or wanted.startswith(own))
                for own in self.stems
            )
        )

    def _other(self, name: str) -> bool:
        """Whether a shared last word belongs to another name, as in North and South Korea."""
        wanted = terms(name, self.language)
        return any(
            (own := terms(each, self.language))[-1] == wanted[-1] and len(own) == len(wanted)
            for each in self.names
        )


def _initials(name: str) -> str:
    capitals = "".join(filter(str.isupper, name))
    return capitals if len(capitals) > 2 or capitals in SHORT_FORMS else ""
