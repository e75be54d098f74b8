"""What a table means, decided once: what a row is, and how each column may be summed up."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tools.errors import CitecrewError
from tools.evidence import CellFormat
from tools.parsing.units import SAME_CURRENCY, UNIT
from tools.tables.entities import mark_repeated_ids
from tools.tables.measures import SCALE
from tools.tables.names import words
from tools.tables.notes import list_first_few, quote
from tools.tables.numbers import unit_format
from tools.tables.options import ColumnOptions, ReadOptions
from tools.tables.profile import add_profile
from tools.tables.rates import with_currencies, with_named_currency, with_rates, with_unit_line
from tools.tables.roles import (
    AMOUNT_WORDS,
    ID_WORDS,
    KIND_WORDS,
    NUMBER_WORDS,
    RUNNING_WORDS,
    STOCK_WORDS,
    is_plural,
    is_rate,
    is_tally,
)
from tools.tables.series import OrderedSeries, series_columns, time_columns
from tools.tables.table import Aggregation, Column, Table

SAMPLE_ROWS = 100_000
MOST_FOLLOWED = 30
LONGEST_LABEL = 36
FEWEST_PLACES = 20
GROWS_WITH_SIZE = 0.35
PERSONAL_WORDS = {"age", "sex", "gender", "education", "married"}
PER_HEAD_WORDS = {"salary", "wage", "wages", "income", "earnings", "pay", "fare"}
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")


def describe_table(table: Table, folder: Path, titles: list[str], options: ReadOptions) -> Table:
    """From a table that has only names and types to one with its profile and its meaning."""
    table = with_named_currency(with_unit_line(with_currencies(add_profile(table, folder)), titles))
    if table.rows:
        with pq.ParquetFile(table.path(folder)) as file:
            rows = min(SAMPLE_ROWS, 30 * SAMPLE_ROWS // len(table.columns))
            table = _with_meaning(table, pa.table(next(file.iter_batches(rows))))
    return with_rates(with_choices(table, options), folder)


def _with_meaning(table: Table, sample: pa.Table) -> Table:
    table = mark_repeated_ids(table, sample)
    dated_by = time_columns(table)
    labels = [it for it in table.columns if it.role in ("category", "text", "id")]
    labels = [it for it in labels if it.name not in dated_by and it.missing <= table.rows / 10]
    labels.sort(key=lambda it: (it.type != "text", it.role == "id" or _are_codes(it)))
    series = series_columns(sample, dated_by, labels) if dated_by else None
    dates = sample[dated_by[0]].drop_null() if dated_by else []
    is_reversed = len(dates) > 1 and dates[0].as_py() > dates[-1].as_py()
    table = table.model_copy(update={"dated_by": dated_by, "newest_first": is_reversed})
    measures = [it.name for it in table.columns if it.role == "measure" and it.distinct]
    course = (
        OrderedSeries.of(sample, table, series or [], measures[:MOST_FOLLOWED])
        if dated_by
        else None
    )
    carried = list(filter(course.moves_by_another, course.values)) if course else []
    table = table.model_copy(update={"series": [] if series is None and carried else series})
    table = table.model_copy(update={"named_by": series or _names_of_rows(labels, table.rows)})
    columns = [_with_kinds_apart(it, table) for it in table.columns]
    columns = [
        _with_choice(it, ColumnOptions(aggregation=it.aggregation), table)
        if it.is_stated
        else it.summed_up_as(_aggregation(it, table, course, it.name in carried))
        if it.role == "measure"
        else it
        for it in columns
    ]
    columns = [
        it.summed_up_as("unsure")
        if it.aggregation == "sum"
        and table[it.name].aggregation != "sum"
        and _ignores_size(it, table, sample)
        else it
        for it in columns
    ]
    if course and table.series:
        rates = [it for it in _find_rates_among_amounts(columns, course) if it not in carried]
        columns = [
            it.summed_up_as("unsure")
            if it.name in rates and table[it.name].aggregation != "sum" and not it.is_stated
            else it
            for it in columns
        ]
    table = table.model_copy(update={"columns": _with_labels(columns, table.name)})
    return table.model_copy(update={"row_is": table.row_is or _row_noun(table, labels)})


def _are_codes(column: Column) -> bool:
    return all(str(value) == str(value).upper() for value, _ in column.top)


def _with_kinds_apart(column: Column, table: Table) -> Column:
    """One column of values may hold several indicators, each in a unit of its own."""
    name = words(column.name)
    is_bare = name in (["value"], ["obs", "value"]) or "".join(name).isdigit()
    if column.role != "measure" or column.unit_column or not is_bare:
        return column
    kinds = (it for it in table.columns if it.type == "text" and it.distinct > 1)
    found = next((it for it in kinds if (KIND_WORDS | {"unit"}) & set(words(it.name))), None)
    return column.model_copy(update={"unit_column": found.name}) if found else column


def _aggregation(
    column: Column, table: Table, course: OrderedSeries | None, carried: bool
) -> Aggregation:
    name = set(words(column.name))
    course = (
        course if course and column.name in course.values and table.series is not None else None
    )
    is_level = is_rate(column) and not name & RUNNING_WORDS
    if course and not is_level:
        rises = course.only_rises(column.name, 3)
        is_said = bool(name & (RUNNING_WORDS | {"total"}))
        if carried and not rises:
            return "balance"
        if rises and (carried or name & RUNNING_WORDS):
            return "running"
        if name & (STOCK_WORDS | RUNNING_WORDS) and not name & {"new", "change", "added"}:
            return "balance"
        # A year's revenue may rise for decades, but not a day's.
        if course.only_rises(column.name) and (column.additive or is_said):
            return "running" if table[table.dated_by[0]].type == "date" else "unsure"
    if is_level or not (column.additive or column.unit_column or column.aggregation == "sum"):
        return "average"
    # A population that many rows repeat is that of the place they share.
    if name & STOCK_WORDS and (table.dated_by or column.distinct < table.rows / 10):
        return "unsure"
    is_steady = bool(course and course.is_steady(column.name))
    return "sum" if _surely_adds_up(column, table, is_steady) else "unsure"


def _surely_adds_up(column: Column, table: Table, is_steady: bool) -> bool:
    name = words(column.name)
    # The file's own totals may add it up.
    if column.aggregation == "sum" or (is_tally(column.name) and column.whole):
        return True
    # The incomes of places differ as their sizes do, unless each is an average for one person.
    is_bunched = table.named_by and 0 < float(column.maximum or 0) < 4 * float(column.minimum or 0)
    if PER_HEAD_WORDS.intersection(name) and (is_bunched or describes_people(table)):
        return False
    if name == ["value"] or all(word.isdigit() for word in name):
        name = [*name, *words(table.name)] if table.derived_from else name
        name = [word for word in name if word != "value"]
    # “Total” and “sold” say nothing of what is measured: total fat, month sold.
    nouns = [word for word in name if word not in ("total", "sold")]
    if not nouns:
        return bool(name)
    if (AMOUNT_WORDS | STOCK_WORDS).intersection(nouns) or column.format.prefix:
        return True
    if name[0] == "total" and table.dated_by and not column.whole:
        return True
    is_varied = column.distinct > min(SCALE, table.rows / 2)
    is_count = is_plural(nouns[-1:]) or bool(NUMBER_WORDS.intersection(name))
    return is_count and column.whole and is_varied and not (is_steady or describes_people(table))


def describes_people(table: Table) -> bool:
    """Undated rows with an age or a sex are a sample, whose totals mostly tell its size."""
    names = (words(it.name) for it in table.columns)
    return not table.dated_by and any(map(PERSONAL_WORDS.intersection, names))


def _ignores_size(column: Column, table: Table, sample: pa.Table) -> bool:
    """What adds up across places is larger in those with more people. A rate per head is not."""
    sizes = (it for it in table.columns if words(it.name) in (["pop"], ["population"]))
    size = next((it for it in sizes if it.role == "measure"), None)
    if size is None or size.name == column.name or table.series == []:
        return False
    pair = np.column_stack([sample[it.name].to_numpy().astype(float) for it in (column, size)])
    pair = pair[np.isfinite(pair).all(axis=1)]
    if len(np.unique(pair[:, 1])) < FEWEST_PLACES or pair[:, 1].max() < 3 * pair[:, 1].min():
        return False
    ranks = pair.argsort(axis=0).argsort(axis=0)
    return bool(np.corrcoef(ranks.T)[0, 1] < GROWS_WITH_SIZE)


def _find_rates_among_amounts(columns: list[Column], course: OrderedSeries) -> list[str]:
    """Amounts are larger in the larger series. One that is not may well be a ratio."""
    amounts = [it for it in columns if it.aggregation in ("sum", "balance")]
    levels = {it.name: course.average_each(it.name) for it in amounts if it.name in course.values}
    known = np.isfinite(list(levels.values())).all(axis=0)
    if len(levels) < 2 or known.sum() < FEWEST_PLACES:
        return []
    values = np.array(list(levels.values()))[:, known]
    agree = np.corrcoef(values.argsort(axis=1).argsort(axis=1)) >= GROWS_WITH_SIZE
    is_alone = dict(zip(levels, agree.sum(axis=1) == 1, strict=True))
    # Only amounts that agree with one another, and differ widely, show which series are large.
    has_sizes = ((agree.sum(axis=1) > 1) & (values.max(axis=1) > 3 * values.min(axis=1))).any()
    return [
        it.name
        for it in amounts
        if is_alone.get(it.name)
        and (has_sizes or (it.is_level and not it.whole))
        and not it.format.prefix
        and float(it.minimum or 0) >= 0
    ]


def _names_of_rows(labels: list[Column], rows: int) -> list[str]:
    own = [it for it in labels if it.distinct >= 0.95 * rows > 1 and it.type == "text"]
    short = [it for it in own if sum(len(str(value)) for value, _ in it.top) <= 60 * len(it.top)]
    keys = [it for it in labels if it.role == "id" and it.distinct == rows]
    named_keys = [it for it in keys if words(it.name)[:1] not in (["column"], ["unnamed"], [])]
    return [it.name for it in [*short, *named_keys][:1]]


def _row_noun(table: Table, labels: list[Column]) -> str:
    if table.series:
        return " and ".join(table[name].label for name in (*table.series, table.dated_by[-1]))
    keys = [it.name for it in labels if it.role == "id" and it.distinct == table.rows]
    for name in [*table.named_by, *keys]:
        noun = [it for it in words(name) if it not in NUMBER_WORDS | {"id", "name", "title"}]
        if len(noun) == 1 and noun[0] not in {
            *ID_WORDS,
            "column",
            "unnamed",
            "row",
            "rownames",
            "index",
        }:
            return noun[0]
    return table[table.dated_by[-1]].label if table.series == [] else ""


def _with_labels(columns: list[Column], subject: str) -> list[Column]:
    found = [_label_and_unit(column) for column in columns]
    if subject.isalpha() and is_plural(words(subject)):  # In fines.csv, the total is of fines.
        found = [(f"total {subject.lower()}" if it == "total" else it, unit) for it, unit in found]
    labels = [label for label, _ in found]
    return [
        column.model_copy(
            update={
                "label": column.label or (label if labels.count(label) == 1 else column.name),
                "unit": column.unit or unit,
            }
        )
        for column, (label, unit) in zip(columns, found, strict=True)
    ]


def _label_and_unit(column: Column) -> tuple[str, str]:
    """A few words for the middle of a sentence, and the unit that the name or the cells give."""
    style, name = column.format, column.name
    unit = "%" if style.percent else (style.prefix + style.suffix).strip()
    for part in _BRACKETS.finditer(name) if column.type == "number" else ():
        said = part[1].removeprefix("in ")
        if re.fullmatch(UNIT, said) or SAME_CURRENCY.get(said, said) == unit:
            name, unit = name.replace(part[0], ""), unit or said
    if column.type == "number" and re.search(r"%|(?<![a-z])(pct|percent(age)?)\b", name.lower()):
        unit = unit or "%" * (isinstance(column.maximum, int | float) and column.maximum > 1)
    if " " not in name.strip():
        name = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z])\.(?=[A-Za-z])", " ", name)
    parts = name.replace("_", " ").split()
    is_shouted = name.isupper() and len(name) > 4
    label = " ".join(
        it.lower() if (it.istitle() and len(it) > 2) or is_shouted else it for it in parts
    )
    if len(label) > LONGEST_LABEL:
        opening = re.split(r" ?[,:;(\[]| [-–] ", label)[0]
        label = opening if len(opening.split()) > 1 else label
    return label or column.name, unit


def with_choices(table: Table, options: ReadOptions) -> Table:
    """What the person or a model has said takes the place of what was inferred."""
    names = [column.name for column in table.columns]
    for name in filter(None, (options.named_by, options.main_measure)):
        if name not in names and options.header_row is None:
            raise CitecrewError(
                f"{table.name} has no column {quote(name)}: choose from {list_first_few(names)}."
            )
    columns = [_with_choice(it, options.columns.get(it.name), table) for it in table.columns]
    changes = {
        "columns": columns,
        "row_is": options.row_is or table.row_is,
        "named_by": [options.named_by] if options.named_by in names else table.named_by,
        "main_measure": options.main_measure if options.main_measure in names else "",
        "definitions": table.definitions | options.definitions,
    }
    if table.series is None and any(it.is_level for it in columns):
        changes["series"] = changes["named_by"]
    return table.model_copy(update=changes)


def _with_choice(column: Column, chosen: ColumnOptions | None, table: Table) -> Column:
    if chosen is None:
        return column
    changes = chosen.model_dump(include={"label", "unit", "definition"}, exclude_none=True)
    changes |= {"is_defined_by_hand": True} if chosen.definition else {}
    if chosen.unit and chosen.unit != column.unit and column.type == "number":
        # The cells stay as they are, so 25 is 25%.
        changes["format"] = (
            CellFormat(suffix="%") if chosen.unit == "%" else unit_format(chosen.unit)
        )
    column = column.model_copy(update=changes)
    if not chosen.aggregation:
        return column
    if column.type != "number" and chosen.type:
        return column
    if column.type != "number" and chosen.aggregation != "id":
        raise CitecrewError(
            f"{quote(column.name)} of {table.name} holds no numbers: set its type to number too."
        )
    role = "id" if chosen.aggregation == "id" else "measure"
    style = column.format.model_copy(update={"plain": role == "id"})
    changes = {"role": role, "is_stated": True, "format": style}
    return column.summed_up_as(chosen.aggregation).model_copy(update=changes)
