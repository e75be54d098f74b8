"""What a site asks of us: its robots.txt, its crawl delay, and a rest when it says so."""

import math
import time
from functools import lru_cache
from urllib.parse import urlsplit

from limits import RateLimitItemPerSecond
from protego import Protego

from tools.waiting import POLL_SECONDS, Deadline, Late, Turns
from tools.web.cache import Cache
from tools.web.fetch import BadStatus, Fetcher, NotConnected, NotRead
from tools.web.rate_limits import Pace

ROBOT_NAME = "Citecrew"
RULES_KEPT = 24 * 3600
MAX_RULES = 512_000
SITE_RATE = RateLimitItemPerSecond(40)
LONGEST_DELAY = 60

_parsed = lru_cache(maxsize=256)(Protego.parse)


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


class RobotsRules:
    def __init__(self, cache: Cache, pace: Pace) -> None:
        self._cache = cache
        self._pace = pace
        self._asking = Turns(width=1, lapse=3)

    def permit(self, url: str, fetcher: Fetcher) -> None:
        """Return when `url` may be requested, or raise."""
        site = origin(url)
        rules = _parsed(self._rules(site, fetcher))
        if not rules.can_fetch(url, ROBOT_NAME):
            raise NotRead("The site's robots.txt asks programs not to read this page.")
        self._wait_for(site, rules.crawl_delay(ROBOT_NAME) or 0, fetcher.deadline)

    def _wait_for(self, site: str, delay: float, deadline: Deadline) -> None:
        rate = SITE_RATE
        if delay > 0:
            delay = min(delay, LONGEST_DELAY)
            rate = RateLimitItemPerSecond(max(1, int(1 / max(delay, 0.025))), math.ceil(delay))
        while wait := self._pace.claim(site, rate):
            if wait >= deadline.left:
                raise Late("The site asks for a pause between requests; try it again shortly.")
            time.sleep(min(wait, POLL_SECONDS))

    def _rules(self, site: str, fetcher: Fetcher) -> str:
        with self._asking.take(site, fetcher.deadline):
            text = self._cache.get("robots", site)
            if text is None:
                text = _download_rules(site, fetcher)
                self._cache.put("robots", site, text=text, seconds=RULES_KEPT)
        return text


def _download_rules(site: str, fetcher: Fetcher) -> str:
    """As in RFC 9309: a missing file allows everything, and a failing server nothing."""
    try:
        return fetcher.get(f"{site}/robots.txt").body[:MAX_RULES].decode("utf-8-sig", "replace")
    except BadStatus as refusal:
        if refusal.status >= 500 or refusal.status == 429:
            raise
    except NotConnected:
        raise
    except NotRead:
        pass
    return ""
