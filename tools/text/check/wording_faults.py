"""Claims that share the source's words and change its sense."""

import re
from collections.abc import Iterator

from tools.parsing.quantity import CALENDAR
from tools.text.check import cues
from tools.text.check.fault import Fault
from tools.text.check.source import Excerpt, Source
from tools.text.check.statement import Statement

CLOSE = 0.55
"""Below this share of the claim's words, the closest sentence is about something else."""
REACH = 3
"""How many terms after it a "not" or a "will" governs."""


def wording_faults(claim: Statement, source: Source, excerpt: Excerpt) -> Iterator[Fault]:
    if excerpt.closest_share < CLOSE:
        return
    row = excerpt.rows[0]
    closest = source.sentences[row]
    yield from refutation(claim, source, row)
    for compare in (_negation, _direction, _period, _certainty, _attribution):
        yield from compare(claim, closest)


def refutation(claim: Statement, source: Source, row: int) -> Iterator[Fault]:
    """The source states it only to deny it, or asks it."""
    if cues.REFUTING.search(claim.text) or cues.NEGATION.search(claim.text):
        return
    closest = source.sentences[row]
    before, after = (
        source.join_sentences(range(max(0, row - 1), row)),
        source.sentences[row + 1 : row + 2],
    )
    denial = cues.REFUTING.search(closest.text)
    inside = denial and _find_governed_words(denial, closest) & claim.stems
    heading = len(before.split()) <= 4 and cues.REFUTING.search(before)
    if inside or heading or (after and cues.REFUTES_LAST.match(after[0].text)):
        yield Fault("The source mentions this only to dispute it.")
    elif closest.text.endswith("?") and claim.stems <= closest.stems and "?" not in claim.text:
        yield Fault("The source asks this, and does not state it.", "partly")


def _negation(claim: Statement, closest: Statement) -> Iterator[Fault]:
    for negated, plain, reason in (
        (closest, claim, "The source says “{}”, and the claim leaves the negation out."),
        (claim, closest, "The claim says “{}”, and the source has no such negation."),
    ):
        for word in cues.NEGATION.finditer(negated.text):
            governed = _find_governed_words(word, negated) & plain.stems
            clauses = [clause for clause in plain.clauses if plain.stems_in(clause) & governed]
            echo = " ".join(plain.text[clause.start : clause.stop] for clause in clauses)
            implied = set(cues.IMPLIED_NEGATION.findall(plain.text)) - set(negated.text.split())
            affirmed = negated.stems_in(range(word.start())) >= governed
            if governed and not (cues.NEGATION.search(echo) or implied or affirmed):
                phrase = " ".join(negated.text[word.start() :].split()[:4]).rstrip(".,;")
                yield Fault(reason.format(phrase), firm=False)


def _direction(claim: Statement, closest: Statement) -> Iterator[Fault]:
    if bool(cues.NEGATION.search(claim.text)) != bool(cues.NEGATION.search(closest.text)):
        return
    for pair in cues.OPPOSITES:
        for same, opposite in (pair, pair[::-1]):
            for word in same.finditer(claim.text):
                agreeing = [_match(word, claim, w, closest) for w in same.finditer(closest.text)]
                for other in opposite.finditer(closest.text):
                    fit = _match(word, claim, other, closest)
                    echoed = any(
                        _match(own, claim, other, closest) >= fit
                        for own in opposite.finditer(claim.text)
                    )
                    if fit > max(agreeing, default=0) and not echoed:
                        reason = f"The source has “{other[0]}” where the claim has “{word[0]}”."
                        yield Fault(reason, firm=False)


def _period(claim: Statement, closest: Statement) -> Iterator[Fault]:
    found = [(period.search(claim.text), period.search(closest.text)) for period in cues.PERIODS]
    ours = [own for own, stated in found if own and not stated]
    theirs = [stated for own, stated in found if stated and not own]
    if ours and theirs and claim.quantities:
        yield Fault(f"The source has “{theirs[0][0]}” where the claim has “{ours[0][0]}”.")


def _certainty(claim: Statement, closest: Statement) -> Iterator[Fault]:
    if cues.FORECAST.search(claim.text) or cues.TENTATIVE.search(claim.text):
        return
    for pattern, kind in ((cues.FORECAST, "a forecast or a plan"), (cues.POSSIBILITY, "possible")):
        for word in pattern.finditer(closest.text):
            scope = range(word.end(), closest.clause_at(word.start()).stop)
            figures = [q for q in closest.quantities if q.start in scope]
            same_figure = any(own.follows_from(q) for own in claim.quantities for q in figures)
            governed = _find_governed_words(word, closest) - closest.stems_in(range(word.start()))
            done = any(claim.stems_of(verb) & governed for verb in cues.PAST.findall(claim.text))
            if not (same_figure or done) and _states_a_rule(word, closest):
                continue
            if same_figure or len(governed & claim.stems) >= min(2, len(governed) or 1):
                reason = f"The source gives this as {kind} (“{word[0]}”), not as a fact."
                yield Fault(reason, "partly", firm=same_figure or (done and word[0] == "will"))


def _states_a_rule(word: re.Match[str], closest: Statement) -> bool:
    """With no date, "the lock will block writes" is the same as "the lock blocks writes"."""
    is_dated = any(quantity.kind in CALENDAR for quantity in closest.quantities)
    looks_ahead = is_dated or cues.LATER.search(closest.text)
    return bool(cues.HABITUAL.fullmatch(word[0])) and not looks_ahead


def _attribution(claim: Statement, closest: Statement) -> Iterator[Fault]:
    word = cues.CONTESTED.search(closest.text)
    if word and not cues.TENTATIVE.search(claim.text) and not cues.CONTESTED.search(claim.text):
        speaker = closest.stems_in(range(word.end())) - closest.stems_in(
            range(word.end(), len(closest.text))
        )
        if _find_governed_words(word, closest) & claim.stems and not speaker & claim.stems:
            yield Fault(f"The source gives this as someone's view (“{word[0]}”).", "partly")


def _find_governed_words(word: re.Match[str], sentence: Statement) -> set[str]:
    stop = max(sentence.clause_at(word.start()).stop, word.end())
    stop = len(sentence.text) if sentence.text[word.end() :].startswith(":") else stop
    following = [term.stem for term in sentence.terms if word.end() <= term.start < stop]
    return set(following[:REACH])


def _match(word: re.Match[str], claim: Statement, other: re.Match[str], closest: Statement) -> int:
    """How many terms and numbers the clauses of the two words share."""
    ours = claim.stems_in(claim.clause_at(word.start())) - claim.stems_of(word[0])
    clause = closest.clause_at(other.start())
    stated = [q for q in closest.quantities if q.start in clause]
    own = [q for q in claim.quantities if q.start in claim.clause_at(word.start())]
    return len(ours & closest.stems_in(clause)) + 2 * sum(
        any(map(q.follows_from, stated)) for q in own
    )
