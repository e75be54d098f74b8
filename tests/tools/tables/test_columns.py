import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.errors import CitecrewError
from tools.figures import format_cell
from tools.tables.column_reading import Habits
from tools.tables.numbers import choose_number
from tools.tables.options import ColumnOptions


@pytest.mark.parametrize(
    ("written", "values", "note"),
    [
        (["1.204,50", "87,25"], [1204.5, 87.25], "comma was read as the decimal mark"),
        (["1 204,50", "1\u202f000"], [1204.5, 1000], "Thousands"),
        (["1'204.50", "3"], [1204.5, 3], "Thousands"),
        (["12,34,567", "1,000"], [1234567, 1000], "Thousands"),
        (["1,234", "5,678"], [1234, 5678], "two ways"),
        (["1.234", "5.678"], [1.234, 5.678], "two ways"),
        (["1,5", "2.75", "3.5"], [1.5, 2.75, 3.5], "Both decimal"),
        (["$1,200.50", "($3)", "-$4", "$-5", "0"], [1200.5, -3, -4, -5, 0], "brackets"),
        (["12,50 €", "EUR 3"], [12.5, 3], "unit (€)"),
        (["12.3%", "-4 %", "100%"], [0.123, -0.04, 1], "fractions"),
        (["5-", "−7", "+2"], [-5, -7, 2], "minus after"),
        (["$1.2M", "$300k", "$2bn", "£1"][:3], [1.2e6, 3e5, 2e9], "multiplied"),
        (["3 kg", "4.5 kg"], [3, 4.5], "unit (kg)"),
        (["12[1]", "7*"], [12, 7], "Footnote"),
        (["1e-3", "2.5E+2", ".5"], [0.001, 250, 0.5], ""),
        (["4", "n/a", "#DIV/0!", "-", "inf"], [4, None, None, None, None], "read as gaps"),
        (["4", "5", "pending", "6"], [4, 5, None, 6], "“pending”"),
    ],
)
def test_numbers_are_read_as_people_write_them(read_column, written, values, note):
    seen = read_column(written)
    assert seen["x"] == values
    assert note in seen.notes


@pytest.mark.parametrize(
    "written",
    [
        ["0810", "2000"],
        ["12345678901234567890", "12345678901234567891"],
        ["+441132345678", "+441132345679"],
        ["1001", "1002", "1003", "C1004"],
        ["1B", "2B", "3B"],
        ["3 kg", "4 lb", "5 kg"],
        ["1.2.10", "1.3.11"],
        ["2009-10", "2010-11"],
        ["EMEA", "NA", "None"],
        ["March 24", "April 12"],
        ["23/02/2025", "02/23/2025", "01/02/2025"],
    ],
)
def test_what_only_looks_like_a_number_or_date_stays_as_written(read_column, written):
    assert read_column(written)["x"] == written


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["02/23/2025", "03/01/2025"], ["2025-02-23", "2025-03-01"]),
        (["23.02.25", "01.03.99"], ["2025-02-23", "1999-03-01"]),
        (["09-Mar-11", "Tuesday, March 1st, 2011"], ["2011-03-09", "2011-03-01"]),
        (["3. März 2024", "2024/03/04"], ["2024-03-03", "2024-03-04"]),
        (["2024-01", "Feb 2024", "Mar-24"], ["2024-01-01", "2024-02-01", "2024-03-01"]),
        (["01/01/2024", "02/01/2024", "03/01/2024"], ["2024-01-01", "2024-02-01", "2024-03-01"]),
        (
            ["1/13/2024 12:05 AM", "1/2/2024 3:00 pm"],
            ["2024-01-13T00:05:00", "2024-01-02T15:00:00"],
        ),
        (
            ["2024-01-01T10:00+01:00", "2024-07-01T10:00+02:00"],
            ["2024-01-01T10:00:00", "2024-07-01T10:00:00"],
        ),
        (
            ["2024-01-01T10:00+01:00", "2024-01-01T10:00-05:00"],
            ["2024-01-01T09:00:00", "2024-01-01T15:00:00"],
        ),
    ],
)
def test_dates_are_read_as_people_write_them(read_column, written, values):
    assert read_column(written)["x"] == values


@pytest.mark.parametrize("written", ["45306", "20240115", "1705276800", "1705276800000"])
def test_a_number_is_a_date_only_under_a_name_that_says_so(read_column, written):
    assert read_column([written], "order_date")["order_date"] == ["2024-01-15"]
    assert read_column([written])["x"] == [int(written)]


def test_an_impossible_date_is_named_and_not_rolled_over(read_column):
    seen = read_column(["2024-02-30", *["2024-02-01"] * 60])
    assert seen["x"][0] is None
    assert "“2024-02-30”" in seen.notes


def test_a_doubtful_column_follows_the_others(read):
    seen = read("a|b|from|to\n1,5|1.234|02/23/2024|03/04/2024\n2|2.000|02/24/2024|03/05/2024\n")
    assert seen["b"] == [1234, 2000]
    assert seen["to"] == ["2024-03-04", "2024-03-05"]


def test_the_person_can_overrule_each_choice(read_column):
    assert read_column(["04/02/2025"], date_order="mdy")["x"] == ["2025-04-02"]
    assert read_column(["1.234"], decimal=",")["x"] == [1234]
    assert read_column(["007", "x", "y"], type="number")["x"] == [7, None, None]
    assert read_column(["1.50", "N/A"], type="text")["x"] == ["1.50", "N/A"]
    assert read_column(["yes", "N"], type="boolean")["x"] == [True, False]
    assert read_column(["45306"], type="date")["x"] == ["2024-01-15"]
    assert read_column(["soon"], type="date")["x"] == [None]


def test_an_option_for_an_unknown_column_is_refused(read):
    with pytest.raises(CitecrewError, match="no column “c”"):
        read("a,b\n1,2\n", columns={"c": ColumnOptions(type="text")})


def test_labels_that_differ_only_in_case_are_joined_with_a_note(read_column):
    seen = read_column(["North", "north ", "North", "Aa", "AA"])
    assert seen["x"] == ["North", "North", "North", "Aa", "AA"]
    assert "“north” as “North”" in seen.notes


def test_mixed_currencies_are_kept_apart(read_column):
    seen = read_column(["$10", "€20.50", "$5"], "cost")
    assert seen["cost currency"] == ["$", "€", "$"]
    assert (seen.column("cost").additive, seen.column("cost").unit_column) == (
        False,
        "cost currency",
    )


def test_columns_load_in_pandas_with_their_own_types(read):
    frame = read("n,d,b,g,t\n1,2024-01-01,true,TRUE,x\n2,,false,,\n").frame
    assert list(map(str, frame.dtypes)) == ["int64", "datetime64[us]", "bool", "boolean", "str"]
    assert frame["g"][1] is pd.NA


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=20),
    st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €"]),
    st.booleans(),
)
def test_any_amount_survives_being_written_and_read(cents, pattern, european):
    swap = str.maketrans(",.", ".,") if european else {}
    texts = [pattern.format(each / 100).translate(swap) for each in cents]
    reading = choose_number(texts, Habits(), None, is_amount=True)
    assert reading.convert(pa.array(texts)).to_pylist() == [each / 100 for each in cents]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["north", "north", "North", "South", "East"], {"North", "South", "East"}),
        (["paid", "paid", "Paid", "open", "late"], {"paid", "open", "late"}),
        (["USA", "USA", "Usa", "France", "Spain"], {"USA", "France", "Spain"}),
    ],
)
def test_a_joined_label_is_written_like_the_other_labels(read_column, cells, labels):
    assert set(read_column(cells)["x"]) == labels


@pytest.mark.parametrize(
    ("name", "cell", "shown"),
    [
        ("Cost (£)", "5", "£5"),
        ("Price [EUR]", "5", "€5"),
        ("Fee (CHF)", "5", "5 CHF"),
        ("Cost $", "5", "$5"),
        ("Cost (£)", "$5", "$5"),
        ("Cost (£m)", "5", "5"),
        ("Sales growth ($)", "5", "5"),
    ],
)
def test_a_currency_in_the_header_is_shown_with_the_amounts(read_column, name, cell, shown):
    assert format_cell(5, read_column([cell, cell], name).column(name).format) == shown
