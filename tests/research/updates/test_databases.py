"""Updating answers that rest on a database or on a link."""

import pytest

import research
from harness.databases import scratch_database
from harness.loopback import Reply
from harness.scripted_crew import call, plan, step

SQL = 'SELECT region, SUM("revenue") AS total FROM orders GROUP BY region'
MORE = "INSERT INTO orders VALUES ('South', 2000)"


@pytest.fixture(params=["sqlite", "postgresql"])
def shop(request, tmp_path):
    with scratch_database(request.param, tmp_path) as database:
        database.execute(
            "DROP TABLE orders",
            "CREATE TABLE orders (region TEXT, revenue INTEGER)",
            "INSERT INTO orders VALUES ('North', 1200), ('North', 300), ('South', 850)",
        )
        yield database


@pytest.fixture
def model(crew):
    shares = "result = totals.assign(share=totals.total / totals.total.sum()).sort_values('region')"
    return crew(
        understand=plan(step("data")),
        code=[
            call("run_sql", sql=SQL, title="Revenue", variable="totals"),
            call("run_code", code=shares, title="Shares", final=True),
        ],
        write="South brings {850|C2.B2}.",
        correct="1: South brings {2,850|C2.B2}.",
    )


def figures_of(report):
    return [(it.before, it.after) for it in report.update.changes if it.kind == "figure"]


def test_a_typed_analysis_is_run_on_todays_rows(shop):
    first = research.ask("revenue by region", databases=[shop.address])
    assert research.update(first.run).update.changes == []
    shop.execute(MORE)
    assert figures_of(research.update(first.run)) == [(850, 2850)]


def test_a_models_sql_and_the_code_on_its_result_are_run_again(shop, model):
    first = research.ask("How is South doing?", databases=[shop.address])
    calls = len(model.prompts)
    assert (research.update(first.run).update.changes, len(model.prompts)) == ([], calls)
    shop.execute(MORE)
    second = research.update(first.run)
    assert figures_of(second)[0] == (850, 2850)
    assert [it.text for it in second.claims] == ["South brings 2,850."]


@pytest.mark.parametrize("writer", ["built-in", None])
def test_a_renamed_column_gives_a_message_and_no_figure(shop, model, writer):
    first = research.ask("revenue by region", databases=[shop.address], model=writer)
    shop.execute("ALTER TABLE orders RENAME COLUMN revenue TO turnover")
    second = research.update(first.run)
    assert (second.status, second.blocks) == ("failed", [])
    assert "revenue" in second.message


def test_a_linked_file_is_fetched_again(serve, monkeypatch):
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.1")
    csv = {"Content-Type": "text/csv"}
    site = serve({"/sales.csv": Reply(b"region,revenue\nNorth,10\nSouth,4\n", headers=csv)})
    first = research.ask("total revenue", files=[f"{site.url}/sales.csv"])
    site.routes["/sales.csv"] = Reply(b"region,revenue\nNorth,10\nSouth,9\n", headers=csv)
    assert figures_of(research.update(first.run)) == [(14, 19)]
