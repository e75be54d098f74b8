"""A broad question: the researcher chooses by the contents, and corrections stay small."""

import re

import pytest

import research
from harness.loopback import Reply
from harness.scripted_crew import approve, call, object_to, plan, step

CROPS = [
    "barley", "beans", "beet", "cabbage", "carrots", "celery", "clover", "flax", "garlic", "hops",
    "kale", "leeks", "lentils", "maize", "millet", "oats", "onions", "peas", "radish", "rye",
    "sorghum", "spelt", "squash", "turnips",
]  # fmt: skip
SEARCHES = ["growing crops", "sowing crops"]
"""Two, because the contents of one have no room for every crop."""
SURVEY = plan(step("web", "How are crops grown?", searches=SEARCHES, coverage="survey"))


def fact(crop):
    return f"Farmers sow {crop} in early spring"


def section(crop):
    filler = f"<p>{f'The soil for {crop} is turned and raked until it is fine. ' * 5}</p>"
    return f"<h2>Growing {crop}</h2>{filler}<p>{fact(crop)}.</p>{filler}"


@pytest.fixture(autouse=True)
def manual(serve, monkeypatch):
    def page(title, crops):
        return Reply(f"<title>{title}</title><article>{''.join(map(section, crops))}</article>")

    def search(asked):
        path = "/rice" if "rice" in asked.query["q"] else "/crops"
        return Reply({"results": [{"url": site.url + path, "title": path}]})

    pages = {"/crops": page("Crops", CROPS), "/rice": page("Paddies", ["rice"])}
    site = serve(pages | {"/search": search})
    monkeypatch.setenv("SEARXNG_URL", site.url)
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.0/8")


def choose(*crops):
    return lambda asked: " ".join(re.search(rf"(P\d+) Growing {it}", asked.text)[1] for it in crops)


def write_on(*crops):
    return lambda asked: "\n\n".join(f"Sow {it} early {asked.cite(fact(it))}." for it in crops)


def test_the_researcher_sees_headings_and_the_writer_only_the_chosen_sections_whole(crew):
    model = crew(understand=SURVEY, survey=choose("oats", "beet"), write=write_on("oats"))
    report = research.ask("How are crops grown?")
    [survey], [write] = model.asked["survey"], model.asked["write"]
    assert "Growing turnips" in survey.text
    assert "Farmers sow" not in survey.text
    assert re.findall(r"Farmers sow (\w+)", write.text) == ["beet", "oats"]
    assert write.text.count("The soil for oats") == 10
    assert (report.status, [it.text for it in report.claims]) == ("answered", ["Sow oats early."])


def test_the_researcher_may_search_for_what_the_contents_lack(crew):
    turns = [call("search", query="growing rice"), choose("rice", "oats")]
    crew(understand=SURVEY, survey=turns, write=write_on("rice", "oats"))
    assert len(research.ask("How are crops grown?").claims) == 2


def test_a_researcher_that_names_nothing_leaves_the_writer_the_likeliest_parts(crew):
    crew(understand=SURVEY, survey="They all look good.", write=write_on("barley"))
    assert research.ask("How are crops grown?").status == "answered"


@pytest.fixture
def long_answer(crew):
    def ask(wrong, **script):
        def write(asked):
            return write_on(*CROPS)(asked).replace("Sow oats early", wrong)

        def correct(asked):
            return f"{asked.line_of(wrong)}: Sow oats in spring {asked.cite(fact('oats'))}."

        model = crew(
            understand=SURVEY, survey=choose(*CROPS), write=write, correct=correct, **script
        )
        return research.ask("How are crops grown?"), model.asked

    return ask


def test_a_failed_proof_in_a_long_answer_goes_back_with_only_its_own_evidence(long_answer):
    report, asked = long_answer("Sow 75 oats")
    [correction], [review] = asked["correct"], asked["review"]
    assert "does not have “75”" in correction.text
    assert "turnips" not in correction.text
    assert "The soil for turnips" in review.text
    assert (len(report.claims), report.withheld) == (len(CROPS), [])
    assert "Sow oats in spring." in [it.text for it in report.claims]


def test_only_the_corrected_lines_of_a_long_answer_are_reviewed_again(long_answer):
    objection = object_to("Sow oats late", answered="partly", open=["harvesting"])
    report, asked = long_answer("Sow oats late", review=objection)
    again = asked["review"][1].text
    assert "Sow oats in spring" in again
    assert "The soil for oats" in again
    assert "turnips" not in again + asked["correct"][0].text
    assert [it.support for it in report.claims] == ["supported"] * len(CROPS)
    assert (report.status, report.unanswered) == ("partial", ["harvesting"])


def test_a_correction_that_is_faulted_again_is_withheld(long_answer):
    report, _ = long_answer("Sow oats late", review=object_to("Sow oats"))
    assert [it.text for it in report.withheld] == ["Sow oats in spring."]
    assert len(report.claims) == len(CROPS) - 1


def test_each_piece_of_code_in_a_sentence_keeps_its_own_quotation_marks(crew):
    def write(asked):
        return f"Run `sow` and then `rake` {asked.cite(fact('oats'))}."

    crew(understand=SURVEY, survey=choose("oats"), write=write, review=approve)
    assert research.ask("How?").claims[0].text == "Run “sow” and then “rake”."


def test_a_correction_may_cite_what_the_analyst_looked_up(crew):
    def research_turn(asked):
        return f"See [{asked.id_of('The soil for oats')}]."

    def review(asked):
        if "Sow oats, like" in asked.text:
            return approve(asked)
        return object_to("Only oats") if asked.turn else call("find", query=fact("turnips"))

    crew(
        understand=plan(step("web", "When are oats sown?", searches=["oats"])),
        research=research_turn,
        write=lambda asked: f"Only oats are sown early {asked.cite('The soil for oats')}.",
        review=review,
        correct=lambda asked: f"1: Sow oats, like turnips, early {asked.cite(fact('turnips'))}.",
    )
    report = research.ask("When are oats sown?")
    assert [it.text for it in report.claims] == ["Sow oats, like turnips, early."]
