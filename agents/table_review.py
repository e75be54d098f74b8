"""A model corrects how a table was read and what it means, where code is unsure of either."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from agents.model.asking import ask, render_prompt
from agents.model.errors import UnusableReply
from agents.plan import DATA_KINDS, Step
from agents.run import Run
from agents.table_briefing import describe_tables
from tools.database_table import DatabaseTable
from tools.errors import CitecrewError
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.options import ColumnOptions, ReadOptions
from tools.tables.table import Aggregation, ColumnType, Table

MOST_TABLES = 3
MOST_CELLS = 20_000_000
"""A correction reads the file again, which for more would hold up the answer."""
MOST_NAMES = 300


class ColumnCorrection(BaseModel):
    name: str
    label: str = ""
    unit: str = ""
    aggregation: Aggregation | None = None
    type: ColumnType | None = None


class Correction(BaseModel):
    table: str
    header_row: int | None = Field(default=None, ge=0)
    not_data_rows: list[int] = Field(default_factory=list)
    summing_names: list[str] = Field(default_factory=list)
    keep_totals: bool = False
    row_is: str = ""
    named_by: str = ""
    main_measure: str = ""
    columns: list[ColumnCorrection] = Field(default_factory=list)


class Corrections(BaseModel):
    tables: list[Correction]


def review_tables(run: Run, steps: Sequence[Step] | None) -> None:
    """Those that the steps use, or with None all. The result is kept, so each is checked once."""
    on_data = [step for step in steps or () if step.kind in DATA_KINDS]
    files = [name for step in on_data for name in step.files]
    if (on_data or steps is None) and run.tables and run.settings.share_values and run.keeper:
        run.step("review the tables", bool, lambda: _review(run, files))
        run.uploads = run.keeper.uploads()


def _review(run: Run, files: Sequence[str]) -> bool:
    used = [it for it in run.tables if {it.source, it.variable, it.name} & set(files)]
    if not used and (run.request.executive or len(run.tables) <= MOST_TABLES):
        used = sorted(run.tables, key=lambda it: -it.rows)
    tables = [it for it in used if _is_in_doubt(it, run.request.executive)][:MOST_TABLES]
    if not (tables and run.model and run.keeper):
        return False
    run.context.progress("step", "Checking how the tables were read")
    shown = [(it, describe_tables([it], "", True), _list_names(it, run)) for it in tables]
    try:
        reply = ask(run.model, "analyst", render_prompt("tables", tables=shown), Corrections)
    except UnusableReply:
        return False
    said = {it.table.strip("`"): it for it in reply.tables}
    for table in tables:
        options = _as_options(said.get(table.variable, Correction(table="")), table)
        try:
            run.keeper.suggest(table, options)
        except CitecrewError:
            continue  # A correction that does not fit the file leaves the reading as it was.
        if changes := _list_changes(options):
            run.context.progress(
                "notice", f"The model corrected how {table.label} is read: {changes}."
            )
    return True


def _is_in_doubt(table: Table, is_for_a_report: bool) -> bool:
    """A question says what it is about, but a report has only the description to go by."""
    from tools.tables.measures import has_clear_lead

    if isinstance(table, DatabaseTable):
        return False
    if table.is_reviewed or table.parts or not 0 < table.rows * len(table.columns) <= MOST_CELLS:
        return False
    if table.is_reading_unsure or not is_for_a_report:
        return table.is_reading_unsure
    is_unsure = any(it.aggregation == "unsure" for it in table.columns)
    return is_unsure or bool(table.series) or not has_clear_lead(table)


def _list_names(table: Table, run: Run) -> list[str]:
    from tools.analysis.values import stored_values

    named = [it for it in table.named_by[:1] if table[it].type == "text" and table[it].role != "id"]
    if not named or table[named[0]].distinct > MOST_NAMES:
        return []
    return [it[:60] for it in stored_values(table, named[0], run.folder / TABLES_FOLDER) or ()]


def _as_options(said: Correction, table: Table) -> ReadOptions:
    """Only what fits the table: a wrong name must not cost the rest."""
    known, columns = {it.name: it for it in table.columns}, {}
    is_new_header = said.header_row not in (None, table.header_row)
    for it in (it for it in said.columns if it.name in known):
        kind = it.type or known[it.name].type
        columns[it.name] = ColumnOptions(
            type=kind if kind != known[it.name].type else None,
            aggregation=it.aggregation if kind == "number" else None,
            label=it.label[:80] or None,
            unit=it.unit[:30] or None if kind == "number" and not known[it.name].unit else None,
        )
    shown = {number for number, _ in table.edges}
    return ReadOptions(
        header_row=said.header_row if is_new_header else None,
        skip_rows=[it for it in said.not_data_rows if it in shown and it > table.header_row],
        skip_labels={name: said.summing_names for name in table.named_by[:1] if said.summing_names},
        keep_totals=said.keep_totals,
        row_is=said.row_is[:80] or None,
        named_by=said.named_by if said.named_by in known else None,
        main_measure=said.main_measure if said.main_measure in known else None,
        columns=columns,
    )


def _list_changes(options: ReadOptions) -> str:
    """Those that change the rows or the cells, which the reader must know of."""
    left_out = [f"row {it}" for it in options.skip_rows]
    left_out += [f"“{it}”" for labels in options.skip_labels.values() for it in labels]
    changes = [f"the names are in row {options.header_row}"] * bool(options.header_row)
    changes += ["it has no row of names"] * (options.header_row == 0)
    changes += [f"left out as totals or notes are {', '.join(left_out)}"] * bool(left_out)
    changes += ["rows that look like totals are kept"] * options.keep_totals
    # Noughts and ones say the same as no and yes.
    changes += [
        f"“{name}” is {it.type}"
        for name, it in options.columns.items()
        if it.type not in (None, "boolean")
    ]
    return "; ".join(changes)
