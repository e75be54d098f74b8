"""Sources that give different figures for one subject."""

import pytest

from agents.draft import Commentary
from harness.small_web import small_web
from tests.support.texts import text_of
from tests.support.whole_runs import Chat

RIVALS = {
    "Town guide": ["Varnholm has a population of 412,000 and a lively harbour market."],
    "Census": [
        "The population of Varnholm is 455,000, the office reports.",
        "We surveyed the population of every household in Varnholm by post.",
    ],
}


@pytest.fixture
def ask(serve, home):
    return lambda pages, question: Chat(home, small_web(serve, pages)).ask(question)


def test_sources_that_disagree_are_both_shown_and_weighed(ask):
    report = ask(pages=RIVALS, question="What is the population of Varnholm?")
    assert all(figure in text_of(report) for figure in ("412,000", "455,000"))
    [comment] = [block.text for block in report.blocks if isinstance(block, Commentary)]
    assert "Rely on “Census”: it alone says how" in comment


@pytest.mark.parametrize(
    "other",
    [
        "Keldmouth, a day from the coast, has a population of 58,000.",
        "The population of Varnholm is about 410,000, the office reports.",
        "Varnholm has 31 schools, the office reports.",
    ],
)
def test_another_subject_or_a_rounding_is_no_disagreement(ask, other):
    report = ask(pages=RIVALS | {"Census": [other]}, question="What is the population of Varnholm?")
    assert "disagree" not in report.markdown
