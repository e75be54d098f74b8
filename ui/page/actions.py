"""What each button and form on the page asks of the workspace."""

import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from agents.pause import Action, Decision
from agents.request import Request, check_request
from research.examples import EXAMPLES, write_sales
from research.models import chosen_model, list_offered
from research.own_keys import OwnKey, keyring
from research.probes import greet_model
from research.remembered_model import forget_model, remember_model
from research.schedules.keeping import Schedules
from research.updating import start_update
from research.uploads import distinct_names
from research.workspace import Workspace
from tools.analysis.controls import plan_from_controls
from tools.errors import CitecrewError, NotFound
from tools.tables.options import ReadOptions
from ui.page.gate import take_uploads
from ui.page.scheduling import write_cron

Fields = Mapping[str, Any]


@dataclass
class Visit:
    """One action by one person: where they are, and the options they have set."""

    workspace: Workspace
    conversation: str
    options: dict[str, Any]
    searched: str = ""
    problems: list[str] = field(default_factory=list)

    def started(self) -> str:
        """The open conversation, made now if there is none."""
        self.conversation = self.conversation or self.workspace.new_conversation()
        return self.conversation

    def request(self, question: str, **more: Any) -> Request:
        options = self.options
        lists = {
            "include_domains": re.findall(r"[^\s,;]+", options["include_domains"] or ""),
            "exclude_domains": re.findall(r"[^\s,;]+", options["exclude_domains"] or ""),
            "outline": re.findall(r"\S.*", options["outline"] or ""),
        }
        chosen = options | lists | {"recent": options["recent"] or None}
        return Request.model_validate(chosen | more | {"question": question, "is_attended": True})

    def ask(self, request: Request, files: Sequence[Path] = ()) -> None:
        self.refuse_if_busy()
        self.workspace.ask(self.conversation, request, files)

    def refuse_if_busy(self) -> None:
        if any(turn.report is None for turn in self.workspace.turns(self.started())):
            raise CitecrewError("An answer is still being made; wait for it, or press Stop.")

    def relate_tables(self) -> None:
        if self.conversation:
            self.workspace.relate_tables(self.conversation)

    def use_key(self, key: OwnKey | None) -> None:
        """It is tried first. On one's own machine it is then kept across restarts."""
        workspace = self.workspace.with_key(key)
        settings = workspace.settings
        if key:
            greet_model(settings, chosen_model(settings) or "")
            list_offered(settings, asks=True)
        keyring.put(workspace.owner, key, lasts=not settings.shared)
        self.workspace = workspace
        if not settings.shared and key:
            remember_model(settings, key)
        elif not settings.shared:
            forget_model(settings)


ACTIONS: dict[str, Callable[[Visit, Fields], None]] = {}


def action(function: Callable[[Visit, Fields], None]) -> Callable[[Visit, Fields], None]:
    ACTIONS[function.__name__] = function
    return function


def perform(name: str, visit: Visit, fields: Fields) -> None:
    try:
        ACTIONS[name](visit, fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise CitecrewError(f"Check “{fault['loc'][-1]}”: {fault['msg']}.") from None


@action
def show(visit: Visit, fields: Fields) -> None:
    visit.conversation = fields["conversation"]
    if visit.conversation:
        visit.workspace.conversation(visit.conversation)


@action
def new(visit: Visit, fields: Fields) -> None:
    visit.conversation = ""


@action
def rename(visit: Visit, fields: Fields) -> None:
    visit.workspace.rename(fields["conversation"], fields["title"])


@action
def delete(visit: Visit, fields: Fields) -> None:
    visit.workspace.delete(fields["conversation"])


@action
def ask(visit: Visit, fields: Fields) -> None:
    if not (question := (fields["question"] or "").strip()):
        raise CitecrewError("Type a question first.")
    visit.ask(visit.request(question))


@action
def example(visit: Visit, fields: Fields) -> None:
    chosen = EXAMPLES[int(fields["number"])]
    with tempfile.TemporaryDirectory() as folder:
        files = [write_sales(Path(folder))] if chosen.uses_sales else []
        visit.ask(visit.request(chosen.question), files)


@action
def attach(visit: Visit, fields: Fields) -> None:
    with take_uploads(fields["files"] or [], visit.workspace.owner) as files:
        for file, name in zip(files, distinct_names(files, by_folder=False), strict=True):
            try:
                visit.workspace.attach(visit.started(), file, name)
            except CitecrewError as error:
                visit.problems.append(str(error))
    visit.relate_tables()


@action
def connect(visit: Visit, fields: Fields) -> None:
    if not (address := fields.get("address", "").strip()):
        raise CitecrewError("Type a database's address, or a link to a file.")
    visit.workspace.connect(visit.started(), address)
    visit.relate_tables()


@action
def detach(visit: Visit, fields: Fields) -> None:
    visit.workspace.detach(visit.conversation, fields["file"])
    visit.relate_tables()


@action
def keep_both(visit: Visit, fields: Fields) -> None:
    visit.workspace.keep_both(visit.conversation, fields["file"])
    visit.relate_tables()


@action
def reread(visit: Visit, fields: Fields) -> None:
    """Fields such as `type:COLUMN` and `label:COLUMN` correct one column."""
    columns: dict[str, dict[str, str]] = {}
    labels: dict[str, list[str]] = {}
    for name, value in fields.items():
        option, _, column = name.partition(":")
        if option == "skip_labels" and value.strip():
            labels[column] = [it.strip() for it in value.split(";") if it.strip()]
        elif column and value.strip():
            columns.setdefault(column, {})[option] = value.strip()
    lines = [it.partition("=") for it in fields.get("definitions", "").splitlines() if it.strip()]
    if not all(term.strip() and meaning.strip() for term, _, meaning in lines):
        raise CitecrewError("Write each term as “margin = profit divided by revenue”.")
    plain = ("header_row", "row_is", "named_by", "main_measure")
    options = ReadOptions.model_validate(
        {name: fields[name] for name in plain if fields.get(name) not in (None, "")}
        | {
            "skip_rows": fields.get("skip_rows", "").replace(",", " ").split(),
            "skip_labels": labels,
            "keep_totals": "keep_totals" in fields,
            "reshape": "stays_apart" not in fields,
            "columns": columns,
            "definitions": {term.strip(): meaning.strip() for term, _, meaning in lines},
        }
    )
    visit.workspace.reread(visit.conversation, fields["file"], fields["table"], options)
    visit.relate_tables()


@action
def build(visit: Visit, fields: Fields) -> None:
    uploads = visit.workspace.uploads(visit.conversation)
    tables = {table.variable: table for upload in uploads for table in upload.tables}
    controls = {name: value for name, value in fields.items() if value}
    if (table := tables.get(controls.pop("table"))) is None:
        raise NotFound("That table is no longer attached; attach it again.")
    plan = plan_from_controls(table, top=int(controls.pop("top", 0)), **controls)
    visit.ask(visit.request("An analysis built by hand", analysis=plan.model_dump(mode="json")))


@action
def executive_report(visit: Visit, fields: Fields) -> None:
    visit.ask(visit.request("Executive report", executive=True))


@action
def double_check(visit: Visit, fields: Fields) -> None:
    visit.ask(visit.request("Double-check", double_check=fields["run"]))


@action
def run_code(visit: Visit, fields: Fields) -> None:
    visit.ask(visit.request("Run my edited code", code=fields["code"]))


@action
def check(visit: Visit, fields: Fields) -> None:
    visit.ask(check_request(fields["markdown"]))


@action
def use_key(visit: Visit, fields: Fields) -> None:
    typed = (fields.get(name, "").strip() for name in ("provider", "key", "model", "address"))
    visit.use_key(OwnKey(*typed))


@action
def use_model(visit: Visit, fields: Fields) -> None:
    if key := visit.workspace.key:
        visit.use_key(replace(key, model=fields["model"]))


@action
def redraw(visit: Visit, fields: Fields) -> None:
    """For a tab that has missed a message, or whose person has signed in from another."""


@action
def forget_key(visit: Visit, fields: Fields) -> None:
    visit.use_key(None)


@action
def refresh(visit: Visit, fields: Fields) -> None:
    request = visit.workspace.turn(fields["run"]).request
    visit.ask(request.model_copy(update={"refresh": True, "branch_of": fields["run"]}))


@action
def update(visit: Visit, fields: Fields) -> None:
    with take_uploads(fields.get("files") or [], visit.workspace.owner) as files:
        visit.refuse_if_busy()
        start_update(visit.workspace, fields["run"], files)


@action
def schedule(visit: Visit, fields: Fields) -> None:
    """Fields such as `channel:NAME` choose the operator's channels."""
    named = [name.removeprefix("channel:") for name in fields if name.startswith("channel:")]
    Schedules(visit.workspace).add(
        fields["run"],
        write_cron(fields["days"], fields["time"]),
        [*named, *fields.get("send", "").split()],
        fields["timezone"],
        "only_changes" in fields,
    )


@action
def unschedule(visit: Visit, fields: Fields) -> None:
    Schedules(visit.workspace).remove(fields["schedule"])


@action
def stop(visit: Visit, fields: Fields) -> None:
    for turn in visit.workspace.turns(visit.conversation):
        visit.workspace.stop(turn.run)


@action
def resume(visit: Visit, fields: Fields) -> None:
    chosen = fields.get("decision")
    decision = _decision(chosen, fields) if chosen else None
    visit.workspace.resume(fields["run"], decision)


def _decision(button: Action, fields: Fields) -> Decision:
    """Whichever button goes on, it goes on with what the person has typed."""
    guidance = fields.get("reply", "").strip()
    is_edited = fields.get("edit", "").splitlines() != fields.get("shown", "").splitlines()
    if button in ("skip", "reject") or not (guidance or is_edited):
        return Decision(action=button, text=fields.get(button, ""))
    if guidance and is_edited:
        raise CitecrewError(
            "Edits and guidance cannot be sent together; put the guidance into your edits,"
            " or undo the edits."
        )
    return (
        Decision(action="reply", text=guidance)
        if guidance
        else Decision(action="edit", text=fields["edit"])
    )


@action
def branch(visit: Visit, fields: Fields) -> None:
    visit.workspace.branch(fields["run"], fields["step"])


@action
def edit_sentence(visit: Visit, fields: Fields) -> None:
    from research import editing

    editing.edit_sentence(visit.workspace, fields["run"], int(fields["place"]), fields["text"])
