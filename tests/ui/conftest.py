import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.app import App
from tests.support.forked_app import CAN_FORK, ForkedApp, start_fork_server

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def quickest_app():
    if not CAN_FORK:
        return App
    start_fork_server()
    return ForkedApp


@pytest.fixture
def launch(monkeypatch, quickest_app):
    """Starts the app, or a worker, with further settings."""
    started = []

    def start(kind=quickest_app, **settings):
        monkeypatch.setenv("GRADIO_SERVER_NAME", "127.0.0.1")
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        started.append(kind())
        return started[-1]

    yield start
    for process in started:
        process.kill()
    errors = "".join(line for process in started for line in process.errors)
    assert "Traceback" not in errors, errors


@pytest.fixture
def app(lighthouses, launch):
    return launch()


@pytest.fixture
def visit():
    """Opens an address in a browser of its own, with its own cookies."""
    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        faults = []

        def open_page(url, ready="#thread section", **options):
            page = browser.new_context(**options).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", faults.append)
            page.goto(url)
            expect(page.locator(ready).first).to_be_visible()
            return page

        yield open_page
        browser.close()
        assert faults == []
