"""What each column is for, and whether its sum means anything."""

import re

from tools.parsing.cell_dates import LAST_SHORT_YEAR
from tools.parsing.months import MONTH_NUMBERS
from tools.tables.names import words
from tools.tables.table import Column, ColumnRole, Table


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ID_WORDS = _set(
    "id ids uuid guid key code sku isbn ean upc ssn iban zip zipcode postcode postal phone"
    " telephone fax ref reference serial fips plz pk"
)
NUMBER_WORDS = _set("no nr nbr number num")
YEAR_WORDS = _set("year yr fy jahr annee ano anno season vintage")
LABEL_WORDS = _set(
    "month quarter week weekday day hour class pclass type category group status tier segment"
    " cluster region zone district ward store branch department dept floor round sex gender"
    " flag label channel version period phase stage episode lane pick cohort state"
)
KIND_WORDS = _set("indicator series measure metric variable statistic")
"""A column so named says what the values beside it are of."""
ORDER_WORDS = _set("rank ranking position pos place seed")
# These make a rate or a statistic of whatever they stand beside: "sales growth", "mean cost".
RATE_WORDS = _set(
    "ave rate rates ratio pct percent percentage perc share per avg average mean median min max"
    " minimum maximum std stdev growth cagr roi roas ctr cpc cpm cpa aov arpu probability prob"
    " density index score rating cumulative cum running ytd taux tasa quote prozent"
)
PRICE_WORDS = _set("price prices msrp preis einzelpreis stuckpreis prix precio prezzo preco")
LEVEL_WORDS = _set(
    "age temp temperature humidity pressure latitude longitude lat lon lng height length width"
    " depth altitude elevation speed velocity bmi gpa iq ph level grade stars satisfaction"
    " tenure expectancy open close high low bid ask mpg horsepower acceleration diameter margin"
    " yield experience alter edad percentile scores ratings direction angle year years"
    " dir deg visibility start end education tempo rpm voltage"
)
COUNT_WORDS = _set(
    "count quantity qty units volume orders visits visitors sessions clicks impressions views"
    " population pop users customers employees headcount students respondents responses reviews"
    " votes cases deaths transactions items sold menge anzahl quantite cantidad"
)
MONEY_WORDS = _set(
    "revenue revenues sales turnover profit amount amt spend spending cost costs expense expenses"
    " income budget earnings gross net value tax fee fees payment paid salary wages pay fare tip"
    " freight charges gdp mrr arr umsatz betrag kosten gewinn ventes montant ventas importe"
)
AMOUNT_WORDS = COUNT_WORDS | MONEY_WORDS | _set("total sum subtotal hours minutes rainfall")
STOCK_WORDS = _set(
    "balance bal saldo population pop headcount inventory stock subscribers followers mrr arr"
)
"""Amounts held at a moment, which add up across things but not across dates."""
RUNNING_WORDS = _set("cumulative cum running ytd accumulated")

ALWAYS_CATEGORY = 50
"""Text with no more distinct values than this can be grouped by, even if none repeats."""
SENTENCE_LENGTH = 50


def with_role(column: Column, table: Table) -> Column:
    role = _role(column, table.rows)
    is_year = column.type == "number" and _is_year(column)
    plain = column.type == "number" and (is_year or role == "id")
    return column.model_copy(
        update={
            "role": role,
            "additive": role == "measure" and _is_additive(column, table.name),
            "format": column.format.model_copy(update={"plain": plain}),
        }
    )


def _role(column: Column, rows: int) -> ColumnRole:
    if column.type == "date":
        return "date"
    if column.type == "boolean":
        return "category"
    if column.type == "number":
        return _number_role(column, rows)
    return _text_role(column, rows)


def _number_role(column: Column, rows: int) -> ColumnRole:
    name = words(column.name)
    style = column.format
    if name in (["time"], ["date"], ["year"]) and not column.whole and _spans_years(column):
        return "date"
    if not column.whole or style.percent or style.prefix or style.suffix:
        return "measure"
    if _is_year(column):
        return "date"
    if names_an_id(column.name) or _is_row_number(column, rows):
        return "id"
    if AMOUNT_WORDS.intersection(name) or RATE_WORDS.intersection(name):
        return "measure"
    is_flag = column.distinct == 2 and (column.minimum, column.maximum) == (0, 1)
    if is_flag and not is_plural(name) and rows >= 10:
        return "category"
    is_label = bool(name) and (name[-1] in LABEL_WORDS or name[-1].endswith(("type", "name")))
    if is_label and not {"of", "this", "last"}.intersection(name):
        return "category"
    if name and name[-1] in {"customer", "account", "invoice", "order", "user", "product"}:
        return "id"
    return "measure"


def _text_role(column: Column, rows: int) -> ColumnRole:
    filled = rows - column.missing
    values = [str(value) for value, _ in column.top]
    if not values:
        return "text"
    repeats = column.distinct <= filled / 2
    if names_an_id(column.name):
        return "category" if repeats and column.distinct <= ALWAYS_CATEGORY else "id"
    if sum(map(len, values)) / len(values) > SENTENCE_LENGTH:
        return "category" if repeats and column.distinct <= ALWAYS_CATEGORY else "text"
    is_code = all(re.fullmatch(r"[\w@.#-]*[\d@][\w@.#-]*", value) for value in values)
    if is_code and column.distinct > max(ALWAYS_CATEGORY, 0.9 * filled):
        return "id"
    return "category" if repeats or column.distinct <= ALWAYS_CATEGORY else "text"


def names_an_id(label: str) -> bool:
    name = words(label)
    if not name:
        return label in {"#", "№"}
    if "of" in name or (name[-1] in NUMBER_WORDS and (AMOUNT_WORDS.intersection(name))):
        return False
    if label.endswith("#") or name[-1] in ID_WORDS | NUMBER_WORDS or name[0] == "id":
        return True
    return bool(re.search(r"(user|page|order|item|product|customer|emp|row)id$|nummer$", name[-1]))


def _is_year(column: Column) -> bool:
    low, high = column.minimum, column.maximum
    if not (column.whole and isinstance(low, int | float) and isinstance(high, int | float)):
        return False
    name = set(words(column.name))
    if name == {"year"} and LAST_SHORT_YEAR < low < high < 100:
        return True
    if name & (AMOUNT_WORDS | PRICE_WORDS):
        # The name points both ways, as in “year sold”, so the values decide.
        return bool(name & YEAR_WORDS) and low >= 1900 and high <= 2050 and column.distinct > 2
    if name & (YEAR_WORDS | {"date", "founded", "built", "born", "established", "opened"}):
        return low >= 1000 and high <= 2200
    return column.distinct >= 8 and low >= 1900 and high <= 2050 and not is_plural(list(name))


def _spans_years(column: Column) -> bool:
    return 1700 < float(column.minimum or 0) < float(column.maximum or 0) < 2100


def _is_row_number(column: Column, rows: int) -> bool:
    name = words(column.name)
    if (AMOUNT_WORDS | LEVEL_WORDS | ORDER_WORDS).intersection(name) or is_plural(name):
        return False
    low, high = column.minimum, column.maximum
    if not (isinstance(low, int | float) and isinstance(high, int | float)):
        return False
    is_unnamed = name[:1] in (["column"], ["unnamed"])
    if is_unnamed and column.distinct == rows >= 20 and low in (0, 1) and high < 2 * rows:
        return True
    return column.distinct == rows == high - low + 1 and rows >= (3 if is_unnamed else 20)


def is_plural(name: list[str]) -> bool:
    return any(re.fullmatch(r"\w{2,}[^siu]s", word) for word in name)


def is_tally(name: str) -> bool:
    """Each row counts the cases that have its other values."""
    return name.lower() in ("count", "n", "freq", "frequency")


def is_rate(column: Column) -> bool:
    """A percentage, an average, or a price for one of something."""
    name = set(words(column.name))
    if (
        column.format.percent
        or re.search(r"%|\w ?/ ?[a-zA-Z]{1,4}\d?\)?$", column.name)
        or name & RATE_WORDS
    ):
        return True
    is_for_one = name & {"unit", "each", "hourly"} and name & {"cost", "pay", "value"}
    if name & PRICE_WORDS or is_for_one:
        return not name & {"total", "extended"}
    is_fraction = isinstance(column.maximum, float) and 0 < column.maximum <= 1
    return is_fraction and not column.whole and not name & AMOUNT_WORDS


def _is_additive(column: Column, table: str) -> bool:
    name = words(column.name)
    if column.unit_column or is_rate(column):
        return False
    # The last word says what is measured, as in “total working years” and “stock option level”.
    if name[-1:] and name[-1] in LEVEL_WORDS - {"margin", "year"}:
        return False
    if name != ["value"] and (AMOUNT_WORDS | NUMBER_WORDS | STOCK_WORDS).intersection(name):
        return True
    if (LEVEL_WORDS | ORDER_WORDS).intersection(name):
        return bool(column.format.prefix) and "margin" in name
    # The column's name says nothing, as with “Jan” or “2024”, but the table's name may.
    subject = set(words(table))
    if subject & (RATE_WORDS | PRICE_WORDS | {"temperature", "temperatures"}):
        return False
    is_period = bool(name) and all(
        w in MONTH_NUMBERS or w.isdigit() or w in ("q", "fy") for w in name
    )
    if is_period or name == ["value"] or column.format.prefix or is_plural(name[-1:]):
        return True
    # Counts are whole, never negative, and not all bunched far from zero as codes and clocks are.
    low, high = column.minimum, column.maximum
    if not (column.whole and isinstance(low, int | float) and isinstance(high, int | float)):
        return False
    return low >= 0 and not (low >= 10_000 and high < 1.5 * low and column.distinct > 10)
