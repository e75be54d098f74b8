import json
import subprocess
import sys
import zipfile

import pytest

from harness.loopback import Reply
from harness.scripted_model import completion, refusal, scripted_model
from ui.cli import main
from ui.terminal import split_command

HEIGHT = "How tall is Skerry Point Lighthouse?"


@pytest.fixture
def citecrew(capsys):
    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


def test_help_loads_no_large_library():
    script = "import sys, ui.cli; ui.cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "ui.commands.ask" in loaded.split()
    assert not {"pydantic", "pandas", "gradio", "crewai", "dbos"} & set(loaded.split())


def test_the_answer_goes_to_standard_output_and_progress_to_standard_error(citecrew, lighthouses):
    code, out, err = citecrew("ask", HEIGHT)
    assert code == 0
    assert "41 metres tall and was first lit in 1874. [1]" in out
    assert "Reading: Skerry Point Lighthouse" in err
    assert "Reading:" not in out


def test_a_follow_up_is_saved_as_markdown(citecrew, sales_csv, tmp_path):
    first = json.loads(citecrew("ask", "revenue by region", "--file", sales_csv, "--json")[1])
    citecrew("ask", "only Retail", "--conversation", first["conversation"], "--out", "answer.md")
    saved = (tmp_path / "answer.md").read_text(encoding="utf-8")
    assert "| West | 400 |" in saved
    assert "```python" in saved


def test_a_bad_destination_is_refused_before_any_work(citecrew, lighthouses):
    code, _, err = citecrew("ask", HEIGHT, "--out", "nowhere/answer.md")
    assert (code, lighthouses.calls) == (1, [])
    assert "no folder nowhere" in err


def test_a_batch_prints_one_result_for_each_line_in_order(citecrew, lighthouses, sales_csv):
    lines = [
        {"question": HEIGHT},
        "not json",
        {"question": "total revenue", "files": ["sales.csv"]},
    ]
    batch = sales_csv.with_name("batch.jsonl")
    batch.write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    code, out, _ = citecrew("ask", "--batch", batch, "--json")
    results = [json.loads(line) for line in out.splitlines()]
    assert code == 0
    assert [result["status"] for result in results] == ["answered", "failed", "answered"]
    assert "Line 3" in results[1]["message"]
    assert results[2]["evidence"][0]["rows"] == [[2840]]


def test_a_failed_run_is_listed_and_can_be_resumed(citecrew, lighthouses, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_model(serve, refusal(401, "No")).base_url)
    assert citecrew("ask", HEIGHT)[0] == 1
    listed = json.loads(citecrew("runs", "--json")[1])
    assert (listed["question"], listed["status"]) == (HEIGHT, "failed")
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert "41 metres" in citecrew("resume", listed["run"])[1]


def test_profile_describes_each_column(citecrew, sales_csv):
    [table] = json.loads(citecrew("profile", sales_csv, "--json")[1])["tables"]
    assert (table["rows"], table["quality"]) == (6, 100)
    assert table["head"][0] == ["North", "Enterprise", 1200]
    assert table["columns"][2].items() >= {"name": "revenue", "type": "number", "sum": 2840}.items()
    assert "sales: 6 rows" in citecrew("profile", sales_csv)[1]


def test_doctor_passes_a_sound_set_up_and_explains_a_broken_one(
    citecrew, lighthouses, serve, monkeypatch
):
    assert citecrew("doctor")[0] == 0
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_model(serve, refusal(401, "No")).base_url)
    monkeypatch.delenv("SEARXNG_URL")
    code, out, _ = citecrew("doctor")
    assert code == 1
    assert "check OPENAI_API_KEY" in out
    assert "SEARXNG_URL" in out


@pytest.mark.parametrize("calls_tools", [True, False])
def test_a_live_doctor_tries_a_search_a_page_a_tool_and_a_typed_reply(
    citecrew, lighthouses, serve, monkeypatch, calls_tools
):
    turns = [completion(tool_calls=[("look_up", {"room": "library"})]), "It is heliotrope."]
    model = scripted_model(serve, "OK", *(turns if calls_tools else ["I cannot."]), {"total": 5})
    monkeypatch.setenv("OPENAI_BASE_URL", model.base_url)
    hit = {"url": f"{lighthouses.url}/page/0", "title": "A page"}
    lighthouses.routes["/search"] = Reply({"results": [hit]})
    code, out, _ = citecrew("doctor", "--live")
    out = " ".join(out.split())
    assert code == (not calls_tools)
    assert ("calls tools (" if calls_tools else "choose a model with tool calling") in out
    assert all(it in out for it in ("typed replies (", "searxng gave 1 results (", "/page/0 ("))


def test_an_editors_path_keeps_its_backslashes_on_windows():
    line = r'"C:\Program Files\Code\code.exe" --wait'
    assert split_command(line, on_windows=True) == [r"C:\Program Files\Code\code.exe", "--wait"]


@pytest.mark.parametrize("options", [(), ("--no-data",)])
def test_a_bundle_holds_the_data_unless_told_not_to(citecrew, sales_csv, options):
    citecrew("ask", "revenue by region", "--file", sales_csv, "--out", "answer.zip", *options)
    with zipfile.ZipFile("answer.zip") as bundle:
        assert any(name.startswith("data/") for name in bundle.namelist()) == (not options)


def test_no_data_is_refused_for_a_format_that_would_keep_the_data(citecrew, sales_csv):
    code, out, err = citecrew("report", sales_csv, "--out", "answer.ipynb", "--no-data")
    assert (code, out) == (1, "")
    assert "applies to a bundle" in err


def test_a_file_that_was_not_saved_is_named(citecrew, sales_csv):
    _, _, err = citecrew("ask", HEIGHT, "--file", sales_csv, "--web", "off", "--out", "answer.md")
    assert "answer.md was not saved" in err


def test_a_deep_run_prints_its_checklist_once_and_then_what_changes(citecrew, lighthouses):
    lines = citecrew("ask", "Tell me about Skerry Point Lighthouse", "--depth", "deep")[
        2
    ].splitlines()
    assert lines.count("Steps") == lines.count("○ write the report") == 1
    assert "✓ write the report" in lines
    pages = [line for line in lines if line.startswith("Reading:")]
    assert len(pages) == len(set(pages)) > 0
