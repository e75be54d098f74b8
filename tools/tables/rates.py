"""How a table's measures may be combined: rates, weights, currencies and units."""

import math
import re
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.parsing import scales
from tools.parsing.units import CURRENCY, CURRENCY_CODES, CURRENCY_SIGNS, SAME_CURRENCY
from tools.tables.names import words
from tools.tables.notes import list_first_few, quote
from tools.tables.numbers import unit_format
from tools.tables.roles import COUNT_WORDS, MONEY_WORDS, PRICE_WORDS, is_rate
from tools.tables.sql import Connection, connect, quote_name
from tools.tables.table import Column, Ratio, Table

MOST_COLUMNS = 15
SAMPLE_ROWS = 300
SCALES = (1, 100, 1000, 100_000, 1_000_000)
QUANTITY_WORDS = {"quantity", "qty", "units", "volume", "sold", "menge", "quantite", "cantidad"}
BASE_WORDS = {"population", "pop", "respondents", "responses", "students", "headcount"}
PROPORTION_WORDS = {"growth", "share", "pct", "percent", "percentage", "ratio", "index", "cagr"}
"""Under “Sales growth ($)” may well stand percentages."""
_UNIT_LINE = re.compile(
    rf"(?:\bin |\(|^|(?={CURRENCY}))(?P<sign>{CURRENCY})? ?"
    rf"(?P<size>['’]?000'?s?|(?:{scales.SCALE_NAME})s?"
    rf"|(?<=[{CURRENCY_SIGNS}])(?:mm|{scales.SCALE_ABBREVIATION}))\b"
    rf"(?: of)?(?: (?P<after>{CURRENCY}))?",
    re.IGNORECASE,
)
_NAMED_CURRENCY = re.compile(rf"[(\[](?:in )?({CURRENCY})[)\]]$|[ _]([{CURRENCY_SIGNS}])$")


def with_unit_line(table: Table, titles: list[str]) -> Table:
    """Carry a line such as “in $000s” into how amounts are shown. The cells stay as they are."""
    found = next(filter(None, map(_UNIT_LINE.search, titles)), None)
    if not found:
        return table
    initial = found["size"][0].lower()
    size = next((name for name in scales.NAMES.values() if name[0] == initial), "thousand")
    sign = (found["sign"] or found["after"] or "").upper()
    style = {"suffix": f" {size} {sign}"} if sign.isalpha() else {"suffix": f" {size}"}
    columns, scaled = [], []
    for column in table.columns:
        name = set(words(column.name))
        is_count = name & COUNT_WORDS and not name & MONEY_WORDS
        is_amount = column.additive or (column.role == "measure" and re.search(r"\d", column.name))
        if is_amount and not is_rate(column) and not (is_count and sign):
            prefix = column.format.prefix or ("" if sign.isalpha() else sign)
            shown = column.format.model_copy(update=style | {"prefix": prefix})
            column = column.model_copy(update={"format": shown, "additive": not column.unit_column})
            scaled.append(quote(column.name))
        columns.append(column)
    if not scaled:
        return table
    note = f"The heading says that amounts are in {size}s; they are shown so."
    note = f"{list_first_few(scaled)}: {note}"
    return table.model_copy(update={"columns": columns, "notes": [*table.notes, note]})


def with_named_currency(table: Table) -> Table:
    """Show the amounts under “Cost (£)” in pounds, unless their cells have a unit of their own."""
    columns = []
    for column in table.columns:
        style, found = column.format, _NAMED_CURRENCY.search(column.name)
        is_bare = not (style.prefix or style.percent or column.unit_column or "%" in column.name)
        is_money = PROPORTION_WORDS.isdisjoint(words(column.name))
        if found and column.role == "measure" and is_bare and is_money:
            sign = found[1] or found[2]
            named = unit_format(SAME_CURRENCY.get(sign, sign))
            if style.suffix in ("", *(f" {name}" for name in scales.NAMES.values())):
                shown = named.model_copy(update={"suffix": style.suffix + named.suffix})
                column = column.model_copy(update={"format": shown})
        columns.append(column)
    return table.model_copy(update={"columns": columns})


def with_currencies(table: Table) -> Table:
    """Amounts in several currencies have no total."""
    units = next((column.name for column in table.columns if _lists_currencies(column)), None)
    is_own = any(column.unit_column == units for column in table.columns)
    columns, notes = [], list(table.notes)
    for column in table.columns:
        is_money = column.role == "measure" and (MONEY_WORDS | PRICE_WORDS | {"total"}) & set(
            words(column.name)
        )
        is_converted = column.format.prefix or re.search(
            rf"(?<![A-Z])({CURRENCY_CODES})(?![A-Z])|[{CURRENCY_SIGNS}]", column.name.upper()
        )
        if units and not is_own and is_money and not is_converted and not column.format.percent:
            column = column.model_copy(update={"unit_column": units, "additive": False})
        if column.unit_column:
            notes.append(
                f"{quote(column.name)}: The amounts are in several currencies or kinds, so they"
                f" can be added up only for each value of {quote(column.unit_column)}."
            )
        columns.append(column)
    return table.model_copy(update={"columns": columns, "notes": notes})


def _lists_currencies(column: Column) -> bool:
    is_named = words(column.name)[-1:] in (["currency"], ["ccy"], ["wahrung"], ["devise"])
    are_codes = all(re.fullmatch(CURRENCY, str(value)) for value, _ in column.top)
    return column.type == "text" and column.distinct > 1 and (is_named or are_codes)


def with_rates(table: Table, folder: Path) -> Table:
    """Find, for each rate, the columns that it is a ratio of, or else one to weight it by."""
    amounts = [
        column for column in table.columns if column.additive or column.aggregation == "balance"
    ][:MOST_COLUMNS]
    rates = [c for c in table.columns if c.role == "measure" and not c.additive]
    rates = [column for column in rates if column.aggregation == "average"][:MOST_COLUMNS]
    rates = [column for column in rates if not column.unit_column]
    if not amounts or not rates:
        return table
    changed = {}
    with connect(data=table.path(folder)) as connection:
        names = ", ".join(
            f"{quote_name(c.name)}::DOUBLE AS {quote_name(c.name)}" for c in amounts + rates
        )
        rows = connection.execute(f"SELECT {names} FROM data LIMIT {SAMPLE_ROWS}").fetchnumpy()
        sample = {name: np.ma.filled(values, np.nan) for name, values in rows.items()}
        for rate in rates:
            ratio = _ratio(connection, rate, amounts, sample)
            weight = ratio.denominator if ratio else _weight(rate, amounts)
            changed[rate.name] = rate.model_copy(update={"ratio": ratio, "weight": weight})
    return table.model_copy(update={"columns": [changed.get(c.name, c) for c in table.columns]})


def _ratio(
    connection: Connection, rate: Column, amounts: list[Column], sample: dict[str, NDArray[Any]]
) -> Ratio | None:
    """A likely pair is found in the first rows, and then checked against all of them."""
    values = sample[rate.name]
    known = values[~np.isnan(values)]
    if len(set(known)) < 2:
        return None
    places = next((n for n in range(7) if np.allclose(known, known.round(n), 0, 1e-12)), 7)
    # The rate may have been rounded, but rounding must not be so coarse as to fit anything.
    slack = min(0.51 * 10.0**-places, 0.05 * float(np.abs(known).mean()))
    row = int(np.nanargmax(np.abs(values)))
    probe = {it.name: float(sample[it.name][row]) for it in amounts}
    own_value = float(values[row])
    for top, bottom in permutations(amounts, 2):
        # One row rules out nearly every pair.
        misses = (
            abs(it * probe[top.name] / (probe[bottom.name] or math.nan) - own_value)
            for it in SCALES
        )
        if all(it > slack + 1e-4 * abs(own_value) for it in misses):
            continue
        with np.errstate(all="ignore"):
            quotient = sample[top.name] / sample[bottom.name]
        usable = np.isfinite(quotient) & ~np.isnan(values)
        if usable.sum() < max(2, len(known) / 2):
            continue
        for scale in SCALES:
            if np.allclose(scale * quotient[usable], values[usable], 1e-4, slack):
                own, above, below = (quote_name(column.name) for column in (rate, top, bottom))
                wrong = connection.execute(
                    f"SELECT count(*) FROM data WHERE {below} <> 0 AND"
                    f" abs({above} / {below} * ? - {own}) > ? + 1e-4 * abs({own})",
                    [scale, slack],
                ).fetchall()[0][0]
                if not wrong:
                    return Ratio(numerator=top.name, denominator=bottom.name, scale=scale)
    return None


def _weight(rate: Column, amounts: list[Column]) -> str | None:
    """Only where the names leave little doubt: a wrong weight is worse than none."""
    name = words(rate.name)
    if "per" in name[:-1]:
        base = name[name.index("per") + 1]
        wanted = BASE_WORDS if base == "capita" else {base, f"{base}s"}
        wanted = wanted | QUANTITY_WORDS if base == "unit" else wanted
    elif PRICE_WORDS.intersection(name) or "unit" in name:
        wanted = QUANTITY_WORDS
    elif "margin" in name:
        wanted = {"revenue", "sales", "turnover"}
    elif "conversion" in name or "bounce" in name:
        wanted = {"visits", "visitors", "sessions"}
    elif "ctr" in name:
        wanted = {"impressions"}
    elif "rating" in name:
        wanted = {"reviews", "votes", "ratings"}
    else:
        wanted = BASE_WORDS if is_rate(rate) and "density" not in name else set()
    found = [
        column.name
        for column in amounts
        if wanted.intersection(words(column.name))
        and isinstance(column.minimum, int | float)
        and column.minimum >= 0
        and column.sum
    ]
    return found[0] if len(found) == 1 else None
