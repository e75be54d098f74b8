"""A question with no subject of its own stays on the path of the last answer."""

import pytest

from harness.small_web import small_web
from tests.support.texts import PAGES, text_of
from tests.support.whole_runs import Chat

SALES = "date,region,revenue\n" + "".join(
    f"2025-{month:02}-{day:02},{region},{100 + day - 80 * (month == 8 and region == 'North')}\n"
    for month in range(1, 9)
    for day in (1, 10, 20, 28)
    for region in ("North", "South")
)


@pytest.fixture
def chat(serve, home):
    return Chat(home, small_web(serve, PAGES)).attach("sales.csv", SALES)


def test_why_after_a_data_answer_offers_the_drivers_and_derails_nothing(chat):
    chat.ask("Total revenue by region")
    why = chat.ask("why?")
    assert (why.status, chat.said("search")) == ("needs_input", [])
    drivers = chat.ask(why.choices[0])
    assert "latest change" in drivers.claims[0].text
    assert "North" in str(drivers.evidence[0].figure)
    assert "revenue by region" in chat.ask("only in March").reading


def test_why_after_a_web_answer_stays_on_the_web(chat):
    chat.ask("Search the web for when Varnholm was founded")
    assert "Varnholm" in text_of(chat.ask("why?"))


def test_after_a_data_answer_only_a_question_with_a_name_leaves_for_the_web(chat):
    chat.ask("Total revenue by region")
    unplaced = chat.ask("which salesperson is best?")
    assert (unplaced.status, chat.said("search")) == ("needs_input", [])
    assert "Search the web for which salesperson is best?" in unplaced.choices
    assert "Varnholm" in text_of(chat.ask("When was Varnholm founded?"))
