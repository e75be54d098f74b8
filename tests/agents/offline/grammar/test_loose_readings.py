import pandas as pd
import pytest

from agents.offline.grammar.reader import Reader
from agents.offline.grammar.state import DataContext
from tests.support import shop
from tools.analysis.plan import Term
from tools.errors import CitecrewError
from tools.sandbox.conventions import TABLES_FOLDER

FRAMES = {
    "films": {
        "Title": ["Alpha", "Bravo", "Delta", "Echo"],
        "Function": ["Producer", "Producer/Actress", "Writer", "Writer"],
        "Guests": ["Ann, Bo", "Cy, Di", "Ed", "Flo, Gus"],
        "Founded": [1890, 1895, 1950, 1950],
    },
    "results": {
        "Player": ["Ann", "Ann", "Bo", "Bo"],
        "Opponent": ["Cy", "Di", "Ed", "Flo"],
        "Round": ["Final", "Heat", "Heat", "Heat"],
        "Rank": [1, 4, 2, 9],
        "Gold": [3, 0, 1, 7],
        "Silver": [1, 2, 5, 0],
    },
    "staff": {
        "Employee No": ["E1", "E2", "E3", "E4"],
        "Country": ["USA", "Peru"] * 2,
        "Shift": ["Morning", "Night"] * 2,
        "Gender": ["Female", "Male"] * 2,
        "Sick Days": [1, 7, 12, 30],
    },
    "prices": {
        "Prev Close": [1.5, 2.5, 3.5, 4.5],
        "Close Price": [2.5, 3.5, 4.5, 1.5],
    },
    "arrests": {"Offense": ["Arson", "Arson", "Fraud"] * 4, "Count": range(10, 130, 10)},
    "campaigns": {
        "Campaign": ["A1", "A2", "A3", "A4"],
        "Ad format": ["Video", "Image"] * 2,
        "Payment method": ["Card", "Cash"] * 2,
        "Spend": [10.5, 20.5, 30.5, 45.5],
    },
}


@pytest.fixture
def plan_of(tmp_path):
    def plan(table, question):
        tables = shop.upload(tmp_path, **{table: pd.DataFrame(FRAMES[table])})
        return Reader(tables, tmp_path / TABLES_FOLDER, DataContext()).read(question).plan

    return plan


@pytest.mark.parametrize(
    ("table", "question", "reason"),
    [
        ("films", "how many films was she a producer", "Producer/Actress"),
        ("films", "how many guests", "several in one cell"),
        ("films", "which role was writer", "role"),
        ("results", "how many times did Ann win", "win"),
        ("results", "which opponent has the highest rank", "first or the last"),
        ("results", "which opponent won gold", "gold"),
        ("results", "name an opponent with more silver than gold", "silver"),
        ("results", "does Ann have gold", "yes or no"),
        ("prices", "highest close", "Prev Close or Close Price"),
        ("arrests", "which offense is the most common", "add up Count"),
        ("staff", "how many employees have a team", "team"),
        ("campaigns", "payment spend", "payment"),
        ("campaigns", "average frob by ad format", "frob"),
        ("campaigns", "how many campaigns are still open", "open"),
    ],
)
def test_a_loose_reading_is_declined(plan_of, table, question, reason):
    with pytest.raises(CitecrewError, match=reason):
        plan_of(table, question)


def test_a_quoted_value_is_the_whole_cell(plan_of):
    assert plan_of("films", 'how many films are "Producer"').filters[0].values == ["Producer"]


def test_a_word_that_only_describes_is_not_a_grouping(plan_of):
    assert not plan_of("campaigns", "ad spend").groups
    assert not plan_of("films", "how many films were founded before 1900").groups


def test_us_is_a_country_only_where_it_is_written_as_one(plan_of):
    assert plan_of("staff", "US sick days").filters[0].values == ["USA"]
    assert not plan_of("staff", "give us the sick days").filters


@pytest.mark.parametrize("question", ["number of employees and sick days", "what is the headcount"])
def test_rows_are_counted_when_their_number_is_asked_for(plan_of, question):
    assert plan_of("staff", question).measures[0].aggregate == "count"


def test_groups_of_people_are_compared_by_their_average(plan_of):
    plan = plan_of("staff", "do Peru staff take more sick days than USA staff")
    assert plan.measures[0].aggregate == "mean"


def test_a_greeting_that_is_a_value_is_kept(plan_of):
    assert plan_of("staff", "sick days by country, morning").filters[0].values == ["Morning"]
    assert not plan_of("staff", "Morning! Sick days by country").filters


def test_the_best_rank_is_the_smallest(plan_of):
    assert plan_of("results", "which opponent has the best rank").order == "ascending"


def test_who_asks_for_the_noun_after_it(plan_of):
    assert plan_of("results", "who was the opponent in the final").columns == ["Opponent"]


def test_adding_up_counted_rows_totals_their_amount(read):
    reading = read("how many orders were returned", "what do they add up to?")
    assert reading == "Total Revenue, where Returned is Yes"


def test_a_share_of_customers_counts_customers(uploaded):
    plan = Reader(*uploaded, DataContext()).read("what percent of customers are Enterprise").plan
    assert plan.measures[0].over == Term(aggregate="distinct", column="Customer ID")


def test_one_total_is_divided_by_another(uploaded):
    plan = Reader(*uploaded, DataContext()).read("total revenue divided by total cost").plan
    assert plan.measures[0].column == "Revenue"
    assert plan.measures[0].over == Term(aggregate="sum", column="Cost")


def test_having_no_orders_is_not_having_the_order_numbered_zero(tmp_path):
    orders = pd.DataFrame({"order_id": range(40), "customer": ["Ann", "Bo"] * 20, "amount": 2.5})
    tables = shop.upload(tmp_path, orders=orders)
    with pytest.raises(CitecrewError, match="what has no row"):
        Reader(tables, tmp_path / TABLES_FOLDER, DataContext()).read(
            "which customers have no orders?"
        )
