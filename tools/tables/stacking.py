"""Tables of one shape: parts of one whole, versions of one another, or neither for certain."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

from tools.strings import format_count
from tools.tables.meaning import describe_table
from tools.tables.names import find_unused_name, variable_name, words
from tools.tables.notes import list_first_few
from tools.tables.options import ReadOptions
from tools.tables.reshape import apart_from_period, by_period
from tools.tables.sql import Connection, connect, quote_name
from tools.tables.table import Column, Table
from tools.tables.writer import Writer, keep_file

MOSTLY = 0.5
BATCH_ROWS = 65_536
COPY_NUMBER = re.compile(r" ?\((\d+)\)$")
"""What a browser adds to the name of a file that it has saved before."""

MEANING = {"label", "unit", "definition", "is_defined_by_hand", "aggregation", "is_stated"}

Pair = tuple[int, int]


def relate_and_stack(
    tables: Sequence[Table], rounds: Mapping[str, int], folder: Path, scratch: Path
) -> list[Table]:
    """The tables with any `newer` set, then their stacks, which are written to `scratch`.

    `rounds` says, by variable, how many questions had been asked when each was attached.
    """
    ages = {it.variable: (rounds[it.variable], _copy_number(it)) for it in tables}
    newer: dict[str, str] = {}
    stacks: list[Table] = []
    for group in _groups(sorted(tables, key=lambda it: ages[it.variable])):
        with connect(**{f"t{n}": table.path(folder) for n, table in enumerate(group)}) as views:
            likeness = _Likeness(group, views)
            for old, new in ((group[a].variable, group[b].variable) for a, b in likeness.versions):
                # Of two that came together, nothing says which is the newer.
                newer |= {old: new} if ages[old] < ages[new] else {}
            kept = [n for n, table in enumerate(group) if table.variable not in newer]
            if kept[1:]:
                stacks += _stack(likeness, kept, [*tables, *stacks], scratch)
    return [*(it.model_copy(update={"newer": newer.get(it.variable)}) for it in tables), *stacks]


def _copy_number(table: Table) -> int:
    return int(found[1]) if (found := COPY_NUMBER.search(Path(table.source).stem)) else 0


def _groups(tables: Sequence[Table]) -> list[list[Table]]:
    groups: list[list[Table]] = []
    for table in (it for it in tables if it.rows and not (it.derived_from or it.stays_apart)):
        home = next((it for it in groups if all(_have_one_shape(table, t) for t in it)), None)
        if home is None:
            groups.append(home := [])
        home.append(table)
    return [group for group in groups if group[1:]]


def _have_one_shape(one: Table, other: Table) -> bool:
    """The same columns in the same units. A series of exports may gain a column on the way."""
    ours, theirs = _columns(one), _columns(other)
    common = ours.keys() & theirs.keys()
    if ours.keys() != theirs.keys():
        is_series = _are_periods(one, other) or _are_copies(one, other)
        if not is_series or len(common) * 2 <= max(len(ours), len(theirs)):
            return False
    return all(_have_one_unit(ours[name], theirs[name]) for name in common)


def _have_one_unit(one: Column, other: Column) -> bool:
    ours, theirs = one.format, other.format
    signs = {ours.prefix, theirs.prefix} - {""}
    is_same = len(signs) < 2 and (ours.percent, ours.suffix) == (theirs.percent, theirs.suffix)
    return is_same or not (one.distinct and other.distinct)


def _columns(table: Table) -> dict[str, Column]:
    return {column.name.lower(): column for column in table.columns}


def _are_periods(one: Table, other: Table) -> bool:
    """Whether the names differ in the period alone, as `sales_jan` and `sales_feb` do."""
    names = [COPY_NUMBER.sub("", name) for name in _telling_names(one, other)]
    subjects = {apart_from_period(name.replace("_", " ")) for name in names}
    return len(subjects) == 1 and None not in subjects and words(names[0]) != words(names[1])


def _are_copies(one: Table, other: Table) -> bool:
    names = [words(COPY_NUMBER.sub("", name)) for name in _telling_names(one, other)]
    return one.source != other.source and names[0] == names[1]


def _telling_names(one: Table, other: Table) -> list[str]:
    """Sheets of one name are told apart by their files."""
    return [Path(it.source).stem if one.name == other.name else it.name for it in (one, other)]


class _Likeness:
    """What the rows of a group's tables have in common. The views are `t0`, `t1` and so on."""

    def __init__(self, group: list[Table], views: Connection) -> None:
        self.group, self.views = group, views
        shapes = [_columns(table) for table in group]
        self._common = [c for name, c in shapes[0].items() if all(name in it for it in shapes)]
        self.rows_shared = self._count_shared_values(self._common)
        self._amounts_shared = self._count_shared_values(
            [c for c in self._common if c.role == "measure"]
        )
        self._labels_shared = [
            self._count_shared_values([c]) for c in self._common if c.role != "measure"
        ]
        self.versions = [
            pair for pair in combinations(range(len(group)), 2) if self._are_versions(pair)
        ]

    def _are_versions(self, pair: Pair) -> bool:
        old, new = (self.group[n] for n in pair)
        if old.source == new.source or _are_periods(old, new):
            return False
        is_repeat = self.rows_shared[pair] >= MOSTLY * (max(old.rows, new.rows) - old.duplicates)
        return is_repeat or (_are_copies(old, new) and not self._are_apart(pair))

    def are_parts(self, pair: Pair) -> bool:
        one, other = (self.group[n] for n in pair)
        half = MOSTLY * min(one.rows - one.duplicates, other.rows - other.duplicates)
        if _are_periods(one, other):
            return self.rows_shared[pair] < half
        is_plain = not _are_copies(one, other) and self._amounts_shared[pair] < half
        return is_plain and self._are_apart(pair)

    def _are_apart(self, pair: Pair) -> bool:
        """Whether some label, date or id has no value that is in both."""
        return any(not shared[pair] for shared in self._labels_shared)

    def _count_shared_values(self, columns: list[Column]) -> Counter[Pair]:
        """For each two tables, how many different values of these columns are in both."""
        if not columns:
            return Counter()
        hashed = " UNION ALL ".join(
            f"SELECT DISTINCT {n} n, hash({_comparable(table, columns)}) h FROM t{n}"
            for n, table in enumerate(self.group)
        )
        found = self.views.execute(
            f"SELECT holders, count(*) FROM (SELECT list_sort(list(n)) holders FROM ({hashed})"
            " GROUP BY h HAVING count(*) > 1) GROUP BY holders"
        ).fetchall()
        shared: Counter[Pair] = Counter()
        for holders, count in found:
            shared.update(dict.fromkeys(combinations(holders, 2), count))
        return shared


def _comparable(table: Table, columns: list[Column]) -> str:
    """The same value must give the same text, whether its column is of integers or not."""
    own = (_columns(table)[column.name.lower()] for column in columns)
    return ", ".join(
        f"{quote_name(c.name)}{'::DOUBLE' * (c.type == 'number')}::VARCHAR" for c in own
    )


def _stack(likeness: _Likeness, kept: list[int], others: list[Table], scratch: Path) -> list[Table]:
    parts = [likeness.group[n] for n in kept]
    columns, notes = _merged_columns(parts)
    source = find_unused_name("source", {column.name.lower() for column in columns}, "_")
    files = list(dict.fromkeys(part.source for part in parts))
    labels = [part.label if files[1:] else part.name for part in parts]
    selects = [
        f"SELECT ? AS {quote_name(source)}, {_write_select_list(part, columns)} FROM t{n}"
        for n, part in zip(kept, parts, strict=True)
    ]
    rows = likeness.views.sql(" UNION ALL ".join(selects), params=labels)
    with Writer(draft := scratch / "stack.parquet") as writer:
        for batch in rows.to_arrow_reader(BATCH_ROWS):
            writer.write(batch)

    pairs = list(combinations(kept, 2))
    if repeats := sum(likeness.rows_shared[pair] for pair in pairs):
        notes.append(
            f"{format_count(repeats, 'row')} of one table also stand in another; all were kept."
        )
    names = [words(part.name if files[1:] else Path(part.source).stem) for part in parts]
    subject = [word for word in names[0] if all(word in name for name in names)]
    name = find_unused_name(
        " ".join([*subject, "combined"]), {it.name.lower() for it in others}, " "
    )
    stack = Table(
        name=name,
        source=list_first_few(files),
        variable="",
        sha256=keep_file(draft, scratch),
        rows=writer.rows,
        is_named_by_cells=any(it.is_named_by_cells for it in parts),
        columns=[Column(name=source, type="text", role="category"), *columns],
        notes=[
            f"These are the rows of {list_first_few(labels)}, one below another;"
            f" “{source}” says which each is from.",
            *notes,
        ],
        parts=[part.variable for part in parts],
        definitions={term: it for part in parts for term, it in part.definitions.items()},
        is_whole=all(map(likeness.are_parts, pairs)),
    )
    taken = {table.variable for table in others}

    def finish_table(table: Table) -> Table:
        table = table.model_copy(update={"variable": variable_name(table.name, taken)})
        return describe_table(table, scratch, [], ReadOptions())

    stack = finish_table(stack)
    long = by_period(stack, scratch, scratch) if stack.is_whole else None
    return [stack, finish_table(long)] if long else [stack]


def _merged_columns(parts: list[Table]) -> tuple[list[Column], list[str]]:
    shapes = [_columns(part) for part in parts]
    columns, notes = [], []
    for name in dict.fromkeys(name for shape in shapes for name in shape):
        found = [shape[name] for shape in shapes if name in shape]
        filled = [column for column in found if column.distinct] or found
        first = max(filled, key=lambda column: bool(column.format.prefix))
        kept = first.model_dump(include={"name", "type", "role", "format", "unit_column"})
        kept |= max(filled, key=lambda it: it.is_stated).model_dump(include=MEANING)
        if len({column.type for column in filled}) > 1:
            kept = {"name": first.name, "type": "text", "role": "text"}
            notes.append(f"“{first.name}” is text here, because its type differs between them.")
        if lacking := [
            p.label for p, shape in zip(parts, shapes, strict=True) if name not in shape
        ]:
            notes.append(
                f"“{first.name}” is not in {list_first_few(lacking)}, so it has gaps there."
            )
        columns.append(Column.model_validate(kept))
    return columns, notes


def _write_select_list(part: Table, columns: list[Column]) -> str:
    own = _columns(part)

    def value(column: Column) -> str:
        found = own.get(column.name.lower())
        cells = quote_name(found.name) if found and found.distinct else "NULL"
        return f"{cells}{'::VARCHAR' * (column.type == 'text')} AS {quote_name(column.name)}"

    return ", ".join(map(value, columns))
