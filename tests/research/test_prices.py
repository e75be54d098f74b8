"""Share prices and exchange rates, from the question to the answer."""

import re

import pytest

import research
from harness.loopback import Reply
from harness.scripted_crew import call, plan, step
from harness.scripted_model import completion
from research import services
from research.settings import load_settings
from tests.support.markets import chart, serve_markets
from tools.context import RunContext
from tools.web.records import Query
from tools.web.sources.frankfurter import Frankfurter
from tools.web.sources.yahoo_finance import YahooFinance


@pytest.fixture
def markets(serve, monkeypatch):
    site = serve_markets(serve)
    monkeypatch.setenv("CITECREW_SOURCES", "yahoo_finance,frankfurter")
    for source in YahooFinance, Frankfurter:
        monkeypatch.setattr(source, "home", site.url)
    return site


def search(text, topic):
    return services.web(load_settings()).search(Query(text=text, topic=topic), RunContext())


def test_a_share_price_comes_with_its_time_and_exchange(markets):
    markets.routes["/v8/finance/chart/HBR.AX"] = chart(closes=[*range(1, 260), 12.5])
    report = research.ask("What is the share price of Harbour Lines?")
    assert "is 12.5 AUD on ASX as of 2026-12-24 00:30 UTC" in report.claims[0].text


def test_an_exchange_rate_comes_with_its_day(markets):
    report = research.ask("What is the exchange rate of the euro to the dollar?")
    assert "1.25 USD for 1 EUR" in report.markdown
    assert "2026-12-24" in report.claims[0].text


def test_history_is_dated_where_the_share_trades_and_skips_days_with_no_price(markets):
    [table] = search("HBR.AX 5y", "shares").hits[0].document.tables
    assert table.rows[1:] == [["2026-12-24", "12.50"], ["2026-12-22", "10.10"]]
    asked = markets.calls[-1].query
    assert (int(asked["period2"]) - int(asked["period1"])) // (365 * 24 * 3600) == 5


def test_pence_are_not_taken_for_pounds(markets):
    markets.routes["/v8/finance/chart/HBR.AX"] = chart(currency="GBp")
    assert "12.5 pence" in search("HBR.AX", "shares").hits[0].snippet


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("Harbour Lines share price in 2019", "shares"),
        ("What was the share price of Harbour Lines", "shares"),
        ("Lines stock price", "shares"),
        ("EUR to USD in March", "currencies"),
        ("EUR ARS", "currencies"),
    ],
)
def test_another_question_gets_no_quote(markets, text, topic):
    assert search(text, topic).hits == []


def test_a_refusal_is_throttling_and_not_an_empty_result(markets):
    markets.routes["/v1/finance/search"] = Reply(b"Too Many Requests", 429)
    assert search("HBR.AX", "shares").outcome == "throttled"


def test_histories_are_joined_charted_and_brought_up_to_date(markets, crew):
    def load(asked):
        names = (asked.id_of(it) for it in ("share price of", "USD for 1 EUR"))
        return completion(tool_calls=[("load_table", {"passage": name}) for name in names])

    def join(asked):
        shares, rates = re.findall(r"`(\w+)` \(a DataFrame\)", asked.text)
        code = (
            f"both = {shares}.merge({rates}, on='Date')\n"
            "both['value'] = both[both.columns[1]] * both[both.columns[2]]\n"
            "result = both[['Date', 'value']]\nfigure = px.line(result, x='Date', y='value')"
        )
        return call("run_code", code=code, title="Converted", final=True)

    model = crew(
        understand=plan(
            step("web", "Shares", searches=["HBR.AX"], topic="shares"),
            step("web", "Rates", searches=["EUR USD"], topic="currencies"),
            step("data", "Join them", waits=True),
        ),
        code=[load, join],
        write="It last stood at {15.63|C1.B1}.\n\n[chart C1]",
    )
    first = research.ask("Chart Harbour Lines in dollars")
    assert [it.text for it in first.claims] == ["It last stood at 15.63."]
    assert research.update(first.run).update.changes == []

    markets.routes["/v8/finance/chart/HBR.AX"] = chart(closes=(10.1, None, 20.0))
    model.script["correct"] = "1: It last stood at {25|C1.B1}."
    second = research.update(first.run)
    assert [(it.before, it.after) for it in second.update.changes if it.kind == "figure"] == [
        (15.625, 25)
    ]
    assert [it.text for it in second.claims] == ["It last stood at 25."]
