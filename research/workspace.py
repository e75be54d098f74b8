"""One person's conversations. Every way in goes through here, and ownership is checked here."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from agents.pause import Decision
from agents.request import Question, Request
from research import services
from research.attachments import Attachments
from research.models import BUILT_IN
from research.own_keys import OwnKey
from research.owners import LOCAL_OWNER, VISITOR
from research.quota import Quota, check_disk
from research.report import Report
from research.running.admission import admit, place_of
from research.running.engine import engine_for
from research.settings import Settings
from research.store.schema import ConversationRow, RunRow, new_id, restore_zone
from research.store.search import search_conversations
from research.store.store import StoredMemo, report_of, request_of
from research.uploads import Upload, distinct_names, files_at, is_link
from tools.errors import CitecrewError, NotFound
from tools.events import Event
from tools.sandbox.conventions import OUTPUTS_FOLDER
from tools.strings import shorten_text
from tools.tables.options import TABLE_SUFFIXES, ReadOptions
from tools.web.records import SearchResult, is_search

LONGEST_QUESTION = 8000
LONGEST_TITLE = 80
KEY_LOST = "This run used your own key, which is never stored; enter it again, then try again."


@dataclass(frozen=True)
class Turn:
    """A question and, once its run has ended, the report."""

    run: str
    conversation: str
    request: Request
    report: Report | None
    status: str
    asked_at: datetime


class Workspace:
    def __init__(
        self, settings: Settings, owner: str = LOCAL_OWNER, key: OwnKey | None = None
    ) -> None:
        self.settings = key.applied_to(settings) if key else settings
        self.key = key
        self._own_key = key is not None
        self._host_settings = settings
        self.owner = owner
        # On a person's own machine, what any browser began is theirs too.
        self._also_owns = VISITOR if owner == LOCAL_OWNER and not settings.shared else None
        self._engine = engine_for(settings)
        self._store = self._engine.store

    def with_key(self, key: OwnKey | None) -> "Workspace":
        return Workspace(self._host_settings, self.owner, key)

    def new_conversation(self) -> str:
        check_disk(self._store, self.owner, self.settings)
        return self._store.add_conversation(self.owner).id

    def conversations(self, containing: str = "") -> Sequence[ConversationRow]:
        rows = [row for row in self._store.conversations(self.owner, self._also_owns) if row.title]
        return search_conversations(self._store, rows, containing) if containing.strip() else rows

    def conversation(self, conversation: str) -> ConversationRow:
        row = self._store.conversation(conversation)
        if row is None or not self._owns(row):
            raise NotFound("That conversation was not found; check its id, or start a new one.")
        return row

    def folder(self, conversation: str) -> Path:
        return self._store.folder(self.conversation(conversation).id)

    def locate_downloads(self, report: Report) -> dict[str, Path]:
        """Where the tables that its code saved are, by `Download.file`, if they still exist."""
        folder = self.folder(report.conversation) / OUTPUTS_FOLDER
        stored = {path.name: path for path in folder.glob("*")}
        return {it.file: stored[it.file] for it in report.downloads if it.file in stored}

    def rename(self, conversation: str, title: str) -> None:
        if not title.strip():
            raise CitecrewError("A conversation needs a name; type one.")
        title = " ".join(title.split())
        short = shorten_text(title, LONGEST_TITLE)
        self._store.set_title(self.conversation(conversation).id, short)

    def delete(self, conversation: str) -> None:
        """Remove the conversation with its files, steps and logs."""
        folder = self.folder(conversation)
        runs = self._store.runs(conversation)
        for run in (run.id for run in runs if run.report is None):
            self.stop(run)
            for _ in self._engine.follow(run):
                pass
        services.sandbox(self.settings).release(folder)
        # The files go first: on a full disk, that makes room for the database to record the rest.
        shutil.rmtree(folder, ignore_errors=True)
        self._engine.forget([run.id for run in runs])
        self._store.delete_conversation(conversation)

    def uploads(self, conversation: str) -> list[Upload]:
        return self._store.uploads(self.conversation(conversation).id)

    def attach(self, conversation: str, path: Path, name: str | None = None) -> Upload:
        """A file takes the place of an earlier one of the same name, which is set aside."""
        name = name or path.name
        if Path(name).suffix.lower() in TABLE_SUFFIXES:
            services.sandbox(self.settings).warm_up()
        upload = self._attachments(conversation).add(path, name)
        self._touch(conversation, name)
        return upload

    def connect(self, conversation: str, source: str) -> Upload:
        """`source` is a database's address, the operator's name for one, or a link to a file."""
        services.sandbox(self.settings).warm_up()
        attachments = self._attachments(conversation)
        upload = (attachments.add_link if is_link(source) else attachments.connect)(source.strip())
        self._touch(conversation, upload.name)
        return upload

    def fetch_again(self, conversation: str, name: str) -> Upload:
        """Fetch a linked upload anew, as `Attachments.fetch_again` describes."""
        return self._attachments(conversation).fetch_again(name)

    def renew(self, conversation: str, name: str, path: Path, new_name: str) -> Upload:
        """Put a new version of a file in its place."""
        return self._attachments(conversation).renew(name, path, new_name)

    def reread(self, conversation: str, name: str, table: str, options: ReadOptions) -> Upload:
        """Read an upload again, with the person's corrections to one of its tables."""
        return self._attachments(conversation).reread(name, table, options)

    def keep_both(self, conversation: str, name: str) -> Upload:
        """Bring back the file that this one replaced."""
        return self._attachments(conversation).keep_both(name)

    def detach(self, conversation: str, name: str) -> None:
        """Remove a file with its stored copies. Answers that used it stay, and say so."""
        self._attachments(conversation).remove(name)
        services.sandbox(self.settings).release(self.folder(conversation))

    def relate_tables(self, conversation: str) -> None:
        """Stack the tables of one shape. A question does this first, if it has not been done."""
        self._attachments(conversation).relate()

    def ask(
        self,
        conversation: str,
        request: Request,
        files: Sequence[Path] = (),
        sources: Sequence[str] = (),
        run: str | None = None,
    ) -> str:
        """Start a run under the id given, or a new one. Bad input gives one that has failed.

        `sources` are for `connect`. They may hold passwords, so they are no part of the request.
        """
        run = run or new_id()
        title = self.conversation(conversation).title
        check_disk(self._store, self.owner, self.settings)
        # Every executive report has the same question, so its file's name tells them apart.
        of_file = f": {title}" if request.executive and title else ""
        try:
            self._touch(conversation, request.question + of_file)
            self._attach_all(conversation, files)
            for source in dict.fromkeys(sources):
                self.connect(conversation, source)
            self.relate_tables(conversation)
            request = request.model_copy(update={"files": self._fresh_uploads(conversation)})
            _check_question(request.question)
            if self.settings.shared and request.model not in (None, BUILT_IN):
                raise CitecrewError("This site chooses the model; name another with your own key.")
        except CitecrewError as error:
            refused = Request(question=request.question[:LONGEST_QUESTION], web=request.web)
            row = self._store.add_run(conversation, refused, id=run)
            self._store.end_run(row, "failed", str(error))
            return run
        return self._launch(conversation, request, run)

    def quota(self, conversation: str) -> Quota | None:
        """Set where the person uses the host's model."""
        on_the_house = self.settings.shared and not self._own_key
        return Quota(self._store, conversation, self.settings) if on_the_house else None

    def replace_report(self, run: str, report: Report) -> None:
        """Keep a finished answer as the person has edited it."""
        ended = RunRow.report.is_not(None)
        self._store.update_run(self._run(run).id, ended, report=report.model_dump_json())

    def turns(self, conversation: str) -> list[Turn]:
        return [self._turn(run) for run in self._store.runs(self.conversation(conversation).id)]

    def turn(self, run: str) -> Turn:
        return self._turn(self._run(run))

    def steps(self, run: str) -> list[str]:
        """The finished steps, from any of which the run can be branched."""
        return self._engine.steps(self._run(run))

    def events(self, run: str) -> list[tuple[int, Event]]:
        return self._store.events(self._run(run).id)

    def searches(self, run: str) -> list[SearchResult]:
        """Those that the run made, with what they found."""
        memo = StoredMemo(self._store, self._run(run).id)
        return [SearchResult.model_validate_json(memo[key]) for key in memo if is_search(key)]

    def follow(self, run: str, after: int = 0) -> Iterator[tuple[int, Event] | None]:
        """Numbered events until the run ends, taking it over if its process has died."""
        while True:
            self._recover(self._run(run))
            for item in self._engine.follow(run, after):
                after = item[0] if item else after
                yield item
            if self._run(run).report is not None:
                return

    def wait(self, run: str) -> Report:
        while (report := self.turn(run).report) is None:
            for _ in self.follow(run):
                pass
        return report

    def stop(self, run: str) -> None:
        if (row := self._run(run)).report is not None:
            return
        self._store.update_run(run, RunRow.report.is_(None), stop_requested=True)
        unattended = [] if self._engine.is_interrupted(row) else [RunRow.waiting.is_(True)]
        self._store.end_run(row, "cancelled", "Stopped.", *unattended)

    def place(self, run: str) -> int | None:
        """The run's place in the queue, from 1, while it waits there."""
        return place_of(self._store, self._run(run))

    def resume(self, run: str, decision: Decision | None = None) -> str:
        """Carry on a paused, stopped, failed or interrupted run. Returns the run to follow."""
        row = self._run(run)
        report = report_of(row)
        if report is None:
            self._recover(row)
        elif report.pause and row.awaited_decision:
            if decision:
                _check_decision(decision, report.pause.actions)
                StoredMemo(self._store, run)[row.awaited_decision] = decision.model_dump_json()
                self._carry_on(row)
        elif decision and decision.action == "reply":
            choices = request_of(row).model_dump(include={*Question.model_fields, "is_attended"})
            return self.ask(row.conversation_id, Request(**choices | {"question": decision.text}))
        elif decision:
            raise CitecrewError("This run is not waiting for a review; reply to it or ask anew.")
        elif report.status in ("cancelled", "failed", "partial") and row.workflow_id:
            self._carry_on(row)
        return run

    def branch(self, run: str, step: int | str) -> str:
        """A new run that keeps the steps before `step`, a name or a number from 1."""
        row, finished = self._run(run), self.steps(run)
        names = [str(number) for number in range(1, len(finished) + 2)]
        known = finished if step in finished else names
        if row.workflow_id is None or str(step) not in known:
            raise CitecrewError(f"This run has no step {step}; `citecrew runs` lists its steps.")
        check_disk(self._store, self.owner, self.settings)
        request = request_of(row)
        request = request.model_copy(update={"branch_of": request.branch_of or run})
        after = (row.workflow_id, known.index(str(step)))
        return self._launch(row.conversation_id, request, new_id(), after)

    def _attachments(self, conversation: str) -> Attachments:
        return Attachments(self._store, self.conversation(conversation), self.settings)

    def _owns(self, row: ConversationRow) -> bool:
        is_adopted = self._also_owns is not None and row.owner.startswith(self._also_owns)
        return is_adopted or row.owner == self.owner

    def _run(self, run: str) -> RunRow:
        row = self._store.run(run)
        parent = self._store.conversation(row.conversation_id) if row else None
        if row is None or parent is None or not self._owns(parent):
            raise NotFound("That run was not found; check its id.")
        return row

    def _turn(self, run: RunRow) -> Turn:
        report = report_of(run)
        status = "queued" if run.waiting else "running"
        if report or self._engine.is_interrupted(run):
            status = report.status if report else "interrupted"
        asked_at = restore_zone(run.created_at)
        return Turn(run.id, run.conversation_id, request_of(run), report, status, asked_at)

    def _launch(
        self, conversation: str, request: Request, run: str, after: tuple[str, int] | None = None
    ) -> str:
        row = self._store.add_run(
            conversation,
            request,
            id=run,
            executor=self._engine.presence.id,
            priority=admit(self._store, self.owner, self.settings) if self._engine.serving else 0,
            portable=self._engine.serving and not self._own_key,
            own_key=self._own_key,
        )
        self._engine.start(row, self.settings, after)
        return run

    def _carry_on(self, run: RunRow) -> None:
        if run.own_key and not self._own_key:
            raise CitecrewError(KEY_LOST)
        if self._engine.serving:
            admit(self._store, self.owner, self.settings)
        self._engine.resume(run, self.settings, self._own_key)

    def _recover(self, run: RunRow) -> None:
        if not self._engine.is_interrupted(run):
            return
        if run.own_key and not self._own_key:
            self._store.end_run(run, "failed", KEY_LOST)
        else:
            self._engine.resume(run, self.settings, self._own_key)

    def _attach_all(self, conversation: str, paths: Sequence[Path]) -> None:
        files = list(dict.fromkeys(file for path in paths for file in files_at(path)))
        for file, name in zip(files, distinct_names(files), strict=True):
            self.attach(conversation, file, name)

    def _fresh_uploads(self, conversation: str) -> list[str]:
        """Those attached since the last question."""
        asked = [restore_zone(run.created_at) for run in self._store.runs(conversation)]
        uploads = self.uploads(conversation)
        return [upload.name for upload in uploads if all(upload.created_at > at for at in asked)]

    def _touch(self, conversation: str, title: str) -> None:
        """Move the conversation to the top of the list, and name it after its first question."""
        current = self.conversation(conversation).title
        named_after_file = any(upload.name == current for upload in self.uploads(conversation))
        keep = current and not (named_after_file and not self._store.runs(conversation))
        self.rename(conversation, current if keep else title.strip() or "Untitled")


def _check_question(question: str) -> None:
    if not any(character.isalnum() for character in question):
        raise CitecrewError(
            "There is no question here; type one, such as “total revenue by region”."
        )
    if len(question) > LONGEST_QUESTION:
        raise CitecrewError(
            f"The question is longer than {LONGEST_QUESTION:,} characters; "
            "shorten it, and attach long text as a file."
        )


def _check_decision(decision: Decision, allowed: Sequence[str]) -> None:
    if decision.action not in allowed:
        raise CitecrewError(f"You cannot {decision.action} here; choose {' or '.join(allowed)}.")
    if decision.action in ("edit", "reply") and not decision.text.strip():
        raise CitecrewError(f"The {decision.action} is empty; write something first.")
