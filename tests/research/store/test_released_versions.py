"""What a released version stored opens, whole. Never regenerate these folders; add to them."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import research
from research.settings import load_settings
from research.workspace import Workspace


@pytest.fixture(params=sorted(Path(__file__).parent.glob("version_*")), ids=lambda path: path.name)
def stored_runs(request, home):
    shutil.copytree(request.param, home)
    with closing(sqlite3.connect(home / "citecrew.sqlite")) as database:
        database.executescript((home / "citecrew.sql").read_text(encoding="utf-8"))
    return {run["question"]: run for run in research.runs()}


def test_an_old_answer_opens_and_takes_a_follow_up(stored_runs, tmp_path):
    stored = stored_runs["total revenue by region"]
    report = research.resume(stored["run"]).report()
    assert "| North | 1,500 |" in report.markdown
    research.export(report, tmp_path / "bundle.zip")
    follow_up = research.ask("only Retail", conversation=stored["conversation"])
    assert [row[:2] for row in follow_up.evidence[0].rows] == [["North", 300], ["South", 150]]


def test_an_old_document_can_still_be_asked_about(stored_runs):
    conversation = stored_runs["How tall is Skerry Point Lighthouse?"]["conversation"]
    question = "When was Skerry Point Lighthouse first lit?"
    assert "1874" in research.ask(question, conversation=conversation, web="off").markdown


def test_an_old_pause_can_be_carried_on_even_without_its_steps(stored_runs):
    report = research.resume(stored_runs["total revenue"]["run"], "approve").report()
    if report.pause and report.pause.kind == "answer":
        report = research.resume(report.run, "approve").report()
    assert report.evidence[0].rows == [[2350]]


def test_an_old_answer_is_found_by_its_words(stored_runs):
    found = Workspace(load_settings()).conversations("41 metres")
    asked = stored_runs["How tall is Skerry Point Lighthouse?"]
    assert [row.id for row in found] == [asked["conversation"]]
