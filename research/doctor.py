"""Check the set-up, and say what is wrong with it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from agents.model.errors import UnusableReply
from research import services
from research.models import chosen_model, endpoint_for, role_models
from research.settings import Settings, load_settings, unknown_settings
from research.workspace import Workspace
from tools.errors import CitecrewError

MODEL_SECONDS = 30


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    detail: str


def diagnose() -> Iterator[Finding]:
    """Sends each model that is set one short message; contacts nothing else."""
    try:
        settings = load_settings()
    except CitecrewError as error:
        yield Finding("settings", False, str(error))
        return
    unknown = unknown_settings()
    spelling = f"{', '.join(unknown)}: no such setting; check the spelling."
    yield Finding("settings", not unknown, spelling if unknown else "valid")
    yield _check("store", partial(_store, settings))
    if main := chosen_model(settings):
        names = [main, *role_models(settings).values(), settings.fallback_model]
        for name in dict.fromkeys(filter(None, names)):
            yield _check("model", partial(_model, settings, name))
    else:
        yield Finding("model", True, "none is set, so the built-in roles answer")
    yield _check("sources", partial(_sources, settings))
    yield _check("sandbox", lambda: services.sandbox(settings).describe())


def _check(subject: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, probe())
    except CitecrewError as error:
        return Finding(subject, False, str(error))


def _store(settings: Settings) -> str:
    Workspace(settings)
    return f"{'PostgreSQL' if settings.database_url else 'SQLite'}, with files in {settings.home}"


def _model(settings: Settings, name: str) -> str:
    from agents.model.client import Model
    from agents.model.exchange import Prompt

    greeting = Prompt(messages=[{"role": "user", "content": "Say OK."}], reply_tokens=16)
    try:
        Model(endpoint_for(settings, name), seconds=MODEL_SECONDS).complete("writer", greeting)
    except UnusableReply as error:
        raise CitecrewError(f"{name}: {error}; check the server's address.") from None
    return f"{name} answers"


def _sources(settings: Settings) -> str:
    sources = services.web(settings).describe()
    usable = ", ".join(name for name, ready, _ in sources if ready)
    lacking = [f"{name}: {reason}" for name, ready, reason in sources if not ready]
    if lacking and (settings.sources or not usable):
        raise CitecrewError(" ".join(lacking))
    return usable
