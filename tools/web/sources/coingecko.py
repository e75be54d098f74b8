"""The present price of a cryptocurrency, from CoinGecko."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from tools.web.records import Hit, Query
from tools.web.sources.prices import CURRENCIES, FILLER, PAST, format_price, make_price_hit
from tools.web.sources.source import Source, Throttled, call_json

MAX_COINS = 3
WELL_KNOWN_RANK = 200
"""Small tokens borrow names like "Gold" and "Tesla", so they count only if a coin is asked for."""
COIN_WORDS = re.compile(r"\b(crypto(currency)?|coin|token)s?\b")


class CoinGecko(Source):
    name = "coingecko"
    home = "https://api.coingecko.com"
    rate = "6/minute"
    topic = "prices"
    broad = False

    def search(self, query: Query) -> list[Hit]:
        currency, text = _currency(query.text.lower().strip())
        if PAST.search(text):
            return []
        parts = re.split(r",|\b(?:and|und|y|vs|versus)\b", FILLER.sub(" ", text))
        names = [name for part in parts if (name := " ".join(part.split()))][:MAX_COINS]
        coins = {coin["id"]: coin for name in names if (coin := self._coin(name))}
        if not coins:
            return []
        prices = self._get(
            "simple/price",
            ids=",".join(coins),
            vs_currencies=currency,
            include_last_updated_at="true",
        )
        return [
            _quote(coin, prices[key], currency)
            for key, coin in coins.items()
            if prices.get(key, {}).get(currency) is not None
        ]

    def _coin(self, name: str) -> dict[str, Any] | None:
        """Only an exact name or symbol: "bitcoin 2017" and "apple stock" are other questions."""
        bare = " ".join(COIN_WORDS.sub("", re.sub(r"\(.*\)", "", name)).split())
        if not bare or len(bare.split()) > 3:
            return None
        ranked = [
            coin
            for coin in self._get("search", query=bare)["coins"]
            if {name, bare} & {coin["name"].lower(), coin["symbol"].lower(), coin["id"]}
            and (rank := coin.get("market_cap_rank"))
            and (rank <= WELL_KNOWN_RANK or COIN_WORDS.search(name))
        ]
        return min(ranked, key=lambda coin: coin["market_cap_rank"], default=None)

    def _get(self, path: str, **params: str) -> Any:
        return call_json(
            self.settings,
            f"{self.address}/api/v3/{path}",
            params=params,
            headers={"x-cg-demo-api-key": self.key} if self.key else None,
            refused=None if self.key else Throttled(),
        )


def _currency(text: str) -> tuple[str, str]:
    for code, words in CURRENCIES.items():
        pattern = rf"(\b(in|to|en) |/)({code}|{words})\b|\b{code}\b(?! coin)"
        if re.search(pattern, text):
            return code, re.sub(pattern, " ", text)
    return "usd", text


def _quote(coin: dict[str, Any], price: dict[str, Any], currency: str) -> Hit:
    at = datetime.fromtimestamp(price["last_updated_at"], UTC)
    name = f"{coin['name']} ({coin['symbol'].upper()})"
    sentence = (
        f"The price of {name} is {format_price(price[currency])} {currency.upper()}"
        f" as of {at:%Y-%m-%d %H:%M} UTC, according to CoinGecko."
    )
    url = f"https://www.coingecko.com/en/coins/{quote(coin['id'])}"
    url += "" if currency == "usd" else f"/{currency}"
    return make_price_hit(url, f"{name} price on CoinGecko", at.date(), [sentence])
