from playwright.sync_api import expect

from benchmarks.report_data import noise, with_dominant_segment


def test_one_click_on_an_upload_gives_the_executive_report(app, visit, tmp_path):
    with_dominant_segment(noise(rows=400)).to_csv(tmp_path / "sales.csv", index=False)
    page = visit(app.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "sales.csv")
    button = page.get_by_role("button", name="Executive report")
    assert button.bounding_box()["y"] < page.locator("#composer").bounding_box()["y"]
    button.click()
    turn = page.locator(".turn").last
    expect(turn).to_contain_text("Total revenue is concentrated in North")
    expect(turn.locator(".chart .bars .point")).to_have_count(5)
