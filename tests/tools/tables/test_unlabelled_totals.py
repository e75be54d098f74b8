import numpy as np
import pytest

STATES = "Alda,4127,903\nBorn,988,412\nCree,15730,2281\nDunn,2209,655\n"


@pytest.mark.parametrize(
    "rows",
    [
        f"Nation,23054,4251\n{STATES}",
        f"{STATES}Nation,23054,4251\n",
        f"Nation,23054,4251\nEast,19857,3184\nWest,3197,1067\n{STATES}",
        "Alda,4127,903\nBorn,988,412\nCommonwealth,23054,4251\nCree,15730,2281\nDunn,2209,655\n",
        "North,5115,1315\nAlda,4127,903\nBorn,988,412\nSouth,17939,2936\nCree,15730,2281\n"
        "Dunn,2209,655\n",
    ],
)
def test_rows_that_sum_others_are_known_by_their_arithmetic(read, rows):
    seen = read(f"area,people,homes\n{rows}")
    assert seen["area"] == ["Alda", "Born", "Cree", "Dunn"]
    assert read(f"area,people,homes\n{rows}", keep_totals=True).table.rows == rows.count("\n")


def test_a_label_that_sums_the_others_in_every_year_is_set_aside(read):
    sizes = np.random.default_rng(1).integers(100, 9000, (6, 3))
    rows = [
        f"{land},{2015 + year},{row.sum() if land == 'World' else row[place]}"
        for place, land in enumerate(["Chad", "Peru", "Togo", "World"])
        for year, row in enumerate(sizes)
    ]
    assert read("\n".join(["land,year,tonnes", *rows])).column("tonnes").sum == sizes.sum()


@pytest.mark.parametrize(
    "text",
    [
        "shop,sales\nA,100\nB,200\nC,300\nD,500\nE,300\nF,200\nG,100\n",
        "day,what,amount\n2025-01-02,Invoice,1207.53\n2025-01-09,Invoice,880.26\n"
        "2025-01-30,Payment,2087.79\n",
    ],
)
def test_a_row_that_happens_to_equal_a_sum_stays(read, text):
    assert read(text).table.rows == text.count("\n") - 1


def test_random_lists_lose_no_row_and_are_no_statements(read):
    random = np.random.default_rng(0)
    for rows, top in [(5, 30), (8, 300), (12, 3000), (40, 100), (150, 20_000)] * 3:
        lines = [f"item {n},{size}" for n, size in enumerate(random.integers(1, top, rows))]
        assert read("\n".join(["name,size", *lines])).table.rows == rows


def test_headings_among_the_labels_become_a_column(read):
    seen = read("item,sold\nFruit,\napple,3\npear,4\nNuts,\npecan,5\nwalnut,6\n")
    assert seen["group"] == ["Fruit", "Fruit", "Nuts", "Nuts"]


def test_rows_that_only_lack_their_values_are_no_headings(read):
    assert read("item,sold\nfig,2\napple,\npear,4\nplum,\npecan,5\nlime,6\n").table.rows == 6


def test_closing_statistics_under_years_are_set_aside(read):
    years = "".join(f"{2010 + n},{n % 4 + 2}.5\n" for n in range(8))
    assert read(f"year,rain\n{years}Max,5.5\nMin,2.5\n").table.rows == 8


def test_a_statement_with_negative_costs_is_turned_unless_that_is_refused(read_all, read):
    text = (
        "line,FY A,FY B\nRevenue,8412,7223\nCosts,(3107),(2961)\nGross profit,5305,4262\n"
        "Wages,(1218),(1190)\nRent,(403),(398)\nOperating profit,3684,2674\n"
    )
    assert read(text)["Operating profit"] == [3684, 2674]
    assert read(text, reshape=False, keep_totals=True).table.rows == 6


def test_chosen_rows_are_set_aside(read):
    assert read("a,n\nx,1\nEU,9\ny,2\n", skip_rows=[3])["a"] == ["x", "y"]
