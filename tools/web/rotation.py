"""Ask the sources in turn until one has results, and say truly why if none has."""

import logging
import math
import re
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from typing import TypeVar

from limits import parse
from pydantic import ValidationError

from tools.context import RunContext
from tools.waiting import POLL_SECONDS, Deadline, in_background
from tools.web.cache import Cache
from tools.web.domains import is_wanted
from tools.web.query_key import canonical
from tools.web.rate_limits import Pace
from tools.web.records import PRICE_TOPICS, Hit, Query, SearchResult
from tools.web.sources.source import Silent, Source, SourceFault, Throttled, Unreachable

T = TypeVar("T")

SEARCH_SECONDS = 14
SOURCE_SECONDS = 7
LONGEST_PAUSE = 3.5
"""A rate limit that lifts within this many seconds is waited for, when no other source is left."""
ENOUGH_EMPTY = 2
MAX_HITS = 20
MINUTE, HOUR, DAY = 60, 3600, 24 * 3600
TIMELY = re.compile(
    r"\b(today|tonight|now|current(ly)?|latest|breaking|news|weather|prices?|this week"
    r"|heute|aktuell\w*|hoy|actual\w*|aujourd)\b",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


def lifetime(query: Query) -> float:
    """How long the results of a query, and the pages they lead to, stay good."""
    if query.topic in PRICE_TOPICS:
        return MINUTE
    if query.topic == "news" or query.recent == "day" or TIMELY.search(query.text):
        return 10 * MINUTE
    return HOUR if query.recent else DAY


class Rotation:
    def __init__(self, sources: Sequence[Source], cache: Cache, pace: Pace) -> None:
        self._sources = sources
        self._cache = cache
        self._pace = pace

    def search(self, query: Query, run: RunContext) -> SearchResult:
        sources = self._order(query)
        key = (
            "search",
            [source.identity for source in sources],
            canonical(query.text),
            query.model_dump(exclude={"text"}),
        )
        if not run.refresh and (stored := self._cache.get(*key)):
            with suppress(ValidationError):
                return SearchResult.model_validate_json(stored).model_copy(update={"query": query})
        sources.sort(key=lambda source: self._pace.has_stumbled(source.identity))
        result = self._ask_in_turn(sources, query, run)
        if result.outcome == "found":
            self._cache.put(*key, text=result.model_dump_json(), seconds=lifetime(query))
        return result

    def _order(self, query: Query) -> list[Source]:
        made_for_it = [source for source in self._sources if source.topic == query.topic]
        broad = [source for source in self._sources if source.broad and source not in made_for_it]
        return made_for_it + broad or list(self._sources)

    def _ask_in_turn(self, sources: list[Source], query: Query, run: RunContext) -> SearchResult:
        deadline = Deadline(SEARCH_SECONDS)
        faults: dict[Source, SourceFault] = {}
        empty: list[Source] = []
        # Those that were only briefly out of turn get a second chance, after all the others.
        for patient in (False, True):
            for source in sources:
                if patient and not _lifts_soon(faults.get(source)):
                    continue
                if not deadline.left or sum(map(_is_general, empty)) >= ENOUGH_EMPTY:
                    break
                try:
                    self._claim(source, run, deadline if patient else None)
                    hits = self._ask(source, query, run, deadline)
                except SourceFault as fault:
                    faults[source] = fault
                    continue
                if hits:
                    return SearchResult(query=query, outcome="found", hits=hits, source=source.name)
                faults.pop(source, None)
                empty.append(source)
        return _nothing(query, faults, empty)

    def _claim(self, source: Source, run: RunContext, patience: Deadline | None) -> None:
        while pause := self._pace.claim(source.identity, parse(source.rate)):
            if patience is None or pause > min(LONGEST_PAUSE, patience.left - 2):
                raise Throttled(pause)
            run.sleep(pause)

    def _ask(self, source: Source, query: Query, run: RunContext, deadline: Deadline) -> list[Hit]:
        try:
            with deadline.pause_clock():
                _within(MINUTE, source.prepare, run)
            hits = _within(min(SOURCE_SECONDS, deadline.left), partial(source.search, query), run)
        except Throttled as refusal:
            rest = self._pace.cool_down(source.identity, refusal.retry_after)
            raise Throttled(rest) from refusal
        except SourceFault:
            self._pace.stumble(source.identity)
            raise
        except Exception as error:  # only its kind is logged, as its text might hold a key
            log.warning("%s gave a reply that raised %s", source.name, type(error).__name__)
            raise SourceFault("gave a reply that could not be understood") from error
        self._pace.record_recovery(source.identity)
        unique = {hit.url: hit for hit in hits if is_wanted(hit.url, query)}
        fresh = {"max_age": lifetime(query)}
        return [hit.model_copy(update=fresh) for hit in unique.values()][:MAX_HITS]


def _within(seconds: float, work: Callable[[], T], run: RunContext) -> T:
    allowed, answer = Deadline(seconds), in_background(work)
    while not wait([answer], POLL_SECONDS).done:
        run.raise_if_stopped()
        if not allowed.left:
            raise Silent
    return answer.result()


def _is_general(source: Source) -> bool:
    return source.topic is None


def _lifts_soon(fault: SourceFault | None) -> bool:
    return isinstance(fault, Throttled) and (fault.retry_after or 0) <= LONGEST_PAUSE


def _nothing(query: Query, faults: dict[Source, SourceFault], empty: list[Source]) -> SearchResult:
    rests = {
        source.name: fault.retry_after or 0
        for source, fault in faults.items()
        if isinstance(fault, Throttled)
    }
    if rests:
        message = (
            f"Search is being rate-limited ({', '.join(rests)}); try again in"
            f" {_in_words(min(rests.values()))}, or add another search source."
        )
        return SearchResult(query=query, outcome="throttled", message=message)
    if empty and (not faults or any(map(_is_general, empty))):
        return SearchResult(query=query, outcome="empty", source=empty[0].name)
    if not faults:
        message = "No search source is set up; run `citecrew doctor` to see what each one needs."
    elif all(isinstance(fault, Unreachable) for fault in faults.values()):
        names = ", ".join(source.name for source in faults)
        message = (
            f"No search source could be reached ({names}); check the network connection"
            " and try again."
        )
    else:
        causes = ", ".join(f"{source.name} {fault}" for source, fault in faults.items())
        advice = next((fault.advice for fault in faults.values() if fault.advice), "")
        message = f"Search failed: {causes}; {advice or 'try again in a moment'}."
    return SearchResult(query=query, outcome="failed", message=message)


def _in_words(seconds: float) -> str:
    if seconds > 2 * HOUR:
        return f"{math.ceil(seconds / HOUR)} hours"
    if seconds > 90:
        return f"{math.ceil(seconds / MINUTE)} minutes"
    return f"{max(2, math.ceil(seconds))} seconds"
