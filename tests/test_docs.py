"""The docs' examples run, and what the docs list is what exists."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import research
from harness.app import ROOT, App
from research.examples import write_sales
from research.settings import PREFIX, Settings
from tests import test_public_surface as promised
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


def transcripts(text):
    """Each command of the `console` blocks, with the output that is shown for it."""
    steps = re.split(r"^\$ ", "".join(blocks(text, "console")), flags=re.MULTILINE)[1:]
    pairs = (step.replace("\\\n", "").split("\n", 1) for step in steps)
    return [(shlex.split(line), shown) for line, shown in pairs]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]


def test_the_command_reference_is_current():
    assert text_of("docs/commands.md") == command_help.page()


def test_every_setting_and_public_name_is_documented():
    names = [
        field.validation_alias or PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
    ]
    reference = text_of("docs/settings.md") + text_of("docs/limits.md")
    assert [name for name in names if f"`{name}`" not in reference] == []
    assert [name for name in research.__all__ if f"`{name}" not in text_of("docs/api.md")] == []


def test_every_route_and_field_is_documented():
    page = re.sub(r"/(NAME|FILE)\b", "/ID", text_of("docs/api.md"))
    names = [*promised.ROUTES, *promised.REPORT.split(), *promised.USAGE.split()]
    assert [
        name for name in [*names, *research.Event.model_fields] if f"`{name}`" not in page
    ] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", text_of(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", prose):
        assert anchor in anchors(page.parent / (target or page.name))
    for arguments in commands(text_of(page)):
        assert build_parser().parse_args(arguments).execute


@pytest.mark.parametrize("name", ["README.md", "docs/asking.md"])
def test_the_shell_examples_run(name, sales_csv, lighthouses):
    examples = commands(text_of(name))
    assert examples
    assert [main(arguments) for arguments in examples] == [0] * len(examples)


@pytest.fixture
def example_data(tmp_path):
    sales = write_sales(tmp_path)
    order = "12401,2026-01-05,West,Enterprise,Analytics,100,24000.00,14000.00\n"
    (tmp_path / "january.csv").write_text(sales.read_text() + order)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        pd.read_csv(sales).to_sql("orders", shop, index=False)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if transcripts(text_of(page))], ids=lambda page: page.name
)
def test_the_output_shown_is_real(page, example_data, lighthouses, capsys):
    steps, ids = transcripts(text_of(page)), {}
    if any({"ID", "RUN"} & set(words) for words, _ in steps):
        first = research.ask("total revenue by region", files=["sales.csv"])
        ids = {"ID": first.conversation, "RUN": first.run}
    for (program, *arguments), shown in steps:
        if program == "cat":
            Path(arguments[0]).write_text(shown, encoding="utf-8")
            continue
        assert main([ids.get(it, it) for it in arguments]) == 0
        out, err = capsys.readouterr()
        left = out + err
        for piece in filter(None, map(str.strip, shown.split("…"))):
            assert piece in left
            left = left.split(piece, 1)[1]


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
