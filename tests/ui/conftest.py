import os
import shutil
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.app import App
from tests.support.forked_app import CAN_FORK, ForkedApp, start_fork_server

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# With no graphics card, it would emulate one.
QUIET += ["--disable-gpu"]
# For each window Chromium would draw the menus of its own address bar, as pages.
QUIET += ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"]

_running = ExitStack()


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


@cache
def start_browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    playwright = _running.enter_context(sync_playwright())
    return _running.enter_context(playwright.chromium.launch(executable_path=chromium, args=QUIET))


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(nextitem):
    """Playwright keeps an event loop in this thread, which a test with no page must not meet."""
    if "visit" not in getattr(nextitem, "fixturenames", ()):
        start_browser.cache_clear()
        _running.close()


@pytest.fixture
def visit():
    """Opens an address in a window of its own, with its own cookies and storage."""
    browser, faults = start_browser(), []

    def open_page(url, ready="#thread section", **options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.goto(url)
        expect(page.locator(ready).first).to_be_visible()
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def pytest_collection_modifyitems(items):
    """Tests with a page come last and together, so that they share a browser."""
    items.sort(key=lambda item: "visit" in item.fixturenames)
