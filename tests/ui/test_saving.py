"""The Save menu and the saved web page, in Chromium."""

from playwright.sync_api import expect

import research
from tests.support.answers import answer, result
from tests.ui.test_page import ask

EDITED = "North sold 9,999 </script><b>units</b>."


def test_a_person_edits_a_sentence_saves_two_answers_and_reads_them_offline(
    app, visit, sales_csv, tmp_path
):
    page = visit(app.url)
    page.locator("input[type=file]").set_input_files(sales_csv)
    expect(page.locator(".upload")).to_contain_text("6 rows")
    ask(page, "total revenue by region")
    ask(page, "How tall is Skerry Point Lighthouse?")
    first, last = page.locator(".turn").all()

    first.get_by_text("Save", exact=True).click()
    first.get_by_text("Edit a sentence first").click()
    first.get_by_label("Sentence 1").fill(EDITED)
    first.get_by_text("Check and keep").first.click()
    expect(first.locator(".warning")).to_contain_text("not supported")

    last.get_by_text("Save", exact=True).click()
    expect(last.get_by_text("Excel")).to_be_hidden()
    last.get_by_text("Choose the answers").click()
    last.get_by_role("checkbox", name="total revenue by region").check()
    expect(last.get_by_text("Excel")).to_be_visible()
    with page.expect_download() as download:
        last.get_by_text("Web page").click()
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)

    page.context.set_offline(True)
    page.goto(saved.as_uri())
    expect(page.locator(".claim").first).to_have_text(EDITED)
    expect(page.locator(".chart .bars .point")).to_have_count(3)
    page.locator("#answer-2 p .cite").first.click()
    expect(page.locator("#evidence mark")).to_contain_text("41 metres")


def test_a_saved_page_on_a_phone_shows_long_bar_names_whole(visit, tmp_path):
    names = ["Your data", "The 2025 benchmarks of a publisher with a long name, per month"]
    bars = {"data": [{"type": "bar", "orientation": "h", "x": [3, 4], "y": names}], "layout": {}}
    research.export(answer(result(figure=bars)), tmp_path / "bars.html")
    page = visit((tmp_path / "bars.html").as_uri(), "main", viewport={"width": 390, "height": 780})
    name = page.locator(".ytick text").last
    expect(name).to_contain_text("The 2025")
    assert name.bounding_box()["x"] >= page.locator(".chart").bounding_box()["x"] - 1
    assert page.locator(".nsewdrag").bounding_box()["width"] > 150
