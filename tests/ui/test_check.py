import json

import pytest

import research
from harness.loopback import Reply
from ui.cli import main


@pytest.fixture
def check(capsys, tmp_path):
    def run(text, *options, name="report.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        code = main(["check", *options, name])
        return code, *capsys.readouterr()

    return run


def test_each_claim_of_a_report_is_one_line_of_json(check, lighthouses):
    report = (
        "Skerry Point Lighthouse is 41 metres tall [1]. It is 52 metres tall [1].\n\n"
        f"## Sources\n[1] {lighthouses.url}/page/0"
    )
    code, out, _ = check(report, "--json")
    right, wrong = map(json.loads, out.splitlines())
    assert code == 0
    assert list(right) == ["claim", "support", "score", "quote", "reason"]
    assert (right["support"], wrong["support"]) == ("supported", "unsupported")
    assert "41 metres" in wrong["quote"]


def test_without_json_the_reasons_and_totals_are_printed(check):
    _, out, _ = check("The tower is made of granite.")
    assert "UNCHECKED: The tower is made of granite.\n    It cites no source." in out
    assert "1 claim: 1 unchecked" in out


def test_a_bad_line_of_a_batch_keeps_its_place(check):
    good = json.dumps(
        {"claim": "The tower is red.", "evidence": ["It is old.", "The tower is red."]}
    )
    _, out, _ = check(f"{good}\nnot json\n\n{good}\n", "--json", "--batch", name="claims.jsonl")
    results = [json.loads(line) for line in out.splitlines()]
    assert [result["support"] for result in results] == ["quoted", "unchecked", "quoted"]
    assert "Line 2" in results[1]["reason"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [("", "a.md", "is empty"), ("# Title", "a.md", "No claims"), ("%PDF", "a.pdf", "not Markdown")],
)
def test_what_is_no_report_is_refused_in_one_sentence(check, text, name, message):
    code, out, err = check(text, "--json", name=name)
    assert (code, out) == (1, "")
    assert message in err


def test_python_callers_get_the_page_that_a_link_redirects_to(lighthouses):
    lighthouses.routes["/old"] = Reply("", 301, {"Location": "/page/1"})
    (result,) = research.check(f"Gull Rock Lighthouse is 23 m tall ({lighthouses.url}/old).")
    assert (result.support, result.url) == ("supported", f"{lighthouses.url}/page/1")
    assert research.check_claim("The tower is red.", "The tower is red.").support == "quoted"
