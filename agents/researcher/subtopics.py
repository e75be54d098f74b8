"""The subtopics that the pages of a first look share, for a plan made with no model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from agents.draft import Bullets
from agents.writer.facts import quoted
from agents.writer.role import Answer
from agents.writer.sentences import sentences_of, stands_alone
from tools.documents.document import Document
from tools.evidence import Passage
from tools.text.language import is_stop_word, terms, words
from tools.text.names import subject_of
from tools.text.passages import HEADING, sentences
from tools.text.phrases import cue

LONGEST_WORDS = 7
MOST_QUOTES = 10
ON_TOPIC = 0.6
"""The share of the best passage's relevance that a page needs to have a say."""


def subtopics(
    topic: str, passages: Sequence[Passage], documents: Sequence[Document], language: str
) -> list[str]:
    """Headings that several pages have, then other headings and titles, then shared phrases."""
    urls = dict.fromkeys(passage.url for passage in _on_topic(passages))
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


def _on_topic(passages: Sequence[Passage]) -> list[Passage]:
    best = max((passage.relevance for passage in passages), default=0)
    urls = {passage.url for passage in passages if passage.relevance >= ON_TOPIC * best}
    return [passage for passage in passages if passage.url in urls]


def quotes_on(subtopic: str, passages: Sequence[Passage], language: str) -> Answer:
    """The sentences that their page puts under the subtopic, then others that name it."""
    wanted, passages = set(terms(subtopic, language)), _on_topic(passages)

    def names_it(text: str) -> bool:
        return 2 * len(wanted & set(terms(text, language))) > len(wanted)

    under = "\n".join(
        following
        for passage in passages
        for line, following in pairwise(passage.text.splitlines())
        if HEADING.fullmatch(line) and names_it(line)
    )
    prose = sentences_of(passages, language)
    found = [it for it in prose if it.text in under or names_it(it.text)]
    found = [it for it in found if stands_alone(it, language)] or found
    found.sort(key=lambda it: it.text not in under)
    return Answer(blocks=[Bullets(claims=quoted(found[:MOST_QUOTES]))] if found else [])


def _labels(page: Document) -> Iterator[str]:
    lines = page.text.splitlines()
    headings = [
        match[1]
        for line, following in pairwise(lines)
        if (match := HEADING.fullmatch(line)) and match[1][0].isupper() and "." in following
    ]
    yield from headings or [subject_of(page.title)]


def _phrases(page: Document, language: str) -> list[str]:
    pairs = (
        pair
        for sentence in sentences(page.text, language)
        for pair in pairwise(words(sentence.lower()))
        if all(word.isalpha() and not is_stop_word(word, language) for word in pair)
    )
    return list(dict.fromkeys(" ".join(pair) for pair in pairs))
