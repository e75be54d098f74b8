"""How long a person waits: for help, a cold answer, the page, its first progress, and a repeat."""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.practice import read_lines
from benchmarks.servers import fresh_home, lab_script, serving
from harness.app import App
from harness.client import Visitor
from research.examples import write_sales

REPEATS = 5
WARM_UP_SECONDS = 10
CITECREW = str(Path(sys.executable).with_name("citecrew"))
# Timed in the browser, from the click until the first step is on the page.
FIRST_PROGRESS = """() => new Promise((resolve) => {
  const started = performance.now();
  new MutationObserver(() => {
    if (document.querySelector("#live .working")) resolve((performance.now() - started) / 1000);
  }).observe(document.querySelector("#live"), {childList: true, subtree: true});
  document.querySelector("#ask").click();
})"""


def time_work(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s", flush=True)


def command(*arguments: object) -> float:
    words = [CITECREW, *map(str, arguments)]
    return time_work(lambda: subprocess.run(words, check=True, capture_output=True))


def page_ready(page: Page) -> tuple[float, App]:
    started, app = time.perf_counter(), App()
    page.goto(str(app.url))
    page.locator(".welcome").wait_for()
    return time.perf_counter() - started, app


def first_progress(page: Page, question: str) -> float:
    page.get_by_text("New conversation").click()
    page.locator(".welcome").wait_for()
    page.locator("#question textarea").fill(question)
    seconds: float = page.evaluate(FIRST_PROGRESS)
    page.locator(".turn").wait_for()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    options = parser.parse_args()
    folder = options.data / "hotpot"
    questions = [case["question"] for case in read_lines(folder / "questions.jsonl", REPEATS)]
    delays = ("--search-ms", 500, "--page-ms", 400)
    with (
        serving(lab_script(options, "practice_web.py"), folder / "pages.jsonl", *delays) as web,
        fresh_home(web) as home,
        sync_playwright() as playwright,
    ):
        show("citecrew --help", [command("--help") for _ in range(REPEATS)])
        asked = ("ask", "total revenue by region", "--file", write_sales(home))
        show("a table question from a cold command", [command(*asked) for _ in range(REPEATS)])

        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        seconds, app = page_ready(page)
        try:
            show("from `python app.py` to the page drawn", [seconds])
            time.sleep(WARM_UP_SECONDS)
            show("first progress on the page", [first_progress(page, q) for q in questions])
            visitor = Visitor(app.url)
            show("a repeated question", [time_work(partial(visitor.ask, q)) for q in questions])
        finally:
            app.kill()


if __name__ == "__main__":
    main()
