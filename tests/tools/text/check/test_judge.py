import threading

import pytest

from research import services
from tools.context import RunContext
from tools.errors import Cancelled
from tools.text import ranking
from tools.text.check import entailment
from tools.text.check.judge import NO_MODEL, Case, check_claim, check_claims

SOURCE = [
    "Norvik's revenue rose 12% to $4.23 billion in 2023, while Halden's fell 3% to $910 million.",
    "The board did not approve a dividend. Orbis acquired Kestrel in June 2021.",
    "The ministry expects solar capacity to reach 70 GW. Average rent is €1,340 a month.",
]


def unavailable():
    raise OSError("no network")


@pytest.fixture(params=["with models", "without models"])
def check(request, monkeypatch):
    ranker = services.ranker()
    if request.param == "without models":
        monkeypatch.setattr(ranking, "Embedder", unavailable)
        monkeypatch.setattr(entailment.LOADER, "wait_for_model", lambda run: None)
        ranker = ranking.Ranker()
    return lambda claim, source=SOURCE: check_claim(claim, source, ranker, RunContext())


def test_a_whole_sentence_is_quoted(check):
    verdict = check("The board did not approve a dividend")
    assert (verdict.support, verdict.quote) == ("quoted", "The board did not approve a dividend.")


@pytest.mark.parametrize(
    "source",
    [
        ["It is not true that the vaccine causes fever."],
        ["The vaccine causes fever. That is false."],
        ["Myth:", "The vaccine causes fever."],
        ["The vaccine causes fever?"],
    ],
)
def test_words_that_the_source_disputes_or_asks_do_not_hold(check, source):
    assert not check("The vaccine causes fever.", source).holds


def test_words_cut_out_of_an_attribution_are_not_quoted(check):
    verdict = check("The vaccine causes fever.", ["Critics claim the vaccine causes fever."])
    assert verdict.support == "partly"


@pytest.mark.parametrize(
    "claim", ["In 2023, Norvik's revenue rose to about $4.2bn.", "Kestrel was acquired by Orbis."]
)
def test_a_restatement_is_supported_with_an_exact_quote(check, claim):
    verdict = check(claim)
    assert verdict.support == "supported"
    assert verdict.quote
    assert any(verdict.quote in text for text in SOURCE)


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("Norvik's revenue rose to $4.23 million.", "“$4.23 billion” where the claim has"),
        ("Halden's revenue was $4.23 billion in 2023.", "gives “$910 million” for this"),
        ("Norvik's revenue fell 12% in 2023.", "“rose” where the claim has “fell”"),
        ("The board approved a dividend.", "leaves the negation out"),
        ("Kestrel acquired Orbis in June 2021.", "the other way round"),
        ("Siemens acquired Kestrel in June 2021.", "of Orbis, not of Siemens"),
        ("Average rent is €1,340 a week.", "“a month” where the claim has “a week”"),
        ("Solar capacity reached 70 GW.", "a forecast or a plan"),
    ],
)
def test_a_changed_detail_is_named(check, claim, reason):
    verdict = check(claim)
    assert not verdict.holds
    assert verdict.score < 0.5
    assert reason in verdict.reason


def test_an_unrelated_claim_is_unsupported_and_has_no_quote(check):
    verdict = check("Cats purr when they are content.")
    assert (verdict.support, verdict.quote, verdict.conflict) == ("unsupported", "", False)


def test_a_german_claim_is_checked_against_a_german_source(check):
    source = ["Der Umsatz der Firma stieg im Jahr 2023 auf 4,2 Milliarden Euro."]
    assert check("Im Jahr 2023 stieg der Umsatz auf 4,2 Mrd. Euro.", source).holds
    assert not check("Im Jahr 2023 fiel der Umsatz auf 4,2 Mrd. Euro.", source).holds


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("", SOURCE),
        ("It rose.", []),
        ("It rose.", [" ", "…"]),
        ("It rose. " * 300, SOURCE),
        ("Der Vorstand hat die Zahlung an die Aktionäre nicht genehmigt.", SOURCE),
    ],
)
def test_what_cannot_be_compared_is_unchecked(check, claim, source):
    assert check(claim, source).support == "unchecked"


def test_the_title_says_what_the_text_is_about():
    case = Case(
        "Skerry Point Lighthouse was lit in 1874.",
        ["It was lit in 1874."],
        "Skerry Point Lighthouse",
    )
    titled, untitled = check_claims(
        [case, Case(case.claim, case.evidence)], services.ranker(), RunContext()
    )
    assert titled.holds
    assert not untitled.holds


def test_a_missing_model_is_announced(monkeypatch):
    monkeypatch.setattr(entailment.LOADER, "wait_for_model", lambda run: None)
    events = []
    check_claim("Orbis bought Kestrel.", SOURCE, services.ranker(), RunContext(emit=events.append))
    assert NO_MODEL in [event.text for event in events]


def test_a_stopped_run_checks_nothing():
    stop = threading.Event()
    stop.set()
    with pytest.raises(Cancelled):
        check_claim("Orbis bought Kestrel.", SOURCE, services.ranker(), RunContext(stop=stop))


def test_the_entailment_model_tells_following_from_contradicting():
    model = entailment.LOADER.wait_for_model(RunContext())
    text = "A man is eating a pizza in the park."
    assert model.infer(text, "Someone is having food.").follows > 0.9
    assert model.infer(text, "The man is asleep in bed.").contradicts > 0.9


def test_will_states_a_rule_unless_it_looks_ahead(check):
    rule = ["The exclusive lock will block all writes to the table."]
    assert check("The exclusive lock blocks all writes to the table.", rule).support == "supported"
    plan = ["Norvik will open a battery plant in Bergen."]
    assert check("Norvik opened a battery plant in Bergen.", plan).support != "supported"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The crew survived the fire.", "The fire killed the crew. The crew died in the fire."),
        ("The crew repaired the hatch.", "The crew examined the hatch and its repairs."),
        (
            "Total assets stood at $17.9 billion at the end of 2019.",
            "In millions\nTotal assets; At December 31, 2019: $19,845; December 31, 2018: $17,890",
        ),
    ],
)
def test_likeness_alone_is_no_ground_for_support(claim, source):
    assert not check_claim(claim, [source], services.ranker(), RunContext()).holds
