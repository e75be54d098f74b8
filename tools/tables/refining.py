"""What can be seen only once a table's cells have their types: sums, and sides of an account."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tools.tables.names import find_unused_name, words
from tools.tables.notes import SHOWN, list_first_few, quote
from tools.tables.roles import MONEY_WORDS
from tools.tables.table import Column
from tools.tables.unlabelled_totals import find_sums

MOST_CELLS = 5_000_000
SIDES = (("debit", "credit"), ("dr", "cr"), ("soll", "haben"), ("af", "bij"), ("débit", "crédit"))


@dataclass
class Typed:
    cells: pa.Table
    columns: list[Column]
    notes: list[str]

    def add(self, position: int, column: Column, cells: pa.Array) -> str:
        name = find_unused_name(column.name, {it.name.lower() for it in self.columns}, "_")
        self.columns.insert(position, column.model_copy(update={"name": name}))
        self.cells = self.cells.add_column(position, name, cells)
        return name


def set_sums_aside(typed: Typed, row_numbers: NDArray[np.intp]) -> None:
    sums, position = find_sums(typed.cells)
    if not sums:
        return
    labels = typed.cells.column(position).to_pylist()
    rows = sorted(it.row for it in sums)
    shown = [f"row {row_numbers[row]} {quote(labels[row] or '')}" for row in rows[:SHOWN]]
    typed.notes.append(
        "Rows that equal the sum of other rows were set aside, so nothing counts twice:"
        f" {list_first_few(shown, len(rows))}. Keep totals to have them as rows."
    )
    groups: list[str | None] = [None] * len(labels)
    for found in sorted(sums, key=lambda it: -len(it.parts)):
        for part in found.parts:
            groups[part] = labels[found.row]
    if len(set(groups) - {None}) > 1:
        column = Column(name="group", type="text", role="category")
        name = typed.add(len(typed.columns), column, pa.array(groups, pa.string()))
        typed.notes.append(f"{quote(name)} names the sum that each row is part of.")
    typed.cells = typed.cells.filter(~np.isin(np.arange(len(labels)), rows))


def set_labels_aside(typed: Typed, labels: Mapping[str, list[str]]) -> None:
    for name in (it.name for it in typed.columns if it.name in labels and it.type == "text"):
        is_named = pc.is_in(typed.cells[name], pa.array(labels[name], pa.string()))
        if found := typed.cells[name].filter(is_named).unique().to_pylist():
            typed.cells = typed.cells.filter(pc.invert(is_named))
            typed.notes.append(
                f"Rows that add up others were set aside: {list_first_few([*map(quote, found)])}."
            )


def add_net_amount(typed: Typed) -> None:
    """Amounts with no sign, beside a column that says debit or credit, have no total but a net."""
    amounts = [
        it
        for it in typed.columns
        if it.type == "number"
        and (it.format.prefix or MONEY_WORDS.intersection(words(it.name)))
        and "balance" not in words(it.name)
        and not it.unit_column
    ]
    if len(amounts) != 1 or (pc.min(typed.cells[amounts[0].name]).as_py() or 0) < 0:
        return
    amount, values = amounts[0], typed.cells[amounts[0].name]
    for side in (it for it in typed.columns if it.type == "text"):
        if debit := _debit_label(side.name, typed.cells[side.name]):
            signed = pc.if_else(pc.equal(typed.cells[side.name], debit), pc.negate(values), values)
            place = typed.columns.index(amount)
            typed.columns[place] = amount.model_copy(update={"unit_column": side.name})
            net = amount.model_copy(update={"name": f"Net {amount.name}"})
            name = typed.add(place + 1, net, signed)
            typed.notes.append(f"{quote(name)} counts {quote(debit)} as negative.")
            return


def _debit_label(name: str, cells: pa.ChunkedArray) -> str | None:
    found = cells.unique().drop_null()
    if len(found) != 2:
        return None
    labels = {label.lower(): label for label in found.to_pylist()}
    said = set(words(name))
    for debit, credit in SIDES:
        is_named = {debit, credit} <= said or {debit[0], credit[0]} <= said
        # Under “Payment method”, they are two kinds of card.
        if labels.keys() == {debit, credit} and said.isdisjoint({"card", "payment", "method"}):
            return str(labels[debit])
        if is_named and labels.keys() == {debit[0], credit[0]}:
            return str(labels[debit[0]])
    return None
