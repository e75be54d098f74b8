"""Runs the code that the person wrote or edited, exactly as it stands."""

from agents.code_review import may_run_code, open_session
from agents.databases import find_database_for, run_sql
from agents.draft import Draft, computations_in
from agents.presentation import blocks_for, with_formats
from agents.run import Run
from tools.errors import CitecrewError
from tools.sandbox.errors import CodeError

NOT_HERE = (
    "This shared deployment cannot confine code, so it runs typed analyses only, and no code"
    " written by a model or a visitor; ask in words instead."
)
TITLE = "Result of your code"


def run_own_code(run: Run, question: str, code: str) -> Draft:
    database = find_database_for(run, code)
    if not (database or may_run_code(run)):
        raise CitecrewError(NOT_HERE)
    try:
        # The person is watching and can press Stop, so the longer limit applies to any modelling.
        long = "sklearn" in code or "statsmodels" in code
        session = open_session(run, question)
        computation = (
            run_sql(run, session, database, code, "answer", TITLE)
            if database
            else session.run(code, run.context, title=TITLE, long=long)
        )
    except CodeError as error:
        return Draft(question=question, status="failed", message=str(error))
    computation = with_formats(computation, run.tables, units={})
    edited = computations_in(run.history)[-1:]
    same = {
        name: style
        for earlier in edited
        if earlier.columns == computation.columns
        for name, style in earlier.formats.items()
        if not style.percent
    }
    computation = computation.model_copy(update={"formats": computation.formats | same})
    earlier = {it.key: it for it in computations_in(run.history) if it.query}
    queries = [earlier[key] for key in computation.builds_on if key in earlier]
    return Draft(
        question=question,
        status="answered",
        title=TITLE,
        reading="Your code was run as written.",
        blocks=blocks_for(computation),
        evidence=[*queries, computation],
    )
