"""Faults that pass: a full disk, a search that fails."""

import errno
import threading

import pytest
import sqlalchemy as sa

import research
from harness.app import eventually
from harness.loopback import Reply
from research.running.engine import engine_for
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import DISK_FULL

HEIGHT = "How tall is Skerry Point Lighthouse?"


@pytest.mark.parametrize("then", ["try again", "delete"])
def test_a_full_disk_ends_the_run_with_its_cause_and_passes(lighthouses, then):
    store, full = engine_for(load_settings()).store, threading.Event()

    @sa.event.listens_for(store.database, "before_cursor_execute")
    def refuse_writes(_connection, _cursor, statement, *_):
        if full.is_set() and statement.startswith(("INSERT", "UPDATE", "DELETE")):
            raise sa.exc.OperationalError(
                statement, None, OSError(errno.ENOSPC, "No space left on device")
            )

    search = lighthouses.routes["/search"]
    lighthouses.routes["/search"] = lambda call: full.set() or search(call)
    report = research.ask(HEIGHT)
    assert (report.status, report.message) == ("failed", DISK_FULL)

    lighthouses.routes["/search"] = search
    full.clear()
    if then == "delete":
        Workspace(load_settings()).delete(report.conversation)
        assert research.runs() == []
    else:
        eventually(lambda: not store.unfinished_runs())
        assert "41 metres" in research.resume(report.run).report().markdown


def test_trying_again_after_a_failed_search_searches_again(lighthouses):
    search, lighthouses.routes["/search"] = lighthouses.routes["/search"], Reply({}, status=500)
    report = research.ask(HEIGHT)
    assert report.status == "failed"
    lighthouses.routes["/search"] = search
    assert "41 metres" in research.resume(report.run).report().markdown
