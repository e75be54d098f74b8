import pytest

from agents.offline.analyst.disagreement import disagreements
from agents.offline.analyst.disputes import Disputes
from agents.offline.investigation import Brief
from agents.offline.researcher.role import Plan
from agents.offline.writer.sentences import sentences_of
from tests.support.passages import passage

OURS = "The global kayak market was valued at $4 billion in 2024 and is expected to double by 2030."


def note_on(ours, theirs, title="Other"):
    evidence = [passage(ours), passage(theirs, title)]
    claim = sentences_of(evidence, "en")[0].claim()
    return Disputes(Brief(text="The kayak market"), evidence).note(claim)


@pytest.mark.parametrize(
    "theirs",
    [
        "Marlow estimates the global kayak market at $3.1 billion in 2024.",
        "According to Marlow, the worldwide kayak market was worth $3.1 billion in 2024.",
    ],
)
def test_another_figure_for_the_same_thing_is_a_dispute(theirs):
    assert "$3.1 billion" in note_on(OURS, theirs)


@pytest.mark.parametrize(
    "theirs",
    [
        "The global kayak market was worth $3 billion in 2022.",
        "The German kayak market was worth $1 billion in 2024.",
        "The global kayak paddle market was worth $1 billion in 2024.",
        "The global kayak market was worth EUR 3 billion in 2024.",
        "The global kayak market was worth $3 billion to $5 billion in 2024.",
        "The global kayak market was worth more than $2 billion in 2024.",
        "The global kayak market grew by $1 billion in 2024.",
    ],
)
def test_a_figure_that_can_be_true_as_well_is_no_dispute(theirs):
    assert not note_on(OURS, theirs)


def test_a_page_on_one_country_speaks_of_that_countrys_market():
    ours, theirs = (f"The kayak market was worth ${n} billion in 2024." for n in (4, 1))
    assert note_on(ours, theirs)
    assert not note_on(ours, theirs, "Kayaks in Spain")


def test_an_actual_figure_is_no_forecast_for_sharing_a_sentence_with_one():
    evidence = [passage(OURS), passage("The global kayak market was $3 billion in 2024.", "Other")]
    plan = Plan(question="How big is the global kayak market?", language="en")
    note = disagreements(plan, [sentences_of(evidence, "en")[0].claim()], evidence)[-1].text
    assert "disagree" in note
    assert "forecast" not in note
    assert "2030" not in note


SIZE_THEN_GROWTH = (
    "Marlow estimates the global kayak market at $3.1 billion in 2024."
    " The market is expected to reach $5 billion by 2030, growing 9% a year."
)
RIVAL = "The global kayak market was worth $4 billion in 2024 and is expected to grow 9% a year."
HOW_BIG, HOW_FAST = "How big is the kayak market?", "How fast is the kayak market growing?"


def test_a_rival_figure_is_told_once_and_for_the_part_that_it_answers():
    evidence = [passage(SIZE_THEN_GROWTH), passage(RIVAL, "Other")]
    claims = [sentence.claim(alone=True) for sentence in sentences_of(evidence[:1], "en")]
    plan = Plan(question=f"{HOW_BIG} {HOW_FAST}", parts=[HOW_BIG, HOW_FAST])
    quotation, note = disagreements(plan, claims, evidence)
    assert [claim.text for claim in quotation.claims] == [RIVAL]
    assert "forecast" not in note.text


def test_a_sentence_quoted_as_context_is_not_weighed_as_the_answer():
    evidence = [passage(SIZE_THEN_GROWTH), passage(RIVAL, "Other")]
    growth = sentences_of(evidence, "en")[1].claim()
    notes = disagreements(Plan(question=HOW_FAST), [growth], evidence)
    assert "$3.1 billion" in growth.text
    assert "$3.1 billion" not in str(notes)
