"""The REST routes. Each calls the same workspace method as the page."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response, UploadFile
from fastapi.security import HTTPBearer
from sse_starlette import EventSourceResponse, ServerSentEvent

from agents.pause import Decision
from agents.request import Request as Asked
from agents.request import check_request
from research.hosting import is_healthy
from research.own_keys import OwnKey, keyring
from research.profiles import summarise_table
from research.scratch import scratch_folder
from research.updating import start_update
from research.uploads import Upload
from research.workspace import Workspace
from tools.errors import NotFound
from ui import downloads
from ui.api import bodies
from ui.identity import API, NETWORK, workspace_of
from ui.tokens import Token, admit_token, issue_token

LONGEST_WAIT = 300


def _workspace(
    request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> Workspace:
    """The bearer scheme is named for the schema's sake; `ui.identity` has already checked it."""
    return workspace_of(request)


Mine = Annotated[Workspace, Depends(_workspace)]
Wait = Annotated[float, Query(ge=0, le=LONGEST_WAIT, description="Seconds to wait for the report.")]

router = APIRouter(prefix=API)


@router.get("/health")
def health(request: Request) -> dict[str, str]:
    if not is_healthy(request.app.state.settings):
        raise HTTPException(503, "The database cannot be reached.")
    return {"status": "ok"}


@router.post("/tokens", status_code=201)
def new_token(request: Request, mine: Mine) -> Token:
    """A token for the cookie's owner or, where no sign-in is needed, for a new visitor."""
    if "authorization" in request.headers:
        raise HTTPException(403, "A token cannot be renewed with a token; use the page's cookie.")
    admit_token(request.scope[NETWORK], mine.settings)
    return issue_token(mine.owner, mine.settings)


@router.put("/key", status_code=204)
def use_own_key(mine: Mine, body: bodies.Key) -> None:
    """Run on your own model key. It is kept in this process's memory only."""
    key = OwnKey(body.provider, body.key.get_secret_value(), body.model)
    keyring.put(mine.owner, mine.with_key(key).key)


@router.delete("/key", status_code=204)
def forget_own_key(mine: Mine) -> None:
    keyring.put(mine.owner, None)


@router.get("/conversations")
def conversations(mine: Mine, search: str = "") -> list[bodies.Conversation]:
    return [bodies.Conversation.model_validate(row) for row in mine.conversations(search)]


@router.post("/conversations", status_code=201)
def new_conversation(mine: Mine) -> bodies.Conversation:
    return conversation_itself(mine, mine.new_conversation())


@router.get("/conversations/{conversation}")
def conversation_itself(mine: Mine, conversation: str) -> bodies.Conversation:
    return bodies.Conversation.model_validate(mine.conversation(conversation))


@router.patch("/conversations/{conversation}")
def rename(mine: Mine, conversation: str, body: bodies.Title) -> bodies.Conversation:
    mine.rename(conversation, body.title)
    return conversation_itself(mine, conversation)


@router.delete("/conversations/{conversation}", status_code=204)
def delete(mine: Mine, conversation: str) -> None:
    mine.delete(conversation)


@router.get("/conversations/{conversation}/files")
def files(mine: Mine, conversation: str) -> list[bodies.File]:
    return [_file(upload) for upload in mine.uploads(conversation)]


@router.post("/conversations/{conversation}/files", status_code=201)
def attach(mine: Mine, conversation: str, file: UploadFile) -> bodies.File:
    name = PureWindowsPath(file.filename or "").name or "upload"
    with tempfile.TemporaryDirectory(dir=scratch_folder(mine.settings)) as folder:
        with (path := Path(folder, "upload")).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        return _file(mine.attach(conversation, path, name))


@router.get("/databases")
def databases(mine: Mine) -> list[str]:
    """The names of those that the operator offers."""
    return list(mine.settings.named_databases)


@router.post("/conversations/{conversation}/connections", status_code=201)
def connect(mine: Mine, conversation: str, body: bodies.Source) -> bodies.File:
    """Connect a database or a link. It is then listed and removed as a file is."""
    return _file(mine.connect(conversation, body.address.get_secret_value()))


@router.delete("/conversations/{conversation}/files/{file}", status_code=204)
def detach(mine: Mine, conversation: str, file: str) -> None:
    """Remove a file with its stored copies."""
    mine.detach(conversation, file)


@router.post("/conversations/{conversation}/files/{file}/keep-both", status_code=201)
def keep_both(mine: Mine, conversation: str, file: str) -> bodies.File:
    """Bring back, under another name, the file that this one replaced."""
    return _file(mine.keep_both(conversation, file))


@router.get("/conversations/{conversation}/runs")
def runs(mine: Mine, conversation: str) -> list[bodies.Run]:
    return [run_itself(mine, turn.run) for turn in mine.turns(conversation)]


@router.post("/conversations/{conversation}/runs", status_code=202)
def ask(mine: Mine, conversation: str, body: bodies.NewRun, wait: Wait = 0) -> bodies.Run:
    return run_itself(mine, mine.ask(conversation, Asked(**body.model_dump())), wait)


@router.post("/conversations/{conversation}/checks", status_code=202)
def check(mine: Mine, conversation: str, body: bodies.NewCheck, wait: Wait = 0) -> bodies.Run:
    """Check the citations of someone else's report."""
    return run_itself(mine, mine.ask(conversation, check_request(body.markdown)), wait)


@router.get("/runs/{run}")
def run_itself(mine: Mine, run: str, wait: Wait = 0) -> bodies.Run:
    deadline = time.monotonic() + wait
    for _ in mine.follow(run):
        if time.monotonic() >= deadline:
            break
    turn = mine.turn(run)
    return bodies.Run(
        run=turn.run,
        conversation=turn.conversation,
        question=turn.request.question,
        status=turn.status,
        place=mine.place(run),
        steps=mine.steps(run),
        report=turn.report.to_dict() if turn.report else None,
    )


@router.get("/runs/{run}/events", response_class=EventSourceResponse)
def events(
    mine: Mine, run: str, last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0
) -> Response:
    """Server-sent events, named by kind, then `end` with the run. `Last-Event-ID` resumes."""
    mine.turn(run)
    return EventSourceResponse(_stream(mine, run, last_event_id))


@router.post("/runs/{run}/resume", status_code=202)
def resume(mine: Mine, run: str, body: bodies.Resumption, wait: Wait = 0) -> bodies.Run:
    if body.from_step is not None:
        return run_itself(mine, mine.branch(run, body.from_step), wait)
    decision = Decision(action=body.action, text=body.text) if body.action else None
    return run_itself(mine, mine.resume(run, decision), wait)


@router.post("/runs/{run}/update", status_code=202)
def update(mine: Mine, run: str, wait: Wait = 0) -> bodies.Run:
    """Make a new version of the answer. Attach any new version of a file first, under its name."""
    return run_itself(mine, start_update(mine, run), wait)


@router.post("/runs/{run}/cancel", status_code=202)
def cancel(mine: Mine, run: str, wait: Wait = 0) -> bodies.Run:
    mine.stop(run)
    return run_itself(mine, run, wait)


@router.get("/runs/{run}/export", response_class=Response)
def export(request: Request, _: Mine, run: str, format: str = "md") -> Response:
    return downloads.report(request, run, format)


@router.get("/runs/{run}/outputs/{file}", response_class=Response)
def output(request: Request, _: Mine, run: str, file: str) -> Response:
    """A table that the run's code saved, as its evidence lists under `downloads`."""
    return downloads.output(request, run, file)


def _file(upload: Upload) -> bodies.File:
    tables = [summarise_table(table) for table in upload.own_tables]
    return bodies.File(
        name=upload.name,
        sha256=upload.sha256,
        notes=upload.all_notes,
        tables=tables,
        link=upload.link,
        connection=upload.connection,
    )


def _stream(mine: Workspace, run: str, after: int) -> Iterator[ServerSentEvent | bytes]:
    try:
        for item in mine.follow(run, after):
            if item is None:
                # Sends nothing, and lets the server notice a client that has gone.
                yield b""
            else:
                number, event = item
                data = event.model_dump_json(exclude_none=True)
                yield ServerSentEvent(data, event=event.kind, id=str(number))
        yield ServerSentEvent(run_itself(mine, run).model_dump_json(), event="end")
    except NotFound:
        return
