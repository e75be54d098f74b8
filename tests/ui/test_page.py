"""The page, in Chromium."""

import zipfile

from playwright.sync_api import expect

import research
from harness.loopback import Reply

HEIGHT = "How tall is Skerry Point Lighthouse?"


def ask(page, question):
    before = page.locator(".turn").count()
    page.locator("#question textarea").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_count(before + 1)
    return page.locator(".turn").last


def test_a_person_uploads_asks_sees_the_chart_and_saves_the_answer(app, visit, sales_csv):
    page = visit(app.url)
    elsewhere = []
    page.on("request", lambda r: r.url.startswith((app.url, "blob:")) or elsewhere.append(r.url))
    page.locator("input[type=file]").set_input_files(sales_csv)
    expect(page.locator(".upload")).to_contain_text("6 rows")
    expect(page.locator(".upload .kpis")).to_contain_text("2,840")

    turn = ask(page, "total revenue by region")
    expect(turn.locator(".chart .bars .point")).to_have_count(3)
    expect(turn.locator("tbody tr").first).to_contain_text("1,500")
    turn.locator("p .cite").first.click()
    expect(page.locator("#evidence pre")).to_contain_text("groupby")
    assert "1,500" in page.locator("#evidence .marked").all_inner_texts()
    page.keyboard.press("Escape")

    turn.get_by_text("Save", exact=True).click()
    with page.expect_download() as download:
        turn.get_by_text("Markdown").click()
    with zipfile.ZipFile(download.value.path()) as saved:
        assert b"| North | 1,500 |" in saved.read(saved.namelist()[0])

    turn = ask(page, "only Enterprise")
    expect(turn.locator("tbody tr").first).to_contain_text("1,200")
    turn.locator(".context button", has_text="Enterprise").click()
    expect(page.locator(".turn")).to_have_count(3)
    expect(turn.locator("tbody tr").first).to_contain_text("1,500")

    turn.get_by_text("Edit the code").click()
    turn.get_by_label("Code", exact=True).fill("result = sales['revenue'].max() + 1")
    turn.get_by_text("Run this code").click()
    expect(page.locator(".turn")).to_have_count(4)
    expect(turn).to_contain_text("1,201")
    assert elsewhere == []


def test_a_hosted_conversation_outlives_a_restart_and_is_hidden_from_other_browsers(
    launch, lighthouses, visit
):
    app = launch(CITECREW_HOSTED="true")
    page = visit(app.url)
    turn = ask(page, HEIGHT)
    turn.locator("p .cite").first.click()
    expect(page.locator("#evidence mark")).to_contain_text("41 metres")
    download = turn.locator("a[target=downloads]").first.get_attribute("href")

    app.kill()
    app.start()
    page.reload()
    expect(page.locator(".turn")).to_contain_text("41 metres")
    expect(page.locator("#conversations")).to_contain_text(HEIGHT)

    stranger = visit(page.url)
    expect(stranger.locator("#conversations")).to_contain_text("will appear here")
    expect(stranger.locator(".turn")).to_have_count(0)
    assert stranger.request.get(app.url + download).status == 404
    assert page.request.get(app.url + download).status == 200


def test_steps_show_live_and_stop_stops(app, visit, lighthouses):
    lighthouses.routes["/search"] = Reply({}, delay=600)
    page = visit(app.url)
    page.locator("#question textarea").fill(HEIGHT)
    page.locator("#ask").click()
    expect(page.locator("#live")).to_contain_text("Searching:")
    expect(page.locator(".welcome")).to_have_count(0)
    page.locator("#stop").click()
    expect(page.locator(".turn")).to_contain_text("Stopped.")

    page.get_by_text("New conversation").click()
    page.get_by_text("Total revenue by region").click()
    expect(page.locator(".turn .chart .bars .point")).to_have_count(4)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Delete Total revenue by region").click()
    expect(page.locator("#conversations .row")).to_have_count(1)
    expect(page.locator(".welcome")).to_be_visible()


def test_options_close_on_asking_and_name_what_still_applies(app, visit):
    page = visit(app.url)
    page.locator("#options > button").click()
    page.get_by_label("Quick", exact=True).check()
    expect(page.locator("#options > button")).to_contain_text("Options: quick")
    expect(page.get_by_label("Results from")).to_be_visible()
    ask(page, HEIGHT)
    expect(page.get_by_label("Results from")).to_be_hidden()
    page.locator("#options > button").click()
    page.get_by_label("Standard", exact=True).check()
    expect(page.locator("#options > button")).not_to_contain_text("quick")


def test_a_report_is_checked_from_the_first_screen_with_the_reasons_in_view(
    app, visit, lighthouses
):
    page = visit(app.url)
    starters = page.locator("#starters")
    starters.get_by_text("Check the citations in").click()
    starters.get_by_label("The report to check").fill(
        f"Skerry Point Lighthouse is 52 metres tall [1].\n\n[1] {lighthouses.url}/page/0"
    )
    starters.get_by_text("Check its citations").click()
    expect(page.locator(".verdict")).to_have_text("1 claim: 1 unsupported")
    expect(page.locator(".turn .warning")).to_contain_text("41")


def test_the_keyboard_keeps_its_place_and_stays_clear_of_the_ask_box(app, visit):
    page = visit(app.url, viewport={"width": 1100, "height": 600})
    page.locator("#starters").get_by_text("Total revenue by region").press("Enter")
    expect(page.locator(".turn")).to_be_focused()
    for _ in range(10):
        page.keyboard.press("Tab")
        if page.locator("#thread :is(button, summary):focus").count():
            box = page.locator(":focus").bounding_box()
            assert box["y"] + box["height"] <= page.locator("#composer").bounding_box()["y"]


def test_on_a_phone_the_sidebar_and_the_legend_make_way(app, visit):
    page = visit(app.url, viewport={"width": 390, "height": 780})
    page.get_by_text("Total revenue by region").click()
    expect(page.locator(".turn")).to_have_count(1)
    chart = ask(page, "monthly revenue by region").locator(".chart")
    legend, plot = (chart.locator(part).bounding_box() for part in (".legend", ".nsewdrag"))
    assert legend["y"] >= plot["y"] + plot["height"]

    for _ in range(2):
        page.locator("#side .toggle-button").click()
        expect(page.locator("#side.open")).to_have_count(1)
        page.get_by_text("New conversation").click()
        expect(page.locator("#side.open")).to_have_count(0)


def test_the_ask_box_completes_names_and_a_decline_offers_readings(app, visit, sales_csv):
    page = visit(app.url)
    page.locator("input[type=file]").set_input_files(sales_csv)
    expect(page.locator(".upload")).to_contain_text("6 rows")
    box = page.locator("#question textarea")
    box.press_sequentially("for my thesis, median rev")
    page.keyboard.press("Tab")
    box.press_sequentially("by region for ent")
    page.locator("#completions").get_by_text("Enterprise").click()
    expect(box).to_have_value("for my thesis, median revenue by region for Enterprise ")
    page.keyboard.press("Enter")

    turn = page.locator(".turn").last
    expect(turn.locator("select[name=aggregate]")).to_have_value("median")
    expect(turn.locator("input[name=filter_value]")).to_have_value("Enterprise")
    turn.get_by_text("Median revenue by region, where segment is Enterprise").click()
    expect(turn.locator("tbody tr").first).to_contain_text("1,200")


def test_on_a_phone_any_conversation_is_found_renamed_and_deleted(app, visit, sales_csv):
    for question in "revenue by region", "revenue by segment":
        research.ask(question, files=[sales_csv])
    page = visit(app.url, viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    page.locator("#side .toggle-button").tap()
    page.get_by_label("Search conversations").fill("north")
    expect(page.locator("#conversations .row")).to_have_count(1)
    expect(page.get_by_label("Rename revenue by region")).to_have_css("opacity", "1")
    page.once("dialog", lambda dialog: dialog.accept("Regions"))
    page.get_by_label("Rename revenue by region").tap()
    expect(page.locator("#conversations .name")).to_have_text(["Regions"])
    expect(page.locator("#side.open")).to_have_count(1)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Delete Regions").tap()
    expect(page.locator("#conversations")).to_contain_text("No conversation matches")
    page.get_by_label("Search conversations").fill("")
    page.get_by_role("button", name="revenue by segment", exact=True).tap()
    expect(page.locator("#side.open")).to_have_count(0)
    expect(page.locator(".turn")).to_contain_text("Enterprise")
