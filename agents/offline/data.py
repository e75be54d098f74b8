"""From a question about the tables to a draft."""

from collections.abc import Sequence
from functools import partial

from agents.code_review import open_session
from agents.draft import Draft
from agents.offline.coder import builtin
from agents.offline.coder.role import DataQuestion
from agents.own_code import run_own_code
from agents.run import Run
from tools.sandbox.conventions import TABLES_FOLDER


def data_question(run: Run, question: str) -> DataQuestion:
    return DataQuestion(
        question=question,
        tables=run.tables,
        folder=run.folder / TABLES_FOLDER,
        session=open_session(run, question),
        history=run.history,
        context=run.context,
        likeness=partial(compare_meanings, run),
        open_database=run.services.database,
    )


def compare_meanings(run: Run, words: str, texts: Sequence[str]) -> list[float]:
    return list(run.ranker.compare(words, texts, run.context))


def answer_from_data(run: Run, question: str) -> Draft:
    code, analysis = run.request.code, run.request.analysis
    if code is not None:
        return run.step("run your code", Draft, lambda: run_own_code(run, question, code))
    asked = data_question(run, question)
    if analysis is not None:
        return run.step("run your analysis", Draft, lambda: builtin.answer_plan(asked, analysis))
    return run.step("analyse the data", Draft, lambda: builtin.answer(asked))
