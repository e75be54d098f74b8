"""What a brief about data takes for granted: that something rose, or that it fell."""

import re

from tools.records import Record
from tools.strings import capitalise_first
from tools.text.language import terms

FELL = (
    r"f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|(?:declin|decreas)(?:e[sd]?|ing)|shr[iau]nk(?:s|ing)?"
    r"|slump(?:s|ed)?|dip(?:s|ped)?|(?:go(?:ne|ing|es)? |went )?down"
)
ROSE = (
    r"r[io]se[ns]?|rising|gr[oe]w(?:s|n|ing|th)?|(?:increas|improv|surg|spik)(?:e[sd]?|ing)"
    r"|jump(?:s|ed)?|climb(?:s|ed|ing)?|(?:go(?:ne|ing|es)? |went )?up"
)
MOVE = re.compile(rf"(?<![\w-])(?:(?P<fell>{FELL})|{ROSE})(?![\w-])", re.IGNORECASE)
FRAMING = re.compile(
    r"\b(why|how come|what(?:.s)?|explains?|caus(?:ed?|es|ing)|dr[oi]v(?:es?|ing)|made|reasons? for"
    r"|behind|did|do|does|ha[sd]|have|is|are|was|were|been|keeps?|our|my|the|so much|recent(?:ly)?"
    r"|sharply|investigate|analy[sz]e)\b",
    re.IGNORECASE,
)


class Premise(Record):
    subject: str
    scope: str = ""
    fell: bool

    @property
    def question(self) -> str:
        return f"Did {self.subject} {'fall' if self.fell else 'rise'} {self.scope}".strip()

    @property
    def statement(self) -> str:
        text = f"{self.subject} {'fell' if self.fell else 'rose'} {self.scope}".strip()
        return f"{capitalise_first(text)}."

    def agrees_with(self, other: "Premise | None") -> bool:
        own = set(terms(self.subject, "en"))
        return bool(other and other.fell == self.fell and own & set(terms(other.subject, "en")))


def premise_of(brief: str) -> Premise | None:
    """From "why did margins fall in 2025" as from "what caused the drop in margins in 2025"."""
    if not (move := MOVE.search(brief)):
        return None
    before, after = (
        " ".join(FRAMING.sub("", part).split()).strip(" ,.?!")
        for part in (brief[: move.start()], brief[move.end() :])
    )
    if not before:
        named = re.sub(r"^(in|of) ", "", after)
        before, *scope = re.split(
            r" (?=(?:in|for|since|between|during|last|this) )", named, maxsplit=1
        )
        after = "".join(scope)
    return Premise(subject=before, scope=after, fell=bool(move["fell"])) if before else None
