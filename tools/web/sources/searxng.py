"""A SearXNG instance."""

import re

from tools.web.domains import with_operators
from tools.web.records import Hit, Query
from tools.web.settings import WebSettings
from tools.web.sources.source import Source, SourceFault, Throttled, call_json, hits_from

BRIEF_REST = 5
"""SearXNG rests its own engines, and others of them may answer the next query."""


class Searxng(Source):
    name = "searxng"
    rate = "100/second"  # it is the operator's own, and says so itself when it has had enough

    def __init__(self, settings: WebSettings) -> None:
        super().__init__(settings)
        self.address = (settings.searxng_url or "").strip().rstrip("/").removesuffix("/search")

    def missing(self) -> str:
        return "" if self.address else "set SEARXNG_URL"

    def search(self, query: Query) -> list[Hit]:
        reply = call_json(
            self.settings,
            f"{self.address}/search",
            params={
                "q": with_operators(query),
                "format": "json",
                "language": query.language,
                "time_range": query.recent,
                "categories": "general,news" if query.topic == "news" else None,
            },
            refused=SourceFault(
                "refused the request", "add json to search.formats in its settings"
            ),
        )
        # When the engines behind it fail, SearXNG still answers 200, with no results.
        if not reply["results"] and (failed := reply.get("unresponsive_engines")):
            if re.search("too many|captcha|denied|suspended", str(failed), re.IGNORECASE):
                raise Throttled(BRIEF_REST)
            raise SourceFault("could not reach its engines", "check its network connection")
        return hits_from(reply["results"], "url", "content")
