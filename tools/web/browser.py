"""Reads a page that needs JavaScript, in an installed Chromium."""

import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil

from tools.waiting import POLL_SECONDS, Deadline
from tools.web.fetch import MAX_PAGE_MB
from tools.web.guard import Guard
from tools.web.proxy import find_proxy
from tools.web.socks import GuardedProxy

PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
AT_ONCE = 2
SCRIPT_MILLISECONDS = 8000
"""Of the page's own clock, which runs ahead whenever no request is open."""
LOADING_MILLISECONDS = 15_000
NOBODY = 65534
OWN_ERROR_PAGE = (b'id="main-frame-error"', b'class="interstitial-wrapper"')
FLAGS = (
    "--headless",
    "--dump-dom",
    f"--virtual-time-budget={SCRIPT_MILLISECONDS}",
    f"--timeout={LOADING_MILLISECONDS}",
    # Nothing may go round the proxy: not loopback, not a name look-up, and not UDP.
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--blink-settings=imagesEnabled=false",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-gpu",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
)

_running = threading.Semaphore(AT_ONCE)


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def render_page(url: str, guard: Guard, user_agent: str, deadline: Deadline) -> bytes | None:
    """Its HTML once its scripts have run, or None. Raises `Late`."""
    if (program := find_browser()) is None or find_proxy(url):
        return None
    while not _running.acquire(timeout=deadline.timeout(POLL_SECONDS)):
        pass
    own = deadline.part()
    try:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            closing(GuardedProxy(guard, own)) as proxy,
        ):
            settings = {
                "proxy-server": proxy.url,
                "user-agent": user_agent,
                "user-data-dir": folder,
            }
            flags = [*FLAGS, *(f"--{name}={value}" for name, value in settings.items())]
            html = _run([program, *flags, "--", url], Path(folder), own)
    finally:
        own.end()
        _running.release()
    is_page = 0 < len(html) <= MAX_PAGE_MB * 2**20 and not any(it in html for it in OWN_ERROR_PAGE)
    return html if is_page else None


def _run(command: list[str], folder: Path, deadline: Deadline) -> bytes:
    """With none of our environment. Chromium's own sandbox stays on, which it refuses to root."""
    account: dict[str, Any] = {}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        os.chown(folder, NOBODY, NOBODY)
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    with tempfile.TemporaryFile() as output:
        try:
            browser = psutil.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=kept | dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(folder)),
                **account,
            )
        except OSError:
            return b""
        try:
            while browser.poll() is None:
                with suppress(psutil.TimeoutExpired):
                    browser.wait(deadline.timeout(POLL_SECONDS))
        finally:
            _kill(browser)
        output.seek(0)
        return output.read(MAX_PAGE_MB * 2**20 + 1)


def _kill(browser: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for process in (*browser.children(recursive=True), browser):
            with suppress(psutil.Error):
                process.kill()
        browser.wait(1)
