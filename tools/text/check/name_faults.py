"""Names that the source lacks, names in another's place, and swapped roles."""

import re
from collections.abc import Iterator
from itertools import combinations

from tools.text.check.fault import Fault
from tools.text.check.source import Excerpt, Source
from tools.text.check.statement import Statement

NEARLY_ALL = 0.55
LISTED = re.compile(r"\b(and|or|with|between|und|y|et)\b|^[\W\s]*$")
PASSIVE = re.compile(r"\b(by|von|por|par)\b|['’]s\b")


def name_faults(claim: Statement, source: Source, excerpt: Excerpt) -> Iterator[Fault]:
    row = excerpt.rows[0]
    closest = source.sentences[row]
    for name in claim.names:
        if closest.has_name(name):
            continue
        anywhere = source.has_name(name)
        if rival := _in_its_place(name, claim, closest):
            if not _told_elsewhere(name, claim, source, closest):
                reason = f"The source says this of {rival}, not of {name}."
                same_words = claim.stems - claim.stems_of(name) <= closest.stems
                firm = not anywhere or (same_words and not source.title.has_name(name))
                yield Fault(reason, firm=firm)
        elif not anywhere:
            yield Fault(f"The source does not mention {name}.", "partly", firm=False)
    yield from _find_swapped_names(claim, closest)


def _in_its_place(name: str, claim: Statement, closest: Statement) -> str:
    """Another name on the same side of the shared words, or the only other one."""
    shared = _find_shared_stems(name, claim, closest)
    rest = claim.stems - claim.stems_of(name)
    if len(shared) < max(2, NEARLY_ALL * len(rest)):
        return ""
    before = _before(name, claim, shared)
    others = [other for other in closest.names if not claim.has_name(other)]
    if closest.leans_back:
        return ""
    for other in others:
        if len(before ^ _before(other, closest, shared)) <= len(shared) // 4:
            return other
    return others[0] if len(others) == 1 and shared == rest else ""


def _told_elsewhere(name: str, claim: Statement, source: Source, closest: Statement) -> bool:
    """Whether a sentence with the name covers the claim, or a part that this one lacks."""
    shared = _find_shared_stems(name, claim, closest)
    return any(
        len(own) >= len(shared) or len(own - shared) >= 2
        for sentence in source.sentences
        if (own := _find_shared_stems(name, claim, sentence)) and sentence.has_name(name)
    )


def _find_shared_stems(name: str, claim: Statement, sentence: Statement) -> set[str]:
    return (claim.stems & sentence.stems) - claim.stems_of(name)


def _before(name: str, sentence: Statement, stems: set[str]) -> set[str]:
    return sentence.stems_in(range(sentence.text.find(name))) & stems


def _find_swapped_names(claim: Statement, closest: Statement) -> Iterator[Fault]:
    """Two names on either side of the same verb, in the other order and the same voice."""
    once = [name for name in claim.names if claim.text.count(name) == closest.text.count(name) == 1]
    for first, second in combinations(once, 2):
        ours, theirs = _between(first, second, claim.text), _between(second, first, closest.text)
        if not theirs or LISTED.search(ours) or LISTED.search(theirs):
            continue
        same_voice = bool(PASSIVE.search(ours)) == bool(PASSIVE.search(theirs))
        linking = claim.stems_of(ours) & claim.stems_of(theirs)
        opens = not claim.stems_of(claim.text[: claim.text.find(first)]) & claim.stems_of(theirs)
        if same_voice and linking and opens and len(ours.split()) <= 8:
            yield Fault(f"The source has {first} and {second} the other way round.")


def _between(first: str, second: str, text: str) -> str:
    return text[text.find(first) + len(first) : text.find(second)]
