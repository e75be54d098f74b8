"""The Tavily search API."""

from tools.web.domains import domain_names
from tools.web.records import Hit, Query
from tools.web.sources.source import Source, call_json, hits_from


class Tavily(Source):
    name = "tavily"
    home = "https://api.tavily.com"
    rate = "100/minute"
    needs_key = True

    def search(self, query: Query) -> list[Hit]:
        options = {
            "query": query.text[:400],
            "max_results": 10,
            "topic": "news" if query.topic == "news" else "general",
            "time_range": query.recent,
            "include_domains": domain_names(query.include_domains),
            "exclude_domains": domain_names(query.exclude_domains),
        }
        reply = call_json(
            self.settings,
            f"{self.address}/search",
            body={name: value for name, value in options.items() if value},
            headers={"Authorization": f"Bearer {self.key}"},
        )
        return hits_from(reply["results"], "url", "content")
