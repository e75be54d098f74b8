import pytest

from harness.small_web import small_web
from research.examples import write_sales
from tests.support.margins import PAGES


@pytest.fixture
def web(serve, monkeypatch):
    site = small_web(serve, PAGES)
    site.searched = lambda: [call.query["q"] for call in site.calls_to("/search")]
    monkeypatch.setenv("SEARXNG_URL", site.url)
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.0/8")
    return site


@pytest.fixture
def sales(tmp_path):
    return write_sales(tmp_path)
