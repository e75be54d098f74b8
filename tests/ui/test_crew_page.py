"""The crew's work as the page shows it, in Chromium."""

import threading

from playwright.sync_api import expect

from harness.scripted_crew import SUMS_REVENUE, approve, call


def test_a_draft_streams_what_fails_is_listed_and_figures_are_double_checked(
    crew, launch, visit, sales_csv
):
    draft_was_seen = threading.Event()
    again = "result = {'1': sales[sales.region == 'North'].revenue.sum()}"
    script = {
        "write": "North made {1,500|C1.B1}. South made {999|C1.B2}.\n\n[table C1]",
        "review": lambda asked: draft_was_seen.wait(60) and approve(asked),
        "recompute": call("run_code", code=again, title="Again", final=True),
    }
    crew(**SUMS_REVENUE | script)
    page = visit(launch().url)
    page.locator("input[type=file]").set_input_files(sales_csv)
    expect(page.locator(".upload")).to_contain_text("6 rows")
    page.locator("#question textarea").fill("Revenue by region?")
    page.keyboard.press("Enter")
    expect(page.locator(".draft")).to_contain_text("North made")
    expect(page.locator("#stop")).to_be_visible()
    expect(page.locator("#live .at-work")).to_contain_text(["Checking each sentence"])
    expect(page.locator("#live .timeline b")).to_contain_text(["Data coder", "Writer", "Analyst"])
    draft_was_seen.set()

    expect(page.locator(".turn")).to_contain_text("It says “999” where the result has 850.")
    expect(page.locator(".timeline")).to_be_hidden()
    page.get_by_text("How this was made").click()
    expect(page.locator(".timeline")).to_contain_text("Running code: Revenue by region")
    steps = page.locator("select[name=step] option")
    expect(steps).to_contain_text(["Read the question", "Work out and write the answer"])
    page.get_by_role("button", name="Double-check").click()
    expect(page.locator(".turn").last).to_contain_text("agrees on 1,500")
