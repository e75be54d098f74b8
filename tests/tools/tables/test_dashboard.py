import json
from datetime import date, timedelta

import plotly.graph_objects as go
import pytest

from tools.tables.dashboard import dashboard


@pytest.fixture
def board(read, folder):
    return lambda text: dashboard(read(text).table, folder)


def cards(board):
    return {card.label: card.value for card in board.cards}


def test_amounts_are_summed_and_ids_prices_and_rates_are_not(board):
    found = board("order_id,units,price,revenue,margin\n7,1,10,$10,50%\n9,9,20,$180,10%\n")
    assert cards(found) == {
        "Rows": "2",
        "Total revenue": "$190",
        "Total units": "10",
        "Overall price": "19",
        "Average margin (weighted)": "12.1%",
    }
    assert "Sum of “revenue” ÷ sum of “units”" in [card.method for card in found.cards]


def test_a_rate_with_nothing_to_weight_it_is_labelled_unweighted(board):
    assert cards(board("team,rate\na,10%\nb,30%\n"))["Average rate (unweighted)"] == "20%"


def test_a_flag_is_shown_as_a_share(board):
    assert cards(board("id,paid\na,true\nb,false\nc,false\nd,false\n"))["Share paid"] == "25%"


def test_each_currency_has_its_own_total(board):
    found = cards(board("item,cost\na,$1\nb,€5\nc,$2\n"))
    assert found == {"Rows": "3", "Total cost in $": "3", "Total cost in €": "5"}


def test_a_balance_is_not_added_up_over_time(board):
    assert "Total balance" not in cards(board("day,balance\n2024-01-01,5\n2024-01-02,7\n"))


def test_charts_are_exact_light_and_valid(board):
    start = date(2023, 1, 1)
    rows = (f"{start + timedelta(n % 500)},shop {n % 40},{n % 97}\n" for n in range(20_000))
    trend, shops, spread = board("day,shop,sales\n" + "".join(rows)).charts
    assert sum(trend["data"][0]["y"]) == sum(n % 97 for n in range(20_000))
    assert "runs only to 14 May 2024" in trend["layout"]["title"]["subtitle"]["text"]
    assert (len(shops["data"][0]["x"]), sum(spread["data"][0]["y"])) == (10, 20_000)
    for chart in (trend, shops, spread):
        assert len(json.dumps(chart)) < 3000
        assert len(go.Figure(chart).data) == 1


def test_month_names_are_charted_in_calendar_order(board):
    trend = board("month,sales\nMar,3\nJan,1\nFeb,2\n").charts[0]
    assert trend["data"][0]["x"] == ["Jan", "Feb", "Mar"]


def test_cells_and_names_stay_text(board):
    found = board('"<b>k""; --",sales\n<a href=x>y</a>,1\nz,2\n')
    assert found.charts
    assert "<" not in json.dumps(found.charts)


@pytest.mark.parametrize("text", ["a,b\n", "a,b\nx,\n", "name\nAnn\nBob\n"])
def test_a_table_with_nothing_to_chart_still_has_its_count(board, text):
    assert (list(cards(board(text))), board(text).charts) == (["Rows"], [])
