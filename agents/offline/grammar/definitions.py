"""Sentences that set something up for later: "our year starts in April", "margin means ..."."""

import re

from agents.offline.grammar.dates import MONTH
from agents.offline.grammar.names import key
from agents.offline.grammar.state import DataContext
from tools.analysis.wording import year_label
from tools.parsing.months import MONTH_NUMBERS

OPENING = r"(?:(?:please|note|remember|fyi|from now on|for us|btw|by the way)(?: that)?[,:]? )*"
YEAR_RULE = re.compile(
    rf"{OPENING}(?:our |the |my )?(?:company's )?(?:fiscal |financial |tax )?(?:year|fy) "
    rf"(?P<edge>starts|begins|runs from|ends|finishes)(?: in| on| at the end of)?(?: the)?"
    rf"(?: \d\d?(?:st|th)?(?: of)?)? {MONTH}(?: \d\d?(?:st|th)?)?(?: (?:to|through) \w+)?",
    re.IGNORECASE,
)
NAME = r"[\"']?(?P<name>\w[\w -]{0,40}?)[\"']?"
MEANINGS = [
    re.compile(OPENING + pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:by|when (?:i|we) say) {NAME},? (?:i|we) mean (?P<meaning>.+)",
        rf"(?:we )?define {NAME} as (?P<meaning>.+)",
        rf"(?:an? |our |the )?{NAME} (?:means|(?<=s )mean|(?:is|are) defined as) (?P<meaning>.+)",
        rf"(?:our )?{NAME} (?:=|is|equals) "
        r"(?P<meaning>[^?]*(?: [-+*/] |minus|divided by| times )[^?]*)",
    )
]
FORGETTING = re.compile(
    r"(?:forget|remove) (?:the |our |my )?(?:definition of (?P<name>.+)|(?:fiscal|financial) year)",
    re.IGNORECASE,
)
QUESTION_WORDS = re.compile(
    r"(what|which|how|who|show|where|calculate|compute|compare|find)\b", re.IGNORECASE
)


def take_definitions(text: str, state: DataContext) -> tuple[str, DataContext, list[str]]:
    """The rest of the text, the new state, and what was noted."""
    rest, noted = [], []
    for sentence in re.split(r"(?<=[.;!?]) +|(?<=,) (?=so )", text):
        said = sentence.strip(" .,;!").removeprefix("so ")
        if found := YEAR_RULE.match(said):
            month = MONTH_NUMBERS[found["month"].casefold()]
            start = month % 12 + 1 if found["edge"].lower() in ("ends", "finishes") else month
            state = state.model_copy(update={"year_start": start})
            noted.append(year_label(start))
            rest.append(said[found.end() :].strip(" ,"))
        elif found := FORGETTING.fullmatch(said):
            name = found["name"]
            kept = {
                it: meaning
                for it, meaning in state.definitions.items()
                if key(it) != key(name or "")
            }
            state = state.model_copy(update={"definitions": kept} if name else {"year_start": 1})
            noted.append(f"“{name}” has no special meaning" if name else year_label(1))
        elif not QUESTION_WORDS.match(said) and (
            found := next(filter(None, (it.fullmatch(said) for it in MEANINGS)), None)
        ):
            kept = {
                it: meaning
                for it, meaning in state.definitions.items()
                if key(it) != key(found["name"])
            }
            state = state.model_copy(
                update={"definitions": kept | {found["name"]: found["meaning"]}}
            )
            noted.append(f"“{found['name']}” means {found['meaning']}")
        else:
            rest.append(sentence.removeprefix("so ") if noted else sentence)
    return " ".join(filter(None, rest)), state, noted
