"""From a question to a draft with a scripted model."""

import pytest

from tests.support.scripted_model import completion, scripted_model
from tests.support.small_web import small_web
from tests.support.texts import PAGES, Conversation, document, text_of
from tools.text.phrases import say

QUESTION = "How long is the main span of the Orrin Bridge?"
PLAN = {"shape": "factual", "queries": [{"text": "Orrin Bridge main span"}]}


def sentence(text, quote):
    return {"text": text, "sources": [{"evidence": 1, "quote": quote}]}


SPAN = sentence("Its main span is 840 metres.", "is 840 metres long")
AGREED = {"verdicts": [], "searches": []}
PEOPLE = sentence("Keldmouth has 58,000 people.", "population of 58,000")


@pytest.fixture
def crew(serve, home):
    return lambda *script, **options: Conversation(
        small_web(serve, PAGES), home, scripted_model(serve, *script), **options
    )


def test_a_fact_takes_three_calls_and_the_model_never_sees_an_address(crew):
    chat = crew(PLAN, {"sentences": [SPAN]}, AGREED)
    draft = chat.ask(QUESTION)
    assert (draft.status, draft.written_by, text_of(draft)) == ("answered", "crew", SPAN["text"])
    assert chat.said("search") == ["Orrin Bridge main span"]
    assert len(chat.model_site.prompts) == 3
    assert "http://" not in "".join(chat.model_site.prompts)


def test_a_model_that_only_rambles_leaves_the_work_to_the_built_in_roles(crew):
    chat = crew("Bridges are nice, see https://made-up.example.")
    draft = chat.ask(QUESTION)
    assert (draft.written_by, "840 metres" in text_of(draft)) == ("built-in", True)
    assert chat.said("notice") == [say("en", "researcher_fell_back")]
    assert "made-up" not in draft.model_dump_json()


def test_with_no_evidence_the_model_is_not_asked_to_write(crew):
    chat = crew({"queries": [{"text": "zebra stripes"}]})
    assert chat.ask("Why do zebras have stripes?").status == "not_found"
    assert len(chat.model_site.prompts) == 1


def test_what_the_writer_lacks_is_searched_for_and_written_in(crew):
    first = {"sentences": [SPAN], "unanswered": ["Keldmouth population"]}
    chat = crew(
        PLAN | {"parts": [QUESTION, "Keldmouth size?"]},
        first,
        AGREED,
        {"sentences": [SPAN, PEOPLE]},
        AGREED,
    )
    draft = chat.ask(f"{QUESTION} And how large is Keldmouth?")
    assert chat.said("search")[-1] == "Keldmouth population"
    assert (draft.status, len(draft.claims), len(chat.model_site.prompts)) == ("answered", 2, 5)


def test_the_analyst_criticises_an_overview_and_the_gap_is_searched(crew):
    plan = {"shape": "overview", "queries": [{"text": "Varnholm"}]}
    draft = {"sentences": [sentence("Varnholm is a port.", "is a port city")]}
    better = {"sentences": [*draft["sentences"], PEOPLE]}
    chat = crew(plan, draft, {"searches": ["Keldmouth market town"]}, better)
    assert "58,000" in text_of(chat.ask("Tell me about Varnholm and other towns"))
    assert "Varnholm is a port." in chat.model_site.prompts[2]


def test_a_word_from_an_upload_never_reaches_a_search(crew):
    memo = document("The Orrin Bridge will be sold to Zyxcorp.", "upload:memo.txt")
    chat = crew(PLAN, {"sentences": [SPAN], "unanswered": ["Who owns Zyxcorp?"]}, documents=[memo])
    chat.ask(QUESTION, web="on")
    assert chat.said("search") == ["Orrin Bridge main span"]


def test_only_one_clarifying_question_is_put(crew):
    doubt = {"clarify": {"question": "Which bridge?", "choices": ["Orrin", "Keld"]}}
    chat = crew(doubt, PLAN | doubt | {"question": QUESTION}, {"sentences": [SPAN]})
    asking = chat.ask("How long is the bridge?")
    assert (asking.status, asking.choices) == ("needs_input", ["Orrin", "Keld"])
    draft = chat.ask("Orrin")
    assert (draft.status, draft.reading) == ("answered", QUESTION)
    assert "Which bridge?" in chat.model_site.prompts[1]


def test_the_writer_is_told_the_language_of_the_question(crew):
    chat = crew(PLAN, {"sentences": [sentence("Sie misst 840 Meter.", "is 840 metres long")]})
    draft = chat.ask("Wie lang ist die Orrin Bridge?")
    assert (draft.language, text_of(draft)) == ("de", "Sie misst 840 Meter.")
    assert 'code "de"' in chat.model_site.prompts[1]


def test_at_deep_depth_the_researcher_searches_and_reads_with_its_own_tools(crew):
    studied = sentence("She studied at Drammel Polytechnic.", "at Drammel Polytechnic")
    chat = crew(
        PLAN,
        completion(tool_calls=[("search_web", {"query": "Tolvik mathematics"})]),
        completion(tool_calls=[("read_result", {"number": 1}), ("read_result", {"number": 40})]),
        {"done": True},
        {"sentences": [studied]},
    )
    draft = chat.ask("Where did the designer of the Orrin Bridge study?", depth="deep")
    assert "Drammel Polytechnic" in chat.model_site.prompts[3]
    assert "No result has that number." in chat.model_site.prompts[3]
    assert text_of(draft) == studied["text"]
