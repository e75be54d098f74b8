"""Numbers and dates that the source lacks, or gives for something else."""

import re
from collections.abc import Iterator

from tools.text.check.finding import Finding
from tools.text.check.quantities import unstated
from tools.text.check.quantity import CALENDAR, Quantity
from tools.text.check.source import Excerpt, Source
from tools.text.check.statement import Statement

SAME_SENTENCE, SENTENCE_BEFORE = 0.5, 0.35
"""What a word counts for in a number's setting, against 1 in its own clause."""
NAME_WEIGHT = 2.0
CLEAR_LEAD = 1.15
CLOSE = 0.5
ROLE = re.compile(r"\b(from|to|by) (?:(?:about|around|nearly|roughly|almost|over|just|an?) )?$")


def number_faults(claim: Statement, source: Source, excerpt: Excerpt) -> Iterator[Finding]:
    lacking = unstated(claim.quantities, source.quantities, source.text)
    closest = source.sentences[excerpt.rows[0]]
    for quantity in claim.quantities:
        if quantity not in lacking:
            yield from _misplaced(quantity, claim, source, excerpt)
            yield from _other_role(quantity, claim, closest)
            continue
        rivals = [q for q in closest.quantities if _stands_for(q, quantity, claim)]
        if rivals and excerpt.closest_share >= CLOSE * 0.7:
            rival = max(rivals, key=lambda q: _fit(quantity, claim, q, source, excerpt.rows[0]))
            reason = f"The source has “{rival.text}” where the claim has “{quantity.text}”."
            yield Finding(reason, firm=not quantity.loose)
        elif not quantity.loose:
            reason = f"The source does not give “{quantity.text}”."
            yield Finding(reason, "partly", firm=any(map(str.isdigit, quantity.text)))


def _stands_for(stated: Quantity, quantity: Quantity, claim: Statement) -> bool:
    """Whether it is of the same kind, and accounts for no other number of the claim."""
    used = any(other.follows_from(stated) for other in claim.quantities)
    plain_one = any(q.loose and not q.kind for q in (stated, quantity))
    return quantity.rivals(stated) and not used and not plain_one


def _misplaced(
    quantity: Quantity, claim: Statement, source: Source, excerpt: Excerpt
) -> Iterator[Finding]:
    """The source has the number, but the claim's words around it fit another one better."""
    if quantity.loose or "respectively" in claim.text + source.joined(excerpt.rows):
        return
    if any(map(quantity.follows_from, source.title.quantities)) and quantity.kind in CALENDAR:
        return
    places = [
        (_fit(quantity, claim, stated, source, row), row, stated)
        for row, sentence in enumerate(source.sentences)
        for stated in sentence.quantities
        if quantity.follows_from(stated)
    ]
    rivals = [
        (_fit(quantity, claim, stated, source, row), row, stated)
        for row in excerpt.rows
        for stated in source.sentences[row].quantities
        if quantity.rivals(stated) and not stated.loose and not _shares_clause(stated, row, places, source)
    ]  # fmt: skip
    if not places or not rivals or excerpt.closest_share < CLOSE:
        return
    own = max(fit for fit, _, _ in places)
    fit, row, rival = max(rivals, key=lambda place: place[0])
    if fit > own * CLEAR_LEAD + 0.05:
        reason = (
            f"The source gives “{rival.text}” for this; “{quantity.text}” is for something else."
        )
        yield Finding(reason, row=row)


def _shares_clause(
    stated: Quantity, row: int, places: list[tuple[float, int, Quantity]], source: Source
) -> bool:
    clause = source.sentences[row].clause_at(stated.start)
    return any(at == row and place.start in clause for _, at, place in places)


def _fit(quantity: Quantity, claim: Statement, stated: Quantity, source: Source, row: int) -> float:
    """How well the words around the claim's number match those around the source's."""
    sentence = source.sentences[row]
    setting = dict.fromkeys(source.sentences[row - 1].stems if row else (), SENTENCE_BEFORE)
    setting |= _setting(stated, sentence)
    weights = {term.stem: term.weight for term in claim.terms}
    weights |= {stem: NAME_WEIGHT for name in claim.names for stem in claim.stems_of(name)}
    return sum(
        weights[stem] * worth * setting.get(stem, 0)
        for stem, worth in _setting(quantity, claim).items()
    )


def _setting(quantity: Quantity, sentence: Statement) -> dict[str, float]:
    """A clause with no number of this kind belongs to all of the sentence's numbers."""
    own = sentence.clause_at(quantity.start)
    alike = [q for q in sentence.quantities if q.kind == quantity.kind]
    taken = [sentence.clause_at(q.start) for q in alike if q.start not in own]
    setting: dict[str, float] = {}
    for term in sentence.terms:
        if any(q.start <= term.start < q.end for q in alike):
            continue
        elsewhere = any(term.start in clause for clause in taken)
        worth = SAME_SENTENCE if elsewhere else 1 if term.start in own or not taken else 0.9
        setting[term.stem] = max(worth, setting.get(term.stem, 0))
    return setting


def _other_role(quantity: Quantity, claim: Statement, closest: Statement) -> Iterator[Finding]:
    """Rising to 5% is neither rising from it nor rising by it."""
    role = _role(quantity, claim)
    stated = [_role(q, closest) for q in closest.quantities if quantity.follows_from(q)]
    if role and stated and all(stated) and role not in stated and quantity.kind not in CALENDAR:
        yield Finding(
            f"The source says “{stated[0]} {quantity.text}”, not “{role} {quantity.text}”."
        )


def _role(quantity: Quantity, sentence: Statement) -> str:
    match = ROLE.search(sentence.text[: quantity.start])
    return match[1] if match else ""
