"""A table of contents for many pages at once, from which a model chooses what to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from tools.context import RunContext
from tools.documents.document import Document
from tools.evidence import Passage
from tools.text.language import detect_language
from tools.text.passages import split_passages, word_count
from tools.text.ranking import Index, Ranker, rate_relevance

PART_WORDS = 300
FEWEST_WORDS = 25
"""A shorter part is a heading or a line of navigation."""


def choose_parts(
    queries: Sequence[str],
    documents: Sequence[Document],
    ranker: Ranker,
    context: RunContext,
    most: int,
) -> list[Passage]:
    """The likeliest parts of these pages, in the order in which they stand.

    Only titles are embedded, which is quick, and which keeps the parts of the right page that lack
    a query's words. What the parts mean is for the model to judge.
    """
    parts = [it for page in documents for it in _join_sections(page)]
    if not parts:
        return []
    texts = [f"{it.section}\n{it.text}" for it in parts]
    index = Index(texts, detect_language(" ".join(queries)), embedder=None)
    titles = [it.title for it in parts]
    fits = (
        np.array([index.match(it).score + ranker.compare(it, titles, context) for it in queries])
        / 2
    )
    # The mean favours the subject that the queries share over a chance match with one of them.
    fit = (fits.max(axis=0) + fits.mean(axis=0)).clip(0) / 2
    rows = np.argsort(-fit, kind="stable")[:most]
    return [
        parts[row].model_copy(update={"relevance": rate_relevance(fit[row])})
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
