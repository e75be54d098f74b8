"""What the page shows after an action, moment by moment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from research.logs import log_error
from research.workspace import Turn
from tools.errors import DISK_FULL, CitecrewError, NotFound, is_disk_full
from tools.events import Event
from ui.page import views
from ui.page.actions import Visit, perform
from ui.page.sections import Section, Shown
from ui.page.waiting import progress_of

WAITING = {
    "attach": "Reading the file…",
    "connect": "Connecting…",
    "reread": "Reading the file again…",
    "keep_both": "Reading the file…",
    "update": "Looking for what is new…",
    "use_key": "Trying the model…",
    "use_model": "Trying the model…",
}


@dataclass
class Tab:
    """One browser tab. Only its latest action may draw on it."""

    actions: int = 0
    shown: Shown = field(default_factory=Shown)


@dataclass
class Screen:
    values: dict[str, str] = field(default_factory=dict)
    """New values, by the name of the component."""
    sections: dict[str, list[Section]] = field(default_factory=dict)
    """For the regions that grow long, of which only the changes are sent."""
    problems: list[str] = field(default_factory=list)
    web_is_off: bool = False
    """A conversation that was kept off the web stays so, in whichever browser it is opened."""


def screens(tab: Tab, visit: Visit, action: str, fields: Mapping[str, Any]) -> Iterator[Screen]:
    tab.actions += 1
    mine = tab.actions
    if action == "redraw":
        tab.shown = Shown()
    for screen in _screens(visit, action, fields):
        if tab.actions != mine:
            # Gradio blanks every output of a handler that yields nothing.
            yield Screen()
            return
        for region, sections in screen.sections.items():
            screen.values[region] = tab.shown.write_changes(region, sections)
        yield screen


def _screens(visit: Visit, action: str, fields: Mapping[str, Any]) -> Iterator[Screen]:
    workspace = visit.workspace
    if action in WAITING:
        # The form that connects a model keeps what was typed, in case it must be corrected.
        cleared = {} if action == "use_key" else {"starters": ""}
        yield Screen({"live": views.render_waiting(WAITING[action])} | cleared)
    try:
        if action in WAITING:
            for text in progress_of(lambda: perform(action, visit, fields)):
                yield Screen({"live": views.render_waiting(text)})
        else:
            perform(action, visit, fields)
    except CitecrewError as error:
        visit.problems.append(str(error))
    except Exception as error:
        log_error(workspace.settings.home, f"page: {action}", error, workspace.settings.secrets())
        fault = "Citecrew ran into a fault of its own; try that again."
        visit.problems.append(DISK_FULL if is_disk_full(error) else fault)

    turns = _turns(visit)
    running = _running(turns)
    first = _whole(visit, turns)
    if action == "ask" and not visit.problems:
        first.values["question"] = ""
    first.web_is_off = action == "show" and bool(turns) and turns[-1].request.web == "off"
    first.problems = visit.problems
    yield first

    while running:
        yield from _progress(visit, running)
        turns = _turns(visit)
        running = _running(turns)
        yield _whole(visit, turns)


def _turns(visit: Visit) -> list[Turn]:
    try:
        return visit.workspace.turns(visit.conversation) if visit.conversation else []
    except NotFound:
        visit.conversation = ""
        return []


def _running(turns: list[Turn]) -> Turn | None:
    return next((turn for turn in turns if turn.report is None), None)


def _whole(visit: Visit, turns: list[Turn]) -> Screen:
    workspace, conversation, running = visit.workspace, visit.conversation, _running(turns)
    thread = views.list_thread(workspace, conversation, turns) if conversation else []
    values = {
        "conversation": conversation,
        "account": views.render_account(workspace),
        "sources": views.render_sources(workspace, conversation),
        "live": views.render_live(running, []) if running else "",
        "starters": "" if thread or running else views.render_starters(workspace),
    }
    sections = {
        "conversations": views.list_conversations(workspace, conversation, visit.searched),
        "thread": thread if thread or running else [views.make_welcome()],
    }
    return Screen(values, sections)


def _progress(visit: Visit, turn: Turn) -> Iterator[Screen]:
    events: list[Event] = []
    shown: tuple[int, int | None] = (0, None)
    try:
        for item in visit.workspace.follow(turn.run):
            if item:
                events.append(item[1])
                continue
            place = visit.workspace.place(turn.run)
            changed, shown = shown != (len(events), place), (len(events), place)
            yield Screen({"live": views.render_live(turn, events, place)} if changed else {})
    except NotFound:
        return
