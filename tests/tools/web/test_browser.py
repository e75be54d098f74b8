"""Pages that need JavaScript."""

import pytest

from harness.loopback import Reply
from harness.small_web import article
from tools.web import browser

pytestmark = pytest.mark.skipif(not browser.find_browser(), reason="Chromium is not installed")

FACT = "The new bridge is 2,160 metres long, and carried its first train in the spring of 2031."
SHELL = """<!doctype html><title>Bridges</title><body>{notice}<div id="app"></div>
<script>{script}</script></body>"""
FILL = """fetch("/facts").then((reply) => reply.json()).then((facts) => {
  app.innerHTML = `<article><h1>The bridge</h1><p>${facts.text}</p></article>`; });"""


def shell(script, notice=""):
    return Reply(SHELL.format(script=script, notice=notice))


@pytest.mark.parametrize("notice", ["", "<p>Please enable JavaScript to see this site.</p>"])
def test_a_page_is_read_once_its_scripts_have_filled_it(serve, read, notice):
    removal = 'document.querySelector("p")?.remove();'
    site = serve({"/": shell(removal + FILL, notice), "/facts": Reply({"text": FACT})})
    [document] = read(site.url + "/", seconds=60).documents
    assert FACT in document.text
    assert site.calls_to("/facts")[0].headers["User-Agent"].startswith("Citecrew")


def test_every_request_of_the_page_is_held_to_the_guard(serve, read, make_web):
    private = serve({"/secret": Reply("The private page.")}, host="127.0.0.2")
    port = private.url.rpartition(":")[2]
    tries = f"""
      for (const site of ["{private.url}", "http://intranet.example:{port}"]) {{
        fetch(site + "/secret", {{mode: "no-cors"}});
        navigator.sendBeacon(site + "/secret");
        new WebSocket(site.replace("http", "ws") + "/secret");
        for (const tag of ["iframe", "script"])
          document.head.appendChild(document.createElement(tag)).src = site + "/secret";
      }}
      fetch("/away", {{mode: "no-cors"}});"""
    away = Reply("", 302, {"Location": private.url + "/secret"})
    routes = {"/": shell(tries + FILL), "/facts": Reply({"text": FACT}), "/away": away}
    site = serve(routes | {"/leaves": shell(f'location = "{private.url}/secret"')})
    web = make_web({"intranet.example": ["127.0.0.2"]}, allow_hosts=("127.0.0.1",))

    assert FACT in read(site.url + "/", web=web, seconds=60).documents[0].text
    left = read(site.url + "/leaves", web=web, seconds=60)
    assert not [it for it in left.documents if it.text != "Bridges"]
    assert (len(site.calls_to("/away")), private.calls) == (1, [])


def test_a_page_with_text_or_a_refusal_starts_no_browser(serve, read):
    page = article("Bridge", [FACT, FACT[::-1]]) + f"<script>{FILL}</script>"
    site = serve({"/": Reply(page), "/no": Reply(shell(FILL).body, 403)})
    assert len(read(site.url + "/", site.url + "/no").documents) == 1
    assert site.calls_to("/facts") == []


def test_a_script_that_never_ends_is_given_up_on(serve, read):
    site = serve({"/": shell("while (true);")})
    assert [it.cause for it in read(site.url + "/", seconds=2).skipped] == ["slow"]
