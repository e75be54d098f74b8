"""Whole runs on a connected database."""

import json
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

import research
from agents.databases import rerun_query
from agents.request import Request
from agents.run import Run
from harness.databases import KINDS, list_writes, scratch_database
from harness.scripted_crew import call, plan, step
from research import connections
from research.services import Services
from research.settings import load_settings
from research.workspace import Workspace
from tools.databases import profile
from tools.errors import CitecrewError

BY_REGION = "SELECT region, SUM(revenue) AS revenue FROM orders GROUP BY region ORDER BY 2 DESC"
QUERIES = {
    "understand": plan(step("data", "Total revenue by region")),
    "code": call(
        "run_sql", sql=BY_REGION, title="Revenue by region", variable="totals", final=True
    ),
    "write": "North has {the most|C1.B1 == max(C1.B)} revenue, {1,500|C1.B1}.\n\n[table C1]",
}
CHART = "result = totals.assign(share=totals.revenue / totals.revenue.sum())"


@pytest.fixture
def shop(request, tmp_path):
    with scratch_database(getattr(request, "param", "sqlite"), tmp_path) as database:
        yield database


def on(*kinds):
    return pytest.mark.parametrize("shop", kinds, indirect=True)


@on(*KINDS)
def test_a_question_is_answered_in_the_database_with_no_model(shop):
    report = research.ask("total revenue by segment", databases=[shop.address])
    code, sql = report.to_dict()["evidence"]
    assert code["rows"] == [["Enterprise", 1900], ["Retail", 450.5]]
    assert "LEFT JOIN" in sql["code"]
    assert report.tables == [sql["database"]]
    shop.execute("INSERT INTO orders VALUES (5, 2, 'West', 49.5, '2025-04-30')")
    again = research.ask("and by region", conversation=report.conversation)
    assert ["West", 49.5] in again.evidence[-1].rows


def test_last_month_counts_from_the_latest_date_and_not_the_samples(shop, monkeypatch, tmp_path):
    rows = shop.execute("SELECT ordered, revenue FROM orders")
    (file := tmp_path / "orders.csv").write_text(
        "ordered,revenue\n" + "".join(f"{day},{revenue}\n" for day, revenue in rows)
    )
    monkeypatch.setattr(profile, "SAMPLE_ROWS", 2)
    ours = research.ask("total revenue last month", databases=[shop.address])
    theirs = research.ask("total revenue last month", files=[file])
    assert ours.evidence[-1].rows == theirs.evidence[-1].rows == [[150.5]]
    march = research.ask("total revenue in March 2025", databases=[shop.address])
    assert march.evidence[-1].rows == [[150.5]]
    south = research.ask("total revenue in South", databases=[shop.address])
    assert "may hold others" in south.notices[0]
    notes = research.profile(database=shop.address)["tables"][0]["notes"]
    assert notes[0].startswith("This profile is of a sample")


def test_code_never_gets_the_stored_sample(shop):
    workspace = Workspace(load_settings())
    conversation = workspace.new_conversation()
    request = Request(question="Run", code="result = orders.revenue.sum()")
    report = workspace.wait(workspace.ask(conversation, request, sources=[shop.address]))
    assert "query it with SQL" in report.message
    report = workspace.wait(workspace.ask(conversation, Request(question="Run", code=BY_REGION)))
    assert report.evidence[0].rows == [["North", 1500], ["South", 850.5]]


def test_the_crew_cites_sql_and_computes_on_its_result(shop, crew, tmp_path):
    querying = call("run_sql", sql=BY_REGION, title="Revenue by region", variable="totals")
    site = crew(
        understand=QUERIES["understand"],
        code=[querying, call("run_code", code=CHART, title="Shares", final=True)],
        write="North has {1,500|C2.B1}.\n\n[table C2]",
    )
    report = research.ask("Revenue by region?", databases=[shop.address])
    sql, code = report.evidence
    assert (report.status, code.builds_on, code.typed) == ("answered", [sql.key], [])
    assert "refers to customers" in site.asked["code"][0].text

    for ending in ("md", "html", "pdf", "docx", "xlsx", "ipynb", "zip"):
        research.export(report, tmp_path / f"report.{ending}")
    assert "```sql\nSELECT" in (tmp_path / "report.md").read_text()
    NotebookClient(nbformat.read(tmp_path / "report.ipynb", 4)).execute()
    assert "code/1-2.sql" in zipfile.ZipFile(tmp_path / "report.zip").namelist()
    checks = research.replay(tmp_path / "report.zip").checks
    outcomes = {it.subject: it.outcome for it in checks if it.kind == "computation"}
    assert outcomes == {"Shares": "same", "Revenue by region": "skipped"}
    assert not any(it.outcome == "differs" for it in checks)


def test_a_stored_query_runs_again_and_code_builds_on_it(shop, crew):
    crew(**QUERIES)
    report = research.ask("Revenue by region?", databases=[shop.address])
    settings, [stored] = load_settings(), report.evidence
    folder = Workspace(settings).folder(report.conversation)
    run = Run("again", Request(question="Update"), Services(settings), folder)
    assert rerun_query(run, stored).key == stored.key
    shop.execute("UPDATE orders SET revenue = 1300 WHERE id = 1")
    session = run.sandbox.session(folder, [])
    fresh = rerun_query(run, stored, session)
    later = session.run("result = totals.revenue.max()", run.context, title="Most")
    assert (later.rows, later.builds_on) == ([[1600]], [fresh.key])


def test_a_figure_typed_into_sql_is_not_taken_for_data(shop, crew):
    sql = "SELECT region, 9999 AS revenue, COUNT(*) AS orders FROM orders GROUP BY region"
    crew(**QUERIES | {"code": [call("run_sql", sql=sql, title="Revenue"), "Use [C1]."]})
    report = research.ask("Revenue by region?", databases=[shop.address])
    assert report.evidence[0].typed == [(0, 1), (1, 1)]


@on(*KINDS)
def test_a_models_write_is_refused(shop, crew, tmp_path):
    writes = [call("run_sql", sql=it, title="") for it in list_writes(shop.kind, tmp_path)[:2]]
    site = crew(**QUERIES | {"code": [*writes, QUERIES["code"]]})
    report = research.ask("Revenue by region?", databases=[shop.address])
    assert "Only reading is possible" in site.asked["code"][1].last
    assert report.evidence[0].rows[0] == ["North", 1500]


def test_a_large_schema_is_searched_and_not_pasted(shop, crew, monkeypatch):
    monkeypatch.setattr(profile, "MOST_PROFILED", 2)
    shop.execute(*(f"CREATE TABLE log_{n} (id INTEGER)" for n in range(40)))
    shop.execute("CREATE TABLE zz_returns (order_id INTEGER, refundAmount REAL)")
    site = crew(**QUERIES | {"code": [call("find_tables", words="refunds"), QUERIES["code"]]})
    research.ask("Revenue by region?", databases=[shop.address])
    assert "zz_returns" not in site.asked["code"][0].text
    assert site.asked["code"][1].last.startswith("- zz_returns: 'order_id' INTEGER, 'refundAmount'")


@on("postgresql")
def test_values_are_withheld_even_in_an_error(shop, crew, monkeypatch):
    monkeypatch.setenv("CITECREW_SHARE_VALUES", "false")
    failing = call("run_sql", sql="SELECT CAST(region AS INTEGER) FROM orders", title="")
    site = crew(**QUERIES | {"code": [failing, QUERIES["code"]], "write": "[table C1]"})
    report = research.ask("Revenue by region?", databases=[shop.address])
    assert "InvalidTextRepresentation" in site.asked["code"][1].last
    assert report.evidence[0].rows[0] == ["North", 1500]
    assert not any(value in it for it in site.prompts for value in ("North", "1200", "Retail"))


@on("mysql")
def test_a_password_is_kept_nowhere_but_in_memory(shop, crew, home, tmp_path, monkeypatch):
    user, password = shop.url.database, "hunter2-Xq"
    shop.execute(f"GRANT SELECT ON {user}.* TO {user}@localhost IDENTIFIED BY '{password}'")
    address = shop.url.set(username=user, password=password).render_as_string(False)
    site = crew(**QUERIES)
    report = research.ask("Revenue by region?", databases=[address])
    wrong = research.ask("Revenue by region?", databases=[address.replace(password, password * 2)])
    assert (report.status, wrong.status) == ("answered", "failed")
    assert "Access denied" in wrong.message
    research.export(report, tmp_path / "report.zip")
    with zipfile.ZipFile(tmp_path / "report.zip") as bundle:
        kept = [bundle.read(name) for name in bundle.namelist()]
    kept += [it.read_bytes() for it in home.rglob("*") if it.is_file()]
    assert not any(password.encode() in it for it in [*kept, json.dumps(site.prompts).encode()])

    def follow_up():
        return research.ask("total revenue", conversation=report.conversation, model="built-in")

    assert follow_up().status == "answered"
    connections._given.clear()  # As in a later process, on a machine with no keyring.
    lacking = follow_up()
    assert (lacking.status, "CITECREW_DATABASES" in lacking.message) == ("failed", True)
    monkeypatch.setenv("CITECREW_DATABASES", f"shop={address}")
    assert follow_up().status == "answered"


def test_visitors_get_only_the_operators_databases(shop, monkeypatch):
    monkeypatch.setenv("CITECREW_HOSTED", "true")
    monkeypatch.setenv("CITECREW_DATABASES", f"sales={shop.address}")
    workspace = Workspace(load_settings(), "visitor:ann")
    conversation = workspace.new_conversation()
    with pytest.raises(CitecrewError, match="only to its own databases; choose sales"):
        workspace.connect(conversation, shop.address)
    upload = workspace.connect(conversation, "sales")
    assert shop.url.database not in upload.model_dump_json()


def test_the_apps_own_store_is_refused(home):
    workspace = Workspace(load_settings())
    conversation = workspace.new_conversation()
    stores = [it for it in home.iterdir() if it.is_file() and it.read_bytes()[:6] == b"SQLite"]
    assert stores
    for store in stores:
        with pytest.raises(CitecrewError, match="own store"):
            workspace.connect(conversation, f"sqlite:///{store}")


def test_removing_a_database_removes_what_was_fetched(shop):
    report = research.ask("total revenue by region", databases=[shop.address])
    research.detach(report.conversation, "shop.db")
    assert not list(Workspace(load_settings()).folder(report.conversation).rglob("*.parquet"))


def test_the_executive_report_has_every_row_or_leaves_the_table_out(shop, monkeypatch):
    monkeypatch.setattr(profile, "SAMPLE_ROWS", 2)
    report = research.executive_report(databases=[shop.address])
    assert [it.row_count for it in report.evidence if it.query] == [4, 2]
    assert report.status == "answered"
    monkeypatch.setenv("CITECREW_QUERY_ROWS", "3")
    report = research.executive_report(databases=[shop.address])
    assert report.notices[0].startswith("orders is left out.")


def test_a_database_and_a_file_are_joined(shop, tmp_path):
    (file := tmp_path / "regions.csv").write_text("region,manager\nNorth,Ann\nSouth,Bo\nWest,Cy\n")
    shop.execute("CREATE TABLE sales AS SELECT region, revenue FROM orders")
    address = f"{shop.address}?tables=sales"
    report = research.ask("total revenue by manager", databases=[address], files=[file])
    assert report.evidence[-1].rows == [["Ann", 1500], ["Bo", 850.5]]
