import socket

import pytest

from tools.context import RunContext
from tools.web.client import Web
from tools.web.records import Hit, Query
from tools.web.settings import WebSettings


@pytest.fixture
def make_web(tmp_path):
    """A client that knows no source but SearXNG and no name but those in `names`."""

    def make(names=None, **settings):
        def resolver(host, port):
            found = (names or {}).get(host, [host] if host.startswith("127.") else [])
            if not found:
                raise socket.gaierror("unknown name")
            return found(port) if callable(found) else found

        defaults = {"sources": ("searxng",), "allow_hosts": ("127.0.0.0/8",)}
        return Web(WebSettings(tmp_path / "cache", **defaults | settings), resolver)

    return make


@pytest.fixture
def read(make_web):
    def read(*urls, web=None, seconds=20, run=None):
        hits = [Hit(url=url, title="") for url in urls]
        return (web or make_web()).read(hits, run or RunContext(), seconds)

    return read


@pytest.fixture
def search():
    def search(web, text="tallest tower", run=None, **options):
        return web.search(Query(text=text, **options), run or RunContext())

    return search
