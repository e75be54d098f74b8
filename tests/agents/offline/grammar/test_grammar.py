import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.offline.grammar.keywords import PHRASES
from agents.offline.grammar.reader import Reader
from agents.offline.grammar.state import DataContext
from tools.analysis.compiler.program import compile_plan
from tools.analysis.schema import Schema
from tools.errors import CitecrewError


def cases(table):
    return [tuple(line.strip().split(" => ")) for line in table.strip().splitlines()]


QUESTIONS = cases("""
    how much did we sell => Total Revenue
    SALES BY REGIONS => Total Revenue by Region
    reveune by regoin => Total Revenue by Region
    who is our best rep => Total Revenue by Sales Rep, the highest
    which month was worst => Total Revenue by month, the lowest
    which region delivers fastest => Average Delivery Days by Region, the lowest
    top product in each region => Total Revenue by Region and Product, the highest in each Region
    how many laptops did we sell => Total Quantity, where Product is Laptop
    how many customers do we have => Number of different Customer ID
    how many orders were placed by Ana => Number of orders, where Sales Rep is Ana
    revenue from chairs => Total Revenue, where Product is Task Chair
    revenue excluding north and south => Total Revenue, where Region is not North or South
    how many orders weren't returned => Number of orders, where Returned is not Yes
    how many orders over $200 => Number of orders, where Revenue is over 200
    cost where quantity is between 2 and 4 => Total Cost, where Quantity is between 2 and 4
    revenue last quarter => Total Revenue, where Order Date is in Q3 2025
    revenue since March 2025 => Total Revenue, where Order Date is from 2025-03-01
    revenue Q1 vs Q2 2024 => Total Revenue, Q2 2024 against Q1 2024
    revenue this year vs last year => Total Revenue, 2025 against 2024
    revenue North vs South => Total Revenue, North against South
    what share of revenue is Enterprise => Share of total Revenue where Segment is Enterprise
    average monthly revenue => Average Revenue per month
    average revenue per region => Average Revenue by Region
    mean delivery days weighted by quantity => Average Delivery Days weighted by Quantity
    the highest cost => Highest Cost
    the 3 biggest orders => Rows of orders by Revenue, the 3 highest
    month over month cost growth => Change in total Cost by month
    does quantity affect cost => Correlation of Quantity and Cost
    does East get bigger orders than West => Average Revenue, East against West
    average customer revenue => Average Revenue per Customer ID
    how many orders have no delivery days => Number of orders, where Delivery Days is blank
    cost down in 2025? => Total Cost, 2025 against 2024
    break cost down by region => Total Cost by Region
    did East sell more than West? => Total Revenue, East against West
    do East orders outnumber West ones => Number of rows, East against West
    what share of cost is East vs West => Share of total Cost by Region
    orders and cost by region => Number of orders and total Cost by Region
    average number of items per order => Average Quantity
    how many orders had more cost than revenue => Number of orders, where Cost − Revenue is over 0
""")
FOLLOW_UPS = cases("""
    only North => Total Revenue by Region, where Order Date is in 2024 and Region is North
    what about 2025 => Total Revenue by Region, where Order Date is in 2025
    and cost? => Total Cost by Region, where Order Date is in 2024
    by product instead => Total Revenue by Product, where Order Date is in 2024
    break that down by product => Total Revenue by Region and Product, where Order Date is in 2024
    which month was worst => Total Revenue by month, where Order Date is in 2024, the lowest
    compare with 2025 => Total Revenue by Region, 2025 against 2024
    clear the filters => Total Revenue by Region
    remove the grouping => Total Revenue, where Order Date is in 2024
    What is the average cost? => Average Cost, where Order Date is in 2024
    What is the average cost overall? => Average Cost
""")


@pytest.mark.parametrize(("question", "expected"), QUESTIONS)
def test_a_question_is_read_as_meant(read, question, expected):
    assert read(question) == expected


@pytest.mark.parametrize(("question", "expected"), FOLLOW_UPS)
def test_a_follow_up_keeps_what_it_does_not_replace(read, question, expected):
    assert read("revenue by region in 2024", question) == expected


def test_a_filter_set_on_its_own_outlasts_a_new_question(read):
    reading = read("revenue by region", "only Enterprise", "How many orders did we get?")
    assert reading == "Number of orders, where Segment is Enterprise"


@pytest.mark.parametrize(
    ("question", "named"),
    cases("""
        revenue by warehouse => warehouse
        revenue from new customers => new
        why did revenue fall => why
        revenue by colour => colour
        which team has the highest revenue => team
        what is the cost? and how is quantity spread? => one question
        how many days had revenue over 300 => periods
        how many orders took more than 2 weeks => more than 2
        revenue in 2019 => 2019
        revenue for North or Enterprise => either
        average delivery time in hours => hours
        revenue in US => US
        how many customers ordered in both 2024 and 2025 => both
        what did we spend it on => which column
        and the worst? => earlier answer
    """),
)
def test_a_part_with_no_place_is_named(read, question, named):
    with pytest.raises(CitecrewError, match=named):
        read(question)


def test_the_word_mean_does_not_start_a_definition(read):
    assert read("Calculate the mean cost of the orders") == "Average Cost"


def test_a_definition_that_the_table_cannot_support_is_refused(read):
    with pytest.raises(CitecrewError, match="cannot match"):
        read("yield means harvest divided by acres")


def test_an_overlong_question_is_refused(read):
    with pytest.raises(CitecrewError, match="600 characters"):
        read("revenue " * 100)


OWN_WORDS = ["revenue", "margin", "region", "orders", "returned", "North", "5", "2024", "by", "it"]
WORDS = st.sampled_from(OWN_WORDS) | st.sampled_from([" ".join(it) for it in PHRASES]) | st.text()


@given(words=st.lists(WORDS, max_size=6))
def test_any_words_give_code_or_a_clear_refusal(uploaded, words):
    state = Reader(*uploaded, DataContext()).read("top 3 products by revenue").state
    with contextlib.suppress(CitecrewError):
        if plan := Reader(*uploaded, state).read(" ".join(words)).plan:
            script = compile_plan(plan, Schema(plan, uploaded[0]))
            assert "result" in compile(script.code, "analysis", "exec").co_names


def test_only_count_narrows_and_does_not_switch_to_counting(read):
    narrowed = read("revenue by region", "only count the Enterprise ones")
    assert narrowed == read("revenue by region", "only Enterprise")


def test_a_follow_up_to_a_ranking_ranks_what_it_names(read):
    reading = read("which region has the highest revenue?", "and which segment?")
    assert reading == "Total Revenue by Segment, the highest"
