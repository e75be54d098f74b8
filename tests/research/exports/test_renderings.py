"""Text from pages, files and models stays text, and only real evidence is cited."""

from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from agents.draft import Commentary, Comparison, ComparisonRow, Example, Paragraph
from research.exports.html import render_answer
from research.exports.material import Material, title_of
from research.exports.outline import outline_of
from research.exports.pieces import Text
from research.report import Report
from research.report.markdown import escape
from tools.evidence import Citation, Claim, Passage, SkippedSource

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = '<img src=x onerror=alert(1)> ![a](https://evil.example/a.png) [9] | **b** "q"'
PIECES = [*"\\`*_[]()<>#!|~&-+=. a1\n", "&amp;", "http://", "    ", "---", "1. "]


def passage(text, url="https://example.org/a (b)"):
    return Passage(url=url, title=text, text=text, retrieved_at=datetime(2026, 1, 2, tzinfo=UTC))


def quoted(item):
    citation = Citation(evidence=item.key, quote=item.text)
    return Claim(text=item.text, citations=[citation], support="quoted")


def report_of(blocks, *evidence):
    return Report(question="?", status="answered", blocks=blocks, evidence=evidence)


def both(report):
    pages = MARKDOWN.render(report.markdown), render_answer(report)
    return [BeautifulSoup(page, "html.parser") for page in pages]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip))
@example("Revenue > $1000 & Margin < 20%")
def test_escaped_text_reads_back_as_it_was(text):
    page = BeautifulSoup(MARKDOWN.render(escape(text)), "html.parser")
    assert [tag.name for tag in page.find_all()] == ["p"]
    assert page.p.get_text() == " ".join(text.split())


def test_markup_in_a_source_is_shown_and_never_followed():
    source = passage(HOSTILE)
    table = Comparison(
        columns=[HOSTILE, "B"], rows=[ComparisonRow(label=HOSTILE, cells=[quoted(source), None])]
    )
    for page in both(report_of([Paragraph(claims=[quoted(source)]), table], source)):
        assert page.find("img") is None
        assert all(link["href"].startswith("https://example.org/a") for link in page("a"))
        assert HOSTILE in page.get_text()
        assert [len(row(["td", "th"])) for row in page("tr")] == [3, 3]
        assert "not found" in page("td")[-1].get_text()


def test_evidence_is_numbered_by_first_citation_and_the_uncited_comes_last():
    unused, second, first = passage("Unused."), passage("Second."), passage("First.")
    report = report_of([Paragraph(claims=[quoted(first), quoted(second)])], unused, second, first)
    assert report.markdown.startswith("First. [1] Second. [2]\n")
    assert [item["text"] for item in report.to_dict()["evidence"]] == [
        "First.",
        "Second.",
        "Unused.",
    ]


def test_a_citation_to_nothing_gets_no_number():
    claim = Claim(text="Invented.", citations=[Citation(evidence="nothing")])
    for page in both(report_of([Paragraph(claims=[claim])])):
        assert "[1]" not in page.get_text()
        assert "unchecked" in page.p.get_text()


@pytest.mark.parametrize("url", ["upload:notes.pdf", "javascript:alert(1)"])
def test_only_a_web_address_becomes_a_link(url):
    source = passage("A sentence.", url)
    for page in both(report_of([Paragraph(claims=[quoted(source)])], source)):
        assert page.find("a") is None


def test_the_markdown_source_list_gives_the_words_behind_a_reworded_claim():
    source = passage("The tower rises 41 metres above the reef.", "https://example.org/")
    citation = Citation(evidence=source.key, quote="rises 41 metres")
    claim = Claim(text="It is 41 metres tall.", citations=[citation], support="supported")
    report = report_of([Paragraph(claims=[claim])], source)
    assert "(https://example.org/): “rises 41 metres”" in report.markdown


def test_passages_of_one_page_are_listed_as_one_source():
    first, other = passage("One."), passage("Two.", url="https://example.com")
    evidence = [first, other, first.model_copy(update={"text": "Three."})]
    blocks = [Paragraph(claims=[quoted(item) for item in evidence])]
    report = Report(question="q", status="answered", blocks=blocks, evidence=evidence)
    page = BeautifulSoup(render_answer(report), "html.parser")
    marks = [[mark.text for mark in row.select(".cite")] for row in page.select(".sources > li")]
    assert marks == [["[1]", "[3]"], ["[2]"]]
    assert "Three." in str(page.select_one('template[data-evidence="3"]'))


def test_a_follow_up_is_saved_under_its_whole_question():
    whole = "How big is the market in Germany?"
    assert title_of(Report(question="and in Germany?", reading=whole, status="answered")) == whole


def test_steps_and_an_example_stay_text_and_say_whose_they_are():
    code = f"```\n{HOSTILE}"
    blocks = [Example(code=code), Commentary(text="Do this.", steps=[HOSTILE, "Rest."])]
    for page in both(report_of(blocks)):
        assert (page.find("img"), page.find("a")) == (None, None)
        assert page.pre.get_text().strip() == code
        assert [item.get_text() for item in page.ol("li")] == [HOSTILE, "Rest."]
        assert "Example by the model, not run" in page.get_text()


def cite_three_passages():
    first, other = passage("One is so."), passage("Two is so.", url="https://example.com/")
    third = first.model_copy(update={"text": "Three is so.", "page": 7})
    evidence = [first.model_copy(update={"page": 2, "title": "Manual"}), other]
    evidence.append(third.model_copy(update={"title": "Manual"}))
    return report_of([Paragraph(claims=[quoted(item) for item in evidence])], *evidence)


def test_a_document_is_named_once_with_its_pages_under_it():
    report = cite_three_passages()
    assert ")\n\n- [1] page 2\n- [3] page 7\n" in report.markdown
    pieces = outline_of(Material([report], "Title")).pieces
    printed = "".join(span.text for it in pieces if isinstance(it, Text) for span in it.line)
    page = BeautifulSoup(render_answer(report), "html.parser").select_one(".sources").get_text()
    for text in report.markdown, printed, page:
        assert (text.count("Manual"), text.count("page 7")) == (1, 1)


def test_many_unused_sources_take_one_line_that_leads_with_the_unread():
    weak = [
        SkippedSource(url=f"https://example.org/{n}", title=f"T{n}", cause="weak", reason="Weak.")
        for n in range(20)
    ]
    closed = SkippedSource(
        url="https://example.com", title="Paid", cause="unreadable", reason="403"
    )
    report = Report(question="q", status="not_found", skipped=[*weak, closed])
    assert report.markdown == "Sources not used: Paid (403); T0 (Weak); T1 (Weak) and 18 more\n"
    assert len(report.to_dict()["skipped"]) == 21


def test_the_footer_and_the_warnings_are_in_the_language_of_the_answer():
    source = passage("Es ist so.")
    doubted = quoted(source).model_copy(update={"support": "partly"})
    report = report_of([Paragraph(claims=[quoted(source), doubted])], source).model_copy(
        update={"language": "de", "written_by": "crew", "tables": ["umsatz.csv"]}
    )
    for page in both(report):
        assert "2 Aussagen: 1 zitiert, 1 teilweise belegt" in page.text
        assert "Berechnet aus umsatz.csv · Geschrieben von der Crew mit einem Modell" in page.text
        assert "partly" not in page.text
