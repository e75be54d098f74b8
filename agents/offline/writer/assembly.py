"""The refiner with no model: it orders the findings and the passages, and shows none twice."""

import re
from collections.abc import Sequence

from agents.draft import Block, Excerpt, Heading, ResultTable
from agents.offline.investigation import Brief, Result, Verdict
from agents.offline.writer.sections import Manuscript, Section, body_outline, sections_of, unsaid
from tools.evidence import Claim
from tools.strings import capitalise_first
from tools.text.language import terms
from tools.text.phrases import cue, say

SUMMARY_OF_DATA = 3
LONGEST_TITLE = 120


def assemble(
    brief: Brief,
    hypotheses: Sequence[str],
    results: Sequence[Result],
    guidance: Sequence[str] = (),
) -> Manuscript:
    """Of a person's guidance it understands "shorter" and "leave out …"."""
    language = brief.language
    sections = [
        section
        for result in results
        for section in sections_of(result)
        if not any(is_unwanted(section.heading, wish, language) for wish in guidance)
    ]
    short = any(cue(language, "shorter").search(wish) for wish in guidance)
    sections = _without_repeats(sections, 1 if short else None)
    leading = [it.claims[0] for it in sections if it.from_data and it.claims]
    summary = unsaid(leading[:SUMMARY_OF_DATA], [], language)
    body, empty = _arrange_sections(_after_summary(sections, summary, brief), brief)
    empty += [] if summary else [it for it in brief.outline if it not in body_outline(brief)]
    tested = {it.hypothesis: it for result in results if result.counts for it in result.verdicts}
    title = re.split(r"(?<=[.?!])\s", brief.text)[0]
    return Manuscript(
        title=capitalise_first(title) if len(title) <= LONGEST_TITLE else "",
        summary=summary,
        body=body,
        verdicts=[tested.get(text, Verdict(hypothesis=text)) for text in hypotheses],
        open=empty,
    )


def is_unwanted(subject: str, wish: str, language: str) -> bool:
    """Whether the wish is to leave this out, as in "drop the part on costs"."""
    named = set(terms(cue(language, "leave_out").sub("", wish), language))
    is_removal = cue(language, "leave_out").search(wish)
    return bool(is_removal and named and named <= set(terms(subject, language)))


def _without_repeats(sections: Sequence[Section], most: int | None) -> list[Section]:
    """A section keeps its best passage even if another has shown it: it would else look empty."""
    shown: set[str] = set()
    kept = []
    for section in sections:
        own = [it for it in section.exhibits if isinstance(it, Excerpt)]
        new = [it for it in own if any(claim.text not in shown for claim in it.claims)]
        new = new[:most] or own[:1]
        shown |= {claim.text for it in new for claim in it.claims}
        kept.append(section.model_copy(update={"exhibits": new}) if own else section)
    return kept


def _after_summary(
    sections: Sequence[Section], summary: list[Claim], brief: Brief
) -> list[Section]:
    """Each less what the summary says, unless one of the person's headings would be empty."""
    left = []
    for section in sections:
        said = summary + _details(section, summary)
        rest = [claim for claim in section.claims if claim not in said]
        if rest or section.exhibits:
            left.append(section.model_copy(update={"claims": rest}))
        elif section.heading in brief.outline:
            left.append(section)
    return left


def _details(section: Section, summary: Sequence[Claim]) -> list[Claim]:
    """Without its main finding, a section's lesser ones would lead. Its table has them all."""
    if not (section.claims and section.claims[0] in summary):
        return []
    shown = {block.evidence for block in section.exhibits if isinstance(block, ResultTable)}
    return [it for it in section.claims if {c.evidence for c in it.citations} <= shown]


def _arrange_sections(sections: Sequence[Section], brief: Brief) -> tuple[list[Block], list[str]]:
    """The body, and the person's headings for which nothing was found."""
    outline = body_outline(brief)
    if not outline:
        return [block for section in sections for block in section.blocks()], []
    rest = say(brief.language, "other_findings")
    under: dict[str, list[Section]] = {heading: [] for heading in (*outline, rest)}
    for section in sections:
        under[_place(section, outline, brief.language) or rest].append(section)
    body: list[Block] = []
    for heading, own in under.items():
        body += [Heading(text=heading)] if own else []
        for section in sorted(own, key=lambda section: section.heading != heading):
            blocks = section.blocks(Heading(text=section.heading, level=2))
            body += blocks[section.heading == heading :]
    return body, [heading for heading in outline if not under[heading]]


def _place(section: Section, outline: Sequence[str], language: str) -> str:
    if section.heading in outline:
        return section.heading
    own = set(terms(section.heading, language))
    shared = {heading: len(own & set(terms(heading, language))) for heading in outline}
    best = max(shared, key=shared.__getitem__)
    return best if shared[best] else ""
