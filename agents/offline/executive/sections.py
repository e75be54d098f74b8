"""Lays examined tables out as the four sections of the executive report."""

from collections.abc import Iterator, Sequence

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
from agents.offline.executive.findings import COMPARISONS, Examined, TableInsight, choose_findings
from tools.analysis.insights.insight import Insight
from tools.analysis.insights.rounding import shorten_figure
from tools.analysis.wording import in_sentence, join_items
from tools.evidence import Citation, Computation
from tools.figures import format_cell
from tools.strings import capitalise_first

MOST_IN_SUMMARY = 5
MOST_ACTIONS = 3
MOST_CARDS = 4
MOST_NAMED = 8
MOST_OTHER_GAPS = 5
FEW_FINDINGS = 2
NOTHING_FOUND = (
    "No difference between groups or periods in this data is both large and clearly more than"
    " chance, so the figures here call for no action."
)
TOO_LITTLE = (
    "There is too little here to test for patterns, so this report only describes the data."
)
NO_CAUSES = "The gaps between groups show what goes with what, not what causes it."
OTHER_GAPS = "These are plain figures, and passed a looser test than the findings above."


def report_draft(question: str, parts: Sequence[Examined]) -> Draft:
    findings = choose_findings(parts)
    sections = {
        "Summary and scope": _summary(parts, findings),
        "What the data shows": _write_findings(parts, findings),
        "What can be done": _advice(findings),
        "What was analysed": _write_method(parts, findings),
    }
    blocks: list[Block] = []
    for heading, content in sections.items():
        if body := list(content):
            blocks += [Heading(text=heading), *body]
    used = {it.evidence for block in blocks for claim in claims_in(block) for it in claim.citations}
    used |= {it.evidence for it in blocks if isinstance(it, Chart | ResultTable)}
    used |= {card.citation.evidence for it in blocks if isinstance(it, Kpis) for card in it.cards}
    evidence = {it.key: it for part in parts for it in part.computations if it.key in used}
    names = [part.name.replace("_", " ") for part in parts]
    return Draft(
        question=question,
        status="answered",
        title="Executive report: "
        + join_items(names if len(names) < 4 else [*names[:2], "others"]),
        blocks=blocks,
        evidence=list(evidence.values()),
    )


def _subheading(text: str, table: str, parts: Sequence[Examined]) -> Heading:
    return Heading(text=f"{text} ({table})" if len(parts) > 1 else text, level=2)


def _summary(parts: Sequence[Examined], findings: list[TableInsight]) -> Iterator[Block]:
    for part in parts:
        if part is parts[0] or any(finding.table == part.name for finding in findings):
            yield Kpis(cards=_cards(part, [it.insight for it in findings]))
        yield Paragraph(claims=part.description.scope)
        if part.is_lead_guessed and part.measures:
            yield Commentary(text=_name_subjects(part, findings))
    if findings:
        yield Heading(text="What matters most", level=2)
        yield Bullets(claims=[it.insight.claims[0] for it in findings[:MOST_IN_SUMMARY]])
    has_moved = any(
        it.direction for part in parts if part.is_series for it in part.description.standing
    )
    tried = [it for part in parts for it in part.insights]
    if has_moved or any(it.held for it in tried):
        return
    if not tried:
        yield Commentary(text=TOO_LITTLE)
    elif any(it.kind in (*COMPARISONS, "trend") for it in tried):
        yield Commentary(text=NOTHING_FOUND)


def _name_subjects(part: Examined, findings: list[TableInsight]) -> str:
    told = {it.insight.measure for it in findings if it.table == part.name}
    names = [name for label, name in part.measures.items() if label in told]
    names = list(dict.fromkeys(names or part.measures.values()))
    rest = [f"“{it}”" for it in part.numbers if it not in part.measures.values()]
    rest = [*rest[:MOST_NAMED], *["others"] * (len(rest) > MOST_NAMED)]
    return (
        "The table does not say which measure matters most, so this report looks at"
        f" {join_items([f'“{it}”' for it in names])}."
    ) + (f" Not examined in their own right: {join_items(rest)}." if rest else "")


def _cards(part: Examined, told: list[Insight]) -> list[Kpi]:
    """The latest figure of each measure that is followed over time, then figures for all rows."""
    described, cards = part.description, []
    for insight in described.standing if part.is_followed else ():
        if insight.kind == "course" and insight in told:
            result = insight.computation
            period = str(result.rows[0][result.columns.index("Latest period")])
            label = f"{insight.measure}, {period.removeprefix('the ')}"
            cards.append(_card(label, result, "Latest"))
    scope = ", whole period" if cards else ""
    for name in described.cards:
        label = f"Median {part.subject}" if name == "Median" else name + scope
        cards.append(_card(label, described.overview, name))
    return [*cards, _card(part.noun, described.overview, "Rows")][:MOST_CARDS]


def _card(label: str, result: Computation, name: str) -> Kpi:
    column = result.columns.index(name)
    value, style = result.rows[0][column], result.formats.get(name)
    is_rounded = style and (style.percent or style.decimals is not None)
    if isinstance(value, float) and abs(value) >= 1 and not is_rounded:
        value = round(value, 0 if abs(value) >= 10_000 else 2)
    return Kpi(
        label=capitalise_first(label.removeprefix("The ")),
        value=shorten_figure(value, style) or format_cell(value, style, most_decimals=2),
        citation=Citation(evidence=result.key, cells=[(0, column)]),
    )


def _write_findings(parts: Sequence[Examined], findings: list[TableInsight]) -> Iterator[Block]:
    stepped = {(it.table, it.insight.measure) for it in findings if it.insight.kind == "break"}
    for number, (table, insight) in enumerate(findings, 1):
        yield _subheading(f"{number}. {insight.headline}", table, parts)
        # Where the further sentences stand on their own, the summary need not be repeated.
        has_detail = insight.has_detail or insight.kind in COMPARISONS
        is_summarised = number <= MOST_IN_SUMMARY and has_detail
        yield Paragraph(claims=insight.claims[is_summarised:])
        is_redrawn = insight.kind == "course" and (table, insight.measure) in stepped
        if insight.computation.figure and not is_redrawn:
            yield Chart(evidence=insight.computation.key)
    for part in parts:
        yield from _write_other_gaps(part, parts, findings)


def _write_other_gaps(
    part: Examined, parts: Sequence[Examined], findings: list[TableInsight]
) -> Iterator[Block]:
    told = [it.insight for it in findings if it.table == part.name and not it.insight.is_aside]
    for lead in [it for it in told if it.other_gaps][:1]:
        names = {it.about for it in told if it.measure == lead.measure}
        if gaps := [claim for name, claim in lead.other_gaps.items() if name not in names]:
            yield _subheading(f"Other gaps in {in_sentence(lead.compared)}", part.name, parts)
            yield Bullets(claims=gaps[:MOST_OTHER_GAPS])
            yield Commentary(text=OTHER_GAPS)


def _advice(findings: list[TableInsight]) -> Iterator[Block]:
    steps, numbered = [], [(number, it.insight) for number, it in enumerate(findings, 1)]
    focused = [(number, it) for number, it in numbered if it.focus]
    if focused := [it for it in focused if it[1].measure == focused[0][1].measure][:MOST_ACTIONS]:
        groups = join_items([f"{it.focus} (finding {number})" for number, it in focused])
        steps.append(
            f"To understand {in_sentence(focused[0][1].measure)}, look first where it is far above"
            f" the overall figure: {groups}."
        )
    # Findings of one kind would repeat one piece of advice, so the first speaks for all.
    kinds: dict[str, str] = {}
    for number, it in numbered:
        if it.action and not it.focus:
            kinds.setdefault(it.action.split()[0], f"{it.action[:-1]} (finding {number}).")
    if steps := [*steps, *kinds.values()][:MOST_ACTIONS]:
        yield Commentary(text="Suggested next steps.", steps=steps)


def _write_method(parts: Sequence[Examined], findings: list[TableInsight]) -> Iterator[Block]:
    for part in parts:
        described = part.description
        told = [it.insight for it in findings if it.table == part.name]
        tried = told or part.insights
        claims = next((list(it.asides) for it in tried if it.asides and not it.is_aside), [])
        claims += described.audit
        shows_measures = described.measures if len(told) < FEW_FINDINGS else None
        if len(parts) > 1 and (claims or shows_measures):
            yield Heading(text=part.name, level=2)
        if claims:
            yield Paragraph(claims=claims)
        if shows_measures:
            yield ResultTable(evidence=shows_measures.key)
    if any(it.insight.kind in COMPARISONS for it in findings):
        yield Commentary(text=NO_CAUSES)
