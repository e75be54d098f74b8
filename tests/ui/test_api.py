"""The HTTP API and the MCP tools, with real clients against the real server."""

import asyncio
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import jwt
from httpx_sse import connect_sse
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from harness.app import eventually
from harness.client import Visitor
from harness.scripted_model import CHAT, scripted_model

HEIGHT = "How tall is Skerry Point Lighthouse?"
SECRET = "s" * 40


def hold_searches(site):
    """Searches wait until the returned event is set."""
    search, released = site.routes["/search"], threading.Event()
    site.routes["/search"] = lambda call: released.wait(100) and search(call)
    return released


def test_a_program_does_the_main_job_locally_without_signing_in(app, lighthouses, sales_csv):
    api = httpx.Client(base_url=f"{app.url}/api/v1", timeout=150)
    assert api.get("/health").json() == {"status": "ok"}
    base = "/conversations/" + api.post("/conversations").json()["id"]
    file = api.post(f"{base}/files", files={"file": ("../sales.csv", sales_csv.read_bytes())})
    assert (file.json()["name"], file.json()["tables"][0]["rows"]) == ("sales.csv", 6)
    assert api.post(f"{base}/files", files={"file": ("none.csv", b"")}).status_code == 400
    assert api.post(f"{base}/runs", json={"question": "x", "deep": True}).status_code == 422
    assert api.post(f"{base}/runs", content=b"x" * 6_000_000).status_code == 413

    run = api.post(f"{base}/runs?wait=120", json={"question": "total revenue by region"}).json()
    assert run["report"]["evidence"][0]["rows"][0][:2] == ["North", 1500]
    assert "North" in api.get(f"/runs/{run['run']}/export?format=html").text

    run = api.post(f"{base}/runs", json={"question": HEIGHT}).json()["run"]
    with connect_sse(api, "GET", f"/runs/{run}/events") as stream:
        first = next(stream.iter_sse())
    resumed = {"Last-Event-ID": first.id}
    with connect_sse(api, "GET", f"/runs/{run}/events", headers=resumed) as stream:
        *rest, end = stream.iter_sse()
    assert (first.json()["text"], end.event, end.json()["status"]) == ("Started", "end", "answered")
    assert "search" in [event.event for event in rest]
    assert all(int(event.id) > int(first.id) for event in rest)

    api.patch(base, json={"title": "Towers"})
    assert [row["title"] for row in api.get("/conversations?search=tow").json()] == ["Towers"]
    assert api.delete(base).status_code == 204
    assert api.get(f"/runs/{run}").status_code == 404

    for foreign in (
        {"Origin": "https://elsewhere.example"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Host": "rebound.example"},
    ):
        assert api.get("/conversations", headers=foreign).status_code == 403


def test_an_mcp_client_asks_and_checks(app, lighthouses):
    report = f"Skerry Point Lighthouse is 75 metres tall ([source]({lighthouses.url}/page/0))."

    async def use_tools():
        async with (
            streamable_http_client(f"{app.url}/api/v1/mcp") as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            asked = await session.call_tool("ask", {"question": HEIGHT})
            checked = await session.call_tool("check", {"markdown": report})
            return asked.structuredContent, checked.structuredContent

    with ThreadPoolExecutor() as thread:
        asked, checked = thread.submit(asyncio.run, use_tools()).result()
    assert "41 metres" in asked["claims"][0]["text"]
    assert checked["claims"][0]["support"] in ("unsupported", "partly")


def test_one_visitors_ids_are_refused_to_another_on_every_route(launch, lighthouses, sales_csv):
    app = launch(CITECREW_HOSTED="true", CITECREW_SECRET=SECRET)
    mine, theirs = Visitor(app.url), Visitor(app.url)
    conversation = mine.conversation(sales_csv)
    ids = {"conversation": conversation, "run": mine.ask("total revenue", conversation)["run"]}
    bodies = {"runs": {"question": "total revenue"}, "checks": {"markdown": "x"}, "resume": {}}
    bodies |= {"connections": {"address": "sales"}, "schedules": {"cron": "0 8 * * 1"}}
    schedule = mine.post(f"/runs/{ids['run']}/schedules", json=bodies["schedules"])
    ids["schedule"] = schedule.raise_for_status().json()["id"]

    tried = 0
    for template, methods in theirs.get("/openapi.json").json()["paths"].items():
        if "{" not in template:
            continue
        path = template.removeprefix("/api/v1").format(**ids, file="x.csv")
        last = path.rpartition("/")[2]
        for method in methods:
            sent = {"json": bodies.get(last, {"title": "Mine"})}
            sent = {"files": {"file": ("a.csv", b"a\n1\n")}} if last == "files" else sent
            assert theirs.request(method, path, **sent).status_code == 404, (method, path)
            assert httpx.request(method, f"{app.url}/api/v1{path}").status_code == 401
            tried += 1
    assert tried >= 14
    assert theirs.get("/conversations").json() == []
    assert mine.finished(ids["run"])["status"] == "answered"

    owner = jwt.decode(mine.token, options={"verify_signature": False})
    for token in jwt.encode(owner, "x" * 40), jwt.encode(owner | {"exp": 1}, SECRET):
        assert Visitor(app.url, token).get("/conversations").status_code == 401
    assert mine.post("/tokens").status_code == 403

    me, them = (httpx.Client(base_url=app.url, timeout=60) for _ in range(2))
    for browser in me, them:
        browser.get("/")
    [cached] = me.post("/gradio_api/upload", files={"files": ("a.csv", b"a\n1\n")}).json()

    def join(browser, session, *data):
        event = {"session_hash": session, "fn_index": 0, "data": data}
        return browser.post("/gradio_api/queue/join", json=event).status_code

    assert me.get("/gradio_api/app_id?session_hash=mine").status_code == 200
    assert [join(them, "mine"), join(them, "theirs", [{"path": cached}])] == [403, 403]
    for path in f"file={cached}", "queue/data?session_hash=mine", "heartbeat/mine", "call/show/x":
        assert them.get(f"/gradio_api/{path}").status_code == 403
    assert them.get(f"/download/{ids['run']}/report.md").status_code == 404


def test_the_queue_is_fair_shows_places_and_refuses_when_full(launch, lighthouses):
    released = hold_searches(lighthouses)
    app = launch(CITECREW_HOSTED="true", CITECREW_RUNS_AT_ONCE=1, CITECREW_QUEUE_LENGTH=3)
    eager, patient = Visitor(app.url), Visitor(app.url)
    first = eager.start(HEIGHT).json()["run"]
    eventually(lambda: lighthouses.calls)
    second, third = (eager.start(HEIGHT).json()["run"] for _ in range(2))
    late = patient.start(HEIGHT).json()
    assert (late["status"], late["place"]) == ("queued", 1)
    assert eager.get(f"/runs/{third}").json()["place"] == 3

    refused = patient.start(HEIGHT)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")
    assert eager.post(f"/runs/{third}/cancel").json()["status"] == "cancelled"

    released.set()
    assert [eager.finished(run)["status"] for run in (first, second)] == ["answered"] * 2

    def began(visitor, run):
        return int(re.search(r"id: (\d+)", visitor.get(f"/runs/{run}/events").text)[1])

    assert began(patient, late["run"]) < began(eager, second)


def test_the_hosts_model_has_quotas_and_a_visitors_key_stays_in_memory(
    launch, lighthouses, serve, home
):
    model = scripted_model(serve, "Nonsense.")
    app = launch(
        CITECREW_HOSTED="true",
        OPENAI_BASE_URL=model.base_url,
        OPENAI_API_KEY="sk-the-hosts-key",
        CITECREW_VISITOR_TOKENS=200,
        CITECREW_DAILY_TOKENS=300,
    )
    first, second = Visitor(app.url), Visitor(app.url)
    assert first.ask(HEIGHT)["status"] == "answered"
    assert "your share" in json.dumps(first.ask(HEIGHT)["report"]["notices"])
    assert len(model.calls_to(CHAT)) == 2
    assert "This site has used" in json.dumps(second.ask(HEIGHT)["report"]["notices"])
    assert len(model.calls_to(CHAT)) == 3
    assert second.ask(HEIGHT, model="a-dear-one")["status"] == "failed"

    second.put("/key", json={"provider": "openai", "key": "sk-the-visitors-key"})
    assert second.ask(HEIGHT)["status"] == "answered"
    assert {call.headers["Authorization"] for call in model.calls_to(CHAT)[3:]} == {
        "Bearer sk-the-visitors-key"
    }

    released = hold_searches(lighthouses)
    searches = len(lighthouses.calls_to("/search"))
    run = second.start("When was Gull Rock Lighthouse first lit?").json()["run"]
    eventually(lambda: len(lighthouses.calls_to("/search")) > searches)
    app.kill()
    released.set()
    app.start()
    assert "enter it again" in second.finished(run)["report"]["message"]
    second.put("/key", json={"provider": "openai", "key": "sk-the-visitors-key"})
    second.post(f"/runs/{run}/resume", json={})
    assert "1902" in second.finished(run)["report"]["markdown"]
    assert not [p for p in home.rglob("*") if p.is_file() and b"sk-the-" in p.read_bytes()]


def test_a_shutdown_lets_a_run_under_way_finish(launch, lighthouses):
    released = hold_searches(lighthouses)
    app = launch(CITECREW_HOSTED="true", CITECREW_SHUTDOWN_SECONDS=100)
    visitor = Visitor(app.url)
    run = visitor.start(HEIGHT).json()["run"]
    eventually(lambda: lighthouses.calls)
    app.process.terminate()
    released.set()
    assert app.process.wait(120) == 0
    lighthouses.close()
    app.start()
    assert visitor.finished(run)["status"] == "answered"


def test_new_tokens_bring_no_new_share_of_the_model_and_are_throttled(launch, lighthouses, serve):
    model = scripted_model(serve, "Nonsense.")
    app = launch(
        CITECREW_HOSTED="true",
        OPENAI_BASE_URL=model.base_url,
        CITECREW_VISITOR_TOKENS=1,
        CITECREW_ADDRESS_SHARES=1,
    )
    Visitor(app.url).ask(HEIGHT)
    spent = len(model.calls_to(CHAT))
    assert "your address" in json.dumps(Visitor(app.url).ask(HEIGHT)["report"]["notices"])
    assert len(model.calls_to(CHAT)) == spent > 0

    replies = [httpx.post(f"{app.url}/api/v1/tokens") for _ in range(14)]
    assert [reply.status_code for reply in replies] == [201] * 13 + [429]
    assert int(replies[-1].headers["Retry-After"]) > 0
    elsewhere = httpx.post(f"{app.url}/api/v1/tokens", headers={"X-Forwarded-For": "192.0.2.1"})
    Visitor(app.url, elsewhere.json()["token"]).ask(HEIGHT)
    assert len(model.calls_to(CHAT)) > spent


def test_a_visitors_files_are_bounded_and_removing_one_makes_room(launch):
    app = launch(CITECREW_HOSTED="true", CITECREW_VISITOR_MB=2, CITECREW_UPLOAD_MB=1)
    visitor, table = Visitor(app.url), b"a,b\n" + b"x,1\n" * 240_000
    files = f"/conversations/{visitor.conversation()}/files"
    assert visitor.post(files, files={"file": ("a.csv", table)}).status_code == 201
    refused = visitor.post(files, files={"file": ("b.csv", table + b"y,2\n" * 20_000)})
    assert "may hold 2 MB" in refused.json()["detail"]
    assert visitor.delete(f"{files}/a.csv").status_code == 204
    assert visitor.post(files, files={"file": ("b.csv", table)}).status_code == 201

    never_taken = (
        httpx.post(f"{app.url}/gradio_api/upload", files={"files": (f"{n}.csv", table)})
        for n in range(3)
    )
    assert [reply.status_code for reply in never_taken] == [200, 200, 429]
