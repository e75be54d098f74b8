"""The refiner with no model: it orders the checked sentences, and says none of them twice."""

import re
from collections.abc import Sequence

from agents.draft import Block, Heading
from agents.investigation import Brief, Result, Verdict
from agents.writer.sections import (
    Manuscript,
    Section,
    body_outline,
    capitalised,
    sections_of,
    unsaid,
)
from tools.evidence import Claim
from tools.text.language import terms
from tools.text.phrases import cue, say

SUMMARY_OF_DATA = 3
SUMMARY_OF_TEXT = 2
QUOTES_IN_A_SECTION = 5
QUOTES_IN_A_SHORT_SECTION = 2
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
    summary = _summary(sections, brief)
    short = any(cue(language, "shorter").search(wish) for wish in guidance)
    most = QUOTES_IN_A_SHORT_SECTION if short else QUOTES_IN_A_SECTION
    body, empty = _arranged(_without_repeats(sections, summary, most, language), brief)
    tested = {it.hypothesis: it for result in results if result.counts for it in result.verdicts}
    title = re.split(r"(?<=[.?!])\s", brief.text)[0]
    return Manuscript(
        title=capitalised(title) if len(title) <= LONGEST_TITLE else "",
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


def _summary(sections: Sequence[Section], brief: Brief) -> list[Claim]:
    """Results come in the order of the plan, whose first steps ask the brief itself."""
    data = [section.claims[0] for section in sections if section.from_data and section.claims]
    text = [section.claims for section in sections if not section.from_data and section.claims]
    language = brief.language
    asked = set(terms(brief.text, language))

    def distance(claim: Claim) -> tuple[int, bool]:
        """Of two sentences that name as much of the brief, one with no figure is more general."""
        return -len(asked & set(terms(claim.text, language))), any(map(str.isdigit, claim.text))

    leads = sorted(text[0] if text else [], key=distance)
    return unsaid(data[:SUMMARY_OF_DATA] + leads[:SUMMARY_OF_TEXT], [], language)


def _without_repeats(
    sections: Sequence[Section], summary: list[Claim], most: int, language: str
) -> list[Section]:
    """The narrowest section chooses first. The first on the sources is the most general."""
    general = next((section for section in sections if not section.from_data), None)
    said, kept = list(summary), {}
    turns = sorted(enumerate(sections), key=lambda it: (it[1] is general, len(it[1].claims)))
    for place, section in turns:
        # A summary may repeat the figures that a chart or table goes on to show.
        claims = (
            section.claims if section.from_data else unsaid(section.claims, said, language)[:most]
        )
        said += claims
        if claims or section.exhibits:
            kept[place] = section.model_copy(update={"claims": claims})
    return [kept[place] for place in sorted(kept)]


def _arranged(sections: Sequence[Section], brief: Brief) -> tuple[list[Block], list[str]]:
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
