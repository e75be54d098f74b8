"""The web, as the rest of the program sees it."""

from collections.abc import Sequence

from tools.context import RunContext
from tools.errors import CitecrewError
from tools.records import fingerprint
from tools.web.cache import Cache
from tools.web.guard import Guard, Resolver, resolve
from tools.web.pages import Pages
from tools.web.rate_limits import Pace
from tools.web.reading import read_all
from tools.web.records import SEARCH_KEY, Hit, Query, Reading, SearchResult
from tools.web.rotation import Rotation
from tools.web.settings import WebSettings
from tools.web.sources.catalog import chosen_sources
from tools.web.sources.source import SourceFault, Throttled

GIVEN_KEY = "given "
"""In a run's memo: a text that a source returned itself, which its address would not give."""


class Web:
    """One for the process: its limits and caches are shared by all users. Thread-safe."""

    def __init__(self, settings: WebSettings, resolver: Resolver = resolve) -> None:
        self._sources = chosen_sources(settings)
        guard = Guard(settings.allow_hosts, resolver)
        cache, pace = Cache(settings.cache_dir), Pace(settings.limiter)
        usable = [source for source in self._sources if not source.missing()]
        self._rotation = Rotation(usable, cache, pace)
        self._pages = Pages(settings, guard, cache, pace)

    def search(self, query: Query, run: RunContext) -> SearchResult:
        """A source's failure is an outcome, not an exception."""

        def ask() -> SearchResult:
            run.progress("search", query.text)
            if not query.text.strip():
                return SearchResult(query=query, outcome="empty")
            return self._rotation.search(query, run)

        run.raise_if_stopped()
        key = f"{SEARCH_KEY}{fingerprint(query.model_dump())}"
        result = run.once(key, SearchResult, ask)
        if result.outcome in ("throttled", "failed"):
            # Trying the run again must make this search again.
            run.memo.pop(key, None)
        for hit in (it for it in result.hits if it.document):
            self._pages.remember(hit)
            run.memo[GIVEN_KEY + hit.url] = hit.model_dump_json()
        return result

    def read(
        self, hits: Sequence[Hit], run: RunContext, seconds: float, hurry: bool = False
    ) -> Reading:
        """The documents in the order of the hits. Those not there in `seconds` are skipped.

        In a `hurry`, so are the few that lag far behind the rest, or have just failed.
        """
        given = (run.memo.get(GIVEN_KEY + hit.url) for hit in hits)
        hits = [
            Hit.model_validate_json(text) if text else hit
            for hit, text in zip(hits, given, strict=True)
        ]
        return read_all(self._pages, hits, run, seconds, hurry)

    def try_source(self, name: str) -> list[Hit]:
        """One search past the cache and the rotation, on a subject that every source knows."""
        source = next(it for it in self._sources if it.name == name)
        try:
            source.prepare()
            hits = source.search(Query(text="Bitcoin price", topic=source.topic or "general"))
        except SourceFault as fault:
            advice = fault.advice or (
                "wait, or add a source with a key"
                if isinstance(fault, Throttled)
                else "check the network, and HTTPS_PROXY if you need one"
            )
            raise CitecrewError(f"{name} {fault}; {advice}.") from None
        except (ValueError, TypeError, LookupError, AttributeError):
            raise CitecrewError(f"{name} gave a reply that cannot be read; check it.") from None
        if not hits:
            raise CitecrewError(f"{name} found nothing for a common subject; use another source.")
        return hits

    def describe(self) -> list[tuple[str, bool, str]]:
        """Each source's name, whether it can be used, and why. Nothing is contacted."""
        return [
            (source.name, not source.missing(), source.missing() or "ready")
            for source in self._sources
        ]
