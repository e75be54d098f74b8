"""The price of a share, a fund or an index, with its daily history, from Yahoo Finance."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from tools.text.language import words
from tools.web.records import Hit, Query
from tools.web.sources.prices import FILLER, PAST, format_price, make_price_hit, split_years
from tools.web.sources.source import Source, Throttled, call_json

KINDS = ("EQUITY", "ETF", "INDEX", "MUTUALFUND")
SHARE = re.compile(r"\b(shares?|stocks?|aktien?(kurs)?|acci[oó]n(es)?)\b")
SMALL_UNITS = {"GBp": "pence", "ZAc": "South African cents", "ILA": "agorot"}
"""These exchanges quote in hundredths, which their codes hardly show."""


class YahooFinance(Source):
    name = "yahoo_finance"
    home = "https://query1.finance.yahoo.com"
    rate = "20/minute"
    topic = "shares"
    broad = False

    def search(self, query: Query) -> list[Hit]:
        text, years = split_years(query.text.lower())
        if PAST.search(text) or (symbol := self._find_symbol(text)) is None:
            return []
        now = datetime.now(UTC)
        span = {
            "period1": int((now - timedelta(days=366 * years)).timestamp()),
            "period2": int(now.timestamp()),
        }
        reply = self._get(f"v8/finance/chart/{quote(symbol, safe='')}", interval="1d", **span)
        return [_make_hit(chart, years) for chart in reply["chart"]["result"] or []]

    def _find_symbol(self, text: str) -> str | None:
        """By its symbol or by how its name begins, so that no mere likeness is taken for it."""
        name = text if " " not in text else " ".join(SHARE.sub(" ", FILLER.sub(" ", text)).split())
        if not (wanted := words(name)):
            return None
        for found in self._get("v1/finance/search", q=name, quotesCount=6, newsCount=0)["quotes"]:
            own = words((found.get("longname") or found.get("shortname") or "").lower())
            is_meant = found.get("symbol", "").lower() == name or wanted in (
                own[: len(wanted)],
                own[1 : len(wanted) + 1] if own[:1] == ["the"] else None,
            )
            if is_meant and found.get("quoteType") in KINDS:
                return str(found["symbol"])
        return None

    def _get(self, path: str, **params: str | int) -> Any:
        return call_json(
            self.settings, f"{self.address}/{path}", params=params, refused=Throttled()
        )


def _make_hit(chart: dict[str, Any], years: int) -> Hit:
    facts, symbol = chart["meta"], chart["meta"]["symbol"]
    zone = ZoneInfo(facts["exchangeTimezoneName"])
    at = datetime.fromtimestamp(facts["regularMarketTime"], UTC)
    name = f"{facts.get('longName') or facts.get('shortName') or symbol} ({symbol})"
    is_index = facts.get("instrumentType") == "INDEX"
    unit = "points" if is_index else SMALL_UNITS.get(facts["currency"], facts["currency"])
    sentence = (
        f"The {'level' if is_index else 'share price'} of {name} is"
        f" {format_price(facts['regularMarketPrice'])} {unit} on"
        f" {facts.get('fullExchangeName') or facts['exchangeName']} as of {at:%Y-%m-%d %H:%M} UTC,"
        " according to Yahoo Finance, whose quotes may be delayed."
    )
    closes = zip(
        chart.get("timestamp", []), chart["indicators"]["quote"][0].get("close", []), strict=True
    )
    # Prices arrive with the noise of 32-bit numbers, and a day without trading has none.
    by_day = {
        str(datetime.fromtimestamp(moment, zone).date()): f"{close:.{facts.get('priceHint', 2)}f}"
        for moment, close in closes
        if close is not None
    }
    return make_price_hit(
        f"https://finance.yahoo.com/quote/{quote(symbol, safe='')}/history/?range={years}y",
        f"{name} on Yahoo Finance",
        at.date(),
        [sentence],
        f"Daily closing price of {symbol}, adjusted for splits; the latest day may be unfinished",
        [["Date", f"Closing price ({unit})"], *map(list, sorted(by_day.items(), reverse=True))],
    )
