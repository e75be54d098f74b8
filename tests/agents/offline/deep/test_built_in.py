import pytest

import research
from agents.draft import Comparison, Heading
from agents.offline.analyst.premise import premise_of
from tests.support.margins import BRIEF
from tools.text.phrases import say


def sections(report):
    found = {}
    for block in report.blocks:
        if isinstance(block, Heading):
            found[block.text] = texts = []
        else:
            texts += [claim.text for claim in getattr(block, "claims", [])]
    return found


def verdicts(report):
    [table] = [block for block in report.blocks if isinstance(block, Comparison)]
    return [row.label for row in table.rows]


def test_the_planted_cause_is_found_and_set_beside_the_literature(web, sales):
    report = research.ask(BRIEF, files=[sales], depth="deep")
    summary = " ".join(sections(report)["Summary"])
    assert (report.status, report.message) == ("partial", say("en", "only_passages"))
    assert "For East, margin fell from 40.4% in 2024 to 28.0% in 2025" in summary
    assert "cost where region is East rose" in summary
    assert {"Held: Margins fell.", "Failed: Margin follows a season."} <= set(verdicts(report))
    assert "64 studies" in " ".join(sections(report)["What the sources say"])
    assert {claim.support for claim in report.claims} == {"computed", "quoted"}
    assert not any("east" in query.lower() for query in web.searched())


def test_a_false_premise_is_the_first_thing_said(web, sales):
    report = research.ask("Why did revenue drop?", files=[sales], depth="deep")
    assert report.claims[0].text.startswith("The brief assumes that revenue fell, but that is not")
    assert verdicts(report)[0] == "Failed: Revenue fell."
    assert not web.calls


def test_a_brief_on_something_the_table_lacks_says_so(sales):
    report = research.ask("Why did churn rise?", files=[sales], depth="deep")
    assert report.status == "partial"
    assert "could not answer “Did churn rise?”" in report.message
    assert verdicts(report)[0] == "Open: Churn rose."


def test_a_cause_elsewhere_is_not_offered_for_one_part_of_the_table(sales):
    report = research.ask("Why did margins fall in the North?", files=[sales], depth="deep")
    assert all("North" in claim.text for claim in report.claims)
    assert "not tested against chance" in " ".join(report.notices)


def test_sections_follow_what_the_brief_asks_for(web):
    brief = "Falling margins: discounting, supplier contracts and weather"
    handle = research.start(brief, depth="deep")
    checklists = [event.text for event in handle if event.kind == "plan"]
    report = handle.report()
    found = sections(report)
    assert (list(found), report.unanswered) == (["Discounting", "Supplier contracts"], ["Weather"])
    assert "27%" in " ".join(found["Discounting"])
    assert "reprice" in found["Supplier contracts"][0] + found["Supplier contracts"][1]
    assert len(web.searched()) == len(set(web.searched()))
    assert "✓" not in checklists[0]
    assert "✓ search: Falling margins: Discounting" in checklists[-1]


def test_each_question_of_a_brief_has_its_section(web):
    report = research.ask("Why do margins fall, and how do firms restore them?", depth="deep")
    assert list(sections(report)) == ["Why do margins fall", "How do firms restore them"]


def test_an_outline_is_followed_and_what_it_lacks_stays_open(web):
    outline = ["Executive summary", "Price increases", "Discounting", "Weather"]
    report = research.ask("Why do margins fall?", depth="deep", outline=outline)
    assert list(sections(report)) == outline[1:3]
    assert report.unanswered == ["Weather", "Executive summary"]


def test_with_search_down_the_data_still_gives_a_partial_report(sales):
    report = research.ask(BRIEF, files=[sales], depth="deep")
    assert report.status == "partial"
    assert "East" in report.claims[1].text
    assert "What the sources say" in report.unanswered


def test_a_brief_that_nothing_answers_is_not_found(web):
    assert research.ask("Sourdough starters", depth="deep").status == "not_found"


@pytest.mark.parametrize(
    ("brief", "question"),
    [
        ("why did margins fall", "Did margins fall"),
        ("Why is our revenue down in 2025?", "Did revenue fall in 2025"),
        ("What caused the rise in unit costs in the North", "Did unit costs rise in North"),
        ("What is behind declining sales", "Did sales fall"),
        ("What drives revenue", None),
    ],
)
def test_the_premise_is_read_from_the_brief(brief, question):
    premise = premise_of(brief)
    assert (premise and premise.question) == question


def test_the_summary_of_a_table_is_not_repeated_in_its_sections(sales):
    found = sections(research.ask("Why did margins fall?", files=[sales], depth="deep"))
    summary = found.pop("Summary")
    assert not [text for texts in found.values() for text in texts if text in summary]


def test_a_hypothesis_that_could_not_be_tested_does_not_fail(tmp_path):
    rows = [f"{year},{shop},{90 + year % 3}" for year in range(2020, 2025) for shop in "ABC"]
    (tmp_path / "shops.csv").write_text("\n".join(["year,shop,revenue", *rows]))
    report = research.ask("What drives revenue?", files=[tmp_path / "shops.csv"], depth="deep")
    assert "Total revenue changed over time" in report.markdown
    assert "Failed" not in report.markdown
    assert "too few rows to test" not in report.markdown.partition("not found")[2]
