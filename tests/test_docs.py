"""The docs' examples run, and what the docs list is what exists."""

import re
import shlex

import pytest

import research
from harness.app import ROOT, App
from research.settings import PREFIX, Settings
from tests.support import command_help
from ui.cli import build_parser, main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(text):
    lines = "".join(blocks(text, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("citecrew ")]


def test_the_command_reference_is_current():
    assert text_of("docs/commands.md") == command_help.page()


def test_every_setting_and_public_name_is_documented():
    names = [
        field.validation_alias or PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
    ]
    assert [name for name in names if f"`{name}`" not in text_of("docs/settings.md")] == []
    assert [name for name in research.__all__ if f"`{name}" not in text_of("docs/api.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", text_of(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for arguments in commands(text_of(page)):
        assert build_parser().parse_args(arguments).execute


@pytest.mark.parametrize("name", ["README.md", "docs/use.md", "docs/deployment.md"])
def test_the_shell_examples_run(name, sales_csv, lighthouses):
    examples = commands(text_of(name))
    assert examples
    assert [main(arguments) for arguments in examples] == [0] * len(examples)


def test_the_python_examples_run(sales_csv, lighthouses, monkeypatch, capsys):
    app = App()
    monkeypatch.setenv("API_URL", f"{app.url}/api/v1")
    try:
        for example in blocks(text_of("docs/api.md"), "python"):
            exec(example, {})
    finally:
        app.kill()
    printed = capsys.readouterr().out
    assert printed.count("| North | 1,500 |") == 2
    assert "41 metres" in printed
    assert sales_csv.with_name("revenue.pdf").read_bytes().startswith(b"%PDF")
