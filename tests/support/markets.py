"""Yahoo Finance and Frankfurter on loopback, in the shapes of their replies."""

from harness.loopback import Reply

DAY = 24 * 3600
OPENING = 1798068600
"""23:30 UTC on 23 December 2026, which is the 24th in Sydney."""
QUOTES = [
    {"symbol": "HBR271217C00100000", "shortname": "Harbour Lines call", "quoteType": "OPTION"},
    {"symbol": "HBR.AX", "longname": "Harbour Lines Limited", "quoteType": "EQUITY"},
]
RATES = {"2026-12-22": 1.1, "2026-12-23": 1.2, "2026-12-24": 1.25}


def chart(closes=(10.100000381, None, 12.5), **facts):
    meta = {
        "currency": "AUD", "symbol": "HBR.AX", "exchangeName": "ASX", "fullExchangeName": "ASX",
        "instrumentType": "EQUITY", "longName": "Harbour Lines Limited", "priceHint": 2,
        "regularMarketPrice": closes[-1], "regularMarketTime": OPENING + 3600,
        "exchangeTimezoneName": "Australia/Sydney",
    }  # fmt: skip
    result = {
        "meta": meta | facts,
        "timestamp": [OPENING - DAY * n for n in reversed(range(len(closes)))],
        "indicators": {"quote": [{"close": list(closes)}]},
    }
    return Reply({"chart": {"result": [result], "error": None}})


def serve_markets(serve):
    def latest(call):
        rate = 1.25 if call.query["base"] == "EUR" else 0.8
        rates = {call.query["symbols"]: rate}
        return Reply(
            {"amount": 1.0, "base": call.query["base"], "date": max(RATES), "rates": rates}
        )

    class Routes(dict):
        def get(self, path, otherwise):
            series = Reply(
                {"base": "EUR", "rates": {day: {"USD": it} for day, it in RATES.items()}}
            )
            return series if path.endswith("..") else super().get(path, otherwise)

    site = serve()
    site.routes = Routes(
        {
            "/v1/finance/search": Reply({"quotes": QUOTES, "news": []}),
            "/v8/finance/chart/HBR.AX": chart(),
            "/v1/currencies": Reply({"EUR": "Euro", "USD": "United States Dollar"}),
            "/v1/latest": latest,
        }
    )
    return site
