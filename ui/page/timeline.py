"""A run's events as a short account of who did what."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tools.events import Event
from tools.strings import capitalise_first, format_count
from ui.progress import news

ROLES = {
    "researcher": "Researcher",
    "coder": "Data coder",
    "writer": "Writer",
    "analyst": "Analyst",
}
NO_ROLE = "Crew"
TOOL_USERS = {"search": "researcher", "page": "researcher", "code": "coder"}
"""Whose work a tool's event is. These roles work side by side."""
TOOL_WORK = {"researcher": "Searching and reading", "coder": "Computing"}


@dataclass
class Stage:
    role: str | None
    work: str
    seconds: int
    """From the start of the run to its own."""
    details: list[Event] = field(default_factory=list)
    is_under_way: bool = True

    @property
    def who(self) -> str:
        return ROLES.get(self.role or "", NO_ROLE)

    @property
    def what(self) -> str:
        """The announcement, without the name that stands beside it."""
        return capitalise_first(self.work.removeprefix(f"The {self.who.lower()} is "))

    @property
    def tally(self) -> str:
        kinds = [event.kind for event in self.details]
        nouns = {"search": ("search", "searches"), "page": ("page",), "code": ("calculation",)}
        return ", ".join(format_count(kinds.count(it), *nouns[it]) for it in nouns if it in kinds)


def list_stages(events: Iterable[Event]) -> list[Stage]:
    told = list(news(event for event in events if event.kind != "model_call"))
    stages: list[Stage] = []
    for event in (it for it in told if it.kind != "run"):
        stage = _find_stage(stages, event)
        if stage is None:
            role = TOOL_USERS.get(event.kind, event.role)
            work = event.text if event.kind == "step" else TOOL_WORK.get(role or "", "Planning")
            for earlier in stages:
                earlier.is_under_way &= role in TOOL_WORK and earlier.role in TOOL_WORK
            stages.append(stage := Stage(role, work, int((event.at - told[0].at).total_seconds())))
        if event.kind != "step":
            stage.details.append(event)
    return stages


def _find_stage(stages: list[Stage], event: Event) -> Stage | None:
    """The one under way that the event is part of."""
    under_way = [stage for stage in reversed(stages) if stage.is_under_way]
    if event.kind == "step":
        own = (it for it in under_way if it.role == event.role and it.role in TOOL_WORK)
        return next(own, None)
    if role := TOOL_USERS.get(event.kind):
        # The analyst, too, looks passages up and runs code.
        return next((it for it in under_way if it.role in (role, "analyst")), None)
    return next(iter(under_way), None)
