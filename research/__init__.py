"""Citecrew from Python. The names in `__all__` are public and keep working in later releases."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from research.api import RunHandle, ask, detach, executive_report, resume, runs, start, update
    from research.bundle.replay import replay
    from research.checking import check, check_claim
    from research.exports.formats import export
    from research.profiles import profile
    from research.report import Report
    from research.schedules.api import add_schedule, list_schedules, remove_schedule, run_schedule
    from tools.errors import CitecrewError
    from tools.events import Event

__all__ = [
    "CitecrewError",
    "Event",
    "Report",
    "RunHandle",
    "add_schedule",
    "ask",
    "check",
    "check_claim",
    "detach",
    "executive_report",
    "export",
    "list_schedules",
    "profile",
    "remove_schedule",
    "replay",
    "resume",
    "run_schedule",
    "runs",
    "start",
    "update",
]

_HOMES = {
    "CitecrewError": "tools.errors",
    "Event": "tools.events",
    "Report": "research.report",
    "add_schedule": "research.schedules.api",
    "list_schedules": "research.schedules.api",
    "remove_schedule": "research.schedules.api",
    "run_schedule": "research.schedules.api",
    "check": "research.checking",
    "check_claim": "research.checking",
    "export": "research.exports.formats",
    "profile": "research.profiles",
    "replay": "research.bundle.replay",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `citecrew --help` starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'research' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "research.api")), name)
