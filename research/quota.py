"""How much of the host's own model a visitor, and all visitors together, may use in a day."""

from research.settings import Settings
from research.store.store import Store

DAY_SECONDS = 24 * 3600
EVERYONE = "quota/everyone"


class Quota:
    def __init__(self, store: Store, conversation: str, settings: Settings) -> None:
        from research.store.counters import Counters

        row = store.conversation(conversation)
        self._visitor = f"quota/owner/{row and row.owner}"
        self._counters = Counters(store.database)
        self._settings = settings

    def spend(self, tokens: int) -> None:
        for key in self._visitor, EVERYONE:
            self._counters.incr(key, DAY_SECONDS, tokens)

    def refusal(self) -> str | None:
        if self._counters.get(self._visitor) >= self._settings.visitor_tokens:
            return "You have used your share of this site's model for today"
        if self._counters.get(EVERYONE) >= self._settings.daily_tokens:
            return "This site has used its model allowance for today"
        return None
