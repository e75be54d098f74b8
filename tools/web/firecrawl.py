"""Firecrawl, which reads in a browser the pages that a plain request cannot."""

from limits import parse

from tools.documents.content import Unreadable
from tools.documents.document import Document
from tools.waiting import Deadline
from tools.web.rate_limits import Pace
from tools.web.settings import WebSettings
from tools.web.sources.source import SourceFault, Throttled, call_json

RATE = parse("60/minute")


class Firecrawl:
    def __init__(self, settings: WebSettings, pace: Pace) -> None:
        self._settings = settings
        self._pace = pace
        self._address = settings.endpoints.get("firecrawl", "https://api.firecrawl.dev")

    def read(self, url: str, max_age: float, deadline: Deadline) -> Document | None:
        from tools.documents.plain import read_markdown

        if self._pace.claim(self._address, RATE):
            return None
        try:
            page = call_json(
                self._settings,
                f"{self._address}/v2/scrape",
                headers={"Authorization": f"Bearer {self._settings.keys['firecrawl']}"},
                body={"url": url, "formats": ["markdown"], "maxAge": int(max_age * 1000)},
                seconds=deadline.timeout(60),
            )["data"]
            facts = page.get("metadata") or {}
            if facts.get("statusCode", 200) >= 400:
                return None
            content = read_markdown(page["markdown"], url)
            content.title = str(facts.get("title") or content.title)
            return content.document(url, url)
        except Throttled as refusal:
            self._pace.cool_down(self._address, refusal.retry_after)
        except (SourceFault, Unreadable, KeyError, TypeError):
            pass
        return None
