"""Check the set-up, and say what is wrong with it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from research import probes, services
from research.models import chosen_model, role_models
from research.settings import Settings, load_settings, unknown_settings
from research.workspace import Workspace
from tools.errors import CitecrewError
from tools.web.records import Hit

PAGES_TRIED = 3


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    ok: bool
    detail: str


def diagnose(live: bool = False) -> Iterator[Diagnosis]:
    """Sends each model one short message. `live` also tries its tools, each source and a page."""
    try:
        settings = load_settings()
    except CitecrewError as error:
        yield Diagnosis("settings", False, str(error))
        return
    unknown = unknown_settings()
    spelling = f"{', '.join(unknown)}: no such setting; check the spelling."
    yield Diagnosis("settings", not unknown, spelling if unknown else "valid")
    yield _check("store", partial(_store, settings))
    if main := chosen_model(settings):
        names = [main, *role_models(settings).values(), settings.fallback_model]
        for name in dict.fromkeys(filter(None, names)):
            yield (greeted := _check("model", partial(probes.greet_model, settings, name), live))
            for probe in (probes.try_tool_call, probes.try_typed_reply) * (live and greeted.ok):
                yield _check("model", partial(probe, settings, name), timed=True)
    else:
        yield Diagnosis("model", True, "none is set, so the built-in roles answer")
    yield _check("sources", partial(_sources, settings))
    if live:
        yield from _try_web(settings)
    yield _check("sandbox", lambda: services.sandbox(settings).describe())


def _check(subject: str, probe: Callable[[], str], timed: bool = False) -> Diagnosis:
    started = time.monotonic()
    try:
        ok, detail = True, probe()
    except CitecrewError as error:
        ok, detail = False, str(error)
    return Diagnosis(
        subject, ok, f"{detail} ({time.monotonic() - started:.1f} s)" if timed else detail
    )


def _try_web(settings: Settings) -> Iterator[Diagnosis]:
    try:
        web = services.web(settings)
    except CitecrewError:
        return
    hits: list[Hit] = []

    def search(name: str) -> str:
        found = web.try_source(name)
        hits.extend(it for it in found if not it.document)
        return f"{name} gave {len(found)} results"

    for name, ready, _ in web.describe():
        if ready:
            yield _check("search", partial(search, name), timed=True)
    yield _check("page", partial(probes.try_page, settings, hits[:PAGES_TRIED]), timed=True)


def _store(settings: Settings) -> str:
    Workspace(settings)
    return f"{'PostgreSQL' if settings.database_url else 'SQLite'}, with files in {settings.home}"


def _sources(settings: Settings) -> str:
    sources = services.web(settings).describe()
    usable = ", ".join(name for name, ready, _ in sources if ready)
    lacking = [f"{name}: {reason}" for name, ready, reason in sources if not ready]
    if lacking and (settings.sources or not usable):
        raise CitecrewError(" ".join(lacking))
    return usable
