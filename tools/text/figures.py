"""The figures of a sentence, each with the period and the definition that the sentence gives it."""

import re
from dataclasses import dataclass

from tools.parsing.quantities import RANGE, quantities
from tools.parsing.quantity import LABELS, Quantity
from tools.text.check import cues

PERIODS = {
    noun: re.compile(
        rf"\b(?:(?:per|an?|each|every|{noun}[ -]o(?:n|ver))[ -]{noun}\b"
        rf"(?! (?:ago|earlier|later|before|after|of)\b)|(?:{others})\b)|/ ?{noun}\b",
        re.IGNORECASE,
    )
    for noun, others in {
        "hour": "hourly",
        "day": "daily",
        "week": "weekly",
        "month": "monthly(?! recurring)",
        "quarter": "quarterly",
        "year": "yearly|annual(?:ly|i[sz]ed)?(?! (?:recurring|report|survey))|per annum|yoy",
    }.items()
}
QUALIFIER = re.compile(
    r"\b(gross|net|operating|ebitda|adjusted|(?:in)?voluntary|nominal|real(?! estate)|core"
    r"|metropolitan|urban|youth|per capita|median|average)\b",
    re.IGNORECASE,
)
BREAK = re.compile(r"[;(,] ?(?!\d)|\b(?:and|or|but|while|whereas|versus|vs|against|compared)\b")
WORDS_AFTER = 5


@dataclass(frozen=True)
class Figure:
    quantity: Quantity
    before: str
    """From the figure before it, or the start. The two ends of a range share their words."""
    after: str
    """To the end of its clause."""
    period: str
    """A key of `PERIODS`, or empty."""

    @property
    def clause(self) -> str:
        return BREAK.split(self.before)[-1]


def figures_in(sentence: str, language: str = "en") -> list[Figure]:
    """Dates, ranks and the numbers in names are no figures."""
    groups: list[list[Quantity]] = []
    for quantity in quantities(sentence, language):
        if quantity.kind in LABELS or quantity.loose:
            continue
        last = groups[-1][-1] if groups else None
        if last and RANGE.fullmatch(sentence, last.end, quantity.start):
            groups[-1].append(quantity)
        else:
            groups.append([quantity])
    ends = [0, *(group[-1].end for group in groups)]
    starts = [*(group[0].start for group in groups), len(sentence)]
    figures = []
    for n, group in enumerate(groups):
        before = sentence[ends[n] : starts[n]]
        after = BREAK.split(sentence[ends[n + 1] : starts[n + 1]])[0]
        close = " ".join(after.split()[:WORDS_AFTER])
        places = (close, BREAK.split(before)[-1], sentence[: starts[0]])
        period = next(filter(None, map(period_of, places)), "")
        figures += [Figure(quantity, before, after, period) for quantity in group]
    return figures


def period_of(text: str) -> str:
    """Empty if it names no period, or several."""
    named = [noun for noun, pattern in PERIODS.items() if pattern.search(text)]
    return named[0] if len(named) == 1 else ""


def qualifiers_of(text: str) -> set[str]:
    """The words that say which of a measure's definitions is meant."""
    return {word.lower() for word in QUALIFIER.findall(text)}


def is_forecast(sentence: str) -> bool:
    return bool(cues.FORECAST.search(sentence))
