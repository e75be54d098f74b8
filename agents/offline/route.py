"""Decide whether a question is for the tables, the documents or the web, or for several."""

import re
from functools import partial

from agents.offline.coder.role import ROLE as CODER
from agents.offline.published.comparison import ComparisonParts, halves_of, with_context
from agents.offline.researcher.role import STATE as RESEARCHER
from agents.run import Run
from agents.scope import ADDRESS
from tools.errors import CitecrewError
from tools.records import Record

WEB_REQUEST = re.compile(r"^\s*search the (web|internet)( for|:)\s*(?=\S)", re.IGNORECASE)
POINTS_AT_TEXT = re.compile(r"\b(pdf|document|report|article|page|paper|attached)\b", re.IGNORECASE)
NO_SUBJECT = re.compile(
    r"\W*(?:(?:and|but|so|ok|please|then|what|why|how|come|is|was|does|did|do|not"
    r"|(?:that|this|(?-i:[Ii]t))(?: mean)?|happen(?:ed)?|explain|tell|me|more|go|on|elaborate"
    r"|can|you|really|the|reason)\b\W*)+",
    re.IGNORECASE,
)
DRIVERS = "What drove the change in"
DOCUMENT_TABLES = "document tables"
"""The key in `Draft.state` of the tables that an answer took from pages or documents."""


class Route(Record):
    tables: bool = False
    search: bool = False
    asks_why: bool = False
    """About a table."""
    halves: ComparisonParts | None = None
    """Set if both the tables and published sources are needed."""
    offer_web: bool = False
    """The web was passed over for the person's own files, and is offered if they fall short."""


def web_choice(question: str) -> str:
    return f"Search the web for {question}"


def choose_route(run: Run) -> Route:
    request = run.request
    if request.code is not None or request.analysis is not None:
        if not run.tables:
            raise CitecrewError("There is no table to run this on; attach one first.")
        return Route(tables=True)

    if run.tables and _was_offered(run):
        return Route(tables=True)

    has_no_subject = bool(run.history and NO_SUBJECT.fullmatch(request.question))
    stays = has_no_subject and CODER in run.history[-1].state
    wants_drivers = request.question.lower().startswith(DRIVERS.lower())
    if run.tables and (stays or (wants_drivers and _names_the_tables(run))):
        return Route(tables=True, asks_why=True)

    may_search = request.web != "off"
    has_text = bool(request.urls) or any(not upload.tables for upload in run.uploads)
    question = WEB_REQUEST.sub("", request.question)
    wants_web = request.web == "on" or (may_search and question != request.question)
    points_at_text = has_text and bool(request.urls or POINTS_AT_TEXT.search(question))

    def both(halves: ComparisonParts) -> Route:
        return Route(halves=halves, search=wants_web or (may_search and not points_at_text))

    question = ADDRESS.sub("the page", question)
    if run.tables and (halves := halves_of(question, run.tables, wants_web or points_at_text)):
        return both(halves)
    if may_search and WEB_REQUEST.match(request.question):
        return Route(search=True)
    has_other = may_search or has_text
    if run.tables and (not has_other or (not has_no_subject and _is_for_the_tables(run, has_text))):
        if wants_web and (halves := with_context(question, run.tables)):
            return both(halves)
        return Route(
            tables=True,
            offer_web=may_search and (_looks_outside(run) or not _names_the_tables(run)),
        )
    if not has_other:
        raise CitecrewError("Web search is off and nothing is attached; turn it on or add a file.")
    search = request.web == "on" or (may_search and not has_text)
    return Route(search=search, offer_web=may_search and not search)


def _names_the_tables(run: Run) -> bool:
    from agents.offline.coder.builtin import concerns_tables

    return concerns_tables(run.request.question, run.tables, run.folder / "tables", run.history)


def _is_for_the_tables(run: Run, has_text: bool) -> bool:
    request = run.request
    if _names_the_tables(run):
        return True
    if has_text or request.web == "on":
        return False
    # An answer from the web would pass for one from the table, so it takes a sign to go there.
    if any(table.source in request.files for table in run.tables):
        return True
    return not _looks_outside(run) or _touches_the_tables(run)


def _looks_outside(run: Run) -> bool:
    """It has a name in it, or it comes after an answer from the web."""
    from tools.text.names import proper_names

    question = run.request.question
    is_after_the_web = bool(run.history) and RESEARCHER in run.history[-1].state
    return is_after_the_web or bool(proper_names(question, _language(question)))


def _touches_the_tables(run: Run) -> bool:
    from agents.offline.coder.builtin import touches_tables
    from agents.offline.data import compare_meanings

    likeness = partial(compare_meanings, run)
    return touches_tables(run.request.question, run.tables, run.folder / "tables", likeness)


def _was_offered(run: Run) -> bool:
    from agents.offline.coder.builtin import was_offered

    return was_offered(run.request.question, run.history)


def _language(question: str) -> str:
    from tools.text.language import detect_language

    return detect_language(question)
