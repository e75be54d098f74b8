"""Finds the passages of documents that answer a query, by words and by meaning.

Three orders are merged: by a passage's own text, by the meaning of its heading, and by the meaning
of a table's labels. The last two find a balance sheet for a question that has none of its words.
"""

import re
import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache, cached

from tools.context import RunContext
from tools.documents.document import Document
from tools.documents.superscripts import MARK
from tools.documents.tables import tables_of
from tools.evidence import Passage
from tools.text.language import detect_language, words
from tools.text.passages import split_passages
from tools.text.ranking import Index, Ranker, Scores, rate_relevance

MOST_HEADINGS = 400
MOST_TABLES = 200
"""So many are embedded for one query: in a larger collection, those that its words favour."""
TABLE_WORDS = 40
WEAKEST_SIMILARITY = 0.15
DAMPING = 5
"""Of reciprocal ranks. It is small, so that the first few of each order come through."""
LETTERS_THEN_YEAR = re.compile(r"(?<=[^\W\d]{2})(?=\d{4}\b)")


def find_passages(
    query: str, documents: Sequence[Document], ranker: Ranker, context: RunContext, limit: int
) -> list[Passage]:
    """Best first, with their `relevance`. None that is unrelated by both words and meaning."""
    language = detect_language(query)
    shelf = _shelve(documents, language, ranker, context)
    if not shelf.passages:
        return []
    query = _searchable(query)
    matches = shelf.index.match(query)
    own = np.where(
        (matches.coverage > 0) | (matches.similarity > WEAKEST_SIMILARITY), matches.score, 0
    )
    point = _without_name(query, documents[0].title) if len(documents) == 1 else query
    favoured = np.argsort(-own, kind="stable").tolist()

    def by_meaning(labels: list[str], most: int) -> Scores:
        chosen = list(dict.fromkeys(labels[row] for row in favoured if labels[row]))[:most]
        found = dict(zip(chosen, ranker.compare(point, chosen, context), strict=True))
        similarity = np.array([found.get(label, 0) for label in labels])
        return np.where(similarity > WEAKEST_SIMILARITY, similarity + 0.1 * own, 0)

    headings = by_meaning(shelf.headings, MOST_HEADINGS)
    tables = by_meaning(shelf.table_labels, MOST_TABLES)
    merged = _reciprocal_ranks(own) + _reciprocal_ranks(headings) + _reciprocal_ranks(tables)
    # To hold the whole query counts as one more first place, and breaks ties.
    merged += matches.coverage**4 / DAMPING
    fit = np.max([matches.fit, 0.6 * headings, 0.6 * tables], axis=0)
    return [
        shelf.passages[row].model_copy(update={"relevance": rate_relevance(fit[row])})
        for row in np.argsort(-merged, kind="stable")[:limit]
        if merged[row] > 0
    ]


class _Shelf:
    """Documents made ready for one query after another. Lists have an entry for each passage."""

    def __init__(
        self, documents: Sequence[Document], language: str, ranker: Ranker, context: RunContext
    ) -> None:
        self.passages: list[Passage] = []
        self.headings: list[str] = []
        self.table_labels: list[str] = []
        texts = []
        for document in documents:
            context.raise_if_stopped()
            tables = iter(tables_of(document))
            table = next(tables, None)
            name = document.title if len(documents) > 1 else ""
            for passage in split_passages(document):
                while table and table.end <= passage.start:
                    table = next(tables, None)
                heading, text, labels = passage.section.rpartition(" › ")[2], passage.text, ""
                if table and table.start < passage.start + len(text):
                    text = _labels_first(text)
                    labels = " ".join(re.findall(r"[^\W\d]+", f"{heading} {text}")[:TABLE_WORDS])
                self.passages.append(passage)
                self.headings.append(heading)
                self.table_labels.append(labels)
                texts.append(_searchable(f"{heading}\n{passage.context}\n{text}\n{name}"))
        self.index: Index = ranker.index(texts, language, context)


def _identify(
    documents: Sequence[Document], language: str, ranker: Ranker, context: RunContext
) -> tuple[object, ...]:
    """By content, since each turn of a conversation loads its documents afresh."""
    return language, ranker, *((it.url, it.retrieved_at, hash(it.text)) for it in documents)


_shelve = cached(LRUCache(maxsize=8), key=_identify, lock=threading.Lock())(_Shelf)


def _labels_first(rows: str) -> str:
    """Each row names its columns again, which would drown what the rows are about."""
    cells = [line.split("; ") for line in rows.split("\n")]
    others = (part for row in cells for cell in row[1:] for part in cell.split(": "))
    return "\n".join([*(row[0] for row in cells), " ".join(dict.fromkeys(others))])


def _searchable(text: str) -> str:
    """A footnote's mark is no part of a word, and FY2024 holds 2024."""
    return LETTERS_THEN_YEAR.sub(" ", MARK.sub(" ", text).replace("_", " "))


def _without_name(query: str, title: str) -> str:
    """All of a document is about what it is named after, so the name tells no parts apart."""
    named = "".join(words(title)).casefold()

    def is_name(word: str) -> bool:
        letters = "".join(words(word)[:1])
        return (
            letters.isalpha()
            and word[0].isupper()
            and len(letters) > 2
            and letters.casefold() in named
        )

    return " ".join(word for word in query.split() if not is_name(word)) or query


def _reciprocal_ranks(scores: Scores) -> Scores:
    ranks = np.argsort(np.argsort(-scores, kind="stable"))
    return np.where(scores > 0, 1 / (DAMPING + ranks), 0)
