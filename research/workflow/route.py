"""Decide whether a question is for the tables, the documents or the web."""

import re
from typing import Literal

from pydantic import BaseModel

from agents.crew import UnusableReply, ask, prompt
from research.workflow.run import Run
from tools.errors import CitecrewError
from tools.records import Record

WEB_REQUEST = re.compile(r"^\s*search the (web|internet)( for|:)\s*(?=\S)", re.IGNORECASE)
ADDRESS = re.compile(r"https?://(?:[^\s<>\"()]|\([^\s<>\"()]*\))+", re.IGNORECASE)
COLUMNS_SHOWN = 40


class Route(Record):
    tables: bool = False
    search: bool = False
    offer_web: bool = False
    """The web was passed over for the person's own files, and is offered if they fall short."""


class _Choice(BaseModel):
    evidence: Literal["tables", "text"]


def web_choice(question: str) -> str:
    return f"Search the web for {question}"


def addresses_in(question: str) -> list[str]:
    return [address.rstrip(".,;:!?'") for address in ADDRESS.findall(question)]


def choose_route(run: Run) -> Route:
    request = run.request
    if request.code is not None or request.analysis is not None:
        if not run.tables:
            raise CitecrewError("There is no table to run this on; attach one first.")
        return Route(tables=True)

    may_search = request.web != "off"
    has_text = bool(request.urls) or any(not upload.tables for upload in run.uploads)
    if may_search and WEB_REQUEST.match(request.question):
        return Route(search=True)
    if run.tables and (not (may_search or has_text) or _is_for_tables(run, has_text)):
        return Route(tables=True, offer_web=may_search and not _names_the_tables(run))
    if not (may_search or has_text):
        raise CitecrewError("Web search is off and nothing is attached; turn it on or add a file.")
    search = request.web == "on" or (may_search and not has_text)
    return Route(search=search, offer_web=may_search and not search)


def _names_the_tables(run: Run) -> bool:
    from agents.coder.builtin import concerns_tables

    return concerns_tables(run.request.question, run.tables, run.folder / "tables", run.history)


def _is_for_tables(run: Run, has_text: bool) -> bool:
    if _names_the_tables(run):
        return True
    if run.request.urls or run.request.web == "on":
        return False
    if not has_text and any(table.source in run.request.files for table in run.tables):
        # An answer from the web would pass for an answer about the file just attached.
        return True
    if run.model is None:
        return False
    task = prompt(
        "choose_evidence",
        question=run.request.question,
        earlier=[draft.question for draft in run.history[-3:]],
        tables={t.name: [column.name for column in t.columns[:COLUMNS_SHOWN]] for t in run.tables},
    )
    try:
        return ask(run.model, "researcher", task, _Choice).evidence == "tables"
    except UnusableReply:
        return False
