"""Compiles a checked plan."""

from collections.abc import Callable

from tools.analysis.compiler import forecast, listings, measures, statistics
from tools.analysis.compiler.script import Script
from tools.analysis.plan import Kind, Plan
from tools.analysis.schema import Schema

WRITERS: dict[Kind, Callable[[Script], None]] = {
    "summary": measures.summary,
    "share": measures.summary,
    "growth": measures.summary,
    "compare": measures.compare,
    "rows": listings.rows,
    "values": listings.values,
    "columns": listings.columns,
    "correlation": statistics.correlation,
    "distribution": statistics.distribution,
    "outliers": statistics.outliers,
    "difference": statistics.difference,
    "forecast": forecast.forecast,
}


def compile_plan(plan: Plan, schema: Schema) -> Script:
    script = Script(plan, schema)
    WRITERS[plan.kind](script)
    return script
