"""What the roles are handed: the question, the tools and durable steps."""

from collections import Counter
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from agents.draft import Draft
from agents.pause import Decision, Pause, Paused
from agents.request import Request
from agents.steps import MemoisedSteps, Steps
from tools.context import RunContext
from tools.documents.document import Document
from tools.events import EventKind
from tools.records import fingerprint
from tools.tables.options import ReadOptions
from tools.tables.table import Table

if TYPE_CHECKING:
    from agents.model.client import Model
    from tools.databases.database import Database
    from tools.sandbox.pool import Sandbox
    from tools.text.ranking import Ranker
    from tools.web.client import Web

T = TypeVar("T")

DECISION = "decision:"


class Settings(Protocol):
    """The settings that bear on what the roles do."""

    @property
    def share_values(self) -> bool: ...
    @property
    def shared(self) -> bool: ...
    @property
    def max_seconds(self) -> float: ...


class Services(Protocol):
    """The tools that all runs share. Each is slow to make, so it is made when first asked for."""

    @property
    def settings(self) -> Settings: ...
    def web(self) -> "Web": ...
    def ranker(self) -> "Ranker": ...
    def sandbox(self) -> "Sandbox": ...
    def database(self, connection: str) -> "Database": ...


class Attachment(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def former_names(self) -> list[str]: ...
    @property
    def tables(self) -> list[Table]: ...
    def document(self, folder: Path) -> Document | None: ...


class Keeper(Protocol):
    """Holds the conversation's files, and reads one again with a model's corrections."""

    def uploads(self) -> Sequence[Attachment]: ...
    def suggest(self, table: Table, options: ReadOptions) -> None: ...


@dataclass
class Run:
    """After a crash or a pause the workflow is replayed, and finished steps return their stored
    values. So between steps do only what is cheap and deterministic, and emit no events."""

    id: str
    request: Request
    services: Services
    folder: Path
    context: RunContext = field(default_factory=RunContext)
    steps: Steps = field(default_factory=Steps)
    history: list[Draft] = field(default_factory=list)
    """Earlier answers in this conversation, oldest first."""
    unfinished: Sequence[str] = ()
    """The questions since the last of them that were stopped, or failed."""
    uploads: Sequence[Attachment] = ()
    keeper: Keeper | None = None
    page_tables: list[Table] | None = None
    """Tables from pages or documents, which then stand in for those of the uploads."""
    model: "Model | None" = None
    may_search: bool = True
    approved: list[str] = field(default_factory=list)
    """Searches that the person has seen and approved, whose words may therefore be sent."""
    _pauses: Counter[str] = field(default_factory=Counter)
    _read: dict[str, Document | None] = field(default_factory=dict)
    """Shared with the copies of this run, so that each document is loaded once."""

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def tables(self) -> list[Table]:
        own = (table for upload in self.uploads for table in upload.tables)
        return self.page_tables or [table for table in own if self.may_use(table)]

    def may_use(self, table: Table) -> bool:
        return self.settings.share_values or not (self.model and table.is_named_by_cells)

    @property
    def documents(self) -> list[Document]:
        for upload in self.uploads:
            if upload.name not in self._read:
                self._read[upload.name] = upload.document(self.folder)
        return [document for upload in self.uploads if (document := self._read[upload.name])]

    @property
    def web(self) -> "Web":
        return self.services.web()

    @property
    def ranker(self) -> "Ranker":
        return self.services.ranker()

    @property
    def sandbox(self) -> "Sandbox":
        return self.services.sandbox()

    def step(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        return self.steps.run(name, kind, work)

    def announce(self, kind: EventKind, text: str) -> None:
        """For an event between steps, which a replay must not repeat."""
        key = f"event:{fingerprint(self.steps.position, kind, text)}"
        if key not in self.context.memo:
            self.context.progress(kind, text)
            self.context.memo[key] = ""

    def asking(self, **changes: object) -> "Run":
        """The same run, with these fields of its request changed."""
        return replace(self, request=self.request.model_copy(update=changes))

    def apart(self, name: str) -> "Run":
        """For work inside a step, in any thread: it numbers its own steps and pauses."""
        steps = MemoisedSteps(self.context, f"{self.steps.position}/{name}", self.steps.found)
        return replace(self, steps=steps, _pauses=Counter())

    def afresh(self, name: str) -> "Run":
        """Apart, and making again the searches and model calls that the run has already made."""
        run = self.apart(name)
        context = replace(self.context, memo=_FreshMemo(self.context.memo, run.steps.position))
        return replace(
            run, context=context, model=run.model and replace(run.model, context=context)
        )

    def pause(self, pause: Pause) -> Decision:
        """The person's decision. Until there is one, this ends the attempt with `needs_input`."""

        def read_decision() -> Decision:
            place = fingerprint(self.steps.position, pause.kind, pause.content)
            self._pauses[place] += 1
            key = f"{DECISION}{place}:{self._pauses[place]}"
            if key not in self.context.memo:
                raise Paused(pause, key)
            return Decision.model_validate_json(self.context.memo[key])

        return self.step(f"review the {pause.kind}", Decision, read_decision)


class _FreshMemo(MutableMapping[str, str]):
    """A corner of a memo. Decisions are written from outside the run, so they keep their keys."""

    def __init__(self, memo: MutableMapping[str, str], name: str) -> None:
        self._memo = memo
        self._prefix = f"{fingerprint(name)}:"

    def _key(self, key: str) -> str:
        return key if key.startswith(DECISION) else self._prefix + key

    def __getitem__(self, key: str) -> str:
        return self._memo[self._key(key)]

    def __setitem__(self, key: str, value: str) -> None:
        self._memo[self._key(key)] = value

    def __delitem__(self, key: str) -> None:
        del self._memo[self._key(key)]

    def __iter__(self) -> Iterator[str]:
        own = (key for key in self._memo if key.startswith(self._prefix))
        return (key.removeprefix(self._prefix) for key in own)

    def __len__(self) -> int:
        return len(list(iter(self)))
