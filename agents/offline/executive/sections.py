"""Lays examined tables out as the four sections of the executive report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from agents.draft import (
    Block,
    Bullets,
    Chart,
    Commentary,
    Draft,
    Heading,
    Kpi,
    Kpis,
    Paragraph,
    ResultTable,
    claims_in,
)
from tools.analysis.insights.description import Description
from tools.analysis.insights.examine import story
from tools.analysis.insights.insight import Insight
from tools.analysis.wording import capital, listed
from tools.evidence import Citation, Computation
from tools.figures import format_cell
from tools.records import Record

MOST_FINDINGS = 7
MOST_IN_SUMMARY = 5
MOST_ACTIONS = 4
MOST_CARDS = 4
MOST_OF_A_KIND = {"segments": 3, "concentration": 2}
OVER_TIME = ("trend", "break", "change")
OUTLOOK = ("forecast", "clusters")
NOTHING_FOUND = (
    "No difference between groups or periods in this data is both large and clearly more than"
    " chance, so the figures here call for no action."
)
TOO_LITTLE = (
    "There is too little here to test for patterns, so this report only describes the data."
)
METHOD = (
    "Totals, rankings and changes over time are plain arithmetic on the table. Differences between"
    " groups, seasons and links between measures are reported only where they beat chance. They"
    " show what goes with what, not what causes it."
)


class Examined(Record):
    name: str
    description: Description
    insights: list[Insight]
    further_data: list[str]
    noun: str = "records"
    """What its rows are."""
    has_named_rows: bool = False


class Finding(NamedTuple):
    table: str
    insight: Insight


def findings_in(parts: Sequence[Examined]) -> list[Finding]:
    """Each table's best first, so that a large one does not crowd out the others."""
    ranks = zip_longest(*([Finding(part.name, it) for it in _stories(part)] for part in parts))
    return [it for rank in ranks for it in rank if it][: MOST_FINDINGS + len(parts) - 1]


def _stories(part: Examined) -> list[Insight]:
    """Where the main measure stands, what was found in the table, and then the other measures."""
    found = _tested(part)
    split = {it.about for it in found if it.kind == "concentration"}
    # Advice on a course that may be chance would be advice on noise.
    moving = {it.measure for it in part.insights if it.held and it.kind in OVER_TIME}
    standing = [
        it.model_copy(update={"action": ""})
        if it.kind == "course" and it.measure not in moving
        else it
        for it in part.description.standing
        if it.about not in split
    ]
    lead = [it for it in standing if it.measure == part.description.standing[0].measure][:2]
    others = [it for it in standing if it not in lead]
    found = found[: max(MOST_FINDINGS - len(lead) - len(others), 3)]
    opening = [it for it in lead if it.kind == "course" or part.has_named_rows]
    # With no dates and no test behind it, a total by category mostly shows where the rows are.
    if opening or len(found) < 2 or not part.description.cards:
        found += [it for it in lead if it not in opening]
    return [*opening, *found, *others]


def _tested(part: Examined) -> list[Insight]:
    """Each story once, and none that a course or a ranking already tells."""
    standing = part.description.standing
    ranked = {it.about for it in standing if it.kind == "ranking" and part.has_named_rows}
    has_course = any(it.kind == "course" for it in standing)
    kinds: Counter[str] = Counter()
    stories: dict[object, Insight] = {}
    for it in sorted(part.insights, key=lambda it: it.is_aside):
        is_course = (
            it.kind == "trend"
            or it.is_gradual
            or (it.kind == "change" and (not it.about or it.measure.startswith("Average")))
        )
        is_told = (is_course and has_course) or (it.kind == "concentration" and it.about in ranked)
        is_minor = it.is_aside and it.kind in ("relationship", "outlier", "concentration")
        # Series that move together are mostly parts of one another, and no action follows.
        is_minor = is_minor or (it.kind == "relationship" and not it.action)
        if it.held and not (is_told or is_minor or it.kind in OUTLOOK or story(it) in stories):
            kinds[it.kind] += 1
            if kinds[it.kind] <= MOST_OF_A_KIND.get(it.kind, 1):
                stories[story(it)] = it
    return list(stories.values())


def report_draft(question: str, parts: Sequence[Examined]) -> Draft:
    findings = findings_in(parts)
    sections = {
        "Summary and scope": _summary(parts, findings),
        "What the data shows": _shown(parts, findings),
        "What can be done": _advice(parts, findings),
        "What was analysed": _analysed(parts),
    }
    blocks: list[Block] = []
    for heading, content in sections.items():
        if body := list(content):
            blocks += [Heading(text=heading), *body]
    cited = {
        it.evidence for block in blocks for claim in claims_in(block) for it in claim.citations
    }
    evidence = [it for part in parts for it in part.description.computations]
    found = (it for part in parts for it in (*part.description.standing, *part.insights))
    evidence += [
        it.computation for it in found if it.computation.key in cited or it.kind == "course"
    ]
    names = [part.name.replace("_", " ") for part in parts]
    return Draft(
        question=question,
        status="answered",
        title=f"Executive report: {listed(names if len(names) < 4 else [*names[:2], 'others'])}",
        blocks=blocks,
        evidence=list({item.key: item for item in evidence}.values()),
    )


def _subheading(text: str, table: str, parts: Sequence[Examined]) -> Heading:
    return Heading(text=f"{text} ({table})" if len(parts) > 1 else text, level=2)


def _summary(parts: Sequence[Examined], findings: list[Finding]) -> Iterator[Block]:
    for part in parts:
        if part is parts[0] or any(finding.table == part.name for finding in findings):
            yield Kpis(cards=_cards(part))
    if findings:
        yield Heading(text="What matters most", level=2)
        yield Bullets(claims=[it.insight.claims[0] for it in findings[:MOST_IN_SUMMARY]])
        yield from _chart(findings[0].insight)
    if not any(insight.held for part in parts for insight in part.insights) and not any(
        it.insight.action for it in findings
    ):
        yield Commentary(text=NOTHING_FOUND if any(it.insights for it in parts) else TOO_LITTLE)
    for part in parts:
        yield Paragraph(claims=part.description.scope)


def _cards(part: Examined) -> list[Kpi]:
    """The latest figure of each measure that is followed over time, then figures for all rows."""
    described, cards = part.description, []
    for insight in (it for it in described.standing if it.kind == "course"):
        result = insight.computation
        period = result.rows[0][result.columns.index("Latest period")]
        cards.append(
            _card(f"{insight.measure}, {str(period).removeprefix('the ')}", result, "Latest")
        )
    scope = ", whole period" if cards else ""
    cards += [
        _card(name + scope, described.overview, name) for name in described.cards if name != "Rows"
    ]
    return [*cards, _card(capital(part.noun), described.overview, "Rows")][:MOST_CARDS]


def _card(label: str, result: Computation, name: str) -> Kpi:
    column = result.columns.index(name)
    value, style = result.rows[0][column], result.formats.get(name)
    if isinstance(value, float) and abs(value) >= 1 and not (style and style.percent):
        value = round(value, 0 if abs(value) >= 10_000 else 2)
    citation = Citation(evidence=result.key, cells=[(0, column)])
    return Kpi(label=label, value=format_cell(value, style), citation=citation)


def _analysed(parts: Sequence[Examined]) -> Iterator[Block]:
    for part in parts:
        described = part.description
        if described.measures:
            yield _subheading("Measures", part.name, parts)
            yield ResultTable(evidence=described.measures.key)
        if described.shares:
            yield _subheading("Categories", part.name, parts)
            yield ResultTable(evidence=described.shares.key)
        if described.audit or described.faults:
            yield _subheading("Quality of the data", part.name, parts)
        if described.audit:
            yield Paragraph(claims=described.audit)
        if described.faults:
            yield ResultTable(evidence=described.faults.key)
    if any(part.insights for part in parts):
        yield Commentary(text=METHOD)


def _shown(parts: Sequence[Examined], findings: list[Finding]) -> Iterator[Block]:
    for number, (table, insight) in enumerate(findings, 1):
        yield _subheading(f"{number}. {insight.headline}", table, parts)
        yield Paragraph(claims=insight.claims)
        if number > 1:  # The first chart opens the report.
            yield from _chart(insight)
    for part in parts:
        for insight in (it for it in part.insights if it.held and it.kind == "forecast"):
            yield _subheading(insight.headline, part.name, parts)
            yield Paragraph(claims=insight.claims)
            yield from _chart(insight)


def _chart(insight: Insight) -> Iterator[Block]:
    if insight.computation.figure:
        yield Chart(evidence=insight.computation.key)


def _advice(parts: Sequence[Examined], findings: list[Finding]) -> Iterator[Block]:
    # Findings of one kind would repeat one piece of advice, so the first speaks for all.
    actions: dict[str, str] = {}
    for number, (_, insight) in enumerate(findings, 1):
        if action := insight.action.removesuffix("."):
            actions.setdefault(
                insight.kind.replace("ranking", "concentration"), f"{action} (finding {number})."
            )
    if actions:
        steps = list(actions.values())[:MOST_ACTIONS]
        yield Commentary(text="These steps follow from the findings.", steps=steps)
    if wishes := parts[0].further_data:
        yield _subheading("Further data that would help", parts[0].name, parts)
        yield Commentary(text=" ".join(wishes))
