"""Numbers as people write them: 1.204,50 and ($250.50) and 12%."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tools.evidence import CellFormat
from tools.tables.column_reading import Habits, Reading, each_distinct, only
from tools.tables.options import DecimalMark
from tools.tables.table import ColumnType

CURRENCY_CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|SGD|HKD"
    "|TRY|RUB|AED|SAR|ILS|NGN|IDR|THB"
)
CURRENCY = rf"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[€£¥₹₩₽₺₪₫₦₱฿]|{CURRENCY_CODES}|Rs\.?|kr\.?|zł|Kč"
SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
UNITS = (
    "%|kg|mg|g|t|lbs?|oz|km/h|km²|m²|km|cm|mm|m|mi|ft|mph|ml|l|L|ms|sec|min|hrs?|h|hours?|days?"
    "|years?|°[CF]|kWh|MWh|kW|MW|[KMGT]B|[kMG]Hz|pcs|units?"
)
POWERS = {"k": 3, "K": 3, "thousand": 3, "M": 6, "m": 6, "mn": 6, "million": 6}
POWERS |= {"B": 9, "bn": 9, "billion": 9}
LONGEST_INTEGER = 15
"""More digits than a float holds exactly: an id, not a quantity."""

_LOOKALIKES = str.maketrans(
    "０１２３４５６７８９．，（）％－−–’\u00a0\u202f\u2009", "0123456789.,()%---'   "
)
_FOOTNOTE = re.compile(
    r"(?<=[\d%)])(?: ?\[\w{1,3}\]| ?[*†‡]| ?\([a-zA-Z]{1,2}\)"
    r"| ?[(\[]-?[\d.,]+ ?(?:[-–;]|to|, ) ?-?[\d.,]+[)\]]| ?(?:±|\+/-) ?[\d.,]+%?)+$"
)
"""A mark, a flag or a range that qualifies the number before it."""
_SIDE = re.compile(r"(.*[\d€]) ?([CD]R)\.?", re.IGNORECASE)
_OTHER_MARK = re.compile(
    r"(?P<sign>-?)(?P<before>[^\s\d.,()<>=~+#≤≥-]{1,4}\.? ?)?(?P<number>-?\d(?:[\d.,' ]*\d)?)"
    r"(?P<after> ?(?:/[-=]|[^\s\d.,()<>=~+#/?-]{1,4}\.?))?"
)
_NUMBER = re.compile(
    rf"(?P<lead>[-+(]?) *(?P<before>{CURRENCY})? *(?P<inner>[-+(]?) *"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:[eE](?P<exponent>[-+]?\d{1,3}))?(?P<close>\)?) *"
    rf"(?P<scale>{'|'.join(POWERS)})?? *(?P<after>{CURRENCY}|{UNITS})? *(?P<tail>[-)]?)",
    re.ASCII,
)
_AS_MONEY = re.compile(
    r"\d[,. ']\d{3}(?!\d)| \d+[.,]\d\d$|\d[.,]\d\d |/[-=]$|[円元원\u20a0-\u20c0]"
)
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"),
}


class Form(NamedTuple):
    """Everything about a written number but its size."""

    marks: str
    """The decimal marks with which it makes sense: both for 1,234, and none for plain 1234."""
    separators: str
    unit: str = ""
    sign: str = ""
    """How a negative was written, unless by a leading minus; or the side, Dr or Cr."""
    scale: str = ""
    exponent: bool = False
    footnote: bool = False
    code: bool = False
    """Zeros in front, or too many digits, for a quantity."""
    mark: str = ""
    """Letters or signs beside it that are no known unit: a local currency, a flag or a name."""


class Written(NamedTuple):
    form: Form
    negative: bool
    digits: str
    power: int


@lru_cache(maxsize=8192)
def written_number(text: str) -> Written | None:
    if len(text) > 80:
        return None
    if (side := _SIDE.fullmatch(text)) and (found := _known_number(side[1])):
        sided = found._replace(form=found.form._replace(sign=side[2].title()))
        return None if found.negative else sided
    return _known_number(text) or _marked_number(text)


def _marked_number(text: str) -> Written | None:
    parts = _OTHER_MARK.fullmatch(text.translate(_LOOKALIKES))
    if not parts or (parts["before"] and parts["after"] not in (None, "/-", "/=")):
        return None
    found = _known_number(parts["sign"] + parts["number"])
    mark = parts["before"] or parts["after"]
    if not found or not mark:
        return None
    if re.fullmatch(" [a-z]{1,2}", mark):  # A statistical flag, as in “130 p”.
        return found._replace(form=found.form._replace(footnote=True))
    return found._replace(form=found.form._replace(mark=mark.strip()))


def is_plainly_a_number(text: str) -> bool:
    """“RM 1,200” is, where “Q1” and “Room 12” are names."""
    found = written_number(text)
    return found is not None and (not found.form.mark or bool(_AS_MONEY.search(text)))


def _known_number(text: str) -> Written | None:
    bare = _FOOTNOTE.sub("", text).lstrip("*†‡")
    found = _NUMBER.fullmatch(bare.translate(_LOOKALIKES))
    if not found:
        return None
    digits = found["digits"]
    signs = found["lead"] + found["inner"] + found["close"] + found["tail"]
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    is_open_range = signs == found["tail"] == "-" and re.fullmatch(r"(19|20)\d\d", digits)
    if not marks or signs not in ("", "+", "-", "()") or is_open_range:
        return None
    unit, scale = found["after"] or "", found["scale"] or ""
    if found["before"]:
        if unit == "m" and not scale:
            scale = "m"
        elif unit and not is_currency(unit):
            return None
        unit = unit if is_currency(unit) else found["before"]
    separators = "".join(mark for mark in ".,' " if mark in digits)
    is_phone = signs == "+" and len(digits) > 8
    is_code = is_phone or len(digits) > LONGEST_INTEGER or (digits[0] == "0" and len(digits) > 1)
    form = Form(
        marks=marks if "." in digits or "," in digits else "",
        separators=separators,
        unit=SAME_CURRENCY.get(unit, re.sub(r"(?<=[byrt])s$", "", unit)),
        sign="brackets" if signs == "()" else "trailing" if found["tail"] == "-" else "",
        scale=scale,
        exponent=bool(found["exponent"]),
        footnote=bare != text,
        code=is_code and not separators and not unit,
    )
    power = int(found["exponent"] or 0) + POWERS.get(scale, 0) - (2 if unit == "%" else 0)
    return Written(form, signs in ("-", "()"), digits, power)


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def unit_format(unit: str) -> CellFormat:
    if unit == "%":
        return CellFormat(percent=True)
    if is_currency(unit) and not unit[-1].isalpha():
        return CellFormat(prefix=unit)
    return CellFormat(suffix=f" {unit}")


@dataclass(frozen=True)
class NumberReading(Reading):
    type: ClassVar[ColumnType] = "number"
    forms: frozenset[Form]
    decimal: DecimalMark
    doubtful: bool = False
    """Nothing in the file settles the decimal mark."""
    minus: str = ""
    """The side of an account, Dr or Cr, that is read as negative."""

    @property
    def sides(self) -> set[str]:
        return {form.sign for form in self.forms} & {"Dr", "Cr"}

    @property
    def units(self) -> list[str]:
        return sorted({form.unit for form in self.forms} - {""})

    @property
    def proven(self) -> bool:
        return any(form.marks == self.decimal for form in self.forms)

    @property
    def whole(self) -> bool:
        return not any(
            self._mark(form) in form.separators
            or form.exponent
            or form.scale
            or form.code
            or form.unit == "%"
            for form in self.forms
        )

    def convert(self, cells: pa.Array) -> pa.Array:
        if self.sides:
            values = each_distinct(cells, self.parse, pa.float64())
            return values.cast(pa.int64(), safe=False) if self.whole else values
        if not self.units and (plain := self._convert_plain(cells)) is not None:
            return plain
        values, simple = self._convert_simple(cells)
        if simple.false_count:
            rest = each_distinct(only(cells, pc.invert(simple)), self.parse, pa.float64())
            values = pc.coalesce(values, rest)
        return values.cast(pa.int64(), safe=False) if self.whole else values

    def parse(self, text: str) -> float | None:
        written = written_number(text)
        if text == "0":
            return 0
        if not written or (written.form not in self.forms and not self._is_usual(written.form)):
            return None
        mark = self._mark(written.form)
        digits = re.sub(rf"[^\d{mark}]", "", written.digits).replace(mark, ".")
        # Scaling in the text keeps 12.3% at exactly 0.123.
        size = float(f"{digits}e{written.power}")
        if not size < (2**63 if self.whole else math.inf):
            return None
        is_negative = written.negative or (self.minus and written.form.sign == self.minus)
        return -size if is_negative and size else size

    def currencies(self, cells: pa.Array) -> pa.Array:
        def unit(text: str) -> str | None:
            written = written_number(text)
            return (written.form.unit or None) if written else None

        return each_distinct(cells, unit, pa.string())

    def _mark(self, form: Form) -> str:
        return form.marks if len(form.marks) == 1 else self.decimal

    def _is_usual(self, form: Form) -> bool:
        """Whether a form that was not in the sample could change nothing about the reading."""
        if self.units or self.sides or form != Form(form.marks, form.separators):
            return False
        return not form.separators or (self.proven and form.separators == self.decimal)

    def _convert_plain(self, cells: pa.Array) -> pa.Array | None:
        """Arrow's own conversion, for a batch in which every cell is a bare number."""
        if self.whole:
            lengths = pc.binary_length(cells)
            is_padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, 1))
            is_code = is_padded.true_count or (pc.max(lengths).as_py() or 0) > LONGEST_INTEGER
            is_plain = not is_code and not pc.ascii_is_decimal(cells).false_count
            return cells.cast(pa.int64()) if is_plain else None
        if self.decimal != "." or not self.proven:
            return None
        try:
            values = cells.cast(pa.float64())
        except pa.ArrowInvalid:
            return None
        return None if pc.is_finite(values).false_count else values

    def _convert_simple(self, cells: pa.Array) -> tuple[pa.Array, pa.Array]:
        """The commonest forms, converted without Python. Gives what `parse` would give."""
        mark, group = self.decimal, "," if self.decimal == "." else "."
        symbol = self.units[0] if self.units in (["$"], ["€"], ["£"]) else ""
        body = r"(?:0|[1-9]\d{0,14})"
        fraction = rf"(?:[{mark}]\d{{1,30}})?" if self.proven and not self.whole else ""
        grouped = bool(fraction) and any(group in form.separators for form in self.forms)
        if grouped:
            body = rf"(?:{body}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,4}})"
        if self.units and not symbol:
            return pa.nulls(len(cells), pa.float64()), pc.is_null(cells)
        simple = pc.match_substring_regex(cells, f"^-?{re.escape(symbol)}{body}{fraction}$")
        digits = only(cells, simple)
        for old, new, needed in (
            (symbol, "", symbol),
            (group, "", grouped),
            (",", ".", mark == ","),
        ):
            if needed:
                digits = pc.replace_substring(digits, old, new)
        return digits.cast(pa.float64()), simple

    def format(self) -> CellFormat:
        style = unit_format(self.units[0]) if len(self.units) == 1 else CellFormat()
        kept = {form.mark for form in self.forms} - {"", "/-", "/="}
        kept |= set() if self.minus else self.sides
        return style.model_copy(update={"suffix": f" {min(kept)}"}) if kept else style

    def notes(self) -> list[str]:
        forms, mark = self.forms, self.decimal
        other = "," if mark == "." else "."
        sample = f"1{mark}234" if any(mark in f.separators for f in forms) else f"1{other}234"
        size = "a little over one" if mark in sample else "over a thousand"
        beside = max((form.mark for form in forms), default="")
        found = {
            f"A number such as {sample} can be read two ways; it was taken as {size}."
            " Set the decimal mark to change that.": self.doubtful,
            "The comma was read as the decimal mark.": mark == "," and self.proven,
            "Both decimal points and decimal commas occur; each was read as written.": any(
                form.marks == other for form in forms
            ),
            "Thousands separators were removed.": not self.doubtful
            and any(form.separators.replace(self._mark(form), "") for form in forms),
            "Percentages are stored as fractions, so 25% is 0.25.": self.units == ["%"],
            f"The unit ({', '.join(self.units)}) was taken off the numbers.": self.units
            not in ([], ["%"]),
            "Numbers in brackets were read as negative.": any(f.sign == "brackets" for f in forms),
            "A minus after a number was read as negative.": any(
                form.sign == "trailing" for form in forms
            ),
            "Sizes such as 5k and 2 million were multiplied out.": any(f.scale for f in forms),
            f"Amounts marked {self.minus} were read as negative.": self.minus,
            "Footnote marks, flags and ranges were taken off the numbers.": any(
                form.footnote for form in forms
            ),
            f"The mark “{beside}” was taken off the numbers.": beside,
        }
        return [note for note, applies in found.items() if applies]


def choose_number(
    texts: Iterable[str], habits: Habits, decimal: DecimalMark | None, is_amount: bool
) -> NumberReading | None:
    """The reading that fits the most of these values; `decimal` is the person's choice."""
    found = {text: written for text in texts if (written := written_number(text))}
    forms = _in_one_mark(found, is_amount)
    minus = _negative_side(found.values())
    if decimal:
        forms = [form for form in forms if decimal in form.marks or not form.marks]
    # 5K and 2B are as often names as sizes.
    if not (is_amount or any(f.scale and (f.unit or f.marks or len(f.scale) > 1) for f in forms)):
        forms = [form for form in forms if not form.scale]
    forms = _in_one_unit(forms)
    if not forms:
        return None
    points, commas = (sum(form.marks == mark for form in forms) for mark in ".,")
    if decimal or points or commas:
        return NumberReading(
            frozenset(forms), decimal or ("," if commas > points else "."), minus=minus
        )
    if any(form.unit in ("$", "£") for form in forms) and not habits.decimal_known:
        habits = Habits(decimal_known=habits.decimal == ".", decimal=habits.decimal)
    doubtful = not habits.decimal_known and any(form.marks for form in forms)
    return NumberReading(frozenset(forms), habits.decimal, doubtful, minus)


def _in_one_mark(found: dict[str, Written], is_amount: bool) -> list[Form]:
    """An unknown mark is a currency if most values have it, and they are plainly amounts."""
    marks = Counter(written.form.mark for written in found.values())
    usual = max(marks, key=marks.__getitem__, default="")
    marked = [text for text, written in found.items() if written.form.mark == usual]
    is_spaced = all(re.search(r"[^\x00-\x7f]|\D \d|\d \D|^\D\D", text) for text in marked)
    is_money = (is_amount and is_spaced) or any(map(is_plainly_a_number, marked))
    kept = {"", usual} if is_money and len(marked) > 0.6 * len(found) else {""}
    return [written.form for written in found.values() if written.form.mark in kept]


def _negative_side(found: Iterable[Written]) -> str:
    """A bank marks both sides, and a card statement only the rarer one."""
    signs = {written.form.sign for written in found if written.digits.strip("0.,")}
    return next((side for side in ("Dr", "Cr") if side in signs), "") if len(signs) > 1 else ""


def _in_one_unit(forms: list[Form]) -> list[Form]:
    """Kilograms cannot join pounds, nor 12% join 12. Currencies are kept apart later."""
    units = [form.unit for form in forms]
    if all(is_currency(unit) for unit in set(units) - {""}):
        return forms
    usual = max(sorted(set(units)), key=units.count)
    return [form for form in forms if form.unit == usual or (not form.unit and usual != "%")]
