"""What the built-in roles can do when asked "why?" about a table."""

from agents.draft import Draft
from agents.offline.analyst.examination import examine_tables
from agents.offline.coder.role import ROLE
from agents.offline.data import data_question
from agents.offline.grammar.state import DataContext
from agents.offline.route import DRIVERS
from agents.run import Run

NO_CAUSES = "The table shows what happened, not why."
WITH_DRIVERS = f"{NO_CAUSES} It can show which groups drove the latest change."
WITHOUT_DRIVERS = f"{NO_CAUSES} Break the figure down by a column, or compare two groups."
NEEDS_A_MODEL = "A model would look for causes: set OPENAI_API_KEY, or another provider's key."


def reasons(run: Run, question: str) -> Draft:
    """Either draft keeps the last answer's state, so that the next follow-up builds on that."""
    last = run.history[-1] if run.history else Draft(question="", status="answered")
    kept = {"context": last.context, "state": last.state} if ROLE in last.state else {}
    if question.lower().startswith(DRIVERS.lower()):
        asked = data_question(run, question)
        return run.step(
            "examine", Draft, lambda: examine_tables(asked, question, judges=False)
        ).model_copy(update=kept)
    plan = DataContext.model_validate(last.state.get(ROLE, {})).plan
    tables = [table for table in run.tables if plan and table.variable == plan.table]
    dated = any(column.role == "date" for table in tables for column in table.columns)
    columns = [term.column for term in plan.terms if term.column] if plan and dated else []
    return Draft(
        question=question,
        status="needs_input",
        message=WITH_DRIVERS if columns else WITHOUT_DRIVERS,
        notices=[NEEDS_A_MODEL],
        choices=[f"{DRIVERS} {columns[0]}?"] if columns else last.suggestions or last.choices,
    ).model_copy(update=kept)
