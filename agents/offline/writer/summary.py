"""A summary made of source sentences."""

from collections.abc import Sequence

from agents.draft import Bullets
from agents.offline.writer.facts import quote_sentences
from agents.offline.writer.role import Answer
from agents.offline.writer.sentences import (
    sentences_of,
    stands_alone,
)
from tools.evidence import Passage
from tools.text.centrality import spread

SUMMARY_SENTENCES = (5, 15)


def summary(passages: Sequence[Passage], language: str) -> Answer:
    """The most central sentence of each stretch of one document, in its order."""
    sentences = sentences_of(passages, language)
    prose = [sentence for sentence in sentences if stands_alone(sentence, language)]
    sentences = prose if len(prose) > len(sentences) / 4 else sentences
    fewest, most = SUMMARY_SENTENCES
    count = min(most, max(fewest, len(passages), len(sentences) // 6))
    rows = spread([sentence.text for sentence in sentences], count, language)
    return Answer(blocks=[Bullets(claims=quote_sentences([sentences[row] for row in rows]))])
