"""Describes tables to a model: their schema and profile, within a budget."""

import itertools
import re
from collections.abc import Iterable, Sequence

from tools.database_table import DatabaseTable
from tools.evidence import Cell
from tools.sandbox.limits import fits_pandas
from tools.tables.table import Column, Table

BUDGET = 14_000
"""Characters for all the tables together."""
LISTING_BUDGET = 8000
MOST_IN_FULL = 8
SAMPLE_ROWS = 3
SAMPLE_COLUMNS = 25
LISTED_VALUES = 20
EXAMPLE_VALUES = 5
VALUE_CHARACTERS = 60
NOTES = 6
DEFINITION_CHARACTERS = 300
SUMMING_UP = {
    "running": "a running total: take the last value of each series, never the sum",
    "balance": "a balance: adds up across things at one date, never across dates",
    "unsure": "may not add up",
}
WORD = re.compile(r"[^\W\d_]+|\d+")
NUMBERED = re.compile(r"(.*?)(\d+)(\D*)")


def list_tables(tables: Sequence[Table], budget: int = LISTING_BUDGET) -> str:
    """Names, sizes and columns, and no value. Tables with the same columns share a line."""
    groups: dict[tuple[str, ...], list[Table]] = {}
    for table in tables:
        groups.setdefault(tuple(_names(table.columns)), []).append(table)
    lines = []
    for names, alike in groups.items():
        shown = max(3, _how_many(names, budget // len(groups)))
        columns = ", ".join(names[:shown]) + ", …" * (shown < len(names))
        each = "; ".join(f"`{it.variable}` ({_place(it)}, {_size(it)})" for it in alike)
        lines.append(f"- {each}: {'tables' if alike[1:] else 'a table'} with {columns}")
    return "\n".join(lines)


def brief_on_tables(
    tables: Sequence[Table], about: str, files: Sequence[str], share_values: bool
) -> str:
    """Of many tables, those of the named `files` in full, and the others in a list."""
    if len(tables) <= MOST_IN_FULL:
        return describe_tables(tables, about, share_values)
    named = [it for it in tables if {it.source, it.variable, it.name} & set(files)]
    shapes = {tuple(column.name for column in it.columns): it for it in reversed(named)}
    full = (named if len(named) <= MOST_IN_FULL else list(shapes.values())[::-1])[:MOST_IN_FULL]
    others = list_tables([table for table in tables if table not in full])
    listing = f"Further tables, which `describe` tells more of:\n{others}"
    return f"{describe_tables(full, about, share_values)}\n\n{listing}".strip()


def describe_tables(tables: Sequence[Table], about: str, share_values: bool) -> str:
    """Columns that `about` names come first when not all can be described in full."""
    words = _words(about)
    parts, left = {}, BUDGET
    # Narrow tables first, so that the wide ones get what they leave.
    for done, table in enumerate(sorted(tables, key=lambda table: len(table.columns))):
        parts[table.variable] = _table(table, words, share_values, left // (len(tables) - done))
        left -= len(parts[table.variable])
    return "\n\n".join(parts[table.variable] for table in tables)


def _table(table: Table, words: set[str], share_values: bool, budget: int) -> str:
    in_pandas = fits_pandas(table.rows, len(table.columns))
    kind = "a DataFrame" if in_pandas else "too large for pandas: use duckdb.sql and aggregate"
    if isinstance(table, DatabaseTable):
        kind = f"in SQL {table.listing.full_name!r}, in the {table.dialect} dialect"
    size = f"{_size(table)}, {len(table.columns)} columns"
    heading = f"`{table.variable}` ({kind}) from {_place(table)}, {size}:"
    heading = "\n".join([heading, *_describe_rows(table)])
    lines = {column.name: _column(column, share_values) for column in table.columns}
    if isinstance(table, DatabaseTable):
        types = table.listing.types
        lines = {
            name: f"{it}; stored as {types.get(name) or 'anything'}" for name, it in lines.items()
        }
    whole = "\n".join([heading, *lines.values(), *(_extras(table) if share_values else [])])
    if len(whole) <= budget:
        return whole

    ranked = sorted(table.columns, key=lambda column: -_relevance(column, words))
    room = max(budget // 3, budget - len(", ".join(_names(table.columns))) - len(heading))
    full = {c.name for c in ranked[: _how_many((lines[c.name] for c in ranked), room)]}
    text = "\n".join([heading, *(line for name, line in lines.items() if name in full)])
    others = _names([column for column in table.columns if column.name not in full])
    shown = _how_many(others, budget - len(text))
    if others:
        text += f"\nOther columns, by name only: {', '.join(others[:shown])}"
    if shown < len(others):
        text += f", and more, which `{table.variable}.columns` lists"
    return text


def _describe_rows(table: Table) -> list[str]:
    keys = [*table.series, *table.dated_by] if table.series is not None else table.named_by
    lines = [f"A row is one {table.row_is}, told apart by {keys}."] if table.row_is and keys else []
    if isinstance(table, DatabaseTable):
        lines += [f"{it}." for it in table.listing.describe_keys()]
        part = "a sample" if table.is_sample else "the table as it was on connecting"
        lines.append(f"The counts, ranges and values below are of {part}; query for today's.")
    lines += ["The rows run from the newest to the oldest."] * table.newest_first
    return lines + [
        f"The user defines {term!r} as {it!r}." for term, it in table.definitions.items()
    ]


def _size(table: Table) -> str:
    return table.size if isinstance(table, DatabaseTable) else f"{table.rows:,} rows"


def _place(table: Table) -> str:
    """Its file, and how it overlaps with other tables, so that no row is counted twice."""
    if table.parts:
        first, *_, last = table.parts
        return f"the rows of {len(table.parts)} tables, `{first}` to `{last}`, stacked"
    if table.derived_from:
        return f"`{table.derived_from}`, reshaped"
    return table.source + f", seemingly replaced by `{table.newer}`" * bool(table.newer)


def _column(column: Column, share_values: bool) -> str:
    facts = [{"date": "datetime"}.get(column.type, column.type), f"{column.distinct:,} distinct"]
    if column.role == "id":
        facts.append("an identifier")
    if column.format.percent:
        facts.append("a percentage held as a fraction")
    elif unit := column.unit or (column.format.prefix + column.format.suffix).strip():
        facts.append(f"in {unit}")
    if column.role == "measure" and column.aggregation in SUMMING_UP:
        facts.append(SUMMING_UP[column.aggregation])
    if column.unit_column:
        facts.append(f"add it up only within {column.unit_column!r}")
    if column.definition and (share_values or column.is_defined_by_hand):
        facts.append(f"means {column.definition[:DEFINITION_CHARACTERS]!r}")
    if column.missing:
        facts.append(f"{column.missing:,} missing")
    if share_values and column.type in ("number", "date") and column.minimum is not None:
        facts.append(f"from {_value(column.minimum)} to {_value(column.maximum)}")
    elif share_values and column.top:
        complete = column.distinct <= min(len(column.top), LISTED_VALUES)
        values = column.top if complete else column.top[:EXAMPLE_VALUES]
        listed = ", ".join(_value(value) for value, _ in values)
        facts.append(f"values {listed}" if complete else f"such as {listed}")
    return f"- {column.name!r}: {'; '.join(facts)}"


def _extras(table: Table) -> list[str]:
    lines = [f"Note from reading the file: {note}" for note in table.notes[:NOTES]]
    if table.head and len(table.columns) <= SAMPLE_COLUMNS:
        rows = table.head[:SAMPLE_ROWS]
        lines += ["First rows:", *(f"  {', '.join(map(_value, row))}" for row in rows)]
    return lines


def _value(value: Cell) -> str:
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, str) and len(value) > VALUE_CHARACTERS:
        value = value[:VALUE_CHARACTERS] + "…"
    return repr(value)


def _names(columns: Sequence[Column]) -> list[str]:
    """Names, with a run such as q1, q2, q3, q4 given by its ends."""

    def series(item: tuple[int, Column]) -> object:
        place, column = item
        parts = NUMBERED.fullmatch(column.name)
        return (parts[1], int(parts[2]) - place, parts[3]) if parts else place

    names = []
    for _, items in itertools.groupby(enumerate(columns), series):
        run = [repr(column.name) for _, column in items]
        names += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return names


def _how_many(texts: Iterable[str], room: int) -> int:
    return sum(total <= room for total in itertools.accumulate(len(text) + 2 for text in texts))


def _relevance(column: Column, words: set[str]) -> float:
    own = _words(column.name)
    values = _words(" ".join(value for value, _ in column.top if isinstance(value, str)))
    named = len(own & words) / max(len(own), 1)
    return named + 0.3 * bool(values & words) + 0.2 * (column.role in ("category", "date"))


def _words(text: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return {word.casefold().removesuffix("s").lstrip("0") for word in WORD.findall(spaced)}
