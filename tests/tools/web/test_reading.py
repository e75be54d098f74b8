import gzip
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from harness.loopback import Reply
from harness.small_web import article
from tests.support.pdf_files import pdf, text
from tools.context import RunContext
from tools.errors import Cancelled
from tools.waiting import Deadline
from tools.web import pages
from tools.web.fetch import MAX_PAGE_MB
from tools.web.pages import PER_HOST
from tools.web.records import Hit

HTML = {"Content-Type": "text/html"}
TOO_MUCH = b" " * (MAX_PAGE_MB * 2**20 + 1)
HUNG = Reply(delay=600)


def page(name="Otters", **options):
    return Reply(article(name, [f"{name} eat fish."]), **options)


def plain(body, **options):
    return Reply(body.encode(), headers={"Content-Type": "text/plain"}, **options)


def test_documents_keep_the_order_of_the_hits(serve, read):
    site = serve({"/a": page("Seals", delay=0.2), "/b": page()})
    reading = read(f"{site.url}/a", f"{site.url}/b", f"{site.url}/b#top")
    assert [document.title for document in reading.documents] == ["Seals", "Otters"]
    assert reading.skipped == []


@pytest.mark.parametrize(
    "reply",
    [
        Reply(pdf(text("Café prices rose."))),
        Reply(pdf(text("Café prices rose.")), headers=HTML),
        plain("Café prices rose."),
        Reply(b"<p>Caf\xe9 prices rose.", headers={"Content-Type": "text/html; charset=latin-1"}),
        Reply(b"<meta charset=utf-8><!-- \xff --><p>Caf\xc3\xa9 prices rose.", headers=HTML),
        Reply(b"<meta charset=windows-1252><p>Caf\xe9 prices rose.", headers=HTML),
        Reply(
            gzip.compress("<p>Café prices rose.".encode()),
            headers=HTML | {"Content-Encoding": "gzip"},
        ),
    ],
)
def test_pdf_text_and_html_are_read_as_they_are_served(serve, read, reply):
    assert read(serve({"/": reply}).url).documents[0].text == "Café prices rose."


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=404), "does not exist"),
        (Reply(status=429), "limiting requests"),
        (Reply(status=500), "HTTP 500"),
        (Reply(""), "is empty"),
        (Reply(b"x", headers={"Content-Type": "video/mp4"}), "not a page"),
        (Reply(b"%PDF-1.4 no more"), "damaged"),
        (Reply(TOO_MUCH, headers=HTML), "larger than"),
        (Reply(gzip.compress(TOO_MUCH), headers=HTML | {"Content-Encoding": "gzip"}), "larger"),
        (Reply("<p>Half", headers={"Content-Length": 500}), "cut off"),
        (Reply(status=302, headers={"Location": "/"}), "redirects more than"),
        (Reply("<h1>Just a moment...</h1><p>Verifying you are human.</p>"), "check for robots"),
        (Reply("<p>We use cookies to improve our services.</p><p>Accept all</p>"), "cookie"),
        (Reply("<p>Please enable JavaScript to view this site.</p>"), "JavaScript"),
        (Reply("<p>Subscribe to continue reading this story.</p>"), "paywall"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_evidence_is_skipped_with_the_reason(serve, read, reply, reason):
    (skipped,) = read(serve({"/": reply}).url).skipped
    assert skipped.cause == "unreadable"
    assert reason in skipped.reason


def test_a_short_page_beside_a_cookie_banner_is_read(serve, read):
    paragraphs = ["Sea otters hold hands as they sleep, so as not to drift.", "We use cookies."]
    assert read(serve({"/": Reply(article("Otters", paragraphs))}).url).documents


def test_a_copy_of_a_page_is_a_duplicate(serve, read):
    first, second = serve({"/": page()}), serve({"/": page()})
    (skipped,) = read(first.url, second.url).skipped
    assert (skipped.url, skipped.cause) == (second.url, "duplicate")


def test_a_redirect_is_followed_with_its_cookie(serve, read):
    site = serve(
        {
            "/": Reply(status=302, headers={"Location": "/home", "Set-Cookie": "seen=1"}),
            "/home": lambda call: page() if call.headers["Cookie"] else Reply(status=403),
        }
    )
    assert read(site.url).documents[0].url == f"{site.url}/home"


def test_robots_txt_is_asked_for_once_and_obeyed_after_redirects(serve, read):
    site = serve(
        {
            "/robots.txt": plain("User-agent: *\nDisallow: /private*"),
            "/open": page(),
            "/moved": Reply(status=301, headers={"Location": "/private/b"}),
        }
    )
    reading = read(*(site.url + path for path in ("/open", "/private/a", "/moved")))
    assert ["robots.txt" in skipped.reason for skipped in reading.skipped] == [True, True]
    assert sorted(call.path for call in site.calls) == ["/moved", "/open", "/robots.txt"]


def test_a_site_whose_robots_txt_fails_is_left_alone(serve, read):
    site = serve({"/robots.txt": Reply(status=503), "/": page()})
    assert read(site.url).skipped
    assert not site.calls_to("/")


def test_a_crawl_delay_is_kept(serve, read):
    rules = plain("User-agent: citecrew\nCrawl-delay: 50")
    site = serve({"/robots.txt": rules, "/a": page("Seals"), "/b": page()})
    reading = read(f"{site.url}/a", f"{site.url}/b")
    assert (len(reading.documents), reading.skipped[0].cause) == (1, "slow")


def test_a_site_that_asks_for_a_rest_gets_one(serve, make_web, read):
    site, web = serve({"/a": Reply(status=429, headers={"Retry-After": 300})}), make_web()
    read(f"{site.url}/a", web=web)
    assert "pause" in read(f"{site.url}/b", web=web).skipped[0].reason
    assert not site.calls_to("/b")


def test_one_host_is_read_a_few_pages_at_a_time(serve, read):
    together, room = threading.Barrier(PER_HOST, timeout=15), threading.Semaphore(PER_HOST)

    def counted(call):
        if not room.acquire(blocking=False):
            return Reply(status=429)
        together.wait()
        room.release()
        return page(call.path)

    site = serve({f"/{n}": counted for n in range(2 * PER_HOST)})
    assert len(read(*(site.url + path for path in site.routes)).documents) == 2 * PER_HOST


def test_hung_pages_are_slow_and_starve_nobody(serve, make_web, read):
    site, web = serve({f"/{n}": HUNG for n in range(60)}), make_web()
    reading = read(*(site.url + path for path in site.routes), web=web, seconds=0.4)
    assert [skipped.cause for skipped in reading.skipped] == ["slow"] * 60
    site.routes["/good"] = page()
    assert read(f"{site.url}/good", web=web).documents


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_dripping_reply_is_hung_up_on_at_the_deadline(serve, read, start):
    hung_up = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as server:

        def drip():
            with server.accept()[0] as connection, suppress(OSError):
                connection.sendall(start)
                while not hung_up.wait(0.02):
                    connection.sendall(b"a")
            hung_up.set()

        threading.Thread(target=drip, daemon=True).start()
        reading = read(f"http://127.0.0.1:{server.getsockname()[1]}/", seconds=1)
        assert reading.skipped[0].cause == "slow"
        assert hung_up.wait(30)


def test_stop_ends_a_reading(serve, read):
    run = RunContext()
    site = serve({"/": lambda call: run.stop.set() or HUNG})
    with pytest.raises(Cancelled):
        read(site.url, run=run, seconds=600)


def test_a_hung_lookup_does_not_keep_the_process_alive():
    code = """
import pathlib, time
from tools.context import RunContext
from tools.web.client import Hit, Web, WebSettings
web = Web(WebSettings(pathlib.Path("cache")), resolver=lambda host, port: time.sleep(600))
print(web.read([Hit(url="http://site.test/", title="")], RunContext(), 0.2).skipped[0].cause)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=90) == "slow\n"


def test_a_page_is_cached_until_it_is_too_old_or_refreshed(serve, make_web, read):
    site = serve({"/": page()})
    assert read(site.url) == read(site.url)
    assert len(site.calls_to("/")) == 1
    read(site.url, run=RunContext(refresh=True))
    make_web().read([Hit(url=site.url, title="", max_age=0)], RunContext(), 20)
    assert len(site.calls_to("/")) == 3


@pytest.fixture
def firecrawl(serve, make_web):
    """A client for which site.test looks public. Only its loopback address is ever dialled."""
    page = {"markdown": "Otters eat **fish**.", "metadata": {"title": "Otters", "statusCode": 200}}
    service = serve({"/v2/scrape": Reply({"success": True, "data": page})})
    names = {"site.test": lambda port: ["93.184.216.34" if port == 443 else "127.0.0.1"]}
    return service, make_web(names, keys={"firecrawl": "k"}, endpoints={"firecrawl": service.url})


@pytest.mark.parametrize("reply", [Reply(status=403), Reply("<div id=app></div>")])
def test_firecrawl_reads_what_a_plain_request_cannot(serve, read, firecrawl, reply):
    service, web = firecrawl
    url = serve({"/": reply}).url.replace("127.0.0.1", "site.test")
    assert read(url, web=web).documents[0].text == "Otters eat fish."
    assert service.calls[0].json()["url"] == url
    assert service.calls[0].headers["Authorization"] == "Bearer k"


def test_firecrawl_is_not_given_private_or_forbidden_pages(serve, read, firecrawl):
    service, web = firecrawl
    private = serve({"/": Reply(status=403)})
    forbidden = serve({"/robots.txt": plain("User-agent: *\nDisallow: /")})
    assert (
        len(read(private.url, forbidden.url.replace("127.0.0.1", "site.test"), web=web).skipped)
        == 2
    )
    assert service.calls == []


def test_firecrawl_without_credit_is_rested_and_the_first_reason_stands(serve, read, firecrawl):
    service, web = firecrawl
    service.routes["/v2/scrape"] = Reply({"success": False}, 402)
    url = serve({"/": Reply(status=403)}).url.replace("127.0.0.1", "site.test")
    assert all("HTTP 403" in read(url, web=web).skipped[0].reason for _ in range(2))
    assert len(service.calls) == 1


def test_in_a_hurry_a_straggler_is_left_long_before_the_deadline(serve, make_web):
    site = serve({f"/{name}": page(name) for name in ("Seals", "Otters", "Gulls")} | {"/x": HUNG})
    hits = [Hit(url=site.url + path, title="") for path in site.routes]
    reading = make_web().read(hits, RunContext(), seconds=3600, hurry=True)
    assert len(reading.documents) == 3
    assert make_web().read(hits, RunContext(), 3600, hurry=True).skipped == reading.skipped
    assert len(site.calls_to("/x")) == 1
    assert [source.cause for source in reading.skipped] == ["slow"]


def test_a_page_that_has_arrived_is_not_lost_to_slow_parsing(serve, make_web, monkeypatch):
    site = serve({f"/{name}": page(name) for name in ("Seals", "Otters", "Gulls")} | {"/x": HUNG})
    hung_up = threading.Event()
    end, parse = Deadline.end, pages.read_bytes

    def parse_after_hanging_up(body, *arguments):
        assert b"Otters" not in body or hung_up.wait(60)
        return parse(body, *arguments)

    monkeypatch.setattr(Deadline, "end", lambda self: (end(self), hung_up.set()))
    monkeypatch.setattr(pages, "read_bytes", parse_after_hanging_up)
    hits = [Hit(url=site.url + path, title="") for path in site.routes]
    reading = make_web().read(hits, RunContext(), seconds=3600, hurry=True)
    assert [document.title for document in reading.documents] == ["Seals", "Otters", "Gulls"]
