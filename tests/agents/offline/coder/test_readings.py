"""A question is answered as it was meant, or its likeliest readings are offered."""

import pytest

from harness.small_web import small_web
from tests.support.texts import PAGES, text_of
from tests.support.whole_runs import Chat

DEATHS = ["12 (est.)", "none", "3 or 4", "about 40"]
ACCOUNTS = "Date,Customer,Student,Balance,Amount,Close,Deaths,Revenue\n" + "".join(
    f"2017-{n // 20 + 1:02}-{n % 20 + 1:02},{['Ann', 'Bo', 'Cy', 'Di', 'Ed', 'Flo'][n % 6]},"
    f"{'No' if n % 5 else 'Yes'},{(500 if n % 5 else 800) + n % 7},{10 + n * n % 13},"
    f"{70.5 + n % 20},{DEATHS[n % 4]},{'high' if n % 3 else 'low'}\n"
    for n in range(60)
)


@pytest.fixture
def chat(serve, home):
    return Chat(home, small_web(serve, PAGES)).attach("accounts.csv", ACCOUNTS)


@pytest.mark.parametrize(
    "question", ["how many deaths were there in 2017", "total revenue", "revenue by customer"]
)
def test_no_figure_is_made_of_a_text_column(chat, question):
    assert chat.ask(question).status == "needs_input"


def test_a_part_is_compared_with_the_rest_by_its_average(chat):
    assert "is higher for Student is Yes" in text_of(chat.ask("do students have higher balances"))


def test_how_many_days_is_one_number(chat):
    assert chat.ask("how many days did it close above 80").evidence[0].rows == [[30]]


def test_what_cannot_be_counted_is_not_given_as_a_trend_of_ones(chat):
    assert chat.ask("how many hours did it close above 80").status == "needs_input"


def test_a_ranking_in_full_does_not_inherit_an_average(chat):
    chat.ask("average amount by customer")
    assert chat.ask("top 5 customers by amount").reading.startswith("Total Amount by Customer")


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("I'm on deadline here, median amount by customer", "Median Amount by Customer"),
        ("what do students owe on average", "Average Balance, where Student is Yes"),
    ],
)
def test_the_likeliest_reading_is_one_click_from_its_answer(chat, question, reading):
    declined = chat.ask(question)
    assert (declined.status, declined.choices[0]) == ("needs_input", reading)
    assert chat.ask(reading).reading == f"{reading}."
    assert chat.said("search") == []


def test_the_controls_are_filled_in_from_the_likeliest_reading(chat):
    controls = chat.ask("typical amount by customer among students, for my thesis").state[
        "controls"
    ]
    assert controls == {
        "table": "accounts",
        "measure": "Amount",
        "aggregate": "mean",
        "group": "Customer",
        "filter_column": "Student",
        "filter_test": "is",
        "filter_value": "Yes",
        "top": None,
    }


@pytest.mark.parametrize(
    "question", ["how many refunds were late", "Who are the clients in Varnholm?"]
)
def test_what_may_be_about_the_table_is_not_answered_from_the_web(chat, question):
    draft = chat.ask(question)
    assert (draft.status, chat.site.calls) == ("needs_input", [])
    assert draft.choices[-1] == f"Search the web for {question}"
