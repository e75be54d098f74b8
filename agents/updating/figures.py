"""Sets two versions of a result side by side: which figures moved, and who leads now."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from agents.draft import Change
from tools.evidence import Cell, Citation, Computation
from tools.figures import cell_text, format_cell, is_same_value, list_chart_points
from tools.text.phrases import say

Position = tuple[int, int]


class ResultPair:
    """Rows are matched by their labels, so that a new order is not taken for new figures."""

    def __init__(self, old: Computation, new: Computation) -> None:
        self.old, self.new = old, new
        self._shared = [name for name in old.columns if name in new.columns]
        labels = [it for it in self._shared if _is_label(old, it) and _is_label(new, it)]
        # The one row of "which region leads?" is the same row whichever region it names.
        is_single = len(old.rows) == len(new.rows) == 1
        self._labels = [] if is_single else labels
        before, now = _key_rows(old, self._labels), _key_rows(new, self._labels)
        self._rows = {row: now[key] for key, row in before.items() if key in now}
        self._added = [row for key, row in now.items() if key not in before]

    @cached_property
    def is_same(self) -> bool:
        """Apart from the order of its rows, which a database does not promise."""
        old, new = self.old, self.new
        matched = [new.rows[self._rows[row]] for row in range(len(old.rows)) if row in self._rows]
        return (
            (old.columns, old.row_count) == (new.columns, new.row_count)
            and is_same_value(old.rows, matched)
            and (matched != new.rows or self._has_same_chart)
        )

    @property
    def _has_same_chart(self) -> bool:
        """A chart may draw every row of the data, in the order in which they came."""
        points = (_flatten(list_chart_points(result)) for result in (self.old, self.new))
        return is_same_value(
            *(sorted(it, key=lambda cell: (str(type(cell)), cell)) for it in points)
        )

    def follow_cell(self, cell: Position) -> Position | None:
        row, name = cell[0], self.old.columns[cell[1]]
        is_there = row in self._rows and name in self._shared
        return (self._rows[row], self.new.columns.index(name)) if is_there else None

    def has_moved(self, cells: Collection[Position]) -> bool:
        """Whether one of these cells has another value, or the result another leader."""
        values = ((_read(self.old, it), _read(self.new, self.follow_cell(it))) for it in cells)
        has_new_leader = any(self._compare_leaders(cells, self.old.language))
        return has_new_leader or not all(is_same_value(*pair) for pair in values)

    def list_changes(self, cited: Collection[Position], language: str) -> list[Change]:
        """Leaders first, and then the figures, of which first those that the text states."""
        if self.is_same:
            return []
        old, new = self.old, self.new
        cells = [
            (row, column) for row in range(len(old.rows)) for column in range(len(old.columns))
        ]
        pairs: list[tuple[Position | None, Position | None]] = [
            (cell, self.follow_cell(cell)) for cell in sorted(cells, key=lambda it: it not in cited)
        ]
        pairs += [
            (None, (row, column))
            for row in range(len(new.rows))
            for column, name in enumerate(new.columns)
            if row in self._added or name not in self._shared
        ]
        changes = [change for pair in pairs if (change := self._compare(*pair, language))]
        if old.row_count != new.row_count and max(old.row_count, new.row_count) > len(cells):
            changes.append(self._count_rows(language))
        if not changes and not self._has_same_chart:
            text = say(language, "chart_changed", subject=new.title)
            citation = Citation(evidence=new.key)
            changes.append(Change(kind="figure", subject=new.title, text=text, citation=citation))
        changes += self._compare_leaders(cited, language)
        return sorted(changes, key=lambda it: it.kind != "leader")

    def _compare(
        self, before: Position | None, now: Position | None, language: str
    ) -> Change | None:
        result, (row, column) = (self.new, now) if now else (self.old, before or (0, 0))
        values = [_read(self.old, before), _read(self.new, now)]
        name = result.columns[column]
        is_only_labels = self._labels == self._shared
        if is_same_value(*values) or (name in self._labels and not is_only_labels):
            return None
        if name in self._labels and name != self._labels[0]:
            return None
        subject = self._name_cell(result, row, name)
        shown = [
            cell_text(it, *cell) if cell else ""
            for it, cell in ((self.old, before), (self.new, now))
        ]
        if shown[0] == shown[1]:
            shown = [f"{value:,.12g}" for value in values]
        phrase = "figure_changed" if before and now else "figure_added" if now else "figure_gone"
        is_name = all(isinstance(value, str) for value in values) and len(result.rows) == 1
        return Change(
            kind="leader" if is_name else "figure",
            subject=subject,
            before=values[0],
            after=values[1],
            text=say(language, phrase, subject=subject, before=shown[0], after=shown[1]),
            citation=Citation(evidence=self.new.key, cells=[now] if now else []),
        )

    def _name_cell(self, result: Computation, row: int, column: str) -> str:
        figures = [name for name in result.columns if name not in self._labels]
        label = "" if column in self._labels else self._name_row(result, row)
        parts = [result.title.rstrip("."), label, column.replace("_", " ") * (len(figures) > 1)]
        return ", ".join(filter(None, parts))

    def _name_row(self, result: Computation, row: int) -> str:
        names = (cell_text(result, row, result.columns.index(name)) for name in self._labels)
        return " ".join(names) or (f"#{row + 1}" if len(result.rows) > 1 else "")

    def _count_rows(self, language: str) -> Change:
        before, after = self.old.row_count, self.new.row_count
        shown = [format_cell(count, language=language) for count in (before, after)]
        subject = say(language, "rows_of", title=self.new.title.rstrip("."))
        text = say(language, "figure_changed", subject=subject, before=shown[0], after=shown[1])
        citation = Citation(evidence=self.new.key)
        return Change(
            kind="figure", subject=subject, before=before, after=after, text=text, citation=citation
        )

    def _compare_leaders(self, cited: Collection[Position], language: str) -> Iterator[Change]:
        """In the columns that the text cites, or else in the first that has figures."""
        figures = [name for name in self._shared if name not in self._labels]
        stated = [it for it in figures if any(self.old.columns[n] == it for _, n in cited)]
        for name in (stated or figures)[:1] if self._labels else []:
            columns = [_list_figures(result, name) for result in (self.old, self.new)]
            if min(map(len, columns)) < 2:
                continue
            # A ranking from the bottom up is about who comes last.
            is_rising = all(list(it.values()) == sorted(it.values()) for it in columns)
            pick, phrase = (min, "lowest_changed") if is_rising else (max, "highest_changed")
            first, second = (pick(it, key=it.__getitem__) for it in columns)
            if columns[1].get(self._rows.get(first, -1)) != columns[1][second]:
                before, after = self._name_row(self.old, first), self._name_row(self.new, second)
                measure = f", {name.replace('_', ' ')}" * (len(figures) > 1)
                subject = self.new.title.rstrip(".") + measure
                yield Change(
                    kind="leader",
                    subject=subject,
                    before=before,
                    after=after,
                    text=say(language, phrase, subject=subject, before=before, after=after),
                    citation=Citation(
                        evidence=self.new.key, cells=[(second, self.new.columns.index(name))]
                    ),
                )


def _is_label(result: Computation, name: str) -> bool:
    column, style = result.columns.index(name), result.formats.get(name)
    has_figures = any(type(row[column]) in (int, float) for row in result.rows)
    return not has_figures or bool(style and style.plain)


def _key_rows(result: Computation, labels: list[str]) -> dict[tuple[Cell, ...], int]:
    """Rows with equal labels are told apart by their order."""
    columns, keyed = [result.columns.index(name) for name in labels], {}
    counts: dict[tuple[Cell, ...], int] = {}
    for number, row in enumerate(result.rows):
        key = tuple(row[column] for column in columns)
        counts[key] = counts.get(key, 0) + 1
        keyed[*key, counts[key]] = number
    return keyed


def _list_figures(result: Computation, name: str) -> dict[int, float]:
    column = result.columns.index(name)
    cells = ((number, row[column]) for number, row in enumerate(result.rows))
    return {number: float(cell) for number, cell in cells if isinstance(cell, int | float)}


def _read(result: Computation, cell: Position | None) -> Cell:
    return result.rows[cell[0]][cell[1]] if cell else None


def _flatten(points: object) -> list[Any]:
    if isinstance(points, list):
        return [value for part in points for value in _flatten(part)]
    return [points] if isinstance(points, str | int | float) else []
