"""Finds a source that gives another figure than the answer does, and weighs the two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from agents.draft import Block, Commentary, Paragraph
from agents.investigation import Brief
from agents.researcher.role import Plan
from agents.writer.sentences import Sentence, sentences_of
from tools.evidence import Claim, Evidence, Passage
from tools.text.check.quantities import quantities
from tools.text.check.quantity import Quantity
from tools.text.figures import BREAK, figures_in, is_forecast, qualifiers_of
from tools.text.language import terms
from tools.text.names import mentions, proper_names
from tools.text.phrases import cue, say
from tools.text.quality import host_of

MOST_RIVALS = 2
CLEARLY_BETTER = 2
"""Points of quality."""


@dataclass(frozen=True)
class _Side:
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


def disagreements(plan: Plan, claims: Sequence[Claim], evidence: Sequence[Passage]) -> list[Block]:
    """The other figures and the stated methods as quotations, and then which to rely on."""
    if plan.shape != "factual":
        return []
    everything = sentences_of(evidence, plan.language)
    blocks: list[Block] = []
    for need in plan.needs:
        sides = [side for it in everything if (side := _side(it, need, everything, plan.language))]
        leading = claims if plan.parts else claims[:1]
        lead = next((it for claim in leading for it in sides if _is_cited(it, [claim])), None)
        if lead is None:
            continue
        differing = [it for it in sides if _disagrees(it, lead, need, plan.language)]
        agreeing = {it.passage.url for it in sides if _agree(it, lead)}
        by_page = {it.passage.url: it for it in reversed(differing)}
        rivals = [it for it in differing if by_page[it.passage.url] is it]
        if rivals := [it for it in rivals if it.passage.url not in agreeing][:MOST_RIVALS]:
            shown = [it.sentence for it in rivals if not _is_cited(it, claims)]
            shown += [it.method for it in (lead, *rivals) if it.method and it.method != it.sentence]
            said = {claim.text for claim in claims}
            quoted = [claim for it in shown if (claim := it.claim(alone=True)).text not in said]
            blocks += [Paragraph(claims=quoted)] if quoted else []
            blocks.append(Commentary(text=_weighed([lead, *rivals], plan.language)))
    return blocks


class Disputes:
    """The rival figures in a report's evidence, where no question says which figure matters.

    So the test is stricter: two pages must give their first figures for the same words and years.
    """

    def __init__(self, brief: Brief, evidence: Sequence[Evidence]) -> None:
        self._language = language = brief.language
        passages = {item.key: item for item in evidence if isinstance(item, Passage)}
        everything = sentences_of(list(passages.values()), language)
        topic = set(terms(brief.text, language))
        self._alike: dict[object, list[_Side]] = {}
        for sentence in everything:
            subject = _measured(sentence, language)
            on_topic = len(topic & subject) >= min(2, len(topic))
            side = _side(sentence, "", everything, language) if on_topic else None
            if side and side.years:
                side = replace(side, quantities=_first_figure(sentence.text, language))
                what = (subject, _setting(sentence, brief), side.quantities[0].kind)
                self._alike.setdefault((what, side.years, side.is_forecast), []).append(side)

    def rivals(self, claim: Claim) -> list[Sentence]:
        return [side.sentence for side in self._sides(claim)[1:]]

    def methods(self, claim: Claim) -> list[Sentence]:
        return [it.method for it in self._sides(claim) if it.method and it.method != it.sentence]

    def note(self, claim: Claim) -> str:
        """The same from whichever side it is asked. Empty if nothing disputes the claim."""
        sides = sorted(self._sides(claim), key=lambda side: side.passage.url)
        return _weighed(sides, self._language) if sides else ""

    def _sides(self, claim: Claim) -> list[_Side]:
        """The claim's own, and then its rivals. None if it has no rival."""
        for alike in self._alike.values():
            sides = [side for side in alike if _is_cited(side, [claim])][:1]
            for side in alike if sides else []:
                if all(side.passage.url != it.passage.url and _apart(side, it) for it in sides):
                    sides.append(side)
            if sides[1:]:
                return sides[: MOST_RIVALS + 1]
        return []


def _measured(sentence: Sentence, language: str) -> frozenset[str]:
    """The words that say what its first figure is of, without who says so."""
    text = _part_asked(sentence.text, "", language)
    if sentence.context_start != sentence.start:
        return frozenset()
    for quantity in reversed(quantities(text, language)):
        text = f"{text[: quantity.start]} {text[quantity.end :]}"
    text = cue(language, "amounts").sub("", cue(language, "reports").sub("", text))
    return frozenset(terms(cue(language, "worldwide").sub("global", text), language))


def _setting(sentence: Sentence, brief: Brief) -> frozenset[str]:
    """On a page about Spain, "the market" is Spain's. So it is with a name from the brief."""
    text, title, language = sentence.text, sentence.passage.title, brief.language
    places = cue(language, "aspect_regions")
    found = [name for name in proper_names(brief.text, language) if mentions(title, name)]
    found = [name for name in found if not mentions(text, name)]
    if not (places.search(text) or cue(language, "worldwide").search(text)):
        found += [match[0].lower() for match in places.finditer(title)]
    return frozenset(found)


def _first_figure(text: str, language: str) -> list[Quantity]:
    """Both ends, if it is a range."""
    figures = figures_in(text, language)
    return [figure.quantity for figure in figures[:2] if figure.before == figures[0].before]


def _apart(one: _Side, other: _Side) -> bool:
    """No rounding, range or "more than" lets both be right."""
    (low, high), (least, most) = _span(one), _span(other)
    return not _agree(one, other) and (high < least or most < low)


def _span(side: _Side) -> tuple[float, float]:
    first, last = side.quantities[0], side.quantities[-1]
    return (
        -inf if first.bound == "under" else first.value,
        inf if last.bound == "over" else last.value,
    )


def _side(sentence: Sentence, need: str, everything: list[Sentence], language: str) -> _Side | None:
    """None unless it gives a figure, and could be about what was asked."""
    text, asked = _part_asked(sentence.text, need, language), quantities(need, language)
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
    return _Side(
        sentence,
        found,
        frozenset(qualifiers_of(text) | {f"per {it.period}" for it in figures if it.period}),
        frozenset(() if wants_date else (int(year.value) for year in years)),
        is_forecast(text),
        next((it for it in methods if cue(language, "method").search(it.text)), None),
    )


def _part_asked(text: str, need: str, language: str) -> str:
    """Of "was worth 5m in 2024 and is expected to reach 9m by 2030", the half that is meant."""
    cuts = [it.start() for it in BREAK.finditer(text) if not is_forecast(text[: it.start()])]
    actual, forecast = (text[: cuts[-1]], text[cuts[-1] :]) if cuts else ("", text)
    if not (figures_in(actual, language) and is_forecast(forecast)) or is_forecast(need):
        return text
    only_later = set(terms(forecast, language)) - set(terms(actual, language))
    return actual if only_later.isdisjoint(terms(need, language)) else text


def _is_cited(side: _Side, claims: Sequence[Claim]) -> bool:
    """Whether a claim gives its figure, on its authority."""
    return any(
        any(citation.evidence == side.passage.key for citation in claim.citations)
        and any(own.follows_from(it) for own in quantities(claim.text) for it in side.quantities)
        for claim in claims
    )


def _agree(one: _Side, other: _Side) -> bool:
    pairs = [(a, b) for a in one.quantities for b in other.quantities]
    return any(a.follows_from(b) or b.follows_from(a) for a, b in pairs)


def _disagrees(side: _Side, lead: _Side, need: str, language: str) -> bool:
    """It says of the same subject, in the same words of the question, a figure of the same kind."""
    kinds = {it.kind for it in side.quantities} & {it.kind for it in lead.quantities}
    if side.passage.url == lead.passage.url or not kinds or _agree(side, lead):
        return False
    subjects = proper_names(need, language)
    if not all(_is_about(it, name, language) for it in (lead, side) for name in subjects):
        return False
    asked = set(terms(need, language)) - set(terms(" ".join(subjects), language))
    ours, theirs = (asked & set(terms(it.sentence.text, language)) for it in (lead, side))
    return bool(ours) and ours <= theirs and 2 * len(ours) >= len(asked)


def _is_about(side: _Side, name: str, language: str) -> bool:
    text = side.sentence.text
    on_its_page = mentions(side.passage.title, name) and not proper_names(text, language)
    return mentions(text, name) or on_its_page


def _weighed(sides: list[_Side], language: str) -> str:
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


def _facts(side: _Side, language: str) -> list[str]:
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


def _states_method(side: _Side, language: str) -> bool:
    return bool(side.method) or say(language, "method") in side.passage.reasons


def _advice(sides: list[_Side]) -> tuple[str, _Side]:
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
