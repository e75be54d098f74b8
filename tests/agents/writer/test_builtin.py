import pytest

from agents.researcher.role import Plan
from agents.writer.builtin import BuiltInWriter
from tests.support.texts import passages_of, ranker
from tools.context import RunContext


@pytest.mark.parametrize(
    ("text", "answered"),
    [
        (
            "The population of the colony grew to 60,000 settlers before a war with Estavia.",
            False,
        ),
        ("By then Estavia had a population of 3 million.", True),
    ],
)
def test_words_that_merely_meet_in_a_sentence_are_no_answer(text, answered):
    plan = Plan(question="What is the population of Estavia?")
    answer = BuiltInWriter(ranker(), RunContext()).write(plan, passages_of({"The war": [text]}))
    assert bool(answer.claims) == answered
