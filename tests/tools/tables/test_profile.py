import pytest

from tools.tables.table import Ratio


def test_statistics_come_from_every_row(read_column):
    column = read_column([*range(1, 20), 5, 1000, ""]).column("x")
    assert (column.missing, column.distinct, column.minimum, column.maximum) == (1, 20, 1, 1000)
    assert (column.sum, column.quartiles, column.outliers) == (1195, (5, 10, 15), 1)
    assert column.top[0] == (5, 2)
    assert sum(each.count for each in column.histogram) == 20


def test_totals_are_exact(read_column):
    assert read_column([0.1] * 3).column("x").sum == 0.3
    assert (
        read_column([999_999_999_999_999] * 10_001).column("x").sum == 999_999_999_999_999 * 10_001
    )


def test_only_the_fifty_commonest_values_are_kept(read_column):
    column = read_column(["z", "z", *(f"v{number}" for number in range(80))]).column("x")
    assert (len(column.top), column.top[0], column.distinct) == (50, ("z", 2), 81)


def test_quality_falls_with_gaps_and_repeats_and_says_why(read):
    table = read("a,b\nx,1\nx,1\ny,\nz,3\nw,4\n").table
    assert (table.duplicates, table.quality) == (1, 100 - (1.5 * 10 + 2 * 20))
    assert "“b” (1)" in table.quality_reasons[0]
    assert "repeat" in table.quality_reasons[1]
    assert read("a,b\n" + "x,\n" * 9).table.quality == 5


@pytest.mark.parametrize(
    ("name", "values", "role", "additive"),
    [
        ("revenue", [10.5, 20], "measure", True),
        ("Number of Orders", [3, 4], "measure", True),
        ("Gold", [3, 0], "measure", True),
        ("total_price", [10.5, 20], "measure", True),
        ("UnitPrice", [10, 20], "measure", False),
        ("unit cost", [10, 20], "measure", False),
        ("sales growth", [3, 4], "measure", False),
        ("discount", [0.1, 0.25], "measure", False),
        ("age", [30, 40], "measure", False),
        ("temperature", [3, 4], "measure", False),
        ("customerID", [7, 7], "id", False),
        ("Invoice No", [1001, 1002], "id", False),
        ("zip", [90210, 10001], "id", False),
        ("year", [2023, 2024], "date", False),
        ("store", [1, 2], "category", False),
        ("survived", [0, 1] * 5, "category", False),
        ("region", ["North", "South"], "category", False),
        ("comment", ["word " * 20, "other " * 20], "text", False),
    ],
)
def test_each_column_gets_a_role_and_is_summed_only_if_that_means_something(
    read_column, name, values, role, additive
):
    column = read_column(values, name).column(name)
    assert (column.role, column.additive) == (role, additive)


def test_a_rate_is_tied_to_the_columns_it_is_made_of(read):
    seen = read("visits,orders,conversion %,price,units\n300,10,3.3,2,7\n50,20,40,3,1\n")
    assert seen.column("conversion %").ratio == Ratio(
        numerator="orders", denominator="visits", scale=100
    )
    assert (seen.column("price").ratio, seen.column("price").weight) == (None, "units")


def test_a_ratio_must_hold_in_every_row(read):
    rows = "".join(f"{n},1000,{n / 1000}\n" for n in range(1, 500))
    assert read(f"wins,games,rate\n{rows}").column("rate").ratio
    assert not read(f"wins,games,rate\n{rows}1,1000,0.9\n").column("rate").ratio


def test_a_currency_column_stops_amounts_being_added_across_it(read):
    seen = read("amount,amount_usd,currency\n5,5,USD\n7,8,EUR\n")
    assert (seen.column("amount").additive, seen.column("amount").unit_column) == (
        False,
        "currency",
    )
    assert seen.column("amount_usd").additive
