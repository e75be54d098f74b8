"""Narrows a long answer and its evidence to what a few of its lines need."""

from collections.abc import Collection, Sequence

from agents.writing.manuscript import Unit
from agents.writing.marks import ID, strip_marks
from agents.writing.proof import Grounds
from tools.evidence import Evidence, Passage
from tools.text.passages import word_count
from tools.text.ranking import Index

LONG_ANSWER_LINES = 20
LONG_EVIDENCE_WORDS = 2000
CLOSEST_TO_UNCITED = 3


def is_long(units: Sequence[Unit], grounds: Grounds) -> bool:
    passages = (it for it in grounds.evidence.values() if isinstance(it, Passage))
    words = sum(word_count(it.text) for it in passages)
    return len(units) > LONG_ANSWER_LINES and words > LONG_EVIDENCE_WORDS


def add_neighbours(units: Sequence[Unit], places: Collection[int]) -> set[int]:
    """With the other lines of their paragraphs, list items and table rows."""
    groups = {(units[place].block, units[place].row) for place in places}
    return {place for place, unit in enumerate(units) if (unit.block, unit.row) in groups}


def choose_evidence(
    units: Sequence[Unit], places: Collection[int], grounds: Grounds
) -> dict[str, Evidence]:
    """Every result, what those lines cite, and the passages closest to each."""
    passages = {name: it for name, it in grounds.evidence.items() if isinstance(it, Passage)}
    index = Index([it.text for it in passages.values()], grounds.language, embedder=None)
    wanted = set(grounds.evidence) - set(passages)
    for place in places:
        unit = units[place]
        cited = ID.findall(unit.source)
        scores = index.match(f"{unit.about} {strip_marks(unit.source)} {unit.reason}").score
        closest = (-scores).argsort(kind="stable")[: 1 if cited else CLOSEST_TO_UNCITED]
        wanted.update(cited, (list(passages)[row] for row in closest))
    return {name: item for name, item in grounds.evidence.items() if name in wanted}
