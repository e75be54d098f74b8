"""The functions that programs call. `docs/api.md` describes them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from agents.pause import Action, Decision
from agents.request import Depth, Request, ReviewMode, WebUse
from research.report import Report
from research.settings import load_settings
from research.updating import start_update
from research.uploads import is_address
from research.workspace import Workspace
from tools.errors import CitecrewError
from tools.events import Event
from tools.web.records import Recency

FilePath = str | PathLike[str]

T = TypeVar("T")


class RunHandle:
    """A run under way. Iterate over it for its events."""

    def __init__(self, workspace: Workspace, run: str, after: int = 0) -> None:
        self._workspace = workspace
        self._after = after
        self.id = run

    def __iter__(self) -> Iterator[Event]:
        return (item[1] for item in self._workspace.follow(self.id, self._after) if item)

    def report(self) -> Report:
        """Wait for the run to end or pause. Ctrl-C stops it."""
        try:
            return self._workspace.wait(self.id)
        except KeyboardInterrupt:
            self.stop()
            raise

    def stop(self) -> None:
        self._workspace.stop(self.id)


def start(
    question: str,
    *,
    files: Sequence[FilePath] = (),
    databases: Sequence[str] = (),
    urls: Sequence[str] = (),
    conversation: str | None = None,
    model: str | None = None,
    web: WebUse = "auto",
    depth: Depth = "standard",
    review: ReviewMode = "none",
    outline: Sequence[str] = (),
    include_domains: Sequence[str] = (),
    exclude_domains: Sequence[str] = (),
    recent: Recency | None = None,
    refresh: bool = False,
    attended: bool = False,
) -> RunHandle:
    """Start answering a question, in a new conversation unless one is named."""
    try:
        request = Request(
            question=question,
            urls=urls,
            model=model,
            web=web,
            depth=depth,
            review=review,
            outline=outline,
            include_domains=include_domains,
            exclude_domains=exclude_domains,
            recent=recent,
            refresh=refresh,
            is_attended=attended,
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise CitecrewError(f"`{fault['loc'][0]}` is not valid: {fault['msg']}.") from None
    return _start_request(request, files, databases, conversation)


def _start_request(
    request: Request, files: Sequence[FilePath], databases: Sequence[str], conversation: str | None
) -> RunHandle:
    workspace = Workspace(load_settings())
    files = _list_files(files)
    paths = [Path(file) for file in files if not is_address(file)]
    sources = [str(file) for file in files if is_address(file)]
    sources += [databases] if isinstance(databases, str) else databases
    run = workspace.ask(conversation or workspace.new_conversation(), request, paths, sources)
    return RunHandle(workspace, run)


def _list_files(files: Sequence[FilePath]) -> Sequence[FilePath]:
    return [files] if isinstance(files, str | PathLike) else files


def ask(question: str, **options: Any) -> Report:
    """Answer a question. Takes the options of `start`. A run that fails returns its report too."""
    return start(question, **options).report()


def start_executive_report(
    files: Sequence[FilePath] = (), *, databases: Sequence[str] = (), model: str | None = None
) -> RunHandle:
    request = Request(question="Executive report", executive=True, model=model)
    return _start_request(request, files, databases, None)


def executive_report(
    files: Sequence[FilePath] = (), *, databases: Sequence[str] = (), model: str | None = None
) -> Report:
    """Examine the tables in these files and databases with no question asked."""
    return start_executive_report(files, databases=databases, model=model).report()


def start_updating(run: str, *, files: Sequence[FilePath] = ()) -> RunHandle:
    workspace = Workspace(load_settings())
    return RunHandle(workspace, start_update(workspace, run, list(map(Path, _list_files(files)))))


def update(run: str, *, files: Sequence[FilePath] = ()) -> Report:
    """A new version of that run's answer, from today's data and pages or from these files."""
    return start_updating(run, files=files).report()


def resume(
    run: str, action: Action | None = None, text: str = "", *, from_step: int | str | None = None
) -> RunHandle:
    """Carry a run on: with a decision if it is paused, or as a new branch from one of its steps."""
    if action is not None and action not in get_args(Action):
        raise CitecrewError(f"`action` must be one of {', '.join(get_args(Action))}.")
    workspace = Workspace(load_settings())
    seen = max((number for number, _ in workspace.events(run)), default=0)
    if from_step is not None:
        return RunHandle(workspace, _off_the_loop(workspace.branch, run, from_step))
    decision = Decision(action=action, text=text) if action else None
    return RunHandle(workspace, _off_the_loop(workspace.resume, run, decision), after=seen)


def detach(conversation: str, name: str) -> None:
    """Remove an attached file, by its name, with its stored copies."""
    Workspace(load_settings()).detach(conversation, name)


def runs() -> list[dict[str, Any]]:
    """Every run, latest conversation first, with its status and its finished steps."""
    workspace = Workspace(load_settings())
    return [
        {
            "run": turn.run,
            "conversation": conversation.id,
            "question": turn.request.question,
            "status": turn.status,
            "steps": _off_the_loop(workspace.steps, turn.run),
        }
        for conversation in workspace.conversations()
        for turn in reversed(workspace.turns(conversation.id))
    ]


def _off_the_loop(work: Callable[..., T], *arguments: object) -> T:
    """The workflow library refuses a thread that runs an event loop, as a notebook's does."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()
