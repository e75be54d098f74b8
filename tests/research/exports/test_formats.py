import csv
import io
import subprocess
import sys
import zipfile
from datetime import date

import nbclient
import nbformat
import openpyxl
import pytest

import research
from harness.app import ROOT
from research.exports.formats import FORMATS, download
from research.workspace import Workspace
from tests.support.answers import BARS, Conversation, answer, passage, result
from tools.errors import NotFound
from tools.evidence import CellFormat

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", '{=HYPERLINK("x")}']


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_saves_several_answers_under_the_name_given(tmp_path, ending):
    answers = [answer(result(figure=BARS)), answer(passage("A fact."), result(rows=[], code="x"))]
    paths = research.export(answers, tmp_path / f"My report.{ending.upper()}")
    assert paths[0].name == f"My report.{ending.upper()}"
    assert all(path.stat().st_size for path in paths)


def test_markdown_has_its_charts_beside_it(tmp_path):
    text, chart = research.export(answer(result(figure=BARS)), tmp_path / "a b.md")
    assert "![Revenue by region](a%20b-chart-1.png)" in text.read_text(encoding="utf-8")
    assert (chart.name, chart.read_bytes()[1:4]) == ("a b-chart-1.png", b"PNG")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.doc", "end it in one of .pdf"),
        ("a.png", "no chart"),
        ("a.xlsx", "no table"),
        ("no/a.md", "no folder"),
    ],
)
def test_a_file_that_cannot_be_made_is_refused_with_its_cause(tmp_path, name, message):
    with pytest.raises(research.CitecrewError, match=message):
        research.export(answer(passage("A fact.")), tmp_path / name)
    assert not (tmp_path / name).exists()


def test_text_never_becomes_a_formula(tmp_path):
    report = answer(result(["=name", "n"], [[text, -1.5] for text in FORMULAS], title="=A1/[x]"))
    book = openpyxl.load_workbook(research.export(report, tmp_path / "a.xlsx")[0])
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    assert list(book.active.values)[1:] == [(text, -1.5) for text in FORMULAS]
    [path] = research.export(report, tmp_path / "a.csv")
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert rows[:5] == [["'=name", "n"], *([f"'{text}", "-1.5"] for text in FORMULAS[:4])]


def test_a_workbook_keeps_types_and_digits_and_says_when_it_is_cut(tmp_path):
    row = ["2024-03-01", 0.123456, 12345678901234567, "007"]
    table = result(
        ["day", "share", "id", "code"],
        [row],
        formats={"share": CellFormat(percent=True)},
        row_count=5000,
    )
    sheet = openpyxl.load_workbook(research.export(answer(table), tmp_path / "a.xlsx")[0]).active
    day, share, *rest = sheet[2]
    assert (day.value.date(), share.value, share.number_format) == (
        date(2024, 3, 1),
        0.123456,
        "0.0%",
    )
    assert [cell.value for cell in rest] == ["12345678901234567", "007"]
    assert "first 1 of 5,000" in sheet["A4"].value


def test_a_download_is_one_file_and_only_for_its_owner(sales_csv):
    talk = Conversation(sales_csv)
    run = talk.ask("total revenue by region").run
    assert download(talk.workspace, [run], "csv")[0] == "total-revenue-by-region.csv"
    assert b"Source: sales.csv, 6 rows used" in download(talk.workspace, [run], "svg")[1]
    name, content = download(talk.workspace, [run], "md")
    assert name == "total-revenue-by-region.md.zip"
    assert len(zipfile.ZipFile(io.BytesIO(content)).namelist()) == 2
    with pytest.raises(NotFound):
        download(Workspace(talk.workspace.settings, "stranger"), [run], "csv")


def test_a_notebook_gives_the_same_numbers_in_a_fresh_kernel_elsewhere(sales_csv, tmp_path):
    talk = Conversation(sales_csv)
    talk.run("rate = 3\nresult = rate")
    reports = [
        talk.ask("total revenue by region"),
        talk.run("sales['revenue'] *= rate\nresult = int(sales['revenue'].sum())"),
        talk.run("result = int(sales['revenue'].sum()) + np.random.randint(10**6)"),
        talk.run("result = duckdb.sql('select max(revenue) from sales').fetchall()[0][0]"),
    ]
    (tmp_path / "made").mkdir()
    research.export(reports, tmp_path / "made" / "a.ipynb")
    moved = (tmp_path / "made").rename(tmp_path / "moved")
    notebook = nbformat.read(moved / "a.ipynb", 4)
    nbformat.validate(notebook)
    results = [cell for cell in notebook.cells if cell.source.endswith("\nresult")]
    assert "1500" in results[0].outputs[0].data["text/plain"]

    nbclient.NotebookClient(notebook, resources={"metadata": {"path": moved}}).execute()
    table, *values = (cell.outputs[-1].data["text/plain"] for cell in results)
    assert "1500" in table
    assert [float(value) for value in values] == [r.evidence[0].rows[0][0] for r in reports[1:]]
    assert values[0] == "8520"


def test_the_page_loads_no_library_of_a_format():
    code = "import sys, research.exports.html; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"matplotlib", "reportlab", "xlsxwriter", "nbformat"} & set(loaded)
