"""The subtopics that the pages of a first look share, for a plan made with no model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tools.documents.document import Document
from tools.evidence import Passage
from tools.text.language import is_stop_word, terms, words
from tools.text.names import subject_of
from tools.text.passages import heading_of, sentences, split_passages
from tools.text.phrases import cue

LONGEST_WORDS = 7
ON_TOPIC = 0.6
"""The share of the best passage's relevance that a page needs to have a say."""


def subtopics(
    topic: str, passages: Sequence[Passage], documents: Sequence[Document], language: str
) -> list[str]:
    """Headings that several pages have, then other headings and titles, then shared phrases."""
    best = max((passage.relevance for passage in passages), default=0)
    urls = dict.fromkeys(p.url for p in passages if p.relevance >= ON_TOPIC * best)
    pages = [document for url in urls for document in documents if document.url == url]
    labels = [label for page in pages for label in dict.fromkeys(_labels(page))]
    phrases = Counter(phrase for page in pages for phrase in _phrases(page, language))
    asked = set(terms(topic, language))
    own = {label: frozenset(terms(label, language)) - asked for label in [*labels, *phrases]}
    votes = Counter(own[label] for label in labels)
    candidates = sorted(labels, key=lambda label: -votes[own[label]])
    candidates += [phrase for phrase, count in phrases.most_common() if count > 1]
    chosen: list[str] = []
    for label in candidates:
        is_new = own[label] and all(own[label].isdisjoint(own[other]) for other in chosen)
        is_furniture = cue(language, "furniture").search(label)
        if is_new and not is_furniture and len(label.split()) <= LONGEST_WORDS:
            chosen.append(label)
    return chosen


def _labels(page: Document) -> Iterator[str]:
    headings = [heading for heading in map(heading_of, split_passages(page)) if heading]
    yield from headings or [subject_of(page.title)]


def _phrases(page: Document, language: str) -> list[str]:
    pairs = (
        pair
        for sentence in sentences(page.text, language)
        for pair in pairwise(words(sentence.lower()))
        if all(word.isalpha() and not is_stop_word(word, language) for word in pair)
    )
    return list(dict.fromkeys(" ".join(pair) for pair in pairs))
