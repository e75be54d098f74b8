"""Each source against a loopback server that follows the service's documented replies."""

import json

import pytest
from pydantic import BaseModel

from harness.loopback import Reply
from tools.context import RunContext
from tools.web.sources.crewai_tool import tool_class

URL = "https://a.test/tower"
DUCKDUCKGO = f"<div class='result__body'><h2>Tower</h2><a href='{URL}'>It is tall.</a></div>"
FEED = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>{id}</id><title>Sparse
  attention</title><summary>We make attention
  sparse.</summary><published>2021-05-06T17:00:00Z</published></entry></feed>"""
COINS = [
    {"id": "fake", "name": "Fake Bitcoin", "symbol": "BTC", "market_cap_rank": 4000},
    {"id": "bitcoin", "name": "Bitcoin", "symbol": "BTC", "market_cap_rank": 1},
    {"id": "shiba-inu", "name": "Shiba Inu", "symbol": "SHIB", "market_cap_rank": 20},
    {"id": "gold", "name": "Gold", "symbol": "GOLD", "market_cap_rank": 3000},
]
PRICES = {
    "bitcoin": {"usd": 67187.34, "eur": 61000, "last_updated_at": 1711356300},
    "shiba-inu": {"usd": 1.2e-05, "last_updated_at": 1711356300},
}
COINGECKO = {"/api/v3/search": Reply({"coins": COINS}), "/api/v3/simple/price": Reply(PRICES)}


@pytest.fixture
def ask(serve, make_web, search):
    """Search one source, served by `routes`. Returns the result and the last request."""

    def ask(name, routes, *text, key="", **options):
        site = serve(routes)
        web = make_web(
            sources=(name,),
            searxng_url=site.url,
            endpoints={name: site.url},
            keys={name: key},
            contact="ops@a.test",
        )
        return search(web, *text, **options), site.calls[-1] if site.calls else None

    return ask


def found(result):
    return [(hit.url, hit.title, hit.snippet) for hit in result.hits] == [
        (URL, "Tower", "It is tall.")
    ]


def test_searxng_gets_the_query_as_words_and_not_as_commands(ask):
    reply = Reply({"results": [{"url": URL, "title": "Tower", "content": "It is tall."}]})
    result, call = ask("searxng", {"/search": reply}, "!images :fr tower", recent="month")
    assert found(result)
    assert (call.query["q"], call.query["time_range"]) == ("images fr tower", "month")


@pytest.mark.parametrize(("why", "outcome"), [("CAPTCHA", "throttled"), ("timeout", "failed")])
def test_searxng_whose_engines_failed_has_not_found_nothing(ask, why, outcome):
    reply = Reply({"results": [], "unresponsive_engines": [["google", why]]})
    assert ask("searxng", {"/search": reply})[0].outcome == outcome


def test_searxng_without_json_says_how_to_turn_it_on(ask):
    assert "search.formats" in ask("searxng", {"/search": Reply(status=403)})[0].message


def test_duckduckgo_is_read_through_ddgs(ask):
    result, call = ask("duckduckgo", {"/": Reply(DUCKDUCKGO)}, language="de", recent="week")
    assert found(result)
    assert {b"l=de-de", b"df=w"} <= set(call.body.split(b"&"))


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Reply("<p>Wait.</p>", 202), "throttled"),
        (Reply("<p>Wait.</p>", 429), "throttled"),
        (Reply("<form class='anomaly-modal'>Select all ducks.</form>"), "throttled"),
        (Reply("<p>A new design.</p>"), "failed"),
        (Reply("<div class='no-results'>No results.</div>"), "empty"),
    ],
)
@pytest.mark.parametrize("engine", ["duckduckgo", "mojeek"])
def test_an_engine_that_refuses_is_told_from_one_that_finds_nothing(ask, engine, reply, outcome):
    assert ask(engine, {"/": reply})[0].outcome == outcome


def test_brave_with_a_key_uses_its_api(ask):
    page = {"url": URL, "title": "Tower", "description": "It is <strong>tall</strong>."}
    routes = {"/res/v1/web/search": Reply({"web": {"results": [page]}})}
    result, call = ask("brave", routes, key="k", recent="day")
    assert found(result)
    assert (call.headers["X-Subscription-Token"], call.query["freshness"]) == ("k", "pd")


def test_brave_rests_until_its_spent_quota_is_renewed(ask):
    headers = {"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 36000"}
    result, _ = ask("brave", {"/res/v1/web/search": Reply({}, 429, headers)}, key="k")
    assert "10 hours" in result.message


def test_tavily_gets_the_filters_as_fields(ask):
    reply = Reply({"results": [{"url": URL, "title": "Tower", "content": "It is tall."}]})
    result, call = ask("tavily", {"/search": reply}, key="k", include_domains=["a.test"])
    assert found(result)
    assert (call.headers["Authorization"], call.json()["include_domains"]) == (
        "Bearer k",
        ["a.test"],
    )


def test_wikipedia_is_told_whom_to_contact(ask):
    pages = [{"title": "AC/DC (band)", "snippet": '<span class="searchmatch">Rock</span>'}]
    result, call = ask("wikipedia", {"/w/api.php": Reply({"query": {"search": pages}})})
    assert result.hits[0].url.endswith("/wiki/AC/DC_(band)")
    assert result.hits[0].snippet == "Rock"
    assert "ops@a.test" in call.headers["User-Agent"]


def test_an_arxiv_hit_carries_its_abstract_and_needs_no_fetch(ask, make_web):
    feed = Reply(FEED.format(id="http://arxiv.org/abs/2105.00001v1"))
    result, call = ask("arxiv", {"/api/query": feed}, "papers on sparse attention")
    assert call.query["search_query"] == "all:sparse AND all:attention"
    (paper,) = make_web().read(result.hits, RunContext(), 0).documents
    assert paper.text == "Sparse attention\nWe make attention sparse."
    assert (paper.url, str(paper.published)) == ("https://arxiv.org/abs/2105.00001v1", "2021-05-06")


def test_an_arxiv_error_is_not_a_paper(ask):
    feed = Reply(FEED.format(id="http://arxiv.org/api/errors#bad"))
    assert ask("arxiv", {"/api/query": feed})[0].outcome == "failed"


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        ("What is the price of Bitcoin today?", ["Bitcoin (BTC) is 67,187.34 USD"]),
        ("btc in euros", ["Bitcoin (BTC) is 61,000 EUR"]),
        (
            "BTC and Shiba Inu prices",
            ["Bitcoin (BTC) is 67,187.34 USD", "Shiba Inu (SHIB) is 0.000012 USD"],
        ),
        ("price of gold", []),
        ("bitcoin price in 2017", []),
    ],
)
def test_a_coin_is_quoted_by_name_or_symbol_with_the_time(ask, text, quotes):
    result, _ = ask("coingecko", COINGECKO, text, topic="prices")
    assert [hit.document.text for hit in result.hits] == [
        f"The price of {quote} as of 2024-03-25 08:45 UTC, according to CoinGecko."
        for quote in quotes
    ]


def test_a_specialist_goes_first_for_its_topic_and_is_spared_others(serve, make_web, search):
    site = serve(COINGECKO | {"/search": Reply({"results": [{"url": URL}]})})
    web = make_web(
        sources=("searxng", "coingecko"), searxng_url=site.url, endpoints={"coingecko": site.url}
    )
    assert search(web, "bitcoin").source == "searxng"
    assert not site.calls_to("/api/v3/search")
    assert search(web, "bitcoin", topic="prices").source == "coingecko"
    assert search(web, "gold", topic="prices").source == "searxng"


@pytest.fixture
def crewai_tools(monkeypatch):
    monkeypatch.setenv("SERPER_API_KEY", "")
    tool_class("SerperDevTool")
    import crewai_tools

    return crewai_tools


@pytest.mark.usefixtures("crewai_tools")
def test_serper_runs_through_its_crewai_tool(ask, capsys):
    reply = Reply({"organic": [{"link": URL, "title": "Tower", "snippet": "It is tall."}]})
    result, call = ask("serper", {"/search": reply}, key="k")
    assert found(result)
    assert (call.headers["X-API-KEY"], call.json()["q"]) == ("k", "tallest tower")
    assert capsys.readouterr().out == ""
    assert ask("serper", {"/search": Reply({}, 429)}, key="k")[0].outcome == "throttled"
    assert "refused the key" in ask("serper", {"/search": Reply({}, 403)}, key="k")[0].message


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        (json.dumps({"results": [{"link": URL, "title": "Tower"}]}), "found"),
        (f"Title: Tower\nLink: {URL}.", "found"),
        ("Error performing search: 429 for https://api.test/", "throttled"),
    ],
)
def test_a_crewai_tool_is_added_by_name(
    make_web, search, crewai_tools, monkeypatch, output, outcome
):
    from crewai.tools import BaseTool

    class Arguments(BaseModel):
        query: str

    class ShelfTool(BaseTool):
        name: str = "Shelf"
        description: str = "Searches a shelf."
        args_schema: type[BaseModel] = Arguments

        def _run(self, query):
            return output

    monkeypatch.setattr(crewai_tools, "ShelfTool", ShelfTool, raising=False)
    result = search(make_web(crewai_tools=("ShelfTool",)))
    assert result.outcome == outcome
    assert [hit.url for hit in result.hits] == [URL] * (outcome == "found")


@pytest.mark.usefixtures("crewai_tools")
@pytest.mark.parametrize(
    ("name", "words"), [("NoSuchTool", "is not a tool"), ("SerperDevTool", "set SERPER_API_KEY")]
)
def test_a_crewai_tool_that_cannot_run_says_why(make_web, search, name, words):
    assert words in search(make_web(crewai_tools=(name,))).message
