"""A table in a page or a document is analysed like an upload."""

import io

import docx
import pytest

from harness.loopback import Reply
from harness.small_web import PAGE, small_web
from tests.support.texts import text_of
from tests.support.whole_runs import Chat

ROWS = [
    ["City", "Population"],
    ["Varnholm", "412,000"],
    ["Keldmouth", "58,000"],
    ["Lusby", "4,000"],
]
INTRO = "Estavia has three cities, and the census counts the population of each every spring."


@pytest.fixture
def chat(serve, home):
    site = small_web(serve, {"Cities": [f"{INTRO} City population"]})
    head, *body = ROWS
    rows = "".join(f"<tr><td>{name}</td><td>{count}</td></tr>" for name, count in body)
    table = f"<table><tr><th>{head[0]}</th><th>{head[1]}</th></tr>{rows}</table>"
    site.routes["/page/0"] = Reply(PAGE.format(title="Cities", body=f"<p>{INTRO}</p>{table}"))
    return Chat(home, site)


def cited_by(report):
    by_key = {item.key: item for item in report.evidence}
    return [by_key[citation.evidence] for citation in report.claims[0].citations]


def test_a_table_in_a_linked_page_is_computed_on_and_cited_in_follow_ups_too(chat):
    url = f"{chat.site.url}/page/0"
    first = chat.ask(f"What is the total population in the table at {url}?")
    second = chat.ask("And the average?")
    for report, figure in ((first, "474,000"), (second, "158,000")):
        computation, passage = cited_by(report)
        assert figure in text_of(report)
        assert (computation.kind, passage.url) == ("computation", url)
        assert "Keldmouth" in passage.text


def test_a_table_in_the_page_of_the_last_answer_can_be_charted(chat):
    chat.ask("How often does the census count the population of Estavia?")
    assert cited_by(chat.ask("Chart population by city"))[0].figure


def test_a_table_in_a_page_that_the_search_finds_is_charted(chat):
    computation, passage = cited_by(chat.ask("Chart population by city"))
    assert computation.rows[0] == ["Varnholm", 412000]
    assert passage.is_online


def test_a_table_in_a_word_file_is_computed_on_and_its_text_still_answers(chat):
    file, content = docx.Document(), io.BytesIO()
    file.add_paragraph(INTRO)
    table = file.add_table(len(ROWS), 2)
    for row, values in zip(table.rows, ROWS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    file.save(content)
    chat.attach("census.docx", content.getvalue())
    report = chat.ask("What is the average population?")
    assert ("158,000" in text_of(report), cited_by(report)[1].url) == (True, "upload:census.docx")
    assert "every spring" in text_of(chat.ask("When does the census of Estavia take place?"))
