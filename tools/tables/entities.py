"""Numbers that only say which person or thing a row belongs to, whatever their column is called."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tools.tables.series import time_columns
from tools.tables.table import Column, Table
from tools.tables.unlabelled_totals import codes_of

FEWEST_ENTITIES = 15
MOST_COMPARED = 40
DENSE = 0.8


def mark_repeated_ids(table: Table, sample: pa.Table) -> Table:
    columns = [
        it.summed_up_as("id").model_copy(
            update={"role": "id", "format": it.format.model_copy(update={"plain": True})}
        )
        if _may_name_things(it, table)
        and (
            _names_series(it, table, sample) or (_is_dense(it) and _fixes_other_columns(it, sample))
        )
        else it
        for it in table.columns
    ]
    return table.model_copy(update={"columns": columns})


def _may_name_things(column: Column, table: Table) -> bool:
    if column.role != "measure" or column.is_stated or not column.whole or column.missing:
        return False
    is_bare = not (column.format.prefix or column.format.suffix or column.format.percent)
    return is_bare and FEWEST_ENTITIES <= column.distinct <= table.rows / 2


def _is_dense(column: Column) -> bool:
    """Things are numbered from the start, with few numbers skipped."""
    return column.minimum in (0, 1) and column.distinct >= DENSE * float(column.maximum or 0)


def _names_series(column: Column, table: Table, sample: pa.Table) -> bool:
    """Each of its values comes once at nearly every date, as no measurement does."""
    dated_by = time_columns(table)
    if not dated_by or column.name in dated_by:
        return False
    dates, values, pairs = (
        len(sample.group_by(names).aggregate([]))
        for names in (dated_by, [column.name], [*dated_by, column.name])
    )
    return dates > 1 and pairs == len(sample) >= DENSE * dates * values


def _fixes_other_columns(column: Column, sample: pa.Table) -> bool:
    keys = sample[column.name].to_numpy()
    order = np.argsort(keys, kind="stable")
    is_same = np.diff(keys[order]) == 0
    others = [name for name in sample.column_names if name != column.name][:MOST_COMPARED]
    traits = sum(_is_trait(_list_values(sample[name])[order], is_same) for name in others)
    is_sorted = bool((np.diff(keys) >= 0).all())
    return traits >= 2 - is_sorted


def _list_values(cells: pa.ChunkedArray) -> NDArray[np.float64]:
    is_number = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
    return np.asarray(np.nan_to_num(cells.to_numpy() if is_number else codes_of(cells)), float)


def _is_trait(values: NDArray[np.float64], is_same: NDArray[np.bool_]) -> bool:
    """Fixed for each number, and in no order: bands or formulas of a measure follow its order."""
    steps = np.diff(values)
    if steps[is_same].any():
        return False
    return bool(min((steps > 0).sum(), (steps < 0).sum()) >= max(3, (~is_same).sum() / 10))
