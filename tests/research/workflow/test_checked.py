"""What a model writes is checked, reviewed, and then kept, marked or dropped."""

import pytest

from agents.draft import Commentary
from tests.support.scripted_model import scripted_model
from tests.support.small_web import small_web
from tests.support.texts import PAGES, text_of
from tests.support.whole_runs import Chat

QUESTION = "What is the population of Varnholm and Keldmouth?"
PLAN = {"queries": [{"text": "Varnholm Keldmouth population"}]}
VARNHOLM, KELDMOUTH = "population of 412,000", "population of 58,000"


def said(text, *quotes, **more):
    return {"text": text, "sources": [{"evidence": 1, "quote": q} for q in quotes], **more}


GOOD = said("Varnholm has a population of about 0.4 million.", VARNHOLM)


@pytest.fixture
def ask(serve, home):
    def ask(*sentences, verdicts=(), pages=PAGES, question=QUESTION):
        def reply(prompt):
            if "Plan the research" in prompt:
                return PLAN
            if "Review this draft" in prompt:
                return {"verdicts": list(verdicts)}
            return {"sentences": [] if "failed a check" in prompt else list(sentences)}

        ask.model = scripted_model(serve, reply) if sentences else None
        return Chat(home, small_web(serve, pages), ask.model).ask(question)

    return ask


def verdict(number, verdict, **more):
    return {"claim": number, "verdict": verdict, **more}


def test_a_fact_on_long_pages_stays_within_its_calls_and_tokens(ask):
    filler = [
        f"In the {trade} quarter of Varnholm, part of the population works in {trade}, and "
        + " ".join(f"{trade}{letter} is a lane there," for letter in "abcdefghijklmnopq")
        + " and so on."
        for trade in ("wool", "salt", "rope", "coal", "silk", "fish", "iron", "milk", "clay", "tar")
    ]
    pages = PAGES | {f"Quarter {n}": filler[n::5] for n in range(5)}
    report = ask(GOOD, pages=pages, question="What is the population of Varnholm?")
    assert [claim.support for claim in report.claims] == ["supported"]
    assert len(ask.model.prompts) == 3
    assert sum(map(len, ask.model.prompts)) / 4 < 4000


def test_a_review_may_lower_a_label_and_what_it_rejects_is_dropped_and_counted(ask):
    other = said("Keldmouth has 58,000 people.", KELDMOUTH)
    report = ask(GOOD, other, verdicts=[verdict(1, "partly"), verdict(2, "unsupported")])
    assert [claim.support for claim in report.claims] == ["partly"]
    assert "partly supported" in report.markdown
    assert "did not bear them out: 1." in report.markdown


def test_a_reviews_rewrite_is_used_only_if_it_passes_the_check(ask):
    other = said("Keldmouth has 58,000 people.", KELDMOUTH)
    verdicts = [
        verdict(1, "partly", rewrite="Varnholm has a population of 412,000."),
        verdict(2, "partly", rewrite="Keldmouth has 91,000 people."),
    ]
    report = ask(GOOD, other, verdicts=verdicts)
    assert [(claim.text[-15:], claim.support) for claim in report.claims] == [
        ("ion of 412,000.", "quoted"),
        (" 58,000 people.", "partly"),
    ]


def test_a_review_settles_a_translation_which_the_local_check_cannot_judge(ask):
    german = said("In Varnholm leben heute 412.000 Menschen, wie die Quelle sagt.", VARNHOLM)
    question = "Wie viele Menschen leben in Varnholm?"
    assert ask(german, question=question).claims[0].support == "unchecked"
    settled = ask(german, question=question, verdicts=[verdict(1, "supported")])
    assert settled.claims[0].support == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "Varnholm has a population of 1284.",
        "Keldmouth has a population of 412,000.",
        "Varnholm does not have a population of 412,000.",
        "According to Gustav Pemberly, Varnholm has a population of 412,000.",
        "Dragons guard its treasure by night.",
    ],
)
def test_a_review_cannot_overrule_a_mismatch(ask, text):
    report = ask(GOOD, said(text, VARNHOLM), verdicts=[verdict(n, "supported") for n in (1, 2)])
    assert [claim.support for claim in report.claims if claim.text == text] in ([], ["partly"])


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The population of Varnholm grows by 2% a year.", "Varnholm's population grows by 2%."),
        ("The population of Varnholm is expected to be 500,000.", "Varnholm has 500,000 people."),
    ],
)
def test_a_figure_that_loses_its_period_or_becomes_a_fact_is_not_passed(ask, source, claim):
    pages = {"Varnholm": [*PAGES["Varnholm"], source]}
    written = said(claim, "The population of Varnholm", evidence=2)
    report = ask(GOOD, written, pages=pages, verdicts=[verdict(2, "supported")])
    assert [it.support for it in report.claims if it.text == claim] in ([], ["partly"])


def calculating(text, operation, numbers=("412,000", "58,000")):
    calculate = {"operation": operation, "numbers": list(numbers)}
    return said(text, VARNHOLM, KELDMOUTH, calculate=calculate)


@pytest.mark.parametrize(
    ("text", "operation", "figure"),
    [
        ("Varnholm has {result} more people than Keldmouth.", "difference", "354,000"),
        ("Varnholm has {result} times the people of Keldmouth.", "ratio", "7.10"),
        ("Together they have {result} people.", "sum", "470,000"),
    ],
)
def test_arithmetic_on_quoted_numbers_is_done_in_the_sandbox(ask, text, operation, figure):
    report = ask(calculating(text, operation))
    [claim], computation = report.claims, report.evidence[-1]
    assert (claim.support, figure in claim.text) == ("computed", True)
    assert computation.builds_on == [citation.evidence for citation in claim.citations[1:]]


@pytest.mark.parametrize(
    "bad",
    [
        calculating("Keldmouth has {result} more people than Varnholm.", "difference"),
        calculating("Together they have {result} million people.", "sum"),
        calculating("Together they have {result} people.", "sum", ["412,000", "99,000"]),
        calculating("Together they have {result} people.", "sum", ["412,000", "1284"]),
    ],
)
def test_arithmetic_on_other_numbers_or_worded_wrongly_is_dropped(ask, bad):
    assert text_of(ask(GOOD, bad)) == GOOD["text"]


RIVALS = {
    "Town guide": ["Varnholm has a population of 412,000 and a lively harbour market."],
    "Census": [
        "The population of Varnholm is 455,000, the office reports.",
        "We surveyed the population of every household in Varnholm by post.",
    ],
}


@pytest.mark.parametrize("written", [(), (said("Varnholm has 412,000 people.", VARNHOLM),)])
def test_sources_that_disagree_are_both_shown_and_weighed(ask, written):
    report = ask(*written, pages=RIVALS, question="What is the population of Varnholm?")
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
