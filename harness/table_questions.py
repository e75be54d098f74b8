"""Puts questions about a file to the built-in data coder, for the benchmarks that do so."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from agents.draft import Draft, Paragraph
from agents.offline.coder import builtin
from agents.offline.coder.role import DataQuestion
from tools.errors import CitecrewError
from tools.evidence import Cell, Claim
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.pool import Sandbox
from tools.tables.read import read_tables
from tools.tables.table import Table


class Asker:
    def __enter__(self) -> Self:
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        self._sandbox = Sandbox()
        self._sandbox.warm_up()
        self._tables: dict[Path, list[Table]] = {}
        (self._folder / TABLES_FOLDER).mkdir()
        return self

    def __exit__(self, *error: object) -> None:
        self._sandbox.close()
        self._scratch.cleanup()

    def ask(self, question: str, path: Path, history: Sequence[Draft] = ()) -> Draft:
        folder = self._folder / TABLES_FOLDER
        try:
            tables = self._tables.get(path) or self._tables.setdefault(
                path, read_tables(path, folder)
            )
        except CitecrewError as error:
            return Draft(question=question, status="failed", message=str(error))
        session = self._sandbox.session(self._folder, tables)
        return builtin.answer(DataQuestion(question, tables, folder, session, list(history)))


def claims(draft: Draft) -> list[Claim]:
    return [
        claim for block in draft.blocks if isinstance(block, Paragraph) for claim in block.claims
    ]


def takeaway(draft: Draft) -> str:
    return " ".join(claim.text for claim in claims(draft))


def cited_cells(draft: Draft) -> list[Cell]:
    """In the order in which the takeaway names them."""
    results = {item.key: item for item in draft.computations}
    return [
        results[citation.evidence].rows[row][column]
        for claim in claims(draft)
        for citation in claim.citations
        for row, column in citation.cells
    ]
