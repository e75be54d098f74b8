"""Finds the figures on which the sources of a whole report disagree."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from agents.offline.analyst.sourced_figures import (
    MOST_RIVALS,
    SourcedFigure,
    agree,
    is_cited,
    part_asked,
    side_of,
    weigh_figures,
)
from agents.offline.investigation import Brief
from agents.offline.writer.sentences import Sentence, sentences_of
from tools.evidence import Claim, Evidence, Passage
from tools.parsing.quantities import quantities
from tools.parsing.quantity import Quantity
from tools.text.figures import figures_in
from tools.text.language import terms
from tools.text.names import mentions, proper_names
from tools.text.phrases import cue


class Disputes:
    """The rival figures in a report's evidence, where no question says which figure matters.

    So the test is stricter: two pages must give their first figures for the same words and years.
    """

    def __init__(self, brief: Brief, evidence: Sequence[Evidence]) -> None:
        self._language = language = brief.language
        passages = {item.key: item for item in evidence if isinstance(item, Passage)}
        everything = sentences_of(list(passages.values()), language)
        topic = set(terms(brief.text, language))
        self._alike: dict[object, list[SourcedFigure]] = {}
        for sentence in everything:
            subject = _find_measure_words(sentence, language)
            on_topic = len(topic & subject) >= min(2, len(topic))
            side = side_of(sentence, "", everything, language) if on_topic else None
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
        return weigh_figures(sides, self._language) if sides else ""

    def _sides(self, claim: Claim) -> list[SourcedFigure]:
        """The claim's own, and then its rivals. None if it has no rival."""
        for alike in self._alike.values():
            sides = [side for side in alike if is_cited(side, [claim])][:1]
            for side in alike if sides else []:
                if all(side.passage.url != it.passage.url and _apart(side, it) for it in sides):
                    sides.append(side)
            if sides[1:]:
                return sides[: MOST_RIVALS + 1]
        return []


def _find_measure_words(sentence: Sentence, language: str) -> frozenset[str]:
    """The words that say what its first figure is of, without who says so."""
    text = part_asked(sentence.text, "", language)
    if sentence.context_start != sentence.start:
        return frozenset()
    for quantity in reversed(quantities(text, language)):
        text = f"{text[: quantity.start]} {text[quantity.end :]}"
    text = cue(language, "amounts").sub("", cue(language, "reports").sub("", text))
    return frozenset(terms(cue(language, "worldwide").sub("global", text), language))


def _setting(sentence: Sentence, brief: Brief) -> frozenset[str]:
    """On a page about Spain, "the market" is Spain's. So it is with a name from the brief."""
    text, title, language = sentence.text, sentence.passage.title, brief.language
    places = cue(language, "places")
    found = [name for name in proper_names(brief.text, language) if mentions(title, name)]
    found = [name for name in found if not mentions(text, name)]
    if not (places.search(text) or cue(language, "worldwide").search(text)):
        found += [match[0].lower() for match in places.finditer(title)]
    return frozenset(found)


def _first_figure(text: str, language: str) -> list[Quantity]:
    """Both ends, if it is a range."""
    figures = figures_in(text, language)
    return [figure.quantity for figure in figures[:2] if figure.before == figures[0].before]


def _apart(one: SourcedFigure, other: SourcedFigure) -> bool:
    """No rounding, range or "more than" lets both be right."""
    (low, high), (least, most) = _span(one), _span(other)
    return not agree(one, other) and (high < least or most < low)


def _span(side: SourcedFigure) -> tuple[float, float]:
    first, last = side.quantities[0], side.quantities[-1]
    return (
        -inf if first.bound == "under" else first.value,
        inf if last.bound == "over" else last.value,
    )
