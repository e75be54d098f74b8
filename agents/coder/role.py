"""The data coder's interface, which its built-in and its crew form both implement."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from agents.draft import Draft
from tools.context import RunContext
from tools.sandbox.session import Session
from tools.tables.table import Table

ROLE = "coder"
"""The key of this role's entry in `Draft.state`."""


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


class Coder(Protocol):
    def __call__(self, asked: DataQuestion, /) -> Draft:
        """Answer with computed evidence, or say which part could not be placed."""
