from playwright.sync_api import expect

from harness.generated_sales import noise, with_dominant_segment


def test_one_click_on_an_upload_gives_the_executive_report(app, visit, tmp_path):
    with_dominant_segment(noise(rows=400)).to_csv(tmp_path / "sales.csv", index=False)
    page = visit(app.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "sales.csv")
    button = page.get_by_role("button", name="Executive report")
    assert button.bounding_box()["y"] < page.locator("#composer").bounding_box()["y"]
    button.click()
    turn = page.locator(".turn").last
    expect(turn).to_contain_text("North leads in total revenue")
    expect(turn.locator(".chart:has-text('Share of') .bars .point")).to_have_count(5)


def test_what_a_table_means_can_be_changed_and_questions_follow_it(app, visit, tmp_path):
    (tmp_path / "medals.csv").write_text("land,gold,silver\nPeru,3,1\nChad,5,2\nAll lands,9,3\n")
    page = visit(app.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "medals.csv")
    expect(page.locator(".kpis")).to_contain_text("Average gold")
    page.get_by_text("Change what it means").click()
    page.get_by_label("How to sum up gold").select_option("sum")
    page.get_by_label("Leave out where land is").fill("All lands")
    page.get_by_label("Your own terms").fill("haul = gold + silver")
    page.get_by_role("button", name="Read it again").click()
    expect(page.locator(".kpi", has_text="Total gold")).to_contain_text("8")
    page.locator("#composer textarea").fill("total haul")
    page.keyboard.press("Enter")
    expect(page.locator(".turn").last).to_contain_text("is 11")
