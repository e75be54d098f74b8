"""How long until a clear message, when every search or every page fails? The target is 20 s."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.practice import Asker, local_settings
from harness.loopback import Reply, Site

PAGES = 10
HANGS = Reply("Too late.", delay=120)
CASES = {
    "every search throttled": (Reply("Slow down.", 429), None),
    "every search hangs": (HANGS, None),
    "every page refused": (None, Reply("Forbidden.", 403)),
    "every page hangs": (None, HANGS),
}


def measure(name: str, search: Reply | None, page: Reply | None) -> None:
    site = Site({f"/page/{n}": page for n in range(PAGES)})
    results = [{"url": f"{site.url}/page/{n}", "title": f"Page {n}"} for n in range(PAGES)]
    site.routes["/search"] = search or Reply({"results": results})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        started = time.monotonic()
        draft = Asker(local_settings(Path(folder), site.url))("Who designed the Forth Bridge?")
        print(f"{name}: {draft.status} in {time.monotonic() - started:.1f} s: {draft.message}")
    site.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="accepted like the other benchmarks; no data is needed")
    parser.parse_args()
    for name, (search, page) in CASES.items():
        measure(name, search, page)


if __name__ == "__main__":
    main()
