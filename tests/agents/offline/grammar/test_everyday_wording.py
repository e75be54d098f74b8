"""Wordings that lie close together and must be read apart."""

import pytest

from agents.offline.grammar.reader import Reader, Unconfirmed
from agents.offline.grammar.state import DataContext
from tests.agents.offline.grammar.test_conversation import cases
from tools.errors import CitecrewError

NORTH = "where Region is North"
PAIR = "where Region is North or East"
SHARE = "Share of rows where"


@pytest.mark.parametrize(
    ("turns", "expected"),
    cases(f"""
        cost by product, all segments => Total Cost by Product
        what is the cost of all products together => Total Cost
        cost of all products, lowest first => Total Cost by Product, lowest first
        compare cost across all segments => Total Cost by Segment
        cost in the North and in the East => Total Cost by Region, {PAIR}
        cost in the North and in the East combined => Total Cost, {PAIR}
        cost for North and East => Total Cost, {PAIR}
        cost for North plus East => Total Cost, {PAIR}
        cost for North and East respectively => Total Cost by Region, {PAIR}
        total cost for 2024 and for 2025 => Total Cost, 2025 against 2024
        cost by product | North and East together => Total Cost by Product, {PAIR}
        cost by region | North and East together => Total Cost, {PAIR}
        cost of everything but laptops => Total Cost, where Product is not Laptop
        cost in all regions but North => Total Cost, where Region is not North
        cost for every region but North => Total Cost by Region, where Region is not North
        total cost to date => Total Cost
        cost in 2024 | over the whole period => Total Cost
    """),
)
def test_values_are_pooled_or_kept_apart_as_worded(read, turns, expected):
    assert read(*turns) == expected


def test_naming_every_value_gives_a_figure_for_each(read):
    assert read("median cost for Consumer and Enterprise").startswith("Median Cost by Segment")


@pytest.mark.parametrize(
    ("turns", "expected"),
    cases(f"""
        North orders: how many and the total => Number of rows and total Revenue, {NORTH}
        number and total cost of North orders => Number of rows and total Cost, {NORTH}
        cost and count by region => Total Cost and number of rows by Region
        orders, quantity, cost => Number of orders, total Quantity and total Cost
        what is the total for orders in the North => Total Revenue, {NORTH}
        which product is bought most often => Number of rows by Product, the highest
        By product: sales, rep Bo => Total Revenue by Product, where Sales Rep is Bo
        cost in 2025 | is that up on 2024? => Total Cost, 2025 against 2024
    """),
)
def test_each_figure_that_is_asked_for_is_given(read, turns, expected):
    assert read(*turns) == expected


def test_what_comes_before_a_share_is_its_whole(read):
    reading = read("Of North orders, what fraction with quantity over 3?")
    assert reading == f"{SHARE} Quantity is over 3, {NORTH}"


def test_a_period_is_a_share_of_the_one_around_it(read):
    assert read("what share of 2024 cost came from Q2").endswith("where Order Date is in 2024")


@pytest.mark.parametrize(
    ("turns", "expected"),
    cases("""
        margin (profit / revenue) by segment => Margin by Segment
        margin by segment, using total profit over total revenue => Margin by Segment
        uplift (revenue / cost) by segment => Revenue per Cost by Segment
        return rate, as returned orders over all orders => Return rate
        revenue per 100 units => Revenue per 100 Quantity
        total revenue less cost => Total (Revenue − Cost)
        total revenue minus total cost => Total (Revenue − Cost)
        how many orders have a negative profit => Number of orders, where Profit is under 0
        how many orders had delivery over a week => Number of orders, where Delivery Days is over 7
        median delivery time in days, ignoring blanks => Median Delivery Days
    """),
)
def test_arithmetic_and_units_may_be_spelt_out(read, turns, expected):
    assert read(*turns) == expected


@pytest.mark.parametrize(
    ("turns", "expected"),
    cases(f"""
        cost by region | Aha, and the revenue? => Total Revenue by Region
        cost by region | Wait, make that revenue => Total Revenue by Region
        cost in the North | Next question: what about revenue? => Total Revenue, {NORTH}
    """),
)
def test_a_courtesy_leaves_the_question_as_it_is(read, turns, expected):
    assert read(*turns) == expected


@pytest.mark.parametrize(
    ("turns", "named"),
    cases("""
        What is the cost? I want to deduct freight. => freight
        What is the cost? I want to drop samples. => samples
        What is the cost? I want to see it annualised. => annualised
        cost for route planning => planning
        which state has the highest cost => state
        margin (revenue / cost) => goes with
        export margin (profit / revenue) => export
        cost excluding North and returned orders => goes with
        cost of returned orders and of not returned orders => goes with
        cost where quantity is over 3 inclusive => inclusive
        orders with a positive quantity => positive
        which product is sent back most => sent back
    """),
)
def test_a_doubtful_wording_is_declined(read, turns, named):
    with pytest.raises(CitecrewError, match=named):
        read(*turns)


@pytest.mark.parametrize("question", ["by segment", "show that cost by month", "now add cost"])
def test_a_follow_up_to_a_declined_first_question_is_not_answered_alone(uploaded, question):
    with pytest.raises(Unconfirmed):
        Reader(*uploaded, DataContext(declined="what did the frobs weigh")).read(question)


def test_the_gap_between_them_keeps_the_aggregate(read):
    reading = read("median cost in the North", "and the East?", "what is the gap between them?")
    assert reading == "Median Cost, East against North"


def test_pooling_groups_keeps_the_aggregate(read):
    assert read("median cost by region", "North and East combined") == f"Median Cost, {PAIR}"


def test_a_gap_that_cannot_be_taken_does_not_repeat_the_last_answer(read):
    with pytest.raises(CitecrewError, match="gap"):
        read("cost and revenue", "and the gap between them?")
