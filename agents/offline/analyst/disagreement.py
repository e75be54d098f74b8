"""Finds a source that gives another figure than the answer does."""

from collections.abc import Sequence

from agents.draft import Block, Commentary, Paragraph
from agents.offline.analyst.sourced_figures import (
    MOST_RIVALS,
    SourcedFigure,
    agree,
    is_cited,
    side_of,
    weigh_figures,
)
from agents.offline.researcher.role import Plan
from agents.offline.writer.sentences import sentences_of
from tools.evidence import Claim, Passage
from tools.text.language import terms
from tools.text.names import mentions, proper_names


def disagreements(plan: Plan, claims: Sequence[Claim], evidence: Sequence[Passage]) -> list[Block]:
    """The other figures and the stated methods as quotations, and then which to rely on."""
    if plan.shape != "factual":
        return []
    everything = sentences_of(evidence, plan.language)
    blocks: list[Block] = []
    said = {claim.text for claim in claims}
    for need in plan.needs:
        sides = [
            side for it in everything if (side := side_of(it, need, everything, plan.language))
        ]
        if (lead := _lead(plan, need, claims, sides)) is None:
            continue
        differing = [it for it in sides if _disagrees(it, lead, need, plan.language)]
        agreeing = {it.passage.url for it in sides if agree(it, lead)}
        by_page = {it.passage.url: it for it in reversed(differing)}
        rivals = [it for it in differing if by_page[it.passage.url] is it]
        if rivals := [it for it in rivals if it.passage.url not in agreeing][:MOST_RIVALS]:
            shown = [it.sentence for it in rivals if not is_cited(it, claims)]
            shown += [it.method for it in (lead, *rivals) if it.method and it.method != it.sentence]
            quoted = [claim for it in shown if (claim := it.claim(alone=True)).text not in said]
            said |= {claim.text for claim in quoted}
            blocks += [Paragraph(claims=quoted)] if quoted else []
            note = Commentary(text=weigh_figures([lead, *rivals], plan.language))
            blocks += [note] if note not in blocks else []
    return blocks


def _lead(
    plan: Plan, need: str, claims: Sequence[Claim], sides: list[SourcedFigure]
) -> SourcedFigure | None:
    """The answer's own figure for this need."""
    leading = claims if plan.parts else claims[:1]
    cited = [it for claim in leading for it in sides if is_cited(it, [claim])]
    if not plan.parts:  # a sentence that is quoted only to say what "it" is answers nothing
        leaning = [it.sentence for it in cited if it.sentence.context_start != it.sentence.start]
        contexts = {(it.passage.key, it.context_start) for it in leaning}
        cited = [it for it in cited if (it.passage.key, it.sentence.start) not in contexts]
    others = " ".join(other for other in plan.needs if other != need)
    own = set(terms(need, plan.language)) - set(terms(others, plan.language)) if others else set()
    return max(
        cited, key=lambda it: len(own & set(terms(it.sentence.text, plan.language))), default=None
    )


def _disagrees(side: SourcedFigure, lead: SourcedFigure, need: str, language: str) -> bool:
    """It says of the same subject, in the same words of the question, a figure of the same kind."""
    kinds = {it.kind for it in side.quantities} & {it.kind for it in lead.quantities}
    if side.passage.url == lead.passage.url or not kinds or agree(side, lead):
        return False
    subjects = proper_names(need, language)
    if not all(_is_about(it, name, language) for it in (lead, side) for name in subjects):
        return False
    asked = set(terms(need, language)) - set(terms(" ".join(subjects), language))
    ours, theirs = (asked & set(terms(it.sentence.text, language)) for it in (lead, side))
    return bool(ours) and ours <= theirs and 2 * len(ours) >= len(asked)


def _is_about(side: SourcedFigure, name: str, language: str) -> bool:
    text = side.sentence.text
    on_its_page = mentions(side.passage.title, name) and not proper_names(text, language)
    return mentions(text, name) or on_its_page
