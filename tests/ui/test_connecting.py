"""Connecting a model on the page, in Chromium."""

from playwright.sync_api import expect

from harness.loopback import Reply
from harness.scripted_model import CHAT, completion, refusal


def test_a_local_server_is_tested_listed_and_remembered(app, visit, serve):
    listing = Reply({"data": [{"id": "small"}, {"id": "qwen-instruct"}, {"id": "nomic-embed"}]})
    server = serve({"/v1/models": listing, CHAT: refusal(401, "No")})
    page = visit(app.url)
    form = page.locator("#starters")
    form.get_by_text("Connect a model").click()
    form.get_by_label("Provider").select_option("LM Studio")
    form.get_by_label("Address").fill(server.url.removeprefix("http://"))
    form.get_by_text("Test and connect").click()
    expect(page.get_by_text("check the key that you entered")).to_be_visible()

    server.routes[CHAT] = completion("OK")
    form.get_by_text("Test and connect").click()
    expect(form).to_contain_text("The crew is working with qwen-instruct.")
    page.locator("#account").get_by_label("Model").select_option("small")
    page.get_by_text("Switch").click()
    expect(form).to_contain_text("The crew is working with small.")

    page.close()
    app.kill()
    app.start()
    page = visit(app.url)
    expect(page.locator("#starters")).to_contain_text("The crew is working with small.")
    page.get_by_text("Disconnect").click()
    expect(page.locator("#starters")).to_contain_text("No model is set")
