"""Rate limits and cool-downs, counted in a storage that all users share."""

import math
import random
import time
from contextlib import suppress

from limits import RateLimitItem
from limits.storage import MemoryStorage, MovingWindowSupport, Storage
from limits.strategies import FixedWindowRateLimiter, MovingWindowRateLimiter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

FIRST_REST = 15
LONGEST_REST = 900
LONGEST_RETRY_AFTER = 24 * 3600
STRIKES_KEPT = 3600
STUMBLE_KEPT = 60


def retry_seconds(header: str | None) -> float | None:
    """A Retry-After header, which holds either seconds or a date."""
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(header) if header else None
    return None


class Pace:
    def __init__(self, storage: Storage | None = None) -> None:
        self._storage = storage or MemoryStorage()
        moving = isinstance(self._storage, MovingWindowSupport)
        self._limiter = (MovingWindowRateLimiter if moving else FixedWindowRateLimiter)(
            self._storage
        )

    def claim(self, key: str, rate: RateLimitItem) -> float:
        """Count one request and return 0, or return the seconds until one may be made."""
        if rest := self.resting(key):
            return rest
        if self._limiter.hit(rate, key):
            return 0
        return max(0.02, self._limiter.get_window_stats(rate, key).reset_time - time.time())

    def resting(self, key: str) -> float:
        if not self._storage.get(f"rest/{key}"):
            return 0
        return max(0, self._storage.get_expiry(f"rest/{key}") - time.time())

    def cool_down(self, key: str, retry_after: float | None = None) -> float:
        """Rest for as long as the service asked, or else for twice as long as last time."""
        if rest := self.resting(key):
            return rest  # requests that were refused together are one strike
        strikes = self._storage.incr(f"strikes/{key}", STRIKES_KEPT)
        if retry_after is None:
            rest = min(FIRST_REST * 2 ** min(strikes - 1, 10), LONGEST_REST)
            rest *= random.uniform(1, 1.3)
        else:
            rest = min(max(retry_after, 1), LONGEST_RETRY_AFTER)
        self._storage.incr(f"rest/{key}", math.ceil(rest))
        return math.ceil(rest)

    def stumble(self, key: str) -> None:
        """Note a failure that was not a refusal, so that others are tried first for a while."""
        self._storage.incr(f"stumble/{key}", STUMBLE_KEPT)

    def has_stumbled(self, key: str) -> bool:
        return bool(self._storage.get(f"stumble/{key}"))

    def record_recovery(self, key: str) -> None:
        self._storage.clear(f"stumble/{key}")
        self._storage.clear(f"strikes/{key}")
