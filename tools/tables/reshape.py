"""Data that a workbook spreads out by period: a sheet for each month, or a column for each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

from tools.parsing.cell_dates import is_season, written_day
from tools.parsing.months import MONTH_NUMBERS
from tools.tables.grid import Block
from tools.tables.names import find_unused_name, words
from tools.tables.notes import list_first_few, quote
from tools.tables.options import ReadOptions
from tools.tables.roles import KIND_WORDS
from tools.tables.sql import connect, quote_name
from tools.tables.table import Column, ColumnType, Table
from tools.tables.writer import keep_file

MOST_LONG_ROWS = 5_000_000
SQL_TYPES = {"date": "TIMESTAMP", "number": "BIGINT", "text": "VARCHAR"}
_YEAR = re.compile(r"(?:FY ?|YR|Y)?((?:18|19|20)\d\d)(?: ?\[\w+\]| ?\(\w\)|\*+)?")


def stack_sheets(blocks: list[Block], name: str, options: Mapping[str, ReadOptions]) -> list[Block]:
    """Join sheets that have the same columns and whose names differ only in the period."""
    found = []
    for title, group in _alike(blocks, name):
        is_wanted = all(options.get(block.name, ReadOptions()).reshape for block in group)
        found += [_stack(group, title)] if group[1:] and is_wanted else group
    return found


def stack_options(
    blocks: list[Block], name: str, options: Mapping[str, ReadOptions]
) -> dict[str, ReadOptions]:
    """What is set for a stack holds for its sheets. Whether to stack goes by the latest word."""
    shared = {}
    for title, group in _alike(blocks, name):
        names = [block.name for block in group]
        if group[1:] and (given := [it for it in options if it in (title, *names)]):
            reshape = options[given[-1]].reshape
            for sheet in (title, *names):
                own = [it for it in given if it in (title, sheet)]
                chosen = options[own[-1]] if own else ReadOptions()
                shared[sheet] = chosen.model_copy(update={"reshape": reshape})
    return shared


def _alike(blocks: list[Block], name: str) -> Iterator[tuple[str, list[Block]]]:
    groups: dict[object, list[Block]] = {}
    for block in blocks:
        subject = apart_from_period(block.name)
        columns = tuple(column.lower() for column in block.names if column)
        layout = tuple(map(bool, block.names))[: len(columns)]
        alike = (subject, columns, layout) if subject is not None and columns else id(block)
        groups.setdefault(alike, []).append(block)
    taken = {block.name.lower() for block in blocks}
    for group in groups.values():
        title = find_unused_name(name, taken, " ")
        if len(group) > 1:
            taken.add(title.lower())
        yield title, group


def apart_from_period(name: str) -> tuple[str, ...] | None:
    parts = words(name)
    has_period = any(part in MONTH_NUMBERS for part in parts) or re.search(
        r"(?<!\d)(19|20)\d\d(?!\d)|\b(q|h|fy|week|wk|w|month) ?\d{1,2}\b", name, re.IGNORECASE
    )
    return (
        tuple(p for p in parts if p not in MONTH_NUMBERS and not p.isdigit())
        if has_period
        else None
    )


def _stack(group: list[Block], name: str) -> Block:
    def notes() -> list[str]:
        sheets = list_first_few([quote(block.name) for block in group])
        return [
            f"The sheets {sheets} have the same columns and were stacked;"
            " the first column says which sheet each row is from.",
            *(f"{block.name}: {note}" for block in group for note in block.notes()),
        ]

    parts = [replace(part, label=block.name) for block in group for part in block.parts]
    return replace(group[0], name=name, parts=parts, notes=notes)


def by_period(table: Table, folder: Path, scratch: Path) -> Table | None:
    """A long copy of a table that has months or years across, so that they can be asked about."""
    months = {c.name: period for c in table.columns if (period := _month(c.name))}
    years = {c.name: int(found[1]) for c in table.columns if (found := _YEAR.fullmatch(c.name))}
    grain, across = ("month", months) if len(months) >= len(years) else ("year", years)
    amounts = [c for c in table.columns if c.name in across and c.missing < table.rows]
    if len(amounts) < (3 if grain == "month" else 2) or any(c.type != "number" for c in amounts):
        return None
    if (
        all(is_season(name) for name in across)
        or table.rows * len(amounts) > MOST_LONG_ROWS
        or len({c.format for c in amounts}) > 1
    ):
        return None
    labels = [c for c in table.columns if c.name not in across and c.role != "measure"]
    labels = [c for c in labels if c.distinct]
    subject = _subject(labels, table.rows)
    labels = [c for c in labels if c is not subject]
    taken = {column.name.lower() for column in labels}
    when = find_unused_name(grain, taken, "_")
    value = find_unused_name(str(subject.top[0][0]) if subject else "value", {*taken, when}, "_")
    is_dated = all(isinstance(across[column.name], date) for column in amounts)
    kind: ColumnType = "date" if is_dated else "number" if grain == "year" else "text"
    periods = [column.name if kind == "text" else across[column.name] for column in amounts]
    selected = [
        *(quote_name(column.name) for column in labels),
        f"unnest(?::{SQL_TYPES[kind]}[]) AS {quote_name(when)}",
        f"unnest([{', '.join(quote_name(it.name) for it in amounts)}]) AS {quote_name(value)}",
    ]
    draft = scratch / "long.parquet"
    with connect(data=table.path(folder)) as connection:
        long = connection.sql(f"SELECT {', '.join(selected)} FROM data", params=[periods])
        long.write_parquet(str(draft))
    columns = [
        *(Column(name=c.name, type=c.type, role=c.role, format=c.format) for c in labels),
        Column(name=when, type=kind, role="category"),
        Column(name=value, type="number", role="measure").model_copy(
            update={it: getattr(amounts[0], it) for it in ("format", "aggregation", "is_stated")}
        ),
    ]
    return Table(
        name=f"{table.name} by {grain}",
        source=table.source,
        variable="",
        sha256=keep_file(draft, folder),
        rows=table.rows * len(amounts),
        columns=columns,
        notes=[
            f"These are the {grain}ly columns of {quote(table.name)}, with a row for each {grain}."
        ],
        derived_from=table.variable,
        is_named_by_cells=bool(subject) or table.is_named_by_cells,
        definitions=table.definitions,
    )


def _subject(labels: list[Column], rows: int) -> Column | None:
    """A column with one phrase in every row, such as “Population, total”, says what is counted."""
    constant = [c for c in labels if c.type == "text" and c.distinct == 1 and not c.missing]
    named = [c for c in constant if KIND_WORDS.intersection(words(c.name))]
    return next((c for c in named if rows > 1 and not str(c.top[0][0]).isupper()), None)


def _month(name: str) -> date | int | None:
    day = written_day(name)
    if day and not day.form.startswith("numeric"):
        return day.dates["dmy"]
    parts = words(name)
    return MONTH_NUMBERS.get(parts[0]) if len(parts) == 1 else None
