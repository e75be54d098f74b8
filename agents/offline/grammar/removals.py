"""The parts of the state that hold for the next question, each with the words that remove it."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.offline.grammar.placing.followups import drop_ranking, regroup_plan
from agents.offline.grammar.state import DataContext
from tools.analysis.plan import Measure, Plan
from tools.analysis.schema import Schema
from tools.analysis.wording import (
    filter_label,
    group_label,
    measure_label,
    ranking_label,
    side_label,
    year_label,
)
from tools.strings import capitalise_first
from tools.tables.table import Table


@dataclass(frozen=True)
class Removal:
    label: str
    request: str
    leaves: DataContext


def removals(state: DataContext, tables: Sequence[Table]) -> list[Removal]:
    found = []
    if state.plan:
        for kind, label, plan in _parts(state.plan, Schema(state.plan, tables)):
            pinned = [it.column for it in plan.filters if it.column in state.pinned]
            leaves = state.model_copy(update={"plan": plan, "pinned": pinned})
            found.append(Removal(capitalise_first(label), f"Remove the {kind} “{label}”", leaves))
    for name, meaning in state.definitions.items():
        kept = {other: it for other, it in state.definitions.items() if other != name}
        leaves = state.model_copy(update={"definitions": kept})
        found.append(
            Removal(f"“{name}” means {meaning}", f"Forget the definition of {name}", leaves)
        )
    if state.year_start > 1:
        leaves = state.model_copy(update={"year_start": 1})
        found.append(
            Removal(
                capitalise_first(year_label(state.year_start)), "Forget the fiscal year", leaves
            )
        )
    return found


def _parts(plan: Plan, schema: Schema) -> list[tuple[str, str, Plan]]:
    parts = [
        (
            "filter",
            filter_label(test, schema),
            plan.but(filters=[it for it in plan.filters if it is not test]),
        )
        for test in plan.filters
    ]
    for measure in plan.measures:
        others = [it for it in plan.measures if it is not measure] or [Measure()]
        if measure.but(label="") != Measure() or plan.measures[1:]:
            kind = "summary" if plan.kind == "difference" else plan.kind
            rest = plan.but(measures=others, having=[], tally=False, kind=kind)
            parts.append(("measure", measure_label(measure, schema), rest))
    for group in plan.groups:
        rest = regroup_plan(plan, [it for it in plan.groups if it is not group])
        parts.append(("grouping", f"by {group_label(group)}", rest))
    if plan.sides:
        label = " against ".join(side_label(side, schema) for side in reversed(plan.sides))
        parts.append(("comparison", label, plan.but(kind="summary", sides=[], relative=False)))
    if plan.limit or plan.having:
        parts.append(
            ("limit", ranking_label(plan) if plan.limit else "threshold", drop_ranking(plan))
        )
    return parts
