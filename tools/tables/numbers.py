"""Reads a column of numbers, with one decimal mark and one unit for all of it."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import pyarrow as pa
import pyarrow.compute as pc

from tools.evidence import CellFormat
from tools.parsing.cell_numbers import (
    LONGEST_INTEGER,
    Form,
    Written,
    is_plainly_a_number,
    written_number,
)
from tools.parsing.numbers import DecimalMark, strip_grouping
from tools.parsing.units import CURRENCY_SIGNS, is_currency
from tools.tables.column_reading import Habits, Reading, each_distinct, only
from tools.tables.table import ColumnType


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
        digits = strip_grouping(written.digits, self._mark(written.form))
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
        symbol = self.units[0] if len(self.units) == 1 and self.units[0] in CURRENCY_SIGNS else ""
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
