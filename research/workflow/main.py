"""From a question to a draft: choose the evidence that can answer it, and follow that path."""

from dataclasses import replace

from agents.draft import Draft
from research.workflow.reviewing import reviewed
from research.workflow.route import WEB_REQUEST, Route, addresses_in, choose_route, web_choice
from research.workflow.run import Run


def answer(run: Run) -> Draft:
    request = run.request
    if request.check is not None:
        from research.workflow.check_document import check_document

        return check_document(run, request.check)

    urls = list(dict.fromkeys(request.urls + addresses_in(request.question)))
    run = replace(run, request=request.model_copy(update={"urls": urls}))
    return reviewed(run, _answer_one)


def _answer_one(run: Run, question: str) -> Draft:
    run = run.asking(question=question)
    route = run.step("choose the evidence", Route, lambda: choose_route(run))
    question = WEB_REQUEST.sub("", question)

    # Each path is imported only when taken: they need different, and large, libraries.
    if route.tables:
        from research.workflow.data import answer_from_data

        draft = answer_from_data(run, question)
    else:
        from research.workflow.web import answer_from_text

        draft = answer_from_text(replace(run, may_search=route.search), question)

    if route.offer_web and draft.status in ("not_found", "needs_input"):
        return draft.model_copy(update={"choices": [*draft.choices, web_choice(question)]})
    return draft
