"""What a writer is asked, and what it hands back."""

from collections.abc import Sequence

from pydantic import Field

from agents.draft import Block, Heading, claims_in
from tools.evidence import Claim, Passage
from tools.records import Record


class Answer(Record):
    """With no claims, it says that the evidence does not answer the question."""

    blocks: list[Block] = Field(default_factory=list)
    unanswered: list[str] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)
    passages: list[Passage] = Field(default_factory=list)
    """Those that it shows whole, some of which may not be among the evidence yet."""
    is_unsure: bool = False
    """Its sentences are the closest, and may not be the answer."""

    @property
    def claims(self) -> list[Claim]:
        return [claim for block in self.blocks for claim in claims_in(block)]


def by_document(evidence: Sequence[Passage]) -> list[list[Passage]]:
    urls = dict.fromkeys(passage.url for passage in evidence)
    return [[passage for passage in evidence if passage.url == url] for url in urls]


def join_answers(answers: Sequence[tuple[str, Answer]]) -> Answer:
    """Several documents' summaries, each under its title."""
    if len(answers) == 1:
        return answers[0][1]
    blocks: list[Block] = []
    for title, answer in answers:
        blocks += [Heading(text=title), *answer.blocks]
    return Answer(
        blocks=blocks,
        unanswered=[part for _, answer in answers for part in answer.unanswered],
        notices=list(dict.fromkeys(notice for _, answer in answers for notice in answer.notices)),
    )
