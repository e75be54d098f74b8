"""Builds sentences whose every figure is a cell of a result."""

from collections.abc import Sequence
from dataclasses import dataclass

from tools.analysis.compiler.script import BLANK, Script
from tools.analysis.wording import group_label, scope
from tools.evidence import Cell, Citation, Claim, Computation
from tools.figures import cell_text
from tools.parsing.months import MONTHS
from tools.strings import capitalise_first

At = tuple[int, int]
"""The row and column of a cell."""


@dataclass(frozen=True)
class Named:
    """A cell that reads better in other words: 2025-03 as March 2025."""

    at: At
    text: str


Piece = str | At | Named | Sequence["Piece"]
MOST_NAMED = 5


@dataclass(frozen=True)
class Result:
    """A computation, with the script that says what its columns are."""

    computation: Computation
    script: Script

    @property
    def rows(self) -> range:
        return range(len(self.computation.rows))

    @property
    def is_whole(self) -> bool:
        return len(self.computation.rows) == self.computation.row_count

    @property
    def scope(self) -> str:
        """A sentence about single periods names them, and leaves out the stretch they lie in."""
        plan = self.script.plan
        if plan.timeline and not (plan.order or plan.having):
            plan = plan.but(filters=[it for it in plan.filters if it.negate or not it.label])
        return scope(plan, self.script.schema)

    def at(self, row: int, column: str) -> At:
        return row, self.computation.columns.index(column)

    def value(self, at: At) -> Cell:
        return self.computation.rows[at[0]][at[1]]

    def number(self, at: At) -> float | None:
        value = self.value(at)
        return float(value) if isinstance(value, int | float) else None

    def rank_rows(self, column: int, rows: Sequence[int] | None = None) -> list[int]:
        """The rows that have a number in the column, highest first."""
        numbers = {row: self.number((row, column)) for row in (self.rows if rows is None else rows)}
        known = {row: number for row, number in numbers.items() if number is not None}
        return sorted(known, key=lambda row: -known[row])

    def name(self, row: int) -> list[Piece]:
        """What the row is about: "North", or "Returned yes" where the value alone says little."""
        parts: list[Piece] = []
        for column, group in enumerate(self.script.plan.groups):
            value = str(self.value((row, column))).lower()
            is_bare = not group.grain and (
                value in ("yes", "no", "y", "n", "true", "false", BLANK)
                or (
                    self.script.schema[group.column].role not in ("date", "text")
                    and self.script.schema[group.column].type == "number"
                )
            )
            if group.grain == "month" and value != "none":
                parts.append(Named((row, column), f"{MONTHS[int(value[5:]) - 1]} {value[:4]}"))
                continue
            week = "the week of " if group.grain == "week" else ""
            parts.append([f"{group_label(group)} = " if is_bare else week, (row, column)])
        return join_pieces(parts, " / ", " / ")

    def say(self, *pieces: Piece) -> Claim:
        cells: list[At] = []

        def text(piece: Piece) -> str:
            if isinstance(piece, str):
                return piece
            if isinstance(piece, Named):
                cells.append(piece.at)
                return piece.text
            if isinstance(piece, tuple):
                cells.append(piece)
                return cell_text(self.computation, *piece)
            return "".join(map(text, piece))

        sentence = text(list(pieces))
        citation = Citation(evidence=self.computation.key, cells=list(dict.fromkeys(cells)))
        return Claim(
            text=(capitalise_first(sentence) if sentence.startswith("the week") else sentence)
            + ".",
            citations=[citation],
            support="computed",
        )


def join_pieces(items: Sequence[Piece], between: str = ", ", last: str = " and ") -> list[Piece]:
    pieces: list[Piece] = []
    for place, item in enumerate(items):
        pieces += ["" if place == 0 else last if place == len(items) - 1 else between, item]
    return pieces
