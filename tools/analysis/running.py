"""Runs a plan: checks it, compiles it, runs it in the sandbox and words what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.analysis.compiler.loading import is_large
from tools.analysis.compiler.program import compile_plan
from tools.analysis.compiler.script import Script
from tools.analysis.periods import like_for_like, partial_periods
from tools.analysis.plan import Kind, Plan
from tools.analysis.schema import Schema
from tools.analysis.takeaways import listings, measures, statistics
from tools.analysis.takeaways.sentences import Result
from tools.analysis.validation import check_plan
from tools.analysis.wording import join_items, reading, scope, title
from tools.context import RunContext
from tools.evidence import Claim, Computation
from tools.sandbox.session import Session
from tools.tables.table import Table

TAKEAWAYS: dict[Kind, Callable[[Result], list[Claim]]] = {
    "summary": measures.summary,
    "share": measures.summary,
    "growth": measures.growth,
    "compare": measures.compare,
    "rows": listings.rows,
    "values": listings.values,
    "columns": listings.columns,
    "correlation": statistics.correlation,
    "distribution": statistics.distribution,
    "outliers": statistics.outliers,
    "difference": statistics.difference,
    "forecast": statistics.forecast,
}


@dataclass(frozen=True)
class AnalysisResult:
    plan: Plan
    """As checked against the tables."""
    reading: str
    computation: Computation
    claims: list[Claim]
    """The takeaway. Empty if no row passed the filters."""
    notices: list[str]


def analyse(
    plan: Plan, tables: Sequence[Table], folder: Path, session: Session, context: RunContext
) -> AnalysisResult:
    """`folder` holds the tables' Parquet files. A plan that cannot run raises `CitecrewError`."""
    plan = check_plan(plan, tables, folder)
    schema = Schema(plan, tables)
    alike, notices = like_for_like(plan, schema)
    script = compile_plan(alike, schema)
    computation = session.run(
        script.code,
        context,
        title=title(alike, schema) + scope(plan, schema),
        long=is_large(schema.table),
    )
    if plan.pivot:
        script.formats |= dict.fromkeys(computation.columns[1:], script.formats[script.labels[0]])
    formats = {name: script.formats[name] for name in computation.columns if name in script.formats}
    computation = computation.model_copy(
        update={"formats": formats, "rows_available": schema.table.rows}
    )
    is_count = (
        plan.kind == "summary"
        and not plan.groups
        and all(
            measure.aggregate in ("count", "distinct") and not measure.over
            for measure in plan.measures
        )
    )
    has_answer = computation.rows and (computation.rows_used or is_count)
    claims = TAKEAWAYS[plan.kind](Result(computation, script)) if has_answer else []
    return AnalysisResult(
        plan,
        reading(alike, schema),
        computation,
        claims,
        notices + list_caveats(script, computation),
    )


def list_caveats(script: Script, computation: Computation) -> list[str]:
    plan, schema = script.plan, script.schema
    notices = []
    is_total = bool(plan.measures) and plan.measures[0].adds_up
    is_set_aside = plan.kind == "forecast" or (
        is_total and (plan.kind == "growth" or (plan.order == "ascending" and plan.limit))
    )
    for label, span in partial_periods(plan, schema).items():
        ending = ", so it is left out of the comparison" if is_set_aside else ""
        notices.append(f"{label} is incomplete: it covers only {span}{ending}.")
    if script.skipped and computation.rows_used != computation.rows_available:
        notices.append(f"Any row with no {join_items(script.skipped, 'or')} is left out.")
    for column in (schema[name] for name in dict.fromkeys(it.column for it in plan.terms) if name):
        if column.odd_cells and column.type == "number":
            notices.append(
                f"Cells of {column.name} that are not numbers are left out: {column.odd_cells}."
            )
    return notices
