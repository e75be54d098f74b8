"""An exchange rate with its daily history: the European Central Bank's, through Frankfurter."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from babel.numbers import is_currency

from tools.web.records import Hit, Query
from tools.web.sources.prices import (
    CURRENCIES,
    FILLER,
    PAST,
    format_price,
    make_price_hit,
    split_years,
)
from tools.web.sources.source import Source, Throttled, call_json

RATE_WORDS = re.compile(r"\b(exchange|rates?|against|and|per|vs|wechselkurs|tipo|cambio)\b|[/-]")


class Frankfurter(Source):
    name = "frankfurter"
    home = "https://api.frankfurter.dev"
    rate = "20/minute"
    topic = "currencies"
    broad = False

    def search(self, query: Query) -> list[Hit]:
        text, years = split_years(query.text.lower())
        if PAST.search(text) or not (pair := read_pair(text)):
            return []
        if not set(pair) <= set(self._get("currencies")):
            return []
        base, target = pair
        start = datetime.now(UTC).date() - timedelta(days=366 * years)
        history = self._get(f"{start}..", base=base, symbols=target)["rates"]
        # Both ways round, as a question may mean either.
        sentences = [self._state_rate(base, target), self._state_rate(target, base)]
        rows = [[day, format_price(history[day][target])] for day in sorted(history, reverse=True)]
        hit = make_price_hit(
            f"{self.address}/v1/latest?base={base}&symbols={target}#{years}y",
            f"{base}/{target} exchange rate of the European Central Bank",
            date.fromisoformat(max(history)),
            sentences,
            f"Reference rate for each working day, in {target} for 1 {base}",
            [["Date", f"Exchange rate ({target} per {base})"], *rows],
        )
        return [hit]

    def _state_rate(self, base: str, target: str) -> str:
        latest = self._get("latest", base=base, symbols=target)
        return (
            f"The exchange rate is {format_price(latest['rates'][target])} {target} for 1 {base},"
            f" by the European Central Bank's reference rates of {latest['date']}, about 16:00 CET."
        )

    def _get(self, path: str, **params: str) -> Any:
        return call_json(
            self.settings, f"{self.address}/v1/{path}", params=params, refused=Throttled()
        )


def read_pair(text: str) -> tuple[str, str] | None:
    """Two currencies and nothing else: with a date or any other word it is another question."""
    # "Canadian dollar" must be read before "dollar".
    text = text.lower()
    for code, names in reversed(CURRENCIES.items()):
        text = re.sub(rf"\b({names})\b", code, text)
    codes = RATE_WORDS.sub(" ", FILLER.sub(" ", text)).upper().split()
    is_pair = len(set(codes)) == len(codes) == 2 and all(map(is_currency, codes))
    return (codes[0], codes[1]) if is_pair else None
