"""An overview of a market, from pages that have headlines and no headings."""

import pytest

import research
from agents.draft import Commentary
from harness.small_web import small_web

BRIEF = "Give me an overview of the kayak market"
PAGES = {
    "Kayak Market Size Report | Northfield": [
        "The global kayak market was valued at USD 4.2 billion in 2024 and is projected to grow at "
        "5% a year to 2030. Cheap inflatable boats are the main driver of demand.",
        "The leading vendors in the kayak market are Pelican, Hobie and Old Town.",
    ],
    "Kayaks: industry outlook | Marlow": [
        "Marlow estimates the global kayak market at $3.1 billion in 2024.",
        "Storage space remains the main barrier for buyers of a kayak.",
    ],
    "Who buys the world's kayaks?": [
        "The German kayak market was worth EUR 0.2 billion in 2024. Prijon and Lettmann are the "
        "leading vendors in Germany.",
    ],
    "The tent market": [
        "The global tent market was worth $9 billion in 2024. The leading vendors are Coleman and "
        "Vango."
    ],
}


@pytest.fixture(autouse=True)
def market(serve, monkeypatch):
    monkeypatch.setenv("SEARXNG_URL", small_web(serve, PAGES).url)
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.0/8")


def notes(report):
    texts = [block.text for block in report.blocks if isinstance(block, Commentary)]
    return [text for text in texts if text.startswith("The sources disagree.")]


def test_a_report_keeps_to_its_market():
    said = " ".join(claim.text for claim in research.ask(BRIEF, depth="deep").claims)
    assert "Pelican" in said
    assert "Coleman" not in said


def test_a_figure_comes_with_its_rival_and_nothing_is_said_twice():
    report = research.ask(BRIEF, depth="deep")
    said = " ".join(claim.text for claim in report.claims)
    assert [said.count(figure) for figure in ("4.2 billion", "3.1 billion")] == [1, 1]
    assert len(notes(report)) == 1


def test_a_report_on_one_country_leaves_out_the_worlds_vendors():
    report = research.ask("Give me an overview of the German kayak market", depth="deep")
    said = " ".join(claim.text for claim in report.claims)
    assert "Prijon" in said
    assert "Pelican" not in said
