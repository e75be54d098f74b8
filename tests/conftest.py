import os

import pytest
from hypothesis import settings

from tests.support.loopback import Site

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SETTING_PREFIXES = (
    "CITECREW_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "OLLAMA_", "SEARXNG_",
    "BRAVE_", "TAVILY_", "SERPER_", "FIRECRAWL_", "COINGECKO_", "SPACE_",
)  # fmt: skip


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the developer's data folder, keys and `.env`, and off the web."""
    for name in [name for name in os.environ if name.startswith(SETTING_PREFIXES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CITECREW_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CITECREW_SOURCES", "searxng")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def serve():
    """Start loopback sites that close with the test."""
    sites = []

    def start(routes=None, host="127.0.0.1"):
        sites.append(Site(routes, host))
        return sites[-1]

    yield start
    for site in sites:
        site.close()
