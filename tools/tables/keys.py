"""The columns on which several tables are likely to join."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

from tools.records import Record
from tools.tables.names import words
from tools.tables.roles import NUMBER_WORDS
from tools.tables.sql import connect, quote_name
from tools.tables.table import Column, Table, without_repeats

MOST_TRIED = 60
LOWEST_MATCH = 0.3
LOWEST_UNNAMED_MATCH = 0.8
VAGUE = NUMBER_WORDS | {"id", "key", "code", "name", "column", "1"}


class Key(Record):
    """`left` refers to `right`: where only one side is unique, it is on the right."""

    left: str
    """The variable of a table, as is `right`."""
    left_column: str
    right: str
    right_column: str
    match_rate: float
    """The share of the left's rows with a value whose value is also on the right."""
    left_unique: bool
    right_unique: bool

    @property
    def sentence(self) -> str:
        kinds = ("one" if unique else "many" for unique in (self.left_unique, self.right_unique))
        # Rounded down, so that 100% means every row.
        share = f"{int(self.match_rate * 1000 + 1e-9) / 10:g}%"
        return (
            f"{self.left}.{self.left_column} matches {self.right}.{self.right_column}"
            f" in {share} of its rows ({' to '.join(kinds)})."
        )


class _Side(Record):
    table: Table
    column: Column

    @property
    def unique(self) -> bool:
        return self.column.distinct == self.table.rows - self.column.missing

    @property
    def subject(self) -> set[str]:
        """What the column identifies: `id` in customers means the same as `customer_id`."""
        own = [word for word in words(self.column.name) if word not in VAGUE]
        return {_singular(word) for word in own or words(self.table.name)}


def likely_keys(tables: Sequence[Table], folder: Path) -> list[Key]:
    """The likeliest first."""
    originals = [table for table in without_repeats(list(tables)) if not table.derived_from]
    pairs = [pair for one, other in combinations(originals, 2) for pair in _pairs(one, other)]
    pairs.sort(key=lambda pair: _rank(*pair))
    keys = []
    for left, right in pairs[:MOST_TRIED]:
        rate = _match_rate(left, right, folder)
        if rate >= (LOWEST_MATCH if _named_alike(left, right) else LOWEST_UNNAMED_MATCH):
            key = Key(
                left=left.table.variable,
                left_column=left.column.name,
                right=right.table.variable,
                right_column=right.column.name,
                match_rate=rate,
                left_unique=left.unique,
                right_unique=right.unique,
            )
            keys.append((_rank(left, right), -rate, key))
    return [key for *_, key in sorted(keys, key=lambda found: found[:2])]


def _rank(left: _Side, right: _Side) -> tuple[bool, bool, bool]:
    return not right.unique, not _named_alike(left, right), right.column.role != "id"


def _pairs(one: Table, other: Table) -> Iterator[tuple[_Side, _Side]]:
    for pair in product(_sides(one), _sides(other)):
        left, right = sorted(pair, key=lambda side: (side.unique, side.column.distinct))
        types = {left.column.type, right.column.type}
        if "date" in types and len(types) > 1:
            continue
        if _named_alike(left, right):
            is_likely = right.unique or "id" in (left.column.role, right.column.role)
        else:
            # Any two columns of small numbers overlap, so only text can vouch for itself.
            is_likely = types == {"text"} and right.unique and right.column.distinct > 2
        if is_likely:
            yield left, right


def _sides(table: Table) -> list[_Side]:
    usable = (c for c in table.columns if c.role != "measure" and c.type != "boolean")
    return [_Side(table=table, column=column) for column in usable if column.distinct][:40]


def _named_alike(left: _Side, right: _Side) -> bool:
    name = words(left.column.name)
    is_same = name == words(right.column.name)
    if is_same and not set(name) <= VAGUE:
        return True
    if is_same and left.unique and right.unique:
        # Two tables that each number their own rows `id` are not thereby related.
        return left.column.minimum not in (0, 1) or left.table.rows == right.table.rows
    ours, theirs = left.subject, right.subject
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def _singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def _match_rate(left: _Side, right: _Side, folder: Path) -> float:
    def value(side: _Side) -> str:
        name = quote_name(side.column.name)
        return name if left.column.type == right.column.type else f"{name}::VARCHAR"

    with connect(ours=left.table.path(folder), theirs=right.table.path(folder)) as connection:
        matched = connection.execute(
            f"SELECT count(*) FROM ours WHERE {value(left)} IN (SELECT {value(right)} FROM theirs)"
        ).fetchall()[0][0]
    return int(matched) / (left.table.rows - left.column.missing)
