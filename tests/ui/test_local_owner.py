"""On a person's own machine there is one history, and only their account may see it."""

import os
import re
import socket

import httpx
import pytest
from playwright.sync_api import expect

import research
from agents.request import Request
from harness.app import eventually
from research.settings import load_settings
from research.workspace import Workspace
from ui import accounts

NOBODY = 65534


def test_every_browser_and_python_share_one_history(app, visit, sales_csv):
    research.ask("total revenue by region", files=[sales_csv])
    by_cookie = Workspace(load_settings(), "visitor:an-old-cookie")
    by_cookie.wait(by_cookie.ask(by_cookie.new_conversation(), Request(question="Begun earlier?")))
    page = visit(app.url)
    page.locator("#question textarea").fill("How tall is Skerry Point Lighthouse?")
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_contain_text("41 metres")

    other = visit(app.url.replace("127.0.0.1", "localhost"))
    expect(other.locator("#conversations .row")).to_have_count(3)
    assert len(Workspace(load_settings()).conversations()) == 3


def test_hosted_visitors_are_no_part_of_it(monkeypatch):
    monkeypatch.setenv("CITECREW_HOSTED", "true")
    visitor = Workspace(load_settings(), "visitor:someone")
    visitor.rename(visitor.new_conversation(), "Theirs")
    assert Workspace(load_settings()).conversations() == []


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can be another")
def test_another_account_needs_the_token_that_was_printed(app, monkeypatch):
    def connect_as_nobody(address, *_, **__):
        os.seteuid(NOBODY)
        try:
            connection = socket.socket()
        finally:
            os.seteuid(0)
        connection.connect(address)
        return connection

    assert httpx.get(f"{app.url}/api/v1/conversations").status_code == 200
    token = eventually(lambda: re.search(r"token=(\S+)", "".join(app.errors)))[1]
    monkeypatch.setattr(socket, "create_connection", connect_as_nobody)
    with httpx.Client(base_url=app.url) as other:
        for path in "/", "/?token=guess", "/api/v1/conversations", "/config", "/api/v1/mcp":
            assert other.get(path).status_code == 401
        assert other.post("/api/v1/tokens").status_code == 401
        bearer = {"Authorization": f"Bearer {token}"}
        assert other.get("/api/v1/conversations", headers=bearer).status_code == 200
        assert other.get(f"/?token={token}", follow_redirects=True).url.query == b""
        assert other.get("/api/v1/conversations").status_code == 200


@pytest.mark.parametrize("tables", [accounts.SOCKET_TABLES, ()], ids=["linux", "elsewhere"])
def test_a_connection_counts_only_while_this_account_holds_it(monkeypatch, tables):
    monkeypatch.setattr(accounts, "SOCKET_TABLES", tables)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = listener.getsockname()
        with socket.create_connection(server):
            accepted, client = listener.accept()
            assert accounts.is_own_connection(client, server)
        with accepted:
            assert not accounts.is_own_connection(client, server)
