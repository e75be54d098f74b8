"""What is in a stored table. Every figure comes from all of its rows."""

import math
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from tools.evidence import Cell
from tools.strings import shorten_text
from tools.tables.roles import with_role
from tools.tables.sql import Connection, connect, quote_name
from tools.tables.table import Bin, Column, Table

TOP_VALUES = 50
HEAD_ROWS = 10
BINS = 20
LONGEST_SHOWN = 1000
"""Characters of a cell in a profile. The table keeps them all."""
CELLS_A_QUERY = 500_000
MISSING_PENALTY = 1.5
DUPLICATE_PENALTY = 2
LOWEST_QUALITY = 5


def add_profile(table: Table, folder: Path) -> Table:
    """Fill in the statistics, roles and quality of a table that has only names and types."""
    path = table.path(folder)
    with connect(data=path) as connection, ThreadPoolExecutor(2) as pool:
        ordered = [column for column in table.columns if column.type in ("number", "date")]
        about = pq.read_metadata(path)
        pending = {c.name: pool.submit(_ordered_facts, path, about, c) for c in ordered}
        facts = _label_facts(connection, table)
        facts |= {name: future.result() for name, future in pending.items()}
        columns = []
        for column in table.columns:
            found = facts.get(column.name, {})
            found["missing"] = table.rows - found.pop("filled", 0)
            columns.append(with_role(column.model_copy(update=found), table))
        has_key = any(column.distinct == table.rows for column in columns)
        duplicates = 0 if has_key else _duplicates(connection, columns)
    with pq.ParquetFile(path) as file:
        first = next(file.iter_batches(HEAD_ROWS), None)
    head = (
        [[as_cell(value) for value in row.values()] for row in first.to_pylist()] if first else []
    )
    return table.model_copy(
        update={"columns": columns, "head": head, "duplicates": duplicates}
        | _quality(columns, table.rows, duplicates)
    )


def as_cell(value: Any) -> Cell:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    cell: Cell = shorten_text(value, LONGEST_SHOWN) if isinstance(value, str) else value
    return cell


def _label_facts(connection: Connection, table: Table) -> dict[str, dict[str, Any]]:
    """A query has a fixed cost, so the columns of a short, wide table share one."""
    facts = {}
    step = max(1, CELLS_A_QUERY // max(1, table.rows))
    for kind in ("text", "boolean"):
        names = [column.name for column in table.columns if column.type == kind]
        for start in range(0, len(names), step):
            chosen = list(map(quote_name, names[start : start + step]))
            cells = f"unnest(range({len(chosen)})) c, unnest([{', '.join(chosen)}]) v"
            if len(chosen) == 1:
                cells = f"0 c, {chosen[0]} v"
            # Ties are broken by value, so that the same file always gives the same profile.
            found = connection.execute(
                f"""SELECT c, count(*), sum(n), min(v), max(v),
                       arg_min((v, n), (-n, v), {TOP_VALUES})
                FROM (SELECT c, v, count(*) n FROM (SELECT {cells} FROM data)
                      WHERE v IS NOT NULL GROUP BY c, v) GROUP BY c"""
            ).fetchall()
            for place, distinct, filled, minimum, maximum, top in found:
                facts[names[start + place]] = {
                    "distinct": distinct,
                    "filled": filled,
                    "minimum": as_cell(minimum),
                    "maximum": as_cell(maximum),
                    "top": [(as_cell(value), count) for value, count in top],
                }
    return facts


def _ordered_facts(path: Path, about: pq.FileMetaData, column: Column) -> dict[str, Any]:
    """One sort of one column gives its counts, range, quartiles and histogram, all exact."""
    values = _sorted_values(path, about, column.name)
    if not len(values):
        return {}
    starts = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1], [True])))
    counts = np.diff(starts)
    facts = {
        "filled": len(values),
        "distinct": len(counts),
        "minimum": as_cell(values[0].item()),
        "maximum": as_cell(values[-1].item()),
        "top": [(as_cell(values[starts[i]].item()), int(counts[i])) for i in _largest(counts)],
    }
    return facts | _number_facts(values) if column.type == "number" else facts


def _sorted_values(path: Path, about: pq.FileMetaData, name: str) -> NDArray[Any]:
    with pq.ParquetFile(path, metadata=about) as file:
        position = file.schema_arrow.get_field_index(name)
        chunks = file.reader.read_column(position).drop_null()
    is_date = pa.types.is_timestamp(chunks.type)
    parts = [part.to_numpy() for part in (chunks.cast(pa.int64()) if is_date else chunks).chunks]
    values: NDArray[Any] = np.concatenate(parts or [np.empty(0, np.int64)])
    values.sort()
    return values.view("datetime64[us]") if is_date else values


def _largest(counts: NDArray[np.intp]) -> list[int]:
    """Positions of the largest counts; among equals, the earliest."""
    cut = np.sort(counts)[-min(TOP_VALUES, len(counts))]
    chosen = [*np.flatnonzero(counts > cut), *np.flatnonzero(counts == cut)[:TOP_VALUES]]
    return sorted(chosen, key=lambda position: -counts[position])[:TOP_VALUES]


def _number_facts(values: NDArray[Any]) -> dict[str, Any]:
    low, median, high = (_quantile(values, share) for share in (0.25, 0.5, 0.75))
    spread = high - low
    whole = values.dtype.kind == "i" or bool((values == np.rint(values)).all())
    total = _exact_sum(values)
    inside = _within(values, low - 1.5 * spread, high + 1.5 * spread) if spread else values
    near = _within(values, low - 3 * spread, high + 3 * spread) if spread else values
    return {
        "sum": total,
        "mean": None if total is None else total / len(values),
        "whole": whole,
        "quartiles": (low, median, high),
        "outliers": len(values) - len(inside),
        "histogram": _histogram(near, whole),
    }


def _exact_sum(values: NDArray[Any]) -> int | float | None:
    if values.dtype.kind == "i":
        # Summed in two halves, so that neither can overflow.
        return (int((values >> 32).sum()) << 32) + int((values & 0xFFFFFFFF).sum())
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(values.sum())
    return without_noise(total) if math.isfinite(total) else None


def without_noise(number: float) -> float:
    """Drop the last binary digits, which make 0.1 + 0.2 differ from 0.3."""
    return float(f"{number:.15g}")


def _quantile(values: NDArray[Any], share: float) -> float:
    place = share * (len(values) - 1)
    below, above = float(values[math.floor(place)]), float(values[math.ceil(place)])
    return below + (above - below) * (place % 1)


def _within(values: NDArray[Any], low: float, high: float) -> NDArray[Any]:
    return values[np.searchsorted(values, low) : np.searchsorted(values, high, side="right")]


def _histogram(values: NDArray[Any], whole: bool) -> list[Bin]:
    if not len(values):
        return []
    low, high = float(values[0]), float(values[-1])
    rough = (high - low) / min(BINS, max(5, math.isqrt(len(values)) * 2))
    if not 1e-300 < rough < 1e300:
        return []
    power = 10.0 ** math.floor(math.log10(rough))
    width = max(next(power * n for n in (1, 2, 5, 10, 20) if power * n >= rough), float(whole))
    steps = range(math.floor(low / width), math.floor(high / width) + 2)
    edges = [without_noise(step * width) for step in steps]
    counts = np.diff([0, *np.searchsorted(values, edges[1:-1]), len(values)])
    return [Bin(low=edges[i], high=edges[i + 1], count=int(n)) for i, n in enumerate(counts)]


def _duplicates(connection: Connection, columns: list[Column]) -> int:
    """Only rows that share a hash are compared in full, which keeps memory small."""
    digest = f"hash({', '.join(quote_name(column.name) for column in columns)})"
    hashes = np.sort(connection.execute(f"SELECT {digest} h FROM data").fetchnumpy()["h"])
    shared = np.unique(hashes[1:][hashes[1:] == hashes[:-1]])
    if not len(shared):
        return 0
    connection.register("shared", pa.table({"h": shared}))
    suspects = f"SELECT * FROM data WHERE {digest} IN (SELECT h FROM shared)"
    kinds = connection.execute(f"SELECT count(*) FROM (SELECT DISTINCT * FROM ({suspects}))")
    rows = np.searchsorted(hashes, shared, side="right") - np.searchsorted(hashes, shared)
    return int(rows.sum() - kinds.fetchall()[0][0])


def _quality(columns: list[Column], rows: int, duplicates: int) -> dict[str, Any]:
    if not rows:
        return {}
    gaps = sum(column.missing for column in columns)
    missing = 100 * gaps / (rows * len(columns))
    repeated = 100 * duplicates / rows
    reasons = []
    if gaps:
        worst = sorted((c for c in columns if c.missing), key=lambda c: -c.missing)[:3]
        where = ", ".join(f"“{column.name}” ({column.missing:,})" for column in worst)
        reasons.append(
            f"Empty cells: {gaps:,} ({missing:.1f}%), costing {MISSING_PENALTY * missing:.1f}"
            f" points. Most are in {where}."
        )
    if duplicates:
        reasons.append(
            f"Rows that repeat an earlier row: {duplicates:,} ({repeated:.1f}%), costing"
            f" {DUPLICATE_PENALTY * repeated:.1f} points. They were kept."
        )
    score = 100 - (MISSING_PENALTY * missing + DUPLICATE_PENALTY * repeated)
    return {"quality": round(max(LOWEST_QUALITY, score), 1), "quality_reasons": reasons}
