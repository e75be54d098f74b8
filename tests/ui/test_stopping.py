"""The server stops quietly, whatever is open."""

import signal

import pytest
from playwright.sync_api import expect

from harness.app import App
from harness.loopback import Reply
from harness.scripted_crew import HEIGHT


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 0)])
def test_stopping_in_the_middle_of_an_answer_prints_nothing(launch, visit, lighthouses, sent, code):
    app = launch(App)
    lighthouses.routes["/search"] = Reply({}, delay=600)
    page = visit(app.url)
    page.locator("#question textarea").fill(HEIGHT)
    page.locator("#ask").click()
    expect(page.locator("#live")).to_contain_text("Searching:")
    app.process.send_signal(sent)
    assert app.process.wait(120) == code
    assert [line for line in app.errors if "Error" in line or "ERROR" in line] == []
