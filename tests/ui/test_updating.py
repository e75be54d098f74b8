"""Update and schedules, on the page and through the API."""

import pytest
from playwright.sync_api import expect

import research
from harness.client import Visitor
from harness.loopback import Reply
from tests.support.answers import Conversation
from tools.errors import CitecrewError
from ui.page.actions import Visit, perform


def test_an_answer_is_updated_and_scheduled_on_the_page(app, visit, sales_csv, serve):
    hook = serve({"/hook": Reply({})})
    first = research.ask("revenue by region", files=[sales_csv])
    page = visit(f"{app.url}/?c={first.conversation}", timezone_id="Asia/Tokyo")
    sales_csv.write_text(sales_csv.read_text() + "South,Retail,2000\n")
    page.get_by_role("button", name="Update: redo").click()
    expect(page.locator(".changes")).to_contain_text("South: 850 before, 2,850 now")
    expect(page.locator(".question").last).to_contain_text("version 2")

    latest = page.locator("section.turn").last
    latest.get_by_text("Update this regularly").click()
    latest.locator("select[name=days]").select_option(label="Every Friday")
    latest.get_by_label("Send to").fill(f"{hook.url}/hook")
    latest.get_by_role("button", name="Schedule").click()
    expect(page.locator(".schedule")).to_contain_text("Every Friday at 08:00 (Asia/Tokyo)")
    expect(page.locator(".schedule")).to_be_in_viewport(ratio=1)
    expect(latest).not_to_contain_text("cannot fetch a newer")

    [schedule] = research.list_schedules()
    sales_csv.write_text("region,turnover\nNorth,1\nSouth,2\n")
    research.run_schedule(schedule.id)
    page.reload()
    expect(page.locator(".schedule .notice")).to_contain_text("no longer has “revenue”")
    page.get_by_role("button", name="End this schedule").click()
    expect(page.locator(".schedule")).to_have_count(0)


def test_the_api_updates_from_a_new_upload_and_keeps_schedules(app, sales_csv):
    visitor = Visitor(app.url)
    conversation = visitor.conversation(sales_csv)
    run = visitor.ask("total revenue", conversation)["run"]
    with sales_csv.open("rb") as file:
        newer = {"file": ("sales.csv", file.read() + b"West,Retail,60\n")}
    visitor.post(f"/conversations/{conversation}/files", files=newer)
    [figure, _] = visitor.post(f"/runs/{run}/update?wait=60").json()["report"]["changes"]
    assert (figure["before"], figure["after"]) == (2840, 2900)

    added = visitor.post(f"/runs/{run}/schedules", json={"cron": "0 8 * * 1"}).json()
    assert visitor.get("/schedules").json() == [added]
    assert visitor.delete(f"/schedules/{added['id']}").status_code == 204
    assert visitor.get("/schedules").json() == []


def test_a_new_version_of_a_file_updates_an_answer_under_any_name(app, visit, sales_csv, tmp_path):
    page = visit(app.url)

    def pick(button, file):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name=button).last.click()
        chooser.value.set_files(file)

    pick("Attach", sales_csv)
    page.get_by_role("button", name="What is the total revenue by region?").click()
    expect(page.locator(".turn")).to_have_count(1)
    sales_csv.write_text(sales_csv.read_text() + "South,Retail,2000\n")
    pick("Attach", sales_csv)
    page.get_by_role("button", name="Update “What is the total").click()
    expect(page.locator(".changes")).to_contain_text("South: 850 before, 2,850 now")
    expect(page.get_by_role("button", name="Update “")).to_have_count(0)

    (march := tmp_path / "march.csv").write_text(sales_csv.read_text() + "West,Retail,10\n")
    pick("Update with a new file", march)
    expect(page.locator(".changes").last).to_contain_text("West: 490 before, 500 now")
    expect(page.locator(".turn").last).to_contain_text("cannot fetch a newer march.csv")


@pytest.mark.parametrize("action", ["attach", "update"])
def test_a_form_cannot_name_a_file_that_was_not_uploaded(sales_csv, action):
    conversation = Conversation()
    visit = Visit(conversation.workspace, conversation.id, {})
    with pytest.raises(CitecrewError, match="attach it again"):
        perform(action, visit, {"files": [str(sales_csv)], "run": ""})
    assert conversation.workspace.uploads(conversation.id) == []
