"""The data coder with no model: a question becomes a typed plan, and the plan pandas code."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import JsonValue, ValidationError

from agents.draft import Commentary, ContextItem, Draft, ResultTable, Status, computations_in
from agents.offline.coder.readings import find_near_names, find_readings
from agents.offline.coder.role import CONTROLS, ROLE, DataQuestion, Likeness
from agents.offline.coder.suggestions import (
    answerable,
    next_questions,
    opening_questions,
)
from agents.offline.grammar.choice import OpenChoice
from agents.offline.grammar.leaders import leaders_of
from agents.offline.grammar.reader import LONGEST_QUESTION, Reader, Reading, Unconfirmed
from agents.offline.grammar.removals import removals
from agents.offline.grammar.state import DataContext
from agents.offline.grammar.tokens import Sentence, Token
from agents.presentation import blocks_for
from tools.analysis.plan import Filter, Plan
from tools.analysis.schema import Schema
from tools.analysis.validation import plan_from_json
from tools.analysis.wording import conditions, join_items, lapsed_filter
from tools.database_table import DatabaseTable
from tools.databases.database import Unreachable
from tools.databases.facts import with_current_dates
from tools.errors import CitecrewError
from tools.strings import capitalise_first
from tools.tables.table import Table

OWN_DATA = re.compile(
    r"\b(we|our|(this|the|my|these) (data|dataset|file|table|spreadsheet|sheet|csv|numbers))\b",
    re.IGNORECASE,
)
BARE_FOLLOW_UP = re.compile(
    r"(and |but )?(why( not| is (that|this|it))?|how come|how so|explain( that| this| why)?"
    r"|tell me more|what does (that|this|it) mean|are you sure|is that (good|bad|right|normal))",
    re.IGNORECASE,
)
ONLY_PROFILED = (
    "With no model, a question can name only the values in a database's profile, which may be old"
    " or of a sample. The database may hold others; filter on one with the controls, or write SQL."
)
WEIGHTS = dict.fromkeys(["num", "cat", "date", "flag", "entity", "measure", "ambiguous"], 1.0)
WEIGHTS |= dict.fromkeys(["value", "agg", "by", "op"], 0.4)


def answer(asked: DataQuestion) -> Draft:
    reader = Reader(asked.tables, asked.folder, _recall(asked.history))
    try:
        reading = _read_by_todays_dates(asked, reader)
        if reading.plan is None:
            return _acknowledge_definition(asked, reading)
        return _answer_plan(asked, reading.plan, reading)
    except Unreachable:
        raise
    except CitecrewError as fault:
        return _decline_question(asked, reader, fault)


def answer_plan(asked: DataQuestion, plan_json: Mapping[str, JsonValue]) -> Draft:
    """Run a plan that a person or a model filled in. A faulty one raises `CitecrewError`."""
    state = _recall(asked.history)
    plan = plan_from_json({"year_start": state.year_start, **plan_json})
    return _answer_plan(asked, plan, Reading(state.model_copy(update={"pinned": []}), plan))


def concerns_tables(
    question: str, tables: Sequence[Table], folder: Path, history: Sequence[Draft]
) -> bool:
    """Whether this is about the uploaded data. `folder` holds the Parquet files."""
    is_after_data = bool(history) and ROLE in history[-1].state
    if is_after_data and BARE_FOLLOW_UP.fullmatch(question.strip(" ?.!")):
        return True
    reader = Reader(tables, folder, _recall(history).clear_offers())
    try:
        readings = [reader.tokens(question, catalog) for catalog in reader.catalogs()]
    except CitecrewError:
        # Only a definition of the person's own can fail so early.
        return True
    try:
        reader.read(question)
    except OpenChoice:
        return True
    except CitecrewError:
        extra = bool(OWN_DATA.search(question)) + 0.5 * is_after_data
        return any(_fit(tokens) + extra > 0.45 for tokens in readings)
    # After an answer from the web, "and in 2024?" follows that answer up.
    is_only_a_date = {token.kind for token in readings[0]} <= {"period", "again", "end"}
    return is_after_data or not history or not is_only_a_date


def was_offered(question: str, history: Sequence[Draft]) -> bool:
    return question in _recall(history).readings


def touches_tables(
    question: str, tables: Sequence[Table], folder: Path, likeness: Likeness
) -> bool:
    """Whether any word of it is one of the tables' names or values, or close to one in meaning."""
    reader = Reader(tables, folder, DataContext())
    for catalog in reader.catalogs():
        tokens = Sentence(reader.tokens(question, catalog))
        if tokens.find("num cat date flag entity value ambiguous"):
            return True
        common = [it.text for it in tokens.find("unknown") if it.text.islower()]
        if any(find_near_names(word, catalog, likeness) for word in common):
            return True
    return False


def suggested_questions(table: Table) -> list[str]:
    return answerable(opening_questions(table), Reader([table], None, DataContext()), most=5)


def _read_by_todays_dates(asked: DataQuestion, reader: Reader) -> Reading:
    """A period is placed by the data's range of dates, which a database's profile may not have."""
    if not any(isinstance(it, DatabaseTable) for it in reader.tables):
        return reader.read(asked.question)
    try:
        reading = reader.read(asked.question)
        if reading.plan is None:
            return reading
        schema = Schema(reading.plan, asked.tables)
        names = [it.column for it in reading.plan.conditions]
    except CitecrewError:
        catalog = max(reader.catalogs(), key=lambda it: _fit(reader.tokens(asked.question, it)))
        if all(it.kind != "period" for it in reader.tokens(asked.question, catalog)):
            raise
        schema = Schema(catalog.base, asked.tables)
        names = list(schema.columns)
    tables = with_current_dates(schema, names, asked.open_database, asked.context)
    return Reader(tables, asked.folder, _recall(asked.history)).read(asked.question)


def _fit(tokens: list[Token]) -> float:
    """What the table knows of the question, less what it does not. A strange name counts double."""
    strange = [it for it in tokens if it.kind == "unknown" and it.text.isalpha()]
    names = [it for it in strange if it.start and it.text[0].isupper()]
    return sum(WEIGHTS.get(token.kind, 0) for token in tokens) - 0.7 * len(strange) - len(names)


def _recall(history: Sequence[Draft]) -> DataContext:
    last = max((place for place, draft in enumerate(history) if ROLE in draft.state), default=-1)
    try:
        state = DataContext.model_validate(history[last].state[ROLE] if last >= 0 else {})
    except ValidationError:
        return DataContext()
    # Other code may have changed any filter since, so only the definitions still hold.
    is_stale = any(item.inputs for item in computations_in(history[last + 1 :]))
    return (
        DataContext(definitions=state.definitions, year_start=state.year_start)
        if is_stale
        else state
    )


def _draft(asked: DataQuestion, status: Status, state: DataContext) -> Draft:
    return Draft(
        question=asked.question,
        status=status,
        context=[
            ContextItem(label=it.label, removal=it.request) for it in removals(state, asked.tables)
        ],
        state={ROLE: state.model_dump(mode="json", exclude_defaults=True)},
    )


def _decline_question(asked: DataQuestion, reader: Reader, fault: CitecrewError) -> Draft:
    # A follow-up to a follow-up must not skip the question that was first declined either.
    declined = reader.state.declined if isinstance(fault, Unconfirmed) else asked.question
    reader.state = reader.state.clear_offers()
    readings: dict[str, Plan] = {}
    if isinstance(fault, OpenChoice):
        choices = fault.questions
    else:
        readings = find_readings(asked.question, reader, asked.likeness)
        openings = (it for table in reversed(reader.tables) for it in opening_questions(table))
        choices = list(readings) or answerable(openings, reader, most=3)
    update = {"declined": declined[:LONGEST_QUESTION], "offered": choices, "readings": readings}
    draft = _draft(asked, "needs_input", reader.state.model_copy(update=update))
    filled = {CONTROLS: _fill_controls(next(iter(readings.values())))} if readings else {}
    is_connected = any(isinstance(it, DatabaseTable) for it in reader.tables)
    draft = draft.model_copy(update={"notices": [ONLY_PROFILED] * is_connected})
    return draft.model_copy(
        update={"message": str(fault), "choices": choices, "state": draft.state | filled}
    )


def _fill_controls(plan: Plan) -> dict[str, JsonValue]:
    """As much of the plan as the controls can hold, by the names of `plan_from_controls`."""
    controls: dict[str, JsonValue] = {"table": plan.table}
    for measure in [it for it in plan.measures if it.column][:1]:
        controls |= {"measure": measure.column, "aggregate": measure.aggregate}
    for group in plan.groups:
        controls |= {"grain": group.grain} if group.grain else {"group": group.column}
    for test in [it for it in plan.filters if len(it.values) == 1 and not it.negate][:1]:
        value = str(test.values[0])
        controls |= {"filter_column": test.column, "filter_test": test.test, "filter_value": value}
    return controls | {"top": plan.limit if plan.order == "descending" else None}


def _acknowledge_definition(asked: DataQuestion, reading: Reading) -> Draft:
    note = f"From now on, {join_items(reading.noted)}."
    reader = Reader(asked.tables, asked.folder, reading.state.clear_offers())
    again = ["Show that again"] if reading.state.plan else []
    offered = [*again, *answerable(opening_questions(reader.tables[-1]), reader, most=3)]
    return _draft(asked, "answered", reader.state).model_copy(
        update={
            "reading": "As a definition.",
            "blocks": [Commentary(text=note)],
            "suggestions": offered,
        }
    )


def _answer_plan(asked: DataQuestion, plan: Plan, reading: Reading) -> Draft:
    analyser = asked.make_analyser()
    finding = analyser.analyse(plan)
    plan, computation = finding.plan, finding.computation
    schema = Schema(plan, asked.tables)
    leaders = leaders_of(plan, computation)
    state = reading.state.clear_offers().model_copy(update={"plan": plan, "leaders": leaders})
    draft = _draft(asked, "answered" if finding.claims else "not_found", state)
    told = " ".join(
        [finding.reading, *(f"{capitalise_first(guess)}." for guess in reading.guesses)]
    )
    notices = [*finding.notices, *(f"From now on, {note}." for note in reading.noted)]
    notices += [lapsed_filter(test, schema.table) for test in reading.lapsed]
    draft = draft.model_copy(
        update={"reading": told, "evidence": [*analyser.queries, computation], "notices": notices}
    )
    if not finding.claims:
        where = f" where {conditions(plan.filters, schema)}" if plan.filters else ""
        message = f"Nothing{where} fits the question; remove a condition or widen it."
        choices = [
            it.removal
            for it in draft.context
            if it.removal.startswith(("Remove the filter", "Remove the limit"))
        ]
        return draft.model_copy(update={"message": message, "choices": choices})
    blocks, evidence = blocks_for(computation, finding.claims), [computation]
    if plan.kind == "outliers" and not plan.groups and computation.rows[0][1]:
        outlying = [*plan.filters, Filter(column=plan.columns[0], test="outlier")]
        evidence.append(
            analyser.analyse(
                plan.but(kind="rows", filters=outlying, order="descending")
            ).computation
        )
        blocks.append(ResultTable(evidence=evidence[-1].key))
    if plan.style.chart not in (None, "none") and not computation.figure:
        notices.append("This result has nothing to chart; group it by something first.")
    suggestions = answerable(
        next_questions(plan, schema), Reader(asked.tables, asked.folder, state)
    )
    return draft.model_copy(
        update={
            "blocks": blocks,
            "evidence": [*analyser.queries, *evidence],
            "notices": notices,
            "suggestions": suggestions,
        }
    )
