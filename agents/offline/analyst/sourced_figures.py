"""One source's figure with all that qualifies it, and how several such are weighed."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.offline.writer.sentences import Sentence
from tools.evidence import Claim, Passage
from tools.parsing.quantities import quantities
from tools.parsing.quantity import Quantity
from tools.text.figures import BREAK, figures_in, is_forecast, qualifiers_of
from tools.text.language import terms
from tools.text.phrases import cue, say
from tools.text.quality import host_of

MOST_RIVALS = 2
CLEARLY_BETTER = 2
"""Points of quality."""


@dataclass(frozen=True)
class SourcedFigure:
    sentence: Sentence
    quantities: list[Quantity]
    """What could be its answer to the question."""
    definition: frozenset[str]
    years: frozenset[int]
    is_forecast: bool
    method: Sentence | None

    @property
    def passage(self) -> Passage:
        return self.sentence.passage


def side_of(
    sentence: Sentence, need: str, everything: list[Sentence], language: str
) -> SourcedFigure | None:
    """None unless it gives a figure, and could be about what was asked."""
    text, asked = part_asked(sentence.text, need, language), quantities(need, language)
    years = [quantity for quantity in quantities(text, language) if quantity.kind == "year"]
    figures = figures_in(text, language)
    wants_date = cue(language, "wants_date").search(need)
    found = years if wants_date else [figure.quantity for figure in figures]
    found = [it for it in found if not any(it.follows_from(other) for other in asked)]
    asked_years = {it.value for it in asked if it.kind == "year"}
    other_year = asked_years and years and asked_years.isdisjoint(it.value for it in years)
    if not found or other_year or cue(language, "wants_name").search(need):
        return None
    methods = (it for it in everything if it.passage.url == sentence.passage.url)
    return SourcedFigure(
        sentence,
        found,
        frozenset(qualifiers_of(text) | {f"per {it.period}" for it in figures if it.period}),
        frozenset(() if wants_date else (int(year.value) for year in years)),
        is_forecast(text),
        next((it for it in methods if cue(language, "method").search(it.text)), None),
    )


def part_asked(text: str, need: str, language: str) -> str:
    """Of "was worth 5m in 2024 and is expected to reach 9m by 2030", the half that is meant."""
    cuts = [it.start() for it in BREAK.finditer(text) if not is_forecast(text[: it.start()])]
    actual, forecast = (text[: cuts[-1]], text[cuts[-1] :]) if cuts else ("", text)
    if not (figures_in(actual, language) and is_forecast(forecast)) or is_forecast(need):
        return text
    only_later = set(terms(forecast, language)) - set(terms(actual, language))
    return actual if only_later.isdisjoint(terms(need, language)) else text


def is_cited(side: SourcedFigure, claims: Sequence[Claim]) -> bool:
    """Whether a claim gives its figure, on its authority."""
    return any(
        any(citation.evidence == side.passage.key for citation in claim.citations)
        and any(own.follows_from(it) for own in quantities(claim.text) for it in side.quantities)
        for claim in claims
    )


def agree(one: SourcedFigure, other: SourcedFigure) -> bool:
    pairs = [(a, b) for a in one.quantities for b in other.quantities]
    return any(a.follows_from(b) or b.follows_from(a) for a, b in pairs)


def weigh_figures(sides: list[SourcedFigure], language: str) -> str:
    titles = [side.passage.title for side in sides]
    labels = [
        f"“{title}”" + (f" ({host_of(side.passage.url)})" if titles.count(title) > 1 else "")
        for side, title in zip(sides, titles, strict=True)
    ]
    lines = [
        f"{label}: {'; '.join(_facts(side, language))}."
        for label, side in zip(labels, sides, strict=True)
    ]
    phrase, best = _advice(sides)
    advice = say(language, phrase, source=labels[sides.index(best)])
    return " ".join([say(language, "disagree"), *lines, advice])


def _facts(side: SourcedFigure, language: str) -> list[str]:
    published, definition = side.passage.published, ", ".join(sorted(side.definition))
    facts = [
        ", ".join(it.text for it in side.quantities),
        say(language, "defined_as", words=definition) if definition else "",
        say(language, "is_forecast") if side.is_forecast else "",
        say(language, "refers_to", year=max(side.years)) if side.years else "",
        say(language, "recent", date=published) if published else say(language, "undated"),
        say(language, "method" if _states_method(side, language) else "no_method"),
    ]
    return list(filter(None, facts))


def _states_method(side: SourcedFigure, language: str) -> bool:
    return bool(side.method) or say(language, "method") in side.passage.reasons


def _advice(sides: list[SourcedFigure]) -> tuple[str, SourcedFigure]:
    """A phrase, and the source that it names. The first test that singles one out decides."""
    if len({side.definition for side in sides}) > 1:
        return "rely_on_definition", sides[0]
    latest = max(max(side.years, default=0) for side in sides)
    newest = max(str(side.passage.published) for side in sides)
    qualities = sorted(side.passage.quality for side in sides)
    tests = {
        "rely_on_actual": [not side.is_forecast for side in sides],
        "rely_on_later": [all(it.years for it in sides) and latest in s.years for s in sides],
        "rely_on_method": [bool(side.method) for side in sides],
        "rely_on_quality": [s.passage.quality >= qualities[-2] + CLEARLY_BETTER for s in sides],
        "rely_on_newer": [
            all(it.passage.published for it in sides) and str(side.passage.published) == newest
            for side in sides
        ],
    }
    for phrase, passed in tests.items():
        if passed.count(True) == 1:
            return phrase, sides[passed.index(True)]
    return "rely_on_neither", sides[0]
