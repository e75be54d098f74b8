"""The one way in: choose the evidence that can answer a question, and follow that path."""

from dataclasses import replace

from agents.databases import examine_with_databases
from agents.decisions import follow_with_review
from agents.draft import Draft
from agents.offline.route import DOCUMENT_TABLES, WEB_REQUEST, Route, choose_route, web_choice
from agents.run import Run


def answer_offline(run: Run) -> Draft:
    run, request = replace(run, model=None), run.request
    if request.executive:
        from agents.offline.executive.report import executive_report

        return examine_with_databases(run, executive_report)
    if request.depth == "deep" and request.code is None and request.analysis is None:
        from agents.offline.deep.stages import investigate

        if draft := investigate(replace(run)):
            return draft
        run = run.asking(depth="standard")
    return follow_with_review(run, _answer_one)


def _answer_one(run: Run, question: str) -> Draft:
    run = run.asking(question=question)
    # Each path is imported only when taken: they need different, and large, libraries.
    if run.history and DOCUMENT_TABLES in run.history[-1].state:
        from agents.offline.document_tables import follow_up

        if went_on := follow_up(run, question):
            return went_on
    route = run.step("choose the evidence", Route, lambda: choose_route(run))
    question = WEB_REQUEST.sub("", question)
    draft = _follow(replace(run, may_search=route.search), question, route)

    if route.offer_web and draft.status in ("not_found", "needs_input"):
        return draft.model_copy(update={"choices": [*draft.choices, web_choice(question)]})
    return draft


def _follow(run: Run, question: str, route: Route) -> Draft:
    if route.asks_why:
        from agents.offline.reasons import reasons

        return reasons(run, question)
    if route.halves:
        from agents.offline.published.answer import answer_from_both

        return answer_from_both(run, question, route.halves)
    if not route.tables or run.documents or run.request.urls:
        from agents.offline.document_tables import from_tables_at_hand, from_tables_found

        if draft := from_tables_at_hand(run, question, route):
            return draft
    if route.tables:
        from agents.offline.data import answer_from_data

        return answer_from_data(run, question)

    from agents.offline.web import answer_from_text

    draft = answer_from_text(run, question)
    return (route.search and from_tables_found(run, question, draft)) or draft
