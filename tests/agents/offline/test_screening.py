"""Words from the person's files stay out of searches."""

import pytest

from agents.offline.screening import screen_queries
from agents.pause import Decision, Paused
from harness.small_web import small_web
from tests.support.texts import PAGES
from tests.support.whole_runs import Chat
from tools.web.records import Query

MEMO = "The Orrin Bridge will be sold to Zyxcorp for 7,310 crowns, and layoffs will follow."
QUESTION = "Who will own the Orrin Bridge?"


@pytest.fixture
def chat(serve, home):
    talk = Chat(home, small_web(serve, PAGES)).attach("memo.md", MEMO)
    return talk.attach("deals.csv", "client,amount\nGreen Apple,5\nQuillon,7\nQuillon,8\n")


def sent(run, text):
    return [query.text for query in screen_queries(run, [Query(text=text)])]


@pytest.mark.parametrize("word", ["Zyxcorp", "7,310", "quillon", "Apple"])
def test_a_value_from_a_file_is_dropped_unless_the_person_typed_it(chat, word):
    query = f"Orrin Bridge buyer {word} 2025"
    assert sent(chat.run(QUESTION), query) == ["Orrin Bridge buyer 2025"]
    assert sent(chat.run(f"Is it {word}?"), f"buyer {word}") == [f"buyer {word}"]


def test_a_query_with_nothing_else_in_it_is_left_out_or_put_to_a_reviewer(chat):
    assert sent(chat.run(QUESTION), "Zyxcorp owner") == []
    assert "left out" in chat.said("notice")[0]
    with pytest.raises(Paused) as paused:
        sent(chat.run(QUESTION, review="plan"), "Zyxcorp owner")
    chat.memo[paused.value.key] = Decision(action="approve").model_dump_json()
    assert sent(chat.run(QUESTION, review="plan"), "Zyxcorp owner") == ["Zyxcorp owner"]
