"""Numbers and dates that the source lacks, or gives for something else."""

import re
from collections.abc import Iterator
from math import inf

from tools.parsing.quantities import find_unstated
from tools.parsing.quantity import CALENDAR, Quantity
from tools.text.check.fault import Fault
from tools.text.check.source import Excerpt, Source
from tools.text.check.statement import Statement

SHARED, OTHER_CLAUSE, SENTENCE_BEFORE = 0.9, 0.3, 0.3
"""What a word counts for in a number's setting, against 1 in its own clause."""
NAME_WEIGHT = 2.0
CLEAR_LEAD = 0.2
CLOSE, RELATED = 0.55, 0.35
"""Shares of the claim's words that the excerpt holds."""
CONTRAST = {"compar", "versus", "wherea"}
ROLE = re.compile(r"\b(from|to|by) (?:(?:about|around|nearly|roughly|almost|over|just|an?) )?$")


def number_faults(claim: Statement, source: Source, excerpt: Excerpt) -> Iterator[Fault]:
    lacking = find_unstated(claim.quantities, source.quantities, source.text)
    closest = source.sentences[excerpt.rows[0]]
    for quantity in claim.quantities:
        if quantity not in lacking:
            yield from _find_misplaced_number(quantity, claim, source, excerpt)
            yield from _other_role(quantity, claim, closest)
            continue
        rivals = [q for q in closest.quantities if _stands_for(q, quantity, claim)]
        if rivals and excerpt.closest_share >= RELATED:
            rival = max(rivals, key=lambda q: _fit(quantity, claim, q, source, excerpt.rows[0]))
            reason = f"The source has “{rival.text}” where the claim has “{quantity.text}”."
            yield Fault(reason, firm=not quantity.loose)
        elif not quantity.loose:
            reason = f"The source does not give “{quantity.text}”."
            yield Fault(reason, "partly", firm=any(map(str.isdigit, quantity.text)))


def _stands_for(stated: Quantity, quantity: Quantity, claim: Statement) -> bool:
    """Whether it is of the same kind, and accounts for no other number of the claim."""
    used = any(other.follows_from(stated) for other in claim.quantities)
    plain_one = any(q.loose and not q.kind for q in (stated, quantity))
    return quantity.rivals(stated) and not used and not plain_one


def _find_misplaced_number(
    quantity: Quantity, claim: Statement, source: Source, excerpt: Excerpt
) -> Iterator[Fault]:
    """The source has the number, but the claim's words around it fit another one better."""
    is_date = quantity.kind in CALENDAR
    if quantity.loose or quantity.kind == "code" or excerpt.share < RELATED:
        return
    if (is_date or not quantity.kind) and excerpt.closest_share < CLOSE:
        return  # a page holds many dates and counts that have nothing to do with each other
    if "respectively" in claim.text + source.join_sentences(excerpt.rows):
        return
    if is_date and any(map(quantity.follows_from, source.title.quantities)):
        return
    places = [
        (row, stated)
        for row, sentence in enumerate(source.sentences)
        for stated in sentence.quantities
        if quantity.follows_from(stated)
    ]
    own = max((_fit(quantity, claim, stated, source, row) for row, stated in places), default=inf)
    for row in excerpt.rows[: 1 if is_date else None]:
        sentence = source.sentences[row]
        for rival in sentence.quantities:
            clause = sentence.clause_at(rival.start)
            beside = any(at == row and place.start in clause for at, place in places)
            if rival.loose or beside or not quantity.rivals(rival):
                continue
            takers = [other for other in claim.quantities if other.follows_from(rival)]
            best = max([own, *(_fit(other, claim, rival, source, row) for other in takers)])
            lead = _fit(quantity, claim, rival, source, row) - best
            if lead > CLEAR_LEAD:
                reason = f"The source gives “{rival.text}” for this, not “{quantity.text}”."
                yield Fault(reason, row=row, firm=bool(quantity.kind) and not is_date)


def _fit(quantity: Quantity, claim: Statement, stated: Quantity, source: Source, row: int) -> float:
    """How well the words around the claim's number match those around the source's."""
    sentence = source.sentences[row]
    before = SHARED if sentence.leans_back else SENTENCE_BEFORE
    setting = dict.fromkeys(source.sentences[row - 1].stems if row else (), before)
    setting |= _setting(stated, sentence)
    weights = {term.stem: term.weight for term in claim.terms}
    weights |= {stem: NAME_WEIGHT for name in claim.names for stem in claim.stems_of(name)}
    return sum(
        weights[stem] * worth * setting.get(stem, 0)
        for stem, worth in _setting(quantity, claim).items()
    )


def _setting(quantity: Quantity, sentence: Statement) -> dict[str, float]:
    """In "sales were 5% in May, against 3% in June", the 3% shares "sales" but not "May"."""
    own = sentence.clause_at(quantity.start)
    alike = [q for q in sentence.quantities if q.kind == quantity.kind]
    taken = [sentence.clause_at(q.start) for q in alike if q.start not in own]
    has_subject = bool(sentence.stems_in(range(own.start, quantity.start)) - CONTRAST)
    setting: dict[str, float] = {}
    for term in sentence.terms:
        if any(q.start <= term.start < q.end for q in alike):
            continue
        worth = 1.0 if term.start in own else SHARED
        if any(term.start in clause for clause in taken):
            worth = SHARED if term.start < alike[0].start and not has_subject else OTHER_CLAUSE
        setting[term.stem] = max(worth, setting.get(term.stem, 0))
    return setting


def _other_role(quantity: Quantity, claim: Statement, closest: Statement) -> Iterator[Fault]:
    """Rising to 5% is neither rising from it nor rising by it."""
    role = _role(quantity, claim)
    stated = [_role(q, closest) for q in closest.quantities if quantity.follows_from(q)]
    if role and stated and all(stated) and role not in stated and quantity.kind not in CALENDAR:
        yield Fault(f"The source says “{stated[0]} {quantity.text}”, not “{role} {quantity.text}”.")


def _role(quantity: Quantity, sentence: Statement) -> str:
    match = ROLE.search(sentence.text[: quantity.start])
    return match[1] if match else ""
