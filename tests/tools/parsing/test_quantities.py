import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.parsing.quantities import find_unstated, quantities
from tools.text.language import detect_language


def missing_quantities(sentence, passage):
    stated = quantities(passage, detect_language(passage, "en"))
    lacking = find_unstated(quantities(sentence), stated, passage)
    return list(dict.fromkeys(quantity.text for quantity in lacking if not quantity.loose))


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("$4.2bn", "4.23 billion dollars"),
        ("about 1,200 people", "1,234 people"),
        ("more than 1,800", "1,842"),
        ("nearly two-thirds", "64%"),
        ("one in five", "20 per cent"),
        ("forty-two", "42"),
        ("two million", "2,000,000"),
        ("5m users", "5 million users"),
        ("2.5 km", "2,460 metres"),
        ("10 miles", "16 km"),
        ("50 basis points", "0.5 percentage points"),
        ("3 million", "3 to 5 million"),
        ("in March 1998", "on 1998-03-14"),
        ("March 14, 1998", "14 March 1998"),
        ("the third quarter", "Q3"),
        ("the 1990s", "in 1994"),
        ("in 2020", "the 2019–20 season"),
        ("$18.5 million", "Sales (in millions): 18.5"),
    ],
)
def test_the_same_amount_in_other_words_is_found(claimed, stated):
    assert missing_quantities(f"It was {claimed}.", f"It was {stated}.") == []


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("$4.2 million", "$4.2 billion"),
        ("$48 million", "£48 million"),
        ("5%", "5 percentage points"),
        ("50%", "46%"),
        ("4.23 billion", "4.2 billion"),
        ("38 MW", "38 GW"),
        ("105 °C", "-105 °C"),
        ("2,000", "two"),
        ("1990", "1991"),
        ("15 March", "14 March"),
        ("Q2", "Q3"),
        ("12", "12%"),
        ("7", "known[7]"),
    ],
)
def test_another_amount_is_named_as_the_sentence_writes_it(claimed, stated):
    assert missing_quantities(f"It was {claimed}.", f"It was {stated}.") == [claimed]


def test_a_bound_must_be_on_the_right_side():
    assert missing_quantities("Over 40% agreed.", "Of them, 38% agreed.") == ["40%"]
    assert missing_quantities("Over 40% agreed.", "Under 40% agreed.") == ["40%"]


def test_each_text_is_read_with_its_own_decimal_mark():
    german = "Der Umsatz stieg auf 1.200 Euro, und die Quote lag bei 3,5 Prozent."
    assert missing_quantities("It reached €1,200, or 3.5%.", german) == []
    assert missing_quantities("It reached €1.2.", german) == ["€1.2"]


def test_one_and_first_are_not_taken_for_figures():
    assert missing_quantities("One of them was first seen here.", "It was seen here.") == []


@given(st.lists(st.sampled_from([*"0159.,-%$ ", "May ", " million", "th", " km", "two "])))
def test_a_text_holds_all_of_its_own_numbers(pieces):
    text = "The figure was " + "".join(pieces)
    assert missing_quantities(text, text) == []
