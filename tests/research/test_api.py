"""The main job, through the functions that programs call."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import research
from harness.loopback import Reply
from harness.scripted_crew import FINDS_HEIGHT
from harness.scripted_model import refusal, scripted_model

HEIGHT = "How tall is Skerry Point Lighthouse?"


def test_the_public_names_are_these_and_all_import():
    assert set(research.__all__) >= {
        "CitecrewError", "Event", "Report", "RunHandle",
        "ask", "export", "profile", "resume", "runs", "start",
    }  # fmt: skip
    assert all(callable(getattr(research, name)) for name in research.__all__)


def test_a_web_question_is_answered_with_a_quote_and_its_source(lighthouses):
    report = research.ask(HEIGHT)
    result = report.to_dict()
    lead = result["claims"][0]
    assert (result["status"], lead["support"], lead["evidence"]) == ("answered", "quoted", ["1"])
    assert "41 metres" in lead["text"]
    assert lead["text"] in result["evidence"][0]["text"]
    assert f"[1] [Skerry Point Lighthouse]({lighthouses.url}/page/0)" in report.markdown
    assert result["usage"]["searches"] == len(lighthouses.calls_to("/search"))


def test_a_run_can_be_watched_as_it_goes(lighthouses):
    kinds = [event.kind for event in research.start(HEIGHT)]
    assert kinds[0] == kinds[-1] == "run"
    assert kinds.index("search") < kinds.index("page")


def test_a_table_question_gives_the_table_a_chart_and_the_code(sales_csv):
    result = research.ask("total revenue by region", files=[sales_csv]).to_dict()
    [computation] = result["evidence"]
    assert {row[0]: row[1] for row in computation["rows"]} == {
        "North": 1500,
        "South": 850,
        "West": 490,
    }
    assert "groupby" in computation["code"]
    assert computation["figure"]["data"][0]["type"] == "bar"
    assert {claim["support"] for claim in result["claims"]} == {"computed"}


def test_a_follow_up_keeps_the_context_across_a_restart(sales_csv):
    from research.running.engine import close_engine

    first = research.ask("total revenue by region", files=[sales_csv])
    close_engine()
    second = research.ask("only Enterprise", conversation=first.conversation)
    assert [row[:2] for row in second.evidence[0].rows] == [
        ["North", 1200],
        ["South", 700],
        ["West", 90],
    ]


def test_one_conversation_moves_between_the_table_and_the_web(sales_csv, lighthouses):
    first = research.ask("total revenue by region", files=[sales_csv])
    assert lighthouses.calls == []
    second = research.ask(HEIGHT, conversation=first.conversation)
    assert "41 metres" in second.claims[0].text


def test_the_web_is_offered_but_not_used_when_the_attached_file_falls_short(sales_csv, lighthouses):
    first = research.ask(HEIGHT, files=[sales_csv])
    assert (first.status, lighthouses.calls) == ("needs_input", [])
    second = research.resume(first.run, "reply", first.choices[-1]).report()
    assert "41 metres" in second.claims[0].text


@pytest.mark.parametrize("question", ["", "   ", "???", "x" * 9000])
def test_a_question_that_is_none_gets_one_sentence(question):
    report = research.ask(question)
    assert (report.status, report.claims) == ("failed", [])
    assert "question" in report.message


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01\x02\xff" * 99])
def test_an_unreadable_file_is_named_and_the_conversation_survives(tmp_path, sales_csv, content):
    broken = tmp_path / "broken.csv"
    if content is not None:
        broken.write_bytes(content)
    first = research.ask("total revenue by region", files=[sales_csv])
    failed = research.ask("total revenue", files=[broken], conversation=first.conversation)
    assert failed.status == "failed"
    assert "broken.csv" in failed.message
    assert research.ask("only Retail", conversation=first.conversation).status == "answered"


def test_with_no_results_there_is_no_answer(lighthouses):
    report = research.ask("Who composed the opera Zzyzx?")
    assert (report.status, report.claims) == ("not_found", [])
    assert report.message


def test_no_network_is_not_reported_as_no_results(lighthouses):
    lighthouses.close()
    report = research.ask(HEIGHT)
    assert (report.status, report.claims) == ("failed", [])


def test_a_wrong_key_is_named_and_stored_nowhere(lighthouses, serve, monkeypatch, home):
    key = "sk-very-secret-123456"
    model = scripted_model(serve, refusal(401, f"Incorrect API key provided: {key}"))
    monkeypatch.setenv("OPENAI_BASE_URL", model.base_url)
    monkeypatch.setenv("OPENAI_API_KEY", key)
    report = research.ask(HEIGHT)
    assert report.status == "failed"
    assert "OPENAI_API_KEY" in report.message
    assert model.calls[0].headers["Authorization"] == f"Bearer {key}"
    files = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in files if key.encode() in path.read_bytes()]


def test_a_model_that_talks_nonsense_ends_in_the_built_in_answer(lighthouses, serve, monkeypatch):
    model = scripted_model(serve, "It is 99 metres, see https://invented.example/tall [7].")
    monkeypatch.setenv("OPENAI_BASE_URL", model.base_url)
    report = research.ask(HEIGHT)
    assert (report.status, report.written_by) == ("answered", "built-in")
    assert "41 metres" in report.claims[0].text
    assert "invented" not in report.markdown
    assert report.notices
    assert report.usage.model_calls == len(model.prompts)


def test_the_limit_on_model_calls_ends_in_a_partial_report(lighthouses, serve, monkeypatch):
    model = scripted_model(serve, "Nonsense.")
    monkeypatch.setenv("OPENAI_BASE_URL", model.base_url)
    monkeypatch.setenv("CITECREW_MAX_MODEL_CALLS", "1")
    monkeypatch.setenv("CITECREW_MODEL", "tiny")
    monkeypatch.setenv("CITECREW_PRICES", '{"tiny": [1000, 10000]}')
    report = research.ask(HEIGHT)
    assert (report.status, len(model.prompts)) == ("partial", 1)
    assert any("limit of 1 model call" in notice for notice in report.notices)
    assert report.usage.cost == pytest.approx(0.2)


def hold_searches(site):
    search = site.routes["/search"]
    site.routes["/search"] = Reply({}, delay=600)
    return lambda: site.routes.update({"/search": search})


def test_stop_ends_a_run_that_is_waiting_and_it_can_be_resumed(lighthouses):
    release = hold_searches(lighthouses)
    handle = research.start(HEIGHT)
    next(event for event in handle if event.kind == "search")
    handle.stop()
    assert handle.report().status == "cancelled"
    release()
    assert "41 metres" in research.resume(handle.id).report().claims[0].text


def test_stop_keeps_the_passages_already_found(lighthouses, crew):
    def write(asked):
        handle.stop()
        return Reply({}, delay=600)

    crew(**FINDS_HEIGHT | {"write": write})
    handle = research.start(HEIGHT)
    report = handle.report()
    assert report.status == "cancelled"
    assert "41 metres" in report.claims[0].text
    assert "not an answer" in report.message


def test_the_time_limit_ends_in_a_partial_report(lighthouses, monkeypatch):
    hold_searches(lighthouses)
    monkeypatch.setenv("CITECREW_MAX_SECONDS", "0.5")
    report = research.ask(HEIGHT)
    assert report.status == "partial"
    assert "limit of 0.5 seconds" in report.message


def test_a_branch_redoes_only_the_steps_from_the_one_named(lighthouses):
    first = research.ask(HEIGHT)
    [listed] = research.runs()
    assert "write" in listed["steps"]
    branch = research.resume(first.run, from_step="write")
    assert "page" not in [event.kind for event in branch]
    assert branch.id != first.run
    assert branch.report().claims == first.claims
    with pytest.raises(research.CitecrewError, match="no step 99"):
        research.resume(first.run, from_step=99)


def test_each_run_leaves_its_events_and_a_log(lighthouses, home):
    report = research.ask(HEIGHT)
    folder = home / "conversations" / report.conversation / "runs" / report.run
    lines = (folder / "events.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["kind"] for line in lines} >= {"run", "search", "page"}
    assert "Skerry Point" in (folder / "run.log").read_text(encoding="utf-8")


def test_a_fault_of_our_own_is_logged_and_shown_as_one_sentence(monkeypatch, home):
    monkeypatch.setattr("agents.offline.answer.choose_route", lambda run: 1 / 0)
    report = research.ask(HEIGHT)
    assert report.status == "failed"
    assert "Traceback" not in report.markdown
    log = (home / "conversations" / report.conversation / "errors.log").read_text()
    assert "ZeroDivisionError" in log
    assert report.run in log


def test_an_unknown_conversation_or_option_raises():
    with pytest.raises(research.CitecrewError, match="not found"):
        research.ask(HEIGHT, conversation="nothing")
    with pytest.raises(research.CitecrewError, match="depth"):
        research.ask(HEIGHT, depth="bottomless")


def test_runs_are_listed_and_redone_inside_a_notebooks_event_loop(sales_csv):
    async def cell():
        first = research.ask("total revenue by region", files=[sales_csv])
        [listed] = research.runs()
        return research.resume(first.run, from_step=listed["steps"][0]).report().status

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, cell()).result() == "answered"
