"""The analyst's examination of a table: the brief's premise, its drivers, segments and trends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from agents.draft import Block, Bullets, Chart, Commentary, Draft, Heading, Paragraph
from agents.offline.analyst.premise import Premise, premise_of
from agents.offline.coder.role import DataQuestion
from agents.offline.grammar.reader import Reader
from agents.offline.grammar.state import DataContext
from agents.offline.investigation import VERDICTS, Verdict, merge_claims
from agents.presentation import blocks_for
from tools.analysis.insights.examine import examine
from tools.analysis.insights.insight import Insight, Kind
from tools.analysis.insights.metrics import metrics, numbers
from tools.analysis.plan import Filter, Measure, Plan
from tools.analysis.running import AnalysisResult, analyse
from tools.analysis.wording import join_items
from tools.database_table import DatabaseTable
from tools.errors import CitecrewError
from tools.evidence import Claim, Computation
from tools.tables.table import Table, without_repeats

MOST_INSIGHTS = 6
MOST_BREAKDOWNS = 3
MOST_ADVICE = 2
MOST_GROUPS = 30
OVER_TIME: tuple[Kind, ...] = ("break", "trend", "change", "shift")
ANY_MEASURE = ("outlier",)
PARTIAL = ("change", "shift", "concentration")
"""These test a part of a hypothesis, so they can confirm it but not refute it."""
NOT_TESTED = (
    "The statistical tests work on whole tables, so these differences within a part of one were"
    " not tested against chance."
)
CORRECTED = "A pattern counts as found only if it survives a correction for all the tests made."


def hypotheses_for(tables: Sequence[Table], topic: str) -> dict[str, tuple[Kind, ...]]:
    """What the profile gives reason to test, each with the kinds of insight that decide it."""
    table = _table_for(tables, topic)
    measure = next((metric.label for metric in metrics(table, topic)), "The number of rows")
    found: dict[str, tuple[Kind, ...]] = {}
    if premise := premise_of(topic):
        found[premise.statement] = ()
    if any(column.role == "date" for column in table.columns):
        found[f"{measure} changed over time by more than chance explains."] = OVER_TIME
        found[f"{measure} follows a season."] = ("season",)
    if _dimensions(table):
        found[f"{measure} differs between groups."] = ("segments", "concentration")
    if len(numbers(table)) > 1 and not table.series:
        found[f"{measure} goes with another measure."] = ("relationship",)
    found["A few extreme values stand apart from the rest."] = ("outlier",)
    return found


def examine_tables(asked: DataQuestion, brief: str, judges: bool = True) -> Draft:
    """Each finding stands under a heading, the answer to the brief first.

    If it `judges` hypotheses, a failed test that settles one is left for the table of verdicts.
    """
    analyser, chosen = asked.make_analyser(), _table_for(asked.tables, asked.question)
    table = analyser.fetch_whole(chosen)
    asked = replace(asked, tables=[table if it is chosen else it for it in asked.tables])
    insights = examine(table, asked.folder, asked.session, asked.context, asked.question)
    report = _Report(asked, table, insights)
    if premise := premise_of(asked.question):
        report.test(premise, is_assumed=premise.agrees_with(premise_of(brief)))
    measure = next((metric.label for metric in metrics(table, asked.question)), "")
    hypotheses = hypotheses_for(asked.tables, asked.question) if judges else {}
    for hypothesis, kinds in hypotheses.items():
        own = (it for it in report.insights if it.measure == measure or it.kind in ANY_MEASURE)
        deciding = (it for it in own if it.kind in kinds and (it.held or it.kind not in PARTIAL))
        if best := next(deciding, None):
            report.judge(hypothesis, best.held, best.claims[0], best.computation)
            report.evidence += best.computations
    report.tell(asks_why=premise is not None)
    draft = report.draft()
    return draft.model_copy(update={"evidence": [*analyser.queries, *draft.evidence]})


@dataclass
class _Report:
    asked: DataQuestion
    table: Table
    insights: list[Insight]
    blocks: list[Block] = field(default_factory=list)
    evidence: list[Computation] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    reading: str = ""
    untested: str = ""

    def test(self, premise: Premise, is_assumed: bool) -> None:
        try:
            plan = self._read(premise.question)
            overall = self._run(plan)
            change = next(filter(None, reversed(_changes(overall.computation))), 0)
        except CitecrewError as error:
            if is_assumed:
                self.untested = (
                    f"The tables could not answer “{premise.question}?” {error}"
                    " What follows is a general examination of them."
                )
            return
        held = change < 0 if premise.fell else change > 0
        lead, self.reading = overall.claims[-1], overall.reading
        self.judge(premise.statement, held, lead, overall.computation)
        if is_assumed and not held:
            denial = (
                f"The brief assumes that {premise.subject} {'fell' if premise.fell else 'rose'}"
            )
            lead = lead.model_copy(update={"text": f"{denial}, but that is not so. {lead.text}"})
        if plan.filters:
            # What is true of the whole table would pass for the answer about this part.
            self.insights.clear()
            self.notices.append(NOT_TESTED)
        in_time = [it for it in self.insights if it.kind in OVER_TIME]
        if in_time and not any(it.held for it in in_time):
            lead = merge_claims([lead, in_time[0].claims[0]])
            self.evidence.append(in_time[0].computation)
        self._add(overall, [lead])
        if held and not self._follow_driver(premise):
            fixed = {condition.column for condition in plan.filters}
            for name in [it for it in _dimensions(self.table) if it not in fixed][:MOST_BREAKDOWNS]:
                with suppress(CitecrewError):
                    parts = self._run(self._read(f"{premise.question} by {name}"))
                    self._add(parts, parts.claims[:: -1 if premise.fell else 1])

    def judge(self, hypothesis: str, held: bool, claim: Claim, evidence: Computation) -> None:
        verdict = Verdict(
            hypothesis=hypothesis, standing="held" if held else "failed", because=claim
        )
        self.verdicts.append(verdict)
        self.evidence.append(evidence)

    def tell(self, asks_why: bool) -> None:
        told = [it for it in self.insights if it.held and not (asks_why and it.kind == "forecast")]
        told.sort(key=lambda it: asks_why and it.kind not in OVER_TIME)
        for place, insight in enumerate(told[:MOST_INSIGHTS]):
            result = insight.computation
            self.blocks += [Heading(text=insight.headline or result.title)]
            self.blocks += [Paragraph(claims=insight.claims)]
            self.blocks += [Chart(evidence=result.key)] if result.figure else []
            if insight.action and place < MOST_ADVICE:
                self.blocks.append(Commentary(text=insight.action))
            self.evidence += insight.computations
        judged = [verdict.because for verdict in self.verdicts]
        failed = [it for it in self.insights if not it.held and it.claims[0] not in judged]
        if change := next((it for it in failed if it.kind == "change" and not self.verdicts), None):
            failed.remove(change)
            self.blocks += [Heading(text=change.computation.title), Paragraph(claims=change.claims)]
            self.blocks += [Chart(evidence=change.computation.key)] * bool(
                change.computation.figure
            )
            self.evidence.append(change.computation)
        if failed := [it for it in failed if it.is_tested][:MOST_INSIGHTS]:
            claims = [insight.claims[0] for insight in failed]
            self.blocks += [Heading(text="Looked for and not found"), Bullets(claims=claims)]
            self.evidence += [insight.computation for insight in failed]

    def draft(self) -> Draft:
        if not self.blocks:
            message = self.untested or "The table has too few rows or figures to examine."
            return Draft(question=self.asked.question, status="not_found", message=message)
        return Draft(
            question=self.asked.question,
            status="partial" if self.untested else "answered",
            message=self.untested,
            reading=f"{self.reading} {CORRECTED if self.insights else ''}".strip(),
            blocks=self.blocks,
            evidence=list({item.key: item for item in self.evidence}.values()),
            notices=self.notices,
            state={VERDICTS: [verdict.model_dump(mode="json") for verdict in self.verdicts]},
        )

    def _follow_driver(self, premise: Premise) -> bool:
        """Shows the group that the tests single out, over the periods that the brief means."""
        driver = next((it for it in self.insights if it.kind == "change" and it.held), None)
        if driver is None or not driver.about or "Column" not in driver.computation.columns:
            return False
        name = str(driver.computation.rows[0][driver.computation.columns.index("Column")])
        try:
            parts = self._run(self._read(f"{premise.question} by {name}"))
            changes = _changes(parts.computation)
        except CitecrewError:
            return False
        group = parts.computation.rows[changes.index((min if premise.fell else max)(changes))][0]
        if str(group) not in driver.about:
            return False
        self._add(parts, sorted(parts.claims, key=lambda claim: str(group) not in claim.text))
        [metric, *_] = metrics(self.table, self.asked.question)
        totals = [it.name for it in self.table.columns if it.name in metric.columns and it.additive]
        if len(totals) > 1:
            within = parts.plan.but(
                groups=[], order=None, filters=[Filter(column=name, values=[group])]
            )
            with suppress(CitecrewError):
                sums = [
                    self._run(within.but(measures=[Measure(aggregate="sum", column=total)]))
                    for total in totals
                ]
                claims = [claim for finding in sums for claim in finding.claims]
                heading = Heading(text=f"{join_items(totals).capitalize()} for {group}")
                self.blocks += [heading, Paragraph(claims=[merge_claims(claims)])]
                self.evidence += [finding.computation for finding in sums]
        return True

    def _read(self, question: str) -> Plan:
        plan = Reader([self.table], self.asked.folder, DataContext()).read(question).plan
        if plan is None or plan.kind not in ("compare", "growth"):
            raise CitecrewError("It names no measure that can be followed over time.")
        return plan

    def _run(self, plan: Plan) -> AnalysisResult:
        asked = self.asked
        finding = analyse(plan, asked.tables, asked.folder, asked.session, asked.context)
        if not finding.claims:
            raise CitecrewError("No rows fit it.")
        return finding

    def _add(self, finding: AnalysisResult, claims: list[Claim]) -> None:
        result = finding.computation
        self.blocks += [Heading(text=result.title), *blocks_for(result, claims)]
        self.evidence.append(result)
        self.notices += finding.notices


def _changes(result: Computation) -> list[float]:
    """One for each row, with nought where a row has nothing to be compared with."""
    column = result.columns.index("Change") if "Change" in result.columns else None
    cells = [] if column is None else [row[column] for row in result.rows]
    if not any(isinstance(cell, int | float) for cell in cells):
        raise CitecrewError("There are not two periods to compare.")
    return [cell if isinstance(cell, int | float) else 0 for cell in cells]


def _table_for(tables: Sequence[Table], topic: str) -> Table:
    """The largest of those that hold the measure named."""
    return max(
        without_repeats(list(tables)),
        key=lambda it: (
            metrics(it, topic) != metrics(it),
            it.derived_from is None,
            it.likely_rows if isinstance(it, DatabaseTable) else it.rows,
        ),
    )


def _dimensions(table: Table) -> list[str]:
    groups = [
        it for it in table.columns if it.role == "category" and 1 < it.distinct <= MOST_GROUPS
    ]
    return [column.name for column in groups[:MOST_INSIGHTS]]
