"""The tools that all runs of a process share. Each is made when it is first needed."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from research.home import prepare_home
from research.models import chosen_model, list_offered
from research.settings import Settings
from tools.sandbox.limits import Limits
from tools.web.settings import WebSettings

if TYPE_CHECKING:
    from research.store.counters import Counters
    from tools.databases.database import Database
    from tools.sandbox.pool import Sandbox
    from tools.text.ranking import Ranker
    from tools.web.client import Web

T = TypeVar("T")

KEYED_SERVICES = ("brave", "tavily", "serper", "coingecko", "firecrawl")

_made: dict[Hashable, Any] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Services:
    """What a run's roles may use."""

    settings: Settings

    def web(self) -> "Web":
        return web(self.settings)

    def ranker(self) -> "Ranker":
        return ranker()

    def sandbox(self) -> "Sandbox":
        return sandbox(self.settings)

    def database(self, connection: str) -> "Database":
        from research.connections import open_database

        return open_database(self.settings, connection)


def web(settings: Settings) -> "Web":
    from tools.web.client import Web

    secrets = {name: getattr(settings, f"{name}_api_key") for name in KEYED_SERVICES}
    keys = {name: secret.get_secret_value() for name, secret in secrets.items() if secret}
    wanted = WebSettings(
        cache_dir=settings.home / "cache",
        sources=settings.sources,
        searxng_url=settings.searxng_url,
        keys=keys,
        allow_hosts=settings.allow_hosts,
        contact=settings.contact or settings.own_url or "",
        crewai_tools=settings.crewai_tools,
        limiter=_shared_counters(settings),
    )
    prepare_home(settings.home)
    return _share_service((repr(wanted), *keys.items()), lambda: Web(wanted))


def _shared_counters(settings: Settings) -> "Counters | None":
    """Where several processes count their requests together."""
    if settings.database_url is None:
        return None
    from research.store.counters import Counters
    from research.store.database import postgres_engine

    url = settings.database_url.get_secret_value()
    return _share_service(url, lambda: Counters(postgres_engine(url)))


def ranker() -> "Ranker":
    from tools.text.ranking import Ranker

    return _share_service("ranker", Ranker)


def sandbox(settings: Settings) -> "Sandbox":
    from tools.sandbox.pool import Sandbox

    limits = Limits(seconds=settings.code_seconds, long_seconds=settings.long_code_seconds)
    return _share_service(limits, lambda: Sandbox(limits))


def _share_service(key: Hashable, make: Callable[[], T]) -> T:
    with _lock:
        if key not in _made:
            _made[key] = make()
        made: T = _made[key]
        return made


def warm_up(settings: Settings) -> None:
    """Load what the first question would otherwise wait for."""
    modules = ["agents.offline.web", "agents.offline.data", "tools.tables.read"]
    if chosen_model(settings):
        modules += [
            "agents.planning",
            "agents.outcome",
            "agents.double_check",
            "agents.model.client",
        ]
    for module in modules:
        import_module(module)
    ranker().warm_up()
    if name := chosen_model(settings):
        list_offered(settings, asks=name.endswith("/") or settings.has_own_key)
        # Only a model's sentences need judging; without one, this download waits for a check.
        from tools.text.check import entailment

        entailment.LOADER.start()
