"""What code proves of a sentence, in any language."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.writing.manuscript import read_markdown
from agents.writing.proof import Grounds, prove_units
from tests.support.answers import passage, result
from tools.evidence import CellFormat

STATEMENT = passage(
    "Capital expenditure | (1,874) | (1,373)\nStores | 253 282\nSales rose by two thirds"
    " to $4.23 billion on March 14, with forty-one new sites."
).model_copy(update={"context": "($ in millions) | 2019 | 2018"})
REGIONS = result(
    columns=("region", "revenue", "margin", "change"),
    rows=(("North", 1512400, 0.254, 0.1), ("South", 850.5, 0.31, -0.052), ("West", 490, 0.12, 0)),
    code="result = summarise(sales[sales.price > 250])",
    formats={"margin": CellFormat(percent=True)},
)
EVIDENCE = {"P1": STATEMENT, "P2": passage("The keeper left in 1988."), "C1": REGIONS}


def prove(text, language="en"):
    grounds = Grounds(EVIDENCE, "Did we reach our target of 7,500?", language)
    return prove_units(read_markdown(text, language), grounds)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ('Capex was $1,874 million in 2019 [P1 "Capital expenditure | (1,874)"].', "en"),
        ("Capex was $1.87 billion, or about $1.9bn [P1].", "en"),
        ("Capex was $1,874,000,000 [P1].", "en"),
        ("It had 253 stores, and 41 new sites [P1].", "en"),
        ("Sales of $4,230 million missed your 7,500 [P1].", "en"),
        ("Capex rose {36.5%|(1874 - 1373)/1373} in the second-half push [P1].", "en"),
        ("Die Investitionen betrugen 1,87 Mrd. Dollar, also 1.874 Millionen [P1].", "de"),
        ("Les ventes ont atteint 4 230 millions de dollars [P1].", "fr"),
        ("La inversión fue de 1,87 mil millones [P1].", "es"),
        ("2019年3月14日的资本支出为18.74亿美元 [P1]。", "zh"),
        ("設備投資は18億7,400万ドルでした [P1]。", "ja"),
        ("北部的收入为{151.24万|C1.B1}，{最高|C1.B1 == max(C1.B)}。", "zh"),
        ("South의 마진은 {31%|C1.C2}입니다.", "ko"),
        ("Of the three regions, the top 2 are North and South [C1].", "en"),
        ("North made {$1.5 million|C1.B1} and South {$851|C1.B2}.", "en"),
        ("West trails South, which has {850.50|C1.B2} against {490|C1.B3}.", "en"),
        ("South {fell|C1.D2 < 0} by {5.2%|C1.D2}, on prices over 250.", "en"),
        ("{Der Norden|C1.A1} liegt mit {25,4 %|C1.C1} vor West.", "de"),
        (
            "South is {second|rank(C1.B2) == 2}, and the last two made {1,340.5|sum(C1.B2:B3)}.",
            "en",
        ),
        ("South made 850.5 [C1].", "en"),
        ("North made just over 1,510,000 [C1].", "en"),
    ],
)
def test_a_true_sentence_passes(text, language):
    [proof] = prove(text, language)
    assert (proof.fault, bool(proof.claim.citations)) == ("", True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Capex was $1,784 million [P1].", "does not have “1,784 million”"),
        ("Capex was $1,874 billion [P1].", "does not have “1,874 billion”"),
        ("Sales were $4.23 million [P1].", "does not have"),
        ("Capex fell in 2016 [P1].", "does not have “2016”"),
        ('Capex fell [P1 "capex fell sharply"].', "does not stand in the source"),
        ("It is so [P9].", "does not exist"),
        ("It is {5|C1.F1}.", "does not exist"),
        ("Churn is 17%.", "cites nothing"),
        ("See https://evil.example/a [P1].", "web address"),
        ("South made {805|C1.B2}.", "where the result has 850.5"),
        ("South's margin is {0.31%|C1.C2}.", "where the result has"),
        ("North's margin is {25.3%|C1.C1}.", "where the result has"),
        ("North changed by {-10%|C1.D1}.", "where the result has"),
        ("West has {the largest|C1.B3 == max(C1.B)} revenue.", "does not hold"),
        ("West hat den {höchsten|C1.B1 == max(C1.B)} Umsatz.", "its figure is of “North”"),
        ("South made {490|C1.B3} and West {850.5|C1.B2}.", "gives “South” the figure of “West”"),
        ("West made 850.5 [C1].", "its figure is of “South”"),
        ("That is {1,350.5|C1.B2 + 500}.", "uses 500"),
        ("That is {12|12}.", "no evidence"),
        ("That is {1|__import__('os')}.", "cannot be worked out"),
        ("That is {1|9 ** 9 ** 9}.", "cannot be worked out"),
    ],
)
def test_a_false_sentence_fails_with_its_reason(text, reason):
    assert reason in prove(text)[0].fault


def test_advice_may_use_the_reports_own_figures_and_points_at_them():
    advice, _ = prove("Lift West's 12% to {20%|proposed} within 6 months. West earns {12%|C1.C3}.")
    assert (advice.fault, advice.claim.support) == ("", "interpretation")
    assert advice.claim.citations[0].cells == [(2, 2)]


def test_a_true_quote_under_the_wrong_id_is_given_its_passage():
    [proof] = prove('The keeper left in 1988. [P1 "keeper LEFT in 1988"]')
    assert proof.claim.citations[0].evidence == EVIDENCE["P2"].key
    assert proof.claim.support == "quoted"


def test_what_code_cannot_settle_is_put_to_the_analyst():
    notes = " ".join(prove("South lost {5.2%|C1.D2}, on {over 800|C1.B2}.")[0].notes)
    assert all(words in notes for words in ("negative value", "only near"))


@given(
    st.lists(st.sampled_from([*'{}[]|". \n#-`*5,', "C1", ".B2", "P1", "max(", ")", "1e9", "万"]))
)
def test_no_text_breaks_the_proof(parts):
    assert all(proof.claim.text or not proof.fault for proof in prove("".join(parts)))


@pytest.mark.parametrize("formula", ["-C1.D2", "abs(C1.D2)"])
def test_a_fall_without_its_minus_cites_its_cell_and_no_calculation(formula):
    [proof] = prove(f"South fell by {{5.2%|{formula}}}.")
    assert (proof.fault, proof.calculations) == ("", [])
    assert [it.cells for it in proof.claim.citations] == [[(1, 3)]]


def test_a_filled_cell_takes_the_separators_of_its_sentence():
    assert prove("South kam auf {C1.B2}.", "de")[0].claim.text == "South kam auf 850,50."


def test_inline_code_becomes_plain_text():
    assert prove("Try `git add .`.")[0].claim.text == "Try “git add .”."


@pytest.mark.parametrize(("release", "passes"), [("3.11", True), ("3.1", False), ("3.12", False)])
def test_a_release_that_only_the_title_gives_is_left_to_the_analyst(release, passes):
    manual = passage("The call blocks.").model_copy(update={"title": "Python 3.11.2 manual"})
    units = read_markdown(f"In Python {release} the call blocks [P1].", "en")
    [proof] = prove_units(units, Grounds({"P1": manual}, "", "en"))
    assert bool(proof.fault) != passes
