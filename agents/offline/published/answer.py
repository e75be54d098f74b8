"""One report from the person's tables and from published sources."""

import re
from dataclasses import replace
from itertools import groupby

from agents.draft import Block, Chart, Commentary, Draft, Heading, Paragraph, ResultTable
from agents.offline.data import answer_from_data
from agents.offline.published.benchmarks import Benchmark, OwnFigure, benchmarks, own_figure
from agents.offline.published.comparison import ComparisonParts
from agents.offline.published.gaps import (
    compute_gaps,
    gap_claim,
    is_converted,
    short_title,
    with_scope,
)
from agents.offline.web import answer_from_text
from agents.privacy import ask_approval
from agents.run import Run
from tools.analysis.plan import Measure, Plan, Term
from tools.errors import CitecrewError
from tools.evidence import Computation, Passage
from tools.web.records import Query

PLAIN_CHURN = re.compile(r"(?:our |my |the )?(?:customer )?churn rate", re.IGNORECASE)
LOST = re.compile(r"lost|cancel|churn", re.IGNORECASE)
AT_START = re.compile(r"start|begin|opening|^(active.)?(customers|subscribers)$", re.IGNORECASE)
MONEY = re.compile(r"mrr|arr|revenue", re.IGNORECASE)

NO_SOURCES = "Web search is off and no document is attached."
NOT_APPROVED = "The search was not approved."
NO_OWN = "Your own figure could not be computed, so only published sources are shown. {}"
NO_PUBLISHED = "Nothing published could be set beside it, so only your own data is shown. {}"
NO_SINGLE_FIGURE = "No gap is computed, since your result is not a single figure."
NO_FIGURE = "No gap is computed, since the sources give no figure for {} in a unit like yours."
NO_GAP = "No gap is computed to the {} of “{}”: {}."
FROM_ROWS = "Your table's rows are by {0}, so your figure is taken to be per {0}."
CONVERTED = "A figure for another period is first converted to yours, {}; the code shows how."
LIKE_FOR_LIKE = (
    "Unit, period and stated definition match for each gap shown. The sources may still cover other"
    " years or kinds of business than yours, or count in ways that they do not state."
)


def answer_from_both(run: Run, question: str, halves: ComparisonParts) -> Draft:
    plan = _churn_from_counts(run, halves)
    own_run = run.asking(analysis=plan.model_dump(mode="json")) if plan else run
    own = answer_from_data(own_run, halves.own)
    published = _find_published_figures(run, halves, own)
    return run.step("compare", Draft, lambda: _report(run, question, halves, own, published))


def _churn_from_counts(run: Run, halves: ComparisonParts) -> Plan | None:
    """Many tables give the customers at the start and those lost, and never say "churn rate"."""
    for table in run.tables if PLAIN_CHURN.fullmatch(halves.own) else []:
        numbers = [it for it in table.columns if it.type == "number"]
        counts = [it.name for it in numbers if it.whole and not MONEY.search(it.name)]
        lost, base = ([name for name in counts if cue.search(name)] for cue in (LOST, AT_START))
        has_rate = any(LOST.search(it.name) and not it.whole for it in numbers)
        if len(lost) == len(base) == 1 and lost != base and not has_rate:
            over = Term(aggregate="sum", column=base[0])
            rate = Measure(
                aggregate="sum", column=lost[0], over=over, percent=True, label="Churn rate"
            )
            return Plan(table=table.variable, measures=[rate])
    return None


def _find_published_figures(run: Run, halves: ComparisonParts, own: Draft) -> Draft:
    question = halves.published
    if not (run.may_search or run.documents or run.request.urls):
        return Draft(question=question, status="not_found", message=NO_SOURCES)
    if halves.needs_leader:
        leader = _leader(own)
        query: Query | None = Query(text=f"{leader} {question}".strip())
        if leader and query and run.may_search:
            query = ask_approval(run, query)
        if not (leader and query):
            return Draft(question=question, status="not_found", message=leader and NOT_APPROVED)
        question = query.text
    try:
        # The question stands alone, and is no follow-up to what the tables answered.
        return answer_from_text(replace(run, history=[]), question)
    except CitecrewError as error:
        return Draft(question=question, status="failed", message=str(error))


def _leader(own: Draft) -> str:
    rows = [item.rows[0] for item in own.computations if item.rows]
    return next((cell for row in rows for cell in row if isinstance(cell, str)), "")


def _report(
    run: Run, question: str, halves: ComparisonParts, own: Draft, published: Draft
) -> Draft:
    passages = [item for item in published.evidence if isinstance(item, Passage)]
    figure = own_figure(own, halves, run.tables) if own.claims and halves.measure else None
    found = benchmarks(figure, halves, passages) if halves.measure else []
    gaps = None
    if figure and (alike := [benchmark for benchmark in found if not benchmark.obstacle]):
        session = run.sandbox.session(run.folder, [])
        gaps = compute_gaps(figure, alike, halves.measure, session, run.context)

    # The table of gaps holds the person's figure too.
    blocks = [block for block in own.blocks if not (gaps and isinstance(block, ResultTable))]
    blocks += _set_beside(figure, found, gaps)
    notices, has_published = (
        own.notices + published.notices * (not found),
        found or published.claims,
    )
    if own.claims and has_published and halves.measure:
        blocks.append(Commentary(text=" ".join(_remarks(figure, found, halves))))
    if published.claims and not found:
        blocks += [Heading(text="What the sources say"), *published.blocks]
        notices += published.notices
    if not own.claims:
        notices.append(NO_OWN.format(own.message).strip())
    if not has_published:
        notices.append(NO_PUBLISHED.format(published.message).strip())
    if not (own.claims or has_published):
        return own.model_copy(update={"question": question, "notices": notices[-1:]})
    whole = own.claims and has_published and (gaps or not halves.compares)
    return own.model_copy(
        update={
            "question": question,
            "status": "answered" if whole else "partial",
            "title": "",
            "message": "",
            "choices": [],
            "blocks": blocks,
            # The person's own code comes last, since a follow-up builds on the last.
            "evidence": [*published.evidence, *filter(None, [gaps]), *own.evidence],
            "notices": list(dict.fromkeys(notices)),
            "skipped": published.skipped,
            "suggestions": own.suggestions or own.choices,
        }
    )


def _set_beside(
    figure: OwnFigure | None, found: list[Benchmark], gaps: Computation | None
) -> list[Block]:
    """Each source's own sentence, and then the gap to each figure in it."""
    blocks: list[Block] = []
    row = 0
    for sentence, group in groupby(found, lambda benchmark: benchmark.sentence):
        claims = [sentence.claim()]
        for benchmark in group:
            if figure and gaps and not benchmark.obstacle:
                row += 1
                claims.append(gap_claim(figure, benchmark, gaps, row))
        blocks.append(Paragraph(claims=claims))
    return blocks + ([Chart(evidence=gaps.key), ResultTable(evidence=gaps.key)] if gaps else [])


def _remarks(
    figure: OwnFigure | None, found: list[Benchmark], halves: ComparisonParts
) -> list[str]:
    if figure is None:
        return [NO_SINGLE_FIGURE]
    if not found:
        return [NO_FIGURE.format(halves.measure)]
    alike = [benchmark for benchmark in found if not benchmark.obstacle]
    remarks = []
    if figure.period_from_rows and any(benchmark.period for benchmark in found):
        remarks.append(FROM_ROWS.format(figure.period))
    if any(is_converted(figure, benchmark) for benchmark in alike):
        compounded = figure.quantity.kind == "percent"
        remarks.append(CONVERTED.format("by compounding" if compounded else "in proportion"))
    remarks += [
        NO_GAP.format(with_scope(it), short_title(it.sentence.passage.title), it.obstacle)
        for it in found
        if it.obstacle
    ]
    return remarks + [LIKE_FOR_LIKE] * bool(alike)
