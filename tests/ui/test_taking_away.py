"""An answer's files reach the terminal and the exports, and its text the clipboard."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import research
from harness.scripted_crew import BY_REGION, HEIGHT, SUMS_REVENUE, call
from research.exports import html
from tests.support.answers import Conversation
from ui.cli import main

CLEANS = f"{BY_REGION}\ndownloads = {{'cleaned': sales[sales.revenue > 500]}}"
LAST_ROW = "South,Enterprise,700"


def test_the_terminal_says_where_a_cleaned_file_is(crew, sales_csv, capsys):
    crew(**SUMS_REVENUE | {"code": call("run_code", code=CLEANS, title="Clean", final=True)})
    assert main(["ask", "Clean it", "--file", str(sales_csv), "--out", "a.md"]) == 0
    printed = capsys.readouterr()
    assert "- cleaned.csv (2 rows)" in printed.out
    path = printed.err.partition("cleaned.csv is at ")[2].splitlines()[0]
    [beside] = Path().glob("a-cleaned-*.csv")
    assert LAST_ROW in Path(path).read_text() == beside.read_text()
    assert f"[cleaned.csv (2 rows)]({beside})" in Path("a.md").read_text()


def test_a_cleaned_file_downloads_from_the_page_and_from_its_html_export(app, visit, sales_csv):
    report = Conversation(sales_csv).run(CLEANS)
    [saved] = research.export(report, Path("a.html").resolve())
    for address in f"{app.url}/?c={report.conversation}", saved.as_uri():
        page = visit(address, ready=".downloads")
        with page.expect_download() as download:
            page.get_by_role("link", name="cleaned.csv (2 rows)").click()
        assert download.value.suggested_filename == "cleaned.csv"
        assert LAST_ROW in download.value.path().read_text()


def test_a_large_file_goes_beside_the_html_export(sales_csv, monkeypatch):
    monkeypatch.setattr(html, "MOST_EMBEDDED_BYTES", 10)
    page, beside = research.export(Conversation(sales_csv).run(CLEANS), "a.html")
    assert f'href="{beside.name}"' in page.read_text()
    assert LAST_ROW in beside.read_text()


READ_CLIPBOARD = """async (type) => {
  const [item] = await navigator.clipboard.read();
  return (await item.getType(type)).text();
}"""


@pytest.mark.parametrize("hindrance", ["", "delete window.ClipboardItem"])
def test_copy_takes_the_answer_with_its_citations_and_sources(app, visit, lighthouses, hindrance):
    conversation = research.ask(HEIGHT).conversation
    page = visit(f"{app.url}/?c={conversation}", permissions=["clipboard-read", "clipboard-write"])
    page.evaluate(hindrance)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    text, source = page.evaluate(READ_CLIPBOARD, "text/plain"), f"{lighthouses.url}/page/0"
    assert "41 metres tall and was first lit in 1874. [1]" in text
    assert f"[1] [Skerry Point Lighthouse]({source})" in text
    assert f'<a href="{source}">' in page.evaluate(READ_CLIPBOARD, "text/html")
