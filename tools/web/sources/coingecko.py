"""The present price of a cryptocurrency, from CoinGecko."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from tools.documents.content import Content
from tools.web.records import Hit, Query
from tools.web.sources.source import Source, Throttled, call_json

MAX_COINS = 3
WELL_KNOWN_RANK = 200
"""Small tokens borrow names like "Gold" and "Tesla", so they count only if a coin is asked for."""
CURRENCIES = {
    "usd": r"(us )?dollars?|dólares", "eur": "euros?", "gbp": "(british )?pounds?( sterling)?",
    "jpy": "(japanese )?yen", "chf": "(swiss )?francs?", "inr": "(indian )?rupees?",
    "cad": "canadian dollars?", "aud": "australian dollars?", "cny": "yuan", "brl": "reais",
    "krw": "won", "mxn": "mexican pesos?",
}  # fmt: skip
COIN_WORDS = re.compile(r"\b(crypto(currency)?|coin|token)s?\b")
FILLER = re.compile(
    r"['’]s\b|\b(what|how|much|is|are|does|do|the|a|one|1|of|for|in|to|at|today|now|right|current"
    r"|currently|latest|live|prices?|worth|costs?|value|trading|quote|compare|tell|show|me|please"
    r"|was|wie|viel|ist|der|von|kostet|preis|kurs|heute|aktuelle?r?|cuál|cuánto|es|el|de|del|en"
    r"|precio|vale|cuesta|hoy|actual)\b|[?¿!$]|\.$"
)


class CoinGecko(Source):
    name = "coingecko"
    home = "https://api.coingecko.com"
    rate = "6/minute"
    topic = "prices"
    broad = False

    def search(self, query: Query) -> list[Hit]:
        currency, text = _currency(query.text.lower().strip())
        if re.search(r"\b(what|much) was\b", text):
            return []  # a past price is for the web to answer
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
    content = Content(title=f"{name} price on CoinGecko", published=at.date())
    content.add(
        f"The price of {name} is {Decimal(str(price[currency])):,f} {currency.upper()}"
        f" as of {at:%Y-%m-%d %H:%M} UTC, according to CoinGecko."
    )
    url = f"https://www.coingecko.com/en/coins/{quote(coin['id'])}"
    url += "" if currency == "usd" else f"/{currency}"
    document = content.document(url, name)
    return Hit(url=url, title=document.title, snippet=document.text, document=document)
