"""A cell and a sentence are read from the same tables of spellings."""

from datetime import date

import pytest

from tools.parsing.cell_dates import written_day
from tools.parsing.cell_numbers import written_number
from tools.parsing.numbers import read_digits
from tools.parsing.quantities import quantities


@pytest.mark.parametrize(("name", "month"), [("Sept", 9), ("März", 3), ("août", 8), ("enero", 1)])
def test_a_month_is_the_same_in_a_cell_and_in_a_sentence(name, month):
    text = f"3 {name} 2024"
    assert written_day(text).dates["dmy"] == date(2024, month, 3)
    assert {it.kind: it.value for it in quantities(text)}["month"] == month


def test_a_foreign_abbreviation_is_a_month_only_in_a_cell():
    assert written_day("12 ago 2024").dates["dmy"] == date(2024, 8, 12)
    assert [it.kind for it in quantities("Long ago 12 people came.")] == [""]


@pytest.mark.parametrize(("text", "power"), [("$5k", 3), ("€5mn", 6), ("₹5m", 6), ("£5 bn", 9)])
def test_a_scale_is_the_same_in_a_cell_and_in_a_sentence(text, power):
    assert written_number(text).power == power
    assert [it.value for it in quantities(text)] == [5 * 10**power]


@pytest.mark.parametrize(
    ("digits", "language", "value"),
    [
        ("1,200", "en", 1200), ("1.200", "de", 1200), ("1,5", "en", 1.5), ("1.5", "de", 1.5),
        ("1 200,5", "en", 1200.5), ("12,34,567", "en", 1234567), ("3.11.200", "de", None),
    ],
)  # fmt: skip
def test_the_language_settles_only_what_the_digits_leave_open(digits, language, value):
    assert read_digits(digits, language) == value
