"""The life of a server or a worker: taking runs, tidying up, and shutting down."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy.exc import SQLAlchemyError

from research import services
from research.attachments import Attachments
from research.logs import log_error
from research.owners import LOCAL_OWNER
from research.running.engine import Duty, close_engine, engine_for
from research.schedules.firing import fire_due_schedules
from research.scratch import sweep_scratch
from research.settings import Settings
from research.store.counters import Counters
from research.store.schema import now
from research.workspace import Workspace
from tools.errors import NotFound

RECOVERY_SECONDS = 2
EXPIRY_SECONDS = 600


@contextmanager
def on_duty(settings: Settings, duty: Duty) -> Iterator[None]:
    services.web(settings)  # Refuses a misspelt source now, not at the first question.
    services.sandbox(settings).warm_up()
    engine_for(settings, duty)
    leaving = threading.Event()
    upkeep = threading.Thread(target=_keep_up, args=(settings, duty, leaving), daemon=True)
    upkeep.start()
    try:
        yield
    finally:
        leaving.set()
        upkeep.join(RECOVERY_SECONDS)
        close_engine(settings.shutdown_seconds if settings.shared or duty == "worker" else 0)


def delete_expired(settings: Settings) -> None:
    """Only visitors' conversations expire, even if their host's own share the store."""
    store = engine_for(settings).store
    Counters(store.database).drop_lapsed()
    if settings.shared:
        for row in store.idle_since(now() - timedelta(days=settings.keep_days)):
            if row.owner != LOCAL_OWNER:
                with suppress(NotFound):
                    Workspace(settings, row.owner).delete(row.id)


def delete_leftovers(settings: Settings) -> None:
    """Uploads that a crash cut short."""
    sweep_scratch(settings)
    store = engine_for(settings).store
    for row in store.idle_since(now()):
        Attachments(store, row, settings).tidy()


def is_healthy(settings: Settings) -> bool:
    try:
        return Counters(engine_for(settings).store.database).check()
    except SQLAlchemyError:
        return False


def _keep_up(settings: Settings, duty: Duty, leaving: threading.Event) -> None:
    next_expiry = 0.0
    while not leaving.wait(RECOVERY_SECONDS):
        try:
            engine_for(settings).recover_lost_runs()
            if settings.web_takes_runs or duty == "worker":
                fire_due_schedules(settings)
            if time.monotonic() >= next_expiry:
                next_expiry = time.monotonic() + EXPIRY_SECONDS
                delete_expired(settings)
                delete_leftovers(settings)
        except Exception as error:
            log_error(settings.home, "upkeep", error, settings.secrets())
