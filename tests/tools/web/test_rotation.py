import time
from email.utils import formatdate

import pytest
from limits import parse

from harness.loopback import Reply
from tools.context import RunContext
from tools.errors import Cancelled
from tools.web import rotation
from tools.web.rate_limits import FIRST_REST, Pace, retry_seconds
from tools.web.records import Query
from tools.web.sources.searxng import Searxng


def results(*urls):
    return Reply({"results": [{"url": url, "title": "T", "content": "c"} for url in urls]})


FOUND, EMPTY, LIMITED = results("https://a.test/"), results(), Reply(status=429)


@pytest.fixture
def two(serve, make_web):
    """A client with two sources, and the two servers that stand for them."""

    def two(first, second):
        one, other = serve({"/search": first}), serve({"/search": second})
        web = make_web(
            sources=("searxng", "tavily"),
            searxng_url=one.url,
            keys={"tavily": "secret"},
            endpoints={"tavily": other.url},
        )
        return web, one, other

    return two


@pytest.mark.parametrize("first", [LIMITED, EMPTY, Reply(status=500), Reply("<p>"), Reply([1])])
def test_the_next_source_is_asked_when_one_has_nothing(two, search, first):
    result = search(two(first, FOUND)[0])
    assert (result.outcome, result.source) == ("found", "tavily")


@pytest.mark.parametrize(
    ("first", "second", "outcome", "words"),
    [
        (EMPTY, EMPTY, "empty", ""),
        (LIMITED, LIMITED, "throttled", "try again in"),
        (LIMITED, EMPTY, "throttled", "searxng"),
        (Reply(status=500), Reply(status=432), "throttled", "60 minutes"),
        (Reply(status=403), Reply(status=401), "failed", "tavily refused the key"),
    ],
)
def test_no_results_are_put_down_to_their_true_cause(two, search, first, second, outcome, words):
    result = search(two(first, second)[0])
    assert result.outcome == outcome
    assert words in result.message
    assert "secret" not in result.message


def test_no_network_is_not_no_results(two, search):
    web, one, other = two(FOUND, FOUND)
    one.close()
    other.close()
    result = search(web)
    assert result.outcome == "failed"
    assert "network connection" in result.message


def test_with_no_usable_source_the_message_says_so(make_web, search):
    assert "No search source is set up" in search(make_web()).message


def test_a_throttled_source_is_left_to_rest(two, search):
    web, one, other = two(LIMITED, FOUND)
    assert [search(web, text).outcome for text in ("otters", "seals")] == ["found", "found"]
    assert (len(one.calls), len(other.calls)) == (1, 2)


def test_a_short_retry_after_is_waited_out(serve, make_web, search):
    replies = iter([Reply(status=429, headers={"Retry-After": 1}), FOUND])
    site = serve({"/search": lambda call: next(replies)})
    assert search(make_web(searxng_url=site.url)).outcome == "found"


def test_a_source_that_hung_goes_to_the_back(two, search, monkeypatch):
    monkeypatch.setattr(rotation, "SOURCE_SECONDS", 1)
    web, one, _ = two(Reply(delay=600), FOUND)
    assert [search(web, text).source for text in ("otters", "seals")] == ["tavily", "tavily"]
    assert len(one.calls) == 1


def test_loading_a_source_does_not_use_up_its_time(two, search, monkeypatch):
    monkeypatch.setattr(rotation, "SEARCH_SECONDS", 1.5)
    monkeypatch.setattr(Searxng, "prepare", lambda self: time.sleep(1.6))
    assert search(two(FOUND, FOUND)[0]).source == "searxng"


def test_the_rate_limit_is_shared_by_all_runs(two, search, monkeypatch):
    monkeypatch.setattr(Searxng, "rate", "2/hour")
    web, *_ = two(FOUND, FOUND)
    assert [search(web, text).source for text in "xyz"] == ["searxng", "searxng", "tavily"]


def test_stop_ends_a_search(two, search):
    run = RunContext()
    with pytest.raises(Cancelled):
        search(two(lambda call: run.stop.set() or Reply(delay=600), FOUND)[0], run=run)


def test_rests_double_until_the_source_recovers(monkeypatch):
    pace, now = Pace(), [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    for strike in range(3):
        rest = pace.cool_down("source")
        assert 1 <= rest / (FIRST_REST * 2**strike) < 1.4
        assert pace.claim("source", parse("9/second")) == pytest.approx(rest)
        now[0] += rest + 1
    pace.record_recovery("source")
    assert pace.cool_down("source") < 2 * FIRST_REST


def test_retry_after_may_be_seconds_a_date_or_nonsense():
    assert retry_seconds("7") == 7
    assert 3000 < retry_seconds(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert retry_seconds("soon") is None


def test_a_reworded_query_is_served_from_the_cache_and_still_counted(two, search):
    (web, one, _), events = two(FOUND, FOUND), []
    first = search(web, "What is the capital of France?")
    again = search(web, "France's capital", RunContext(emit=events.append))
    assert (again.hits, again.retrieved_at) == (first.hits, first.retrieved_at)
    assert again.query.text == "France's capital"
    assert (len(one.calls), [event.kind for event in events]) == (1, ["search"])


def test_refresh_and_other_options_bypass_the_cache(two, search):
    web, one, _ = two(FOUND, FOUND)
    for options in ({}, {"run": RunContext(refresh=True)}, {"recent": "week"}, {"language": "de"}):
        search(web, **options)
    assert len(one.calls) == 4


def test_another_instance_of_a_source_has_a_cache_of_its_own(two, search):
    search(two(FOUND, FOUND)[0])
    assert search(two(results("https://b.test/"), FOUND)[0]).hits[0].url == "https://b.test/"


def test_a_resumed_run_repeats_no_search(two, search):
    (web, one, _), run = two(FOUND, FOUND), RunContext(refresh=True)
    assert search(web, run=run) == search(web, run=run)
    assert len(one.calls) == 1


def test_prices_and_news_are_kept_briefly(two, search):
    web, *_ = two(FOUND, FOUND)
    ages = [search(web, topic=topic).hits[0].max_age for topic in ("prices", "news", "general")]
    assert ages == [60, 600, 86400]
    assert rotation.lifetime(Query(text="latest on the strike")) == 600


def test_domains_are_filtered_whatever_the_source_returns(two, search):
    urls = ["https://www.a.test/1", "https://ads.a.test/", "https://nota.test/", "javascript:x"]
    web, one, _ = two(results(*urls), EMPTY)
    result = search(web, include_domains=["https://www.A.test/"], exclude_domains=["ads.a.test"])
    assert [hit.url for hit in result.hits] == urls[:1]
    assert one.calls[0].query["q"] == "tallest tower site:a.test -site:ads.a.test"
