"""A link to a file, as a source."""

import pytest

import research
from harness.loopback import Reply
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError
from tools.tables.options import ReadOptions
from tools.web.linked_file import locate_file

SHEETS = "https://docs.google.com/spreadsheets/d"


def as_file(text, kind="text/csv", **headers):
    return Reply(text.encode(), headers={"Content-Type": kind, **headers})


@pytest.fixture
def site(serve, monkeypatch):
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.1")
    reply = [as_file("region,revenue\nNorth,10\nSouth,4\n")]
    site = serve({"/data/sales": lambda request: reply[0]})
    site.reply, site.link = reply, f"{site.url}/data/sales"
    return site


def test_a_link_is_read_where_a_path_is(site):
    report = research.ask("total revenue", files=[site.link])
    assert (report.evidence[0].rows, report.tables) == ([[14]], ["sales.csv"])
    assert research.profile(site.link)["tables"][0]["rows"] == 2


def test_it_is_fetched_again_with_the_persons_corrections(site):
    workspace = Workspace(load_settings())
    conversation = workspace.new_conversation()
    workspace.connect(conversation, site.link)
    first = workspace.reread(conversation, "sales.csv", "sales", ReadOptions(row_is="shop"))
    assert workspace.fetch_again(conversation, "sales.csv") == first
    site.reply[0] = as_file("region,revenue\nNorth,10\nSouth,4\nWest,1\n")
    [table] = workspace.fetch_again(conversation, "sales.csv").tables
    assert (table.variable, table.rows, table.row_is) == ("sales", 3, "shop")
    site.reply[0] = as_file("<p>Sign in</p>", "text/html")
    with pytest.raises(CitecrewError, match="leads to a web page"):
        workspace.fetch_again(conversation, "sales.csv")
    assert workspace.uploads(conversation)[0].tables == [table]


def test_its_name_cannot_be_a_path(site):
    named = {"Content-Disposition": 'attachment; filename="../../q3.csv"'}
    site.reply[0] = as_file("a,b\n1,2\n", **named)
    assert research.profile(site.link)["tables"][0]["source"] == "q3.csv"


def test_the_address_guard_and_the_size_limit_hold(site, monkeypatch):
    monkeypatch.setenv("CITECREW_UPLOAD_MB", "1")
    site.reply[0] = as_file("1,2\n" * 300_000)
    assert "limit of 1 MB" in research.ask("total", files=[site.link]).message
    monkeypatch.delenv("CITECREW_ALLOW_HOSTS")
    assert "not public" in research.ask("total", files=[site.link]).message


@pytest.mark.parametrize(
    ("link", "file"),
    [
        ("/1aB-c/edit?usp=sharing#gid=42", "/1aB-c/export?format=xlsx&gid=42"),
        ("/e/2PACX-1v/pubhtml", "/e/2PACX-1v/pub?output=xlsx"),
        ("/e/2PACX-1v/pub?output=csv", "/e/2PACX-1v/pub?output=csv"),
    ],
)
def test_a_google_sheets_link_leads_to_its_cells(link, file):
    assert locate_file(SHEETS + link) == SHEETS + file
