"""Connecting a database from the page, the API and the terminal."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from harness.databases import scratch_database
from ui.cli import main


@pytest.fixture
def shop(tmp_path):
    with scratch_database("sqlite", tmp_path) as database:
        yield database


def test_a_person_connects_asks_and_edits_the_sql(app, visit, shop):
    page = visit(app.url)
    page.locator("#connect").click()
    address = page.locator("#sources input[name=address]")
    address.fill(shop.address + "x")
    page.keyboard.press("Enter")
    expect(page.get_by_text("There is no file at")).to_be_visible()
    address.fill(shop.address)
    address.press("Enter")
    expect(page.locator(".upload")).to_contain_text("orders.customer_id refers to customers.id")
    expect(address).to_be_hidden()
    expect(address).to_have_value("")

    page.locator("#question textarea").fill("total revenue by segment")
    page.keyboard.press("Enter")
    turn = page.locator(".turn").last
    expect(turn.locator("tbody tr").first).to_contain_text("1,900")
    turn.locator(".sources .cite").last.click()
    expect(page.locator("#evidence")).to_contain_text("SQL, run in shop.db")
    page.keyboard.press("Escape")

    editor = turn.locator("details", has_text="Edit the SQL")
    editor.locator("summary").click()
    editor.get_by_label("Code", exact=True).fill("SELECT max(revenue) AS most FROM orders")
    editor.get_by_text("Run this code").click()
    expect(turn).to_contain_text("Most: 1,200")


def test_a_program_connects_a_database_by_its_name(launch, shop):
    app = launch(CITECREW_DATABASES=f"sales={shop.address}")
    api = httpx.Client(base_url=f"{app.url}/api/v1", timeout=150)
    assert api.get("/databases").json() == ["sales"]
    base = "/conversations/" + api.post("/conversations").json()["id"]
    assert api.post(f"{base}/connections", json={"address": "other"}).status_code == 400
    connected = api.post(f"{base}/connections", json={"address": "sales"}).json()
    assert (connected["connection"], connected["tables"][0]["rows"]) == ("sales", 4)
    run = api.post(f"{base}/runs?wait=120", json={"question": "total revenue by region"}).json()
    assert run["report"]["evidence"][1]["database"] == "sales"
    assert api.delete(f"{base}/files/sales").status_code == 204


def test_the_commands_take_a_database(shop, capsys):
    assert main(["ask", "total revenue", "--database", "sqlite:///shop.db", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["evidence"][0]["rows"] == [[2350.5]]
    assert main(["profile", "--database", shop.address]) == 0
    assert "Key: orders.customer_id refers to customers.id" in capsys.readouterr().out
    assert main(["report", "--database", shop.address]) == 0


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_database_file_is_connected_by_its_path(kind, tmp_path, capsys):
    with scratch_database(kind, tmp_path) as database:
        path = database.address.partition(":///")[2]
        assert main(["ask", "total revenue", "--database", f'"{path}"', "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["evidence"][0]["rows"] == [[2350.5]]
