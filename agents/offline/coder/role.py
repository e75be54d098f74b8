"""What the data coder is handed, in its built-in and its crew form alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agents.draft import Draft
from tools.context import RunContext
from tools.databases.analysis import Analyser
from tools.databases.database import Database
from tools.errors import CitecrewError
from tools.sandbox.session import Session
from tools.tables.table import Table

ROLE = "coder"
"""The key of this role's entry in `Draft.state`."""

CONTROLS = "controls"
"""The key in `Draft.state` of the values with which the page's controls are filled in."""

Likeness = Callable[[str, Sequence[str]], Sequence[float]]
"""How like some words each of the texts is in meaning."""


def _refuse_database(connection: str) -> Database:
    raise CitecrewError("No database is connected; connect it, then ask again.")


@dataclass(frozen=True)
class DataQuestion:
    """A question about a conversation's tables, with all that is needed to answer it."""

    question: str
    tables: list[Table]
    folder: Path
    """Where the tables' Parquet files are."""
    session: Session
    history: list[Draft] = field(default_factory=list)
    """The conversation's earlier answers, oldest first."""
    context: RunContext = field(default_factory=RunContext)
    likeness: Likeness | None = None
    open_database: Callable[[str], Database] = _refuse_database

    def make_analyser(self) -> Analyser:
        return Analyser(self.tables, self.folder, self.session, self.context, self.open_database)
