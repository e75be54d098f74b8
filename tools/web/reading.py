"""Read many pages at once, and stop at the deadline with whatever has arrived."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial

from tools.context import RunContext
from tools.documents.document import Document
from tools.evidence import SkippedSource
from tools.waiting import POLL_SECONDS, Deadline, Late, in_background
from tools.web.fetch import BadStatus, NotRead
from tools.web.pages import Pages, ReadingTime
from tools.web.records import Hit, Reading

MAX_AT_ONCE = 48
MOST = 0.75
LEADING_HITS = 2
STRAGGLER_SECONDS, LEADER_SECONDS = 1.2, 2.5
PARSING_TIMES = 3

log = logging.getLogger(__name__)

Outcome = Document | SkippedSource


def read_all(
    pages: Pages, hits: Sequence[Hit], run: RunContext, seconds: float, hurry: bool
) -> Reading:
    unique: dict[str, Hit] = {}
    for hit in hits:
        unique.setdefault(hit.url.partition("#")[0], hit)
    outcomes: dict[str, Outcome] = {}

    def record(hit: Hit, outcome: Outcome) -> None:
        outcomes[hit.url] = outcome
        if isinstance(outcome, Document):
            run.progress("page", outcome.title, outcome.url)

    run.raise_if_stopped()
    for hit in unique.values():
        if known := hit.document or (hurry and not run.refresh and pages.recent_failure(hit.url)):
            record(hit, known)
    waiting = [hit for hit in unique.values() if hit.url not in outcomes]
    tried = [hit.url for hit in waiting]
    running: dict[Future[Outcome], Hit] = {}
    times = ReadingTime(Deadline(seconds), Deadline(seconds * PARSING_TIMES))
    patience = _Patience([hit.url for hit in unique.values()])
    try:
        while (waiting or running) and times.parsing.left:
            if hurry and patience.has_run_out({*outcomes, *times.arrived}):
                times.arrival.end()
            if not times.arrival.left and times.arrived.issubset(outcomes):
                break
            while waiting and times.arrival.left and len(running) < MAX_AT_ONCE:
                hit = waiting.pop(0)
                running[in_background(partial(_read_one, pages, hit, times, run.refresh))] = hit
            done, _ = wait(running, POLL_SECONDS, FIRST_COMPLETED)
            run.raise_if_stopped()
            for future in done:
                record(running.pop(future), future.result())
    finally:
        times.arrival.end()
        times.parsing.end()
    settled = {hit.url: outcomes.get(hit.url) or _slow(hit) for hit in unique.values()}
    reading = _sort_outcomes(list(settled.values()))
    # When nothing could be read, the fault is probably the network's, and may be over in a moment.
    if reading.documents:
        pages.note_failures(settled[url] for url in tried)
    return reading


class _Patience:
    """How long to wait for the last pages, going by how long most took."""

    def __init__(self, addresses: Sequence[str]) -> None:
        self._addresses = addresses
        self._started = time.monotonic()
        self._most_took = 0.0

    def has_run_out(self, here: set[str]) -> bool:
        if not MOST * len(self._addresses) <= len(here) < len(self._addresses):
            return False
        taken = time.monotonic() - self._started
        self._most_took = self._most_took or taken
        if here.issuperset(self._addresses[:LEADING_HITS]):
            return taken > max(STRAGGLER_SECONDS, 1.5 * self._most_took)
        return taken > max(LEADER_SECONDS, 2.5 * self._most_took)


def _read_one(pages: Pages, hit: Hit, times: ReadingTime, refresh: bool) -> Outcome:
    try:
        return pages.read(hit, times, refresh)
    except Late as late:
        return _slow(hit, str(late))
    except BadStatus as fault:
        return SkippedSource(
            url=hit.url, title=hit.title, cause="unreadable", reason=str(fault), status=fault.status
        )
    except NotRead as fault:
        # Cutting a connection makes it fail, which is not the page's fault.
        if not (times.arrival.left or hit.url in times.arrived):
            return _slow(hit)
        reason = str(fault)
    except Exception:  # one strange page must not cost the answer
        log.warning("A page could not be parsed", exc_info=True)
        reason = "The page could not be parsed."
    return SkippedSource(url=hit.url, title=hit.title, cause="unreadable", reason=reason)


def _slow(hit: Hit, reason: str = "") -> SkippedSource:
    reason = reason or "The page did not arrive in time."
    return SkippedSource(url=hit.url, title=hit.title, cause="slow", reason=reason)


def _sort_outcomes(outcomes: list[Outcome]) -> Reading:
    originals: dict[str, Document] = {}
    skipped = []
    for outcome in outcomes:
        if isinstance(outcome, SkippedSource):
            skipped.append(outcome)
            continue
        body = outcome.text.removeprefix(outcome.title + "\n")
        first = originals.setdefault(body, outcome)
        if first.url != outcome.url:
            reason = f"It has the same text as {first.url}."
            skipped.append(
                SkippedSource(
                    url=outcome.url, title=outcome.title, cause="duplicate", reason=reason
                )
            )
    return Reading(documents=list(originals.values()), skipped=skipped)
