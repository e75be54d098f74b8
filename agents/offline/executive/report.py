"""The executive report: examines the attached tables with no question asked."""

from functools import partial

from agents.draft import Draft
from agents.offline.executive.findings import Examined
from agents.offline.executive.sections import report_draft
from agents.run import Run
from tools.analysis.insights.description import describe
from tools.analysis.insights.examine import examine_study
from tools.analysis.insights.metrics import is_clear_lead, numbers, plural_noun
from tools.analysis.insights.study import Study
from tools.errors import CitecrewError
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.notes import for_a_reader
from tools.tables.table import Table, without_repeats

MOST_TABLES = 6
MOST_NOTES = 4


def executive_report(run: Run) -> Draft:
    tables, notices = _choose_tables(run)
    run.sandbox.warm_up()
    parts = [
        run.step(f"examine {table.variable}", Examined, partial(_examine_table, run, table))
        for table in tables
    ]
    draft = report_draft(run.request.question, parts)
    return draft.model_copy(update={"notices": notices})


def _choose_tables(run: Run) -> tuple[list[Table], list[str]]:
    """The largest tables, and notices of what is left out."""
    reshaped = {table.derived_from for table in run.tables}
    tables = [it for it in without_repeats(run.tables) if it.variable not in reshaped]
    if not tables:
        raise CitecrewError(
            "The executive report needs a table; attach a CSV, Excel, JSON or Parquet file."
        )
    tables = sorted((it for it in tables if it.rows), key=lambda it: -it.rows) or tables[:1]
    notices = [
        f"{it.name} holds no table, so it is left out." for it in run.uploads if not it.tables
    ]
    notices += [
        f"How {it.name} was read: {' '.join(notes[:MOST_NOTES])}"
        for it in tables[:MOST_TABLES]
        if (notes := for_a_reader(it.notes))
    ]
    if left := len(tables[MOST_TABLES:]):
        notices.append(
            f"Only the {MOST_TABLES} longest tables were examined; attach the other {left} on"
            " their own for a report on them."
        )
    return tables[:MOST_TABLES], notices


def _examine_table(run: Run, table: Table) -> Examined:
    run.context.progress("step", f"Examining {table.name}")
    session = run.sandbox.session(run.folder, run.tables)
    study = Study(table, run.folder / TABLES_FOLDER, session, run.context)
    return Examined(
        name=table.name,
        description=describe(study),
        insights=examine_study(study),
        has_clear_lead=any(is_clear_lead(it, table) for it in study.metrics()[:1]),
        is_lead_guessed=study.is_lead_guessed,
        is_series=table.series is not None,
        is_followed=table.series is not None or all(it.is_total for it in study.metrics()[:1]),
        subject=next((it.name for it in study.metrics()), ""),
        measures={it.label: it.name for it in study.metrics() if it.name},
        numbers=[it.short_name for it in numbers(table)],
        noun=plural_noun(table),
        has_named_rows=any(table[name].role != "id" for name in table.named_by),
    )
