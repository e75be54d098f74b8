import gc
import os
import shutil
import sys
from functools import partial

import pytest
from dbos import run_dbos_database_migrations
from hypothesis import settings

from harness.loopback import Site
from harness.scripted_crew import scripted_crew
from harness.small_web import small_web
from research import services
from research.home import create_private_file
from research.running import durability
from research.settings import Settings
from research.store.database import sqlite_engine

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SETTING_PREFIXES = (
    "CITECREW_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "OLLAMA_", "SEARXNG_",
    "BRAVE_", "TAVILY_", "SERPER_", "FIRECRAWL_", "COINGECKO_", "SPACE_", "HF_TOKEN",
)  # fmt: skip


def pytest_configure():
    # Each process that a test starts would otherwise compile the whole project again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # Workers already fill the cores, and BLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000, 20, 20)


def pytest_collection_finish():
    """The libraries are millions of lasting objects, which Python would keep rescanning."""
    gc.freeze()


@pytest.fixture(scope="session")
def sandbox():
    """The one that runs use, so that its parent starts once."""
    return services.sandbox(Settings.model_construct())


@pytest.fixture(scope="session", autouse=True)
def _copy_empty_steps(tmp_path_factory):
    """DBOS makes its tables by dozens of migrations, so later stores copy the first's result."""
    empty = tmp_path_factory.mktemp("steps") / "steps.sqlite"

    def open_copy(path):
        if not empty.exists():
            run_dbos_database_migrations(f"sqlite:///{empty}")
        if not path.exists():
            shutil.copyfile(empty, create_private_file(path))
        return sqlite_engine(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(durability, "sqlite_engine", open_copy)
        yield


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
