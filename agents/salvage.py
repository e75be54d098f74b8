"""What a run that ended early had found."""

from collections.abc import Iterable

from agents.draft import Block, Bullets, Chart, Draft, Heading, ResultTable, Status
from tools.evidence import Citation, Claim, Computation, Evidence, Passage

MOST_PASSAGES = 6


def salvage(question: str, status: Status, message: str, found: Iterable[Evidence]) -> Draft:
    """Shows evidence as it stands, and draws no answer from it."""
    found = list(found)
    passages = [item for item in found if isinstance(item, Passage)]
    passages = sorted(passages, key=lambda passage: -passage.relevance)[:MOST_PASSAGES]
    computations = [item for item in found if isinstance(item, Computation)]

    blocks: list[Block] = []
    if passages:
        blocks += [
            Heading(text="Passages found so far"),
            Bullets(claims=list(map(_quote_passage, passages))),
        ]
    for computation in computations:
        blocks += [Heading(text=computation.title), ResultTable(evidence=computation.key)]
        if computation.figure:
            blocks.append(Chart(evidence=computation.key))
    if blocks:
        message += " What was found until then is below; it is not an answer."
    evidence: list[Evidence] = [*passages, *computations]
    return Draft(
        question=question, status=status, message=message, blocks=blocks, evidence=evidence
    )


def _quote_passage(passage: Passage) -> Claim:
    citation = Citation(evidence=passage.key, quote=passage.text)
    return Claim(text=passage.text, citations=[citation], support="quoted")
