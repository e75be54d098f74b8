"""Choosing how to read one column, and choosing again when a value does not fit."""

import re
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from tools.strings import format_count
from tools.tables.column_reading import Habits, Reading, is_gap
from tools.tables.dates import DateReading, choose_date, clashing_orders
from tools.tables.durations import choose_duration
from tools.tables.headers import is_year
from tools.tables.labels import BooleanReading, TextReading, are_truths, respellings
from tools.tables.names import words
from tools.tables.notes import list_first_few, quote
from tools.tables.numbers import NumberReading, choose_number
from tools.tables.options import ColumnOptions
from tools.tables.roles import AMOUNT_WORDS, PRICE_WORDS, names_an_id
from tools.tables.serial_dates import choose_counted_date

DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha", "dob", "epoch"}
SAMPLE_VALUES = 300
MOST_MISFITS = 1000
"""Different values that do not fit, past which the column is chosen for afresh."""
MOST_LABELS = 500
MOST_CHOICES = 15
WORDS_ALLOWED = 0.25
"""The share of a number column that may be words such as “pending”, read as gaps."""
SLIPS_ALLOWED = 0.02
"""The same for cells with digits in them, such as “12-14”, where a gap loses more."""
SLIPS_IN_A_MEASURE = 0.1
"""Amounts are of no use as text, so they may have more, and always one."""


class ColumnReader:
    """Reads a column batch by batch, tallying what did not fit so that `learn` can use it."""

    def __init__(self, name: str, options: ColumnOptions, habits: Habits) -> None:
        self.name = name
        self.options = options
        self.habits = habits
        self.reading = Reading()
        self._evidence: dict[str, None] = {}
        self._not_numbers = ""
        self.restart()

    def restart(self) -> None:
        self._filled = 0
        self._unread = 0
        self._odd: Counter[str] = Counter()
        self._labels: Counter[str] | None = Counter()

    def begin(self, cells: pa.Array) -> None:
        """Make a first choice from values spread over the first rows."""
        distinct = cells.drop_null().unique()
        sample = distinct[:: len(distinct) // SAMPLE_VALUES + 1].to_pylist()
        self._evidence = dict.fromkeys(text for text in sample if not is_gap(text))
        self.reading = self._choose()

    def adopt(self, habits: Habits) -> None:
        """Settle a doubt in the way that the other columns are written."""
        if habits != self.habits:
            self.habits = habits
            reading = self.reading
            if isinstance(reading, NumberReading | DateReading) and not reading.proven:
                self.reading = self._choose()

    def convert(self, cells: pa.Array) -> pa.Array:
        if self._is_swamped:
            cells = pa.nulls(len(cells), pa.string())
        return self.reading.convert(cells)

    def tally(self, cells: pa.Array, values: pa.Array) -> None:
        self._filled += len(cells) - cells.null_count
        if unread := values.null_count - cells.null_count:
            self._unread += unread
            if len(self._odd) <= MOST_MISFITS:
                self._odd.update(_counts(cells.filter(values.is_null()), 2 * MOST_MISFITS))
        if isinstance(self.reading, TextReading) and self._labels is not None:
            self._labels.update(_counts(cells, MOST_LABELS + 1))
            if len(self._labels) > MOST_LABELS:
                self._labels = None

    def learn(self, last_chance: bool = False) -> bool:
        """Whether the pass that just ended calls for another reading."""
        before = self.reading
        if isinstance(before, TextReading):
            if not (before.verbatim or (last_chance and before.respellings)):
                self.reading = replace(before, respellings=respellings(self._labels or Counter()))
        elif misfits := self._misfits():
            self._evidence |= dict.fromkeys(misfits)
            self.reading = before if last_chance else self._choose(by_majority=False)
            if self.reading == before and not self._may_be_gaps(misfits):
                why = self._why_text(misfits)
                self._not_numbers = _examples(misfits) if why and before.type == "number" else ""
                self.reading = TextReading(why)
        elif before == Reading() and self._odd:
            self.reading = TextReading(verbatim=True)
        return self.reading != before

    def notes(self) -> list[str]:
        notes = self.reading.notes()
        if gaps := sorted(text for text in self._odd if is_gap(text)):
            notes.append(
                f"Cells holding {list_first_few([quote(gap) for gap in gaps])} were read as gaps."
            )
        if misfits := self._misfits():
            count = self._unread - self._odd.total() + misfits.total()
            notes.append(
                f"{format_count(count, 'cell')} could not be read as a {self.reading.type}"
                " and became"
                f" {'a gap' if count == 1 else 'gaps'}: {_examples(misfits)}."
                " Set the type to text to keep them."
            )
        if self._labels and "NA" in self._labels:
            notes.append("“NA” was kept as a value, since the column holds text.")
        return notes

    @property
    def odd_cells(self) -> str:
        """Examples of the cells that became gaps, or that kept a column of numbers as text."""
        return self._not_numbers or _examples(self._misfits())

    @property
    def _is_swamped(self) -> bool:
        return len(self._odd) > MOST_MISFITS and not self.options.type

    def _misfits(self) -> Counter[str]:
        return Counter({text: count for text, count in self._odd.items() if not is_gap(text)})

    def _may_be_gaps(self, misfits: Counter[str]) -> bool:
        if self.options.type:
            return True
        if self._is_swamped or self.reading.type not in ("number", "date"):
            return False
        slips = [text for text in misfits if re.search(r"\d", text)]
        # C1003 among invoice numbers shows that they are all codes.
        has_codes = names_an_id(self.name) or any(re.fullmatch(r"[\w-]+", text) for text in slips)
        is_whole = isinstance(self.reading, NumberReading) and self.reading.whole
        if has_codes and is_whole and not self._is_amount:
            return False
        values = self._filled - self._odd.total() + misfits.total()
        allowed = SLIPS_ALLOWED * values
        # “<5” stands for the smallest values, so leaving many out would raise every average.
        is_censored = any(text[0] in "<>≤≥" for text in slips)
        are_years = sum(map(is_year, self._evidence)) > len(self._evidence) / 2
        if self.reading.type == "number" and not (is_censored or are_years):
            allowed = max(1, SLIPS_IN_A_MEASURE * values)
        return (
            misfits.total() <= WORDS_ALLOWED * values
            and sum(misfits[text] for text in slips) <= allowed
        )

    def _why_text(self, misfits: Counter[str]) -> str:
        if self.reading.type == "text" or self._unread > self._filled / 2:
            return ""
        return (
            f"Kept as text, because some cells are not {self.reading.type}s: {_examples(misfits)}."
            f" Set the type to {self.reading.type} to read those as gaps."
        )

    @property
    def _is_amount(self) -> bool:
        return bool((AMOUNT_WORDS | PRICE_WORDS).intersection(words(self.name)))

    @property
    def _is_named_as_date(self) -> bool:
        name = words(self.name)
        is_dated = DATE_WORDS.intersection(name) or name[-1:] == ["at"]
        return bool(is_dated) and not self._is_amount and "to" not in name

    def _choose(self, by_majority: bool = True) -> Reading:
        texts, options = self._evidence, self.options
        if options.type == "text":
            return TextReading(verbatim=True)
        if options.type == "boolean" or (texts and not options.type and are_truths(texts)):
            return BooleanReading(generous=bool(options.type))
        if not texts:
            return Reading()
        if duration := choose_duration(texts, self.name, options.type == "number"):
            return duration if options.type != "date" else TextReading(verbatim=True)
        if not (options.type or options.decimal or self._is_amount) and self._are_choices():
            return TextReading(
                "Kept as text, because cells such as “1,3” list several choices."
                " Set the decimal mark to read them as numbers."
            )
        number = choose_number(texts, self.habits, options.decimal, self._is_amount)
        if options.type == "number":
            return number or NumberReading(frozenset(), ".")
        date: Reading | None = choose_date(texts, self.habits, options.date_order)
        if not date and (options.type == "date" or self._is_named_as_date):
            date = choose_counted_date(texts)
        if options.type == "date":
            return date or DateReading(frozenset(), frozenset(), "dmy", proven=True)
        return self._best([reading for reading in (date, number) if reading], by_majority)

    def _are_choices(self) -> bool:
        """Small numbers in rising order, which decimals are not for long."""
        if not all(re.fullmatch(r"\d\d?(, ?[1-9]\d?)*", text) for text in self._evidence):
            return False
        lists = [[*map(int, text.split(","))] for text in self._evidence if "," in text]
        if not lists or any(it != sorted(set(it)) or not it[0] for it in lists):
            return False
        is_halves = {it[-1] for it in lists} <= {5, 25, 50, 75}
        is_small = max(it[-1] for it in lists) <= MOST_CHOICES
        could_be_decimals = self.habits.decimal == "," or is_halves or not is_small or not lists[1:]
        return max(map(len, lists)) > 2 or not could_be_decimals

    def _best(self, readings: list[Reading], by_majority: bool) -> Reading:
        cells = pa.array(list(self._evidence), pa.string())
        unread = {
            reading: sum(reading.parse(text) is None for text in self._evidence)
            if isinstance(reading, NumberReading)
            else reading.convert(cells).null_count
            for reading in readings
        }
        if not by_majority:
            # Misfits swell the evidence, so they must not outvote the type that most rows have.
            readings = [each for each in readings if each.type == self.reading.type] or readings
        best = min(readings, key=unread.__getitem__, default=None)
        if best is None or (by_majority and unread[best] > max(3, len(cells) / 2)):
            return TextReading()
        if isinstance(best, NumberReading) and _are_codes(best):
            return TextReading("Kept as text, so that leading zeros and long codes stay whole.")
        is_free = isinstance(best, DateReading) and not self.options.date_order
        if is_free and (clash := clashing_orders(self._evidence)):
            return TextReading(
                f"Kept as text, because {quote(clash[0])} is day first and {quote(clash[1])}"
                " is month first. Correct the file, or set the date order."
            )
        return best


def _are_codes(reading: NumberReading) -> bool:
    forms = reading.forms
    return any(form.code for form in forms) and not any(f.marks or f.unit for f in forms)


def _counts(cells: pa.Array, most: int) -> dict[str, int]:
    found = pc.value_counts(cells.drop_null())[:most]
    return dict(zip(found.field(0).to_pylist(), found.field(1).to_pylist(), strict=True))


def _examples(misfits: Counter[str]) -> str:
    return list_first_few([quote(text, 30) for text, _ in misfits.most_common()])
