"""Several processes on one PostgreSQL. `.ci/run` starts the server that these need."""

import os
import threading
from uuid import uuid4

import pytest
import sqlalchemy as sa

from harness.app import Worker, eventually
from harness.client import Visitor
from harness.scripted_crew import FINDS_HEIGHT
from research.store.counters import Counters
from research.store.database import open_database, postgres_engine
from tests.support.forked_app import CAN_FORK, ForkedWorker

SERVER = os.environ.get("TEST_POSTGRES_URL")
pytestmark = pytest.mark.skipif(not SERVER, reason="TEST_POSTGRES_URL is not set")


@pytest.fixture
def database_url():
    name, server = f"test_{uuid4().hex}", postgres_engine(SERVER)
    with server.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(sa.text(f"CREATE DATABASE {name}"))
    server.dispose()
    return f"{SERVER.rpartition('/')[0]}/{name}"


def test_a_killed_workers_run_is_finished_by_another(
    database_url, launch, lighthouses, crew, sales_csv
):
    writing, released = threading.Event(), threading.Event()

    def write(asked):
        writing.set()
        released.wait(100)
        return FINDS_HEIGHT["write"]

    model = crew(**FINDS_HEIGHT | {"write": write})
    app = launch(
        CITECREW_DATABASE_URL=database_url,
        CITECREW_HOSTED="true",
        CITECREW_WEB_TAKES_RUNS="false",
        OPENAI_BASE_URL=model.base_url,
    )
    visitor = Visitor(app.url)
    run = visitor.start("How tall is Skerry Point Lighthouse?").json()
    assert (run["status"], run["place"]) == ("queued", 1)

    worker = ForkedWorker if CAN_FORK else Worker
    doomed = launch(worker)
    eventually(writing.is_set)
    finished_prompts = model.prompts[:-1]
    doomed.kill()
    released.set()
    launch(worker)
    assert "41 metres" in visitor.finished(run["run"])["report"]["markdown"]
    assert [model.prompts.count(prompt) for prompt in finished_prompts] == [1]
    queries = [call.query["q"] for call in lighthouses.calls_to("/search")]
    assert len(queries) == len(set(queries))

    answer = visitor.ask("total revenue", visitor.conversation(sales_csv), model="built-in")
    assert answer["report"]["evidence"][0]["rows"] == [[2840]]
    assert visitor.delete(f"/conversations/{answer['conversation']}").status_code == 204


def test_a_sources_rate_limit_holds_across_processes(database_url, tmp_path):
    from limits import parse

    from tools.web.rate_limits import Pace

    paces = [Pace(Counters(open_database(tmp_path, database_url))) for _ in range(2)]
    waits = [pace.claim("source", parse("3/hour")) for pace in paces * 2]
    assert [wait > 0 for wait in waits] == [False, False, False, True]
    paces[0].cool_down("other", retry_after=600)
    assert paces[1].resting("other") > 0
