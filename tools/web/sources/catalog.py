"""The sources by name, in the order used when the operator gives none."""

from collections.abc import Callable
from functools import partial

from tools.errors import CitecrewError
from tools.web.settings import WebSettings
from tools.web.sources.arxiv import Arxiv
from tools.web.sources.brave import Brave
from tools.web.sources.coingecko import CoinGecko
from tools.web.sources.crewai_tool import CrewaiTool
from tools.web.sources.engines import Engine
from tools.web.sources.frankfurter import Frankfurter
from tools.web.sources.searxng import Searxng
from tools.web.sources.serper import Serper
from tools.web.sources.source import Source
from tools.web.sources.tavily import Tavily
from tools.web.sources.wikipedia import Wikipedia
from tools.web.sources.yahoo_finance import YahooFinance


def _brave(settings: WebSettings) -> Source:
    return Brave(settings) if settings.keys.get("brave") else Engine(settings, "brave")


SOURCES: dict[str, Callable[[WebSettings], Source]] = {
    "searxng": Searxng,
    "tavily": Tavily,
    "serper": Serper,
    "duckduckgo": partial(Engine, name="duckduckgo"),
    "brave": _brave,
    "mojeek": partial(Engine, name="mojeek"),
    "yahoo": partial(Engine, name="yahoo"),
    "wikipedia": Wikipedia,
    "arxiv": Arxiv,
    "coingecko": CoinGecko,
    "yahoo_finance": YahooFinance,
    "frankfurter": Frankfurter,
}


def chosen_sources(settings: WebSettings) -> list[Source]:
    known = SOURCES | {
        name.lower(): partial(CrewaiTool, name=name) for name in settings.crewai_tools
    }
    names = [name.strip().lower() for name in settings.sources]
    if unknown := [name for name in names if name not in known]:
        raise CitecrewError(
            f"CITECREW_SOURCES names an unknown source, {unknown[0]!r};"
            f" choose from {', '.join(known)}."
        )
    added = [name.lower() for name in settings.crewai_tools]
    sources = [known[name](settings) for name in dict.fromkeys([*(names or SOURCES), *added])]
    if names:
        return sources
    # What the operator set up goes before the engines that need nothing.
    return sorted(sources, key=lambda source: (source.topic is not None, type(source) is Engine))
