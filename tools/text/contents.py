"""A table of contents for many pages at once, from which a model chooses what to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from tools.documents.document import Document
from tools.evidence import Passage
from tools.text.language import detect_language
from tools.text.passages import split_passages, word_count
from tools.text.ranking import Index

PART_WORDS = 300
FEWEST_WORDS = 25
"""A shorter part is a heading or a line of navigation."""
PAGE_WEIGHT = 0.5
"""A part of the right page need not have the query's words."""


def choose_parts(queries: Sequence[str], documents: Sequence[Document], most: int) -> list[Passage]:
    """The likeliest parts of pages that come best first, in the order in which they stand.

    Words alone rank them, which is quick. What they mean is for the model to judge.
    """
    parts = [it for page in documents for it in _join_sections(page)]
    if not parts:
        return []
    texts = [f"{it.section}\n{it.text}" for it in parts]
    index = Index(texts, detect_language(" ".join(queries)), embedder=None)
    matches = [index.match(query) for query in queries]
    own = np.max([it.score for it in matches], axis=0)
    fit = np.max([it.fit for it in matches], axis=0)
    places = {page.url: place for place, page in enumerate(documents)}
    lateness = np.array([places[it.url] for it in parts]) / len(queries)
    rows = np.argsort(-(own + PAGE_WEIGHT / (1 + lateness)), kind="stable")[:most]
    return [
        parts[row].model_copy(update={"relevance": min(10, round(12.5 * fit[row]))})
        for row in sorted(rows)
    ]


def _join_sections(document: Document) -> Iterator[Passage]:
    """Neighbouring passages under one heading, so that an explanation is read whole."""
    for _, group in groupby(split_passages(document), lambda it: (it.section, it.page, it.context)):
        parts: list[Passage] = []
        for passage in group:
            if parts and word_count(parts[-1].text) + word_count(passage.text) <= PART_WORDS:
                text = document.text[parts[-1].start : passage.start + len(passage.text)]
                parts[-1] = parts[-1].model_copy(update={"text": text})
            else:
                parts.append(passage)
        yield from (it for it in parts if word_count(it.text) >= FEWEST_WORDS)
