import os
from functools import partial

import pytest
from hypothesis import settings

from harness.loopback import Site
from harness.scripted_crew import scripted_crew
from harness.small_web import small_web

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SETTING_PREFIXES = (
    "CITECREW_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "OLLAMA_", "SEARXNG_",
    "BRAVE_", "TAVILY_", "SERPER_", "FIRECRAWL_", "COINGECKO_", "SPACE_", "HF_TOKEN",
)  # fmt: skip


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the developer's data folder, keys and `.env`, and off the web."""
    for name in [name for name in os.environ if name.startswith(SETTING_PREFIXES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CITECREW_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CITECREW_SOURCES", "searxng")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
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


LIGHTHOUSES = {
    "Skerry Point Lighthouse": [
        "Skerry Point Lighthouse stands on a granite reef off the northern coast. "
        "Skerry Point Lighthouse is 41 metres tall and was first lit in 1874.",
        "Its lamp was converted to electricity in 1931, and the last keeper left in 1988.",
    ],
    "Gull Rock Lighthouse": [
        "Gull Rock Lighthouse guards the southern approach to the harbour. "
        "Gull Rock Lighthouse is 23 metres tall and was first lit in 1902.",
        "The tower is painted with red and white bands, and is open to visitors in summer.",
    ],
}


@pytest.fixture
def lighthouses(serve, monkeypatch):
    """A small web, set as the only search source."""
    site = small_web(serve, LIGHTHOUSES)
    monkeypatch.setenv("SEARXNG_URL", site.url)
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.0/8")
    return site


@pytest.fixture
def sales_csv(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text(
        "region,segment,revenue\n"
        "North,Enterprise,1200\nNorth,Retail,300\nSouth,Enterprise,700\n"
        "South,Retail,150\nWest,Enterprise,90\nWest,Retail,400\n"
    )
    return path


@pytest.fixture
def crew(serve, monkeypatch):
    """Call it with a reply for each task, to set a scripted model."""
    return partial(scripted_crew, serve, monkeypatch)
