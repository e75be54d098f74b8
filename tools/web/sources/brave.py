"""The Brave Search API."""

from tools.web.domains import with_operators
from tools.web.records import Hit, Query
from tools.web.sources.source import Source, call_json, hits_from

# Brave refuses a language code that is not on its list, and spells several in its own way.
LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pl", "ru", "sv", "tr")
MAX_WORDS = 50


class Brave(Source):
    name = "brave"
    home = "https://api.search.brave.com"
    rate = "1/second"
    needs_key = True

    def search(self, query: Query) -> list[Hit]:
        reply = call_json(
            self.settings,
            f"{self.address}/res/v1/web/search",
            params={
                "q": " ".join(with_operators(query).split()[:MAX_WORDS])[:400],
                "count": 10,
                "search_lang": query.language if query.language in LANGUAGES else None,
                "freshness": f"p{query.recent[0]}" if query.recent else None,
            },
            headers={"X-Subscription-Token": self.key, "Accept": "application/json"},
        )
        return hits_from(reply.get("web", {}).get("results", []), "url", "description")
