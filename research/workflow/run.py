"""What the workflow's functions are handed: the question, the tools and durable steps."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from agents.draft import Draft
from research import services
from research.request import Request
from research.review import Decision, Pause, Paused
from research.settings import Settings
from research.uploads import Upload
from tools.context import RunContext
from tools.documents.document import Document
from tools.records import fingerprint
from tools.tables.table import Table

if TYPE_CHECKING:
    from agents.model.client import Model
    from tools.sandbox.pool import Sandbox
    from tools.text.ranking import Ranker
    from tools.web.client import Web

T = TypeVar("T")


class Steps(Protocol):
    @property
    def position(self) -> str:
        """Names the step under way, the same on every replay."""

    def run(self, name: str, kind: type[T], work: Callable[[], T]) -> T: ...


class PlainSteps:
    """Steps that are simply called, for use outside a durable workflow."""

    position = ""

    def run(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        return work()


@dataclass
class Run:
    """After a crash or a pause the workflow is replayed, and finished steps return their stored
    values. So between steps do only what is cheap and deterministic, and emit no events."""

    id: str
    request: Request
    settings: Settings
    folder: Path
    context: RunContext = field(default_factory=RunContext)
    steps: Steps = field(default_factory=PlainSteps)
    history: list[Draft] = field(default_factory=list)
    """Earlier answers in this conversation, oldest first."""
    uploads: list[Upload] = field(default_factory=list)
    model: "Model | None" = None
    may_search: bool = True
    approved: list[str] = field(default_factory=list)
    """Searches that the person has seen and approved, whose words may therefore be sent."""
    _pauses: Counter[str] = field(default_factory=Counter)

    @property
    def tables(self) -> list[Table]:
        return [table for upload in self.uploads for table in upload.tables]

    @cached_property
    def documents(self) -> list[Document]:
        return [document for upload in self.uploads if (document := upload.document(self.folder))]

    @property
    def web(self) -> "Web":
        return services.web(self.settings)

    @property
    def ranker(self) -> "Ranker":
        return services.ranker()

    @property
    def sandbox(self) -> "Sandbox":
        return services.sandbox(self.settings)

    def step(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        return self.steps.run(name, kind, work)

    def pause(self, pause: Pause) -> Decision:
        """The person's decision. Until there is one, this ends the attempt with `needs_input`."""

        def decided() -> Decision:
            place = fingerprint(self.steps.position, pause.kind, pause.content)
            self._pauses[place] += 1
            key = f"decision:{place}:{self._pauses[place]}"
            if key not in self.context.memo:
                raise Paused(pause, key)
            return Decision.model_validate_json(self.context.memo[key])

        return self.step(f"review the {pause.kind}", Decision, decided)
