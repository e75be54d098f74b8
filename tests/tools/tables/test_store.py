"""Files too large to hold: whatever first appears late must be read as if it had come first."""

import pytest

from tools.tables import delimited

pytestmark = pytest.mark.usefixtures("small_chunks")
ROWS = 2000


def long_file(usual, late, end=""):
    lines = [f"r{number},{late if number == 1800 else usual}\n" for number in range(ROWS)]
    return "row,x\n" + "".join(lines) + end


@pytest.mark.parametrize(
    ("usual", "late", "first", "value"),
    [
        ("2", "2.5", 2, 2.5),
        ("2", '"$1,200"', 2, 1200),
        ("2.5", "(3)", 2.5, -3),
        ("2", "007", "2", "007"),
        ("2", "A7", "2", "A7"),
        ("2", "98765432109876543210", "2", "98765432109876543210"),
        ("1.234", '"1.000,5"', 1234, 1000.5),
        ("04/02/2025", "02/23/2025", "2025-04-02", "2025-02-23"),
        ("2025-01-01", "3 Feb 2025", "2025-01-01", "2025-02-03"),
        ("true", "maybe", "true", "maybe"),
        ("a", '"two\nlines"', "a", "two\nlines"),
        ("a", '"open', "a", '"open'),
    ],
)
def test_a_form_met_late_is_neither_misread_nor_dropped(read, usual, late, first, value):
    column = read(long_file(usual, late)).frame["x"]
    column = column.astype(str) if isinstance(value, str) else column
    assert (len(column), column[0], column[1800]) == (ROWS, first, value)


def test_a_column_that_is_empty_until_late_is_typed(read):
    assert read(long_file("", "5")).column("x").sum == 5


def test_a_late_accent_decides_the_encoding(read):
    assert read(long_file("a", "Besançon").encode("cp1252")).frame["x"][1800] == "Besançon"


def test_a_late_wide_row_adds_a_column(read):
    seen = read(long_file("1", "1,extra"))
    assert (seen.column("x").sum, seen.frame["column_3"][1800]) == (ROWS, "extra")
    assert "stray separator: 1802" in seen.notes


def test_a_late_word_is_a_gap_that_the_notes_name(read):
    seen = read(long_file("1.5", "pending"))
    assert (seen.column("x").sum, seen.column("x").missing) == (1.5 * (ROWS - 1), 1)
    assert "“pending”" in seen.notes


def test_a_late_date_clears_the_doubt_about_order(read):
    assert "either order" not in read(long_file("04/02/2025", "23/02/2025")).notes


def test_a_large_file_reads_like_a_small_one(read, monkeypatch):
    text = "Title\n\n" + long_file("0.1", "0.1", end="Total,200\n\nSource: payroll\n")
    large = read(text).table
    monkeypatch.setattr(delimited, "HEAD_BYTES", len(text))
    small = read(text).table
    assert (large.rows, large.columns[1].sum) == (ROWS, 200)
    assert (large.columns, large.notes) == (small.columns, small.notes)
