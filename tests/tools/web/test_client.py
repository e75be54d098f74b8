import pytest

from harness.small_web import small_web
from tools.context import RunContext
from tools.errors import CitecrewError

PAGES = {
    "Eiffel Tower": ["The Eiffel Tower is 330 metres tall.", "It opened in 1889."],
    "Big Ben": ["Big Ben hangs in a tower in London."],
    "Otters": ["Otters eat fish."],
}


def test_a_search_finds_pages_that_are_then_read_in_order(serve, make_web, search):
    web, events = make_web(searxng_url=small_web(serve, PAGES).url), []
    run = RunContext(emit=events.append)
    found = search(web, "How tall is the Eiffel Tower?", run)
    reading = web.read(found.hits, run, 20)
    assert [document.title for document in reading.documents] == ["Eiffel Tower", "Big Ben"]
    assert reading.documents[0].text.splitlines() == PAGES["Eiffel Tower"]
    assert [event.kind for event in events] == ["search", "page", "page"]
    assert {event.url for event in events[1:]} == {hit.url for hit in found.hits}


def test_an_unknown_source_is_refused_with_the_choices(make_web):
    with pytest.raises(CitecrewError, match=r"'gogle'.*duckduckgo"):
        make_web(sources=("gogle",))


def test_describe_says_what_each_source_needs(make_web):
    described = make_web(sources=(), keys={"tavily": "secret"}).describe()
    assert ("searxng", False, "set SEARXNG_URL") in described
    assert ("serper", False, "set SERPER_API_KEY") in described
    assert [name for name, usable, _ in described if usable][:2] == ["tavily", "duckduckgo"]
