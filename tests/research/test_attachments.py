"""Replacing and removing files, and what reading one may cost."""

import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import docx
import openpyxl
import pytest

import research
from agents.request import Request
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError, NotFound
from tools.isolation import Caps, OverCap, run_capped


@pytest.fixture
def mine():
    return Workspace(load_settings())


@pytest.fixture
def conversation(mine):
    return mine.new_conversation()


def write(name, text):
    Path(name).write_text(text)
    return Path(name)


def stored(mine, conversation):
    folder = mine.folder(conversation)
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return [path for path in files if "runs" not in path.relative_to(folder).parts]


def test_a_replaced_file_can_be_brought_back_and_older_ones_do_not_pile_up(mine, conversation):
    for amount in range(1, 5):
        upload = mine.attach(conversation, write("export.csv", f"item,amount\npen,{amount}\n"))
    assert "took the place" in upload.all_notes[0]
    assert len(stored(mine, conversation)) == 3
    mine.keep_both(conversation, "export.csv")
    heads = {it.name: it.tables[0].head for it in mine.uploads(conversation)}
    assert heads == {"export earlier.csv": [["pen", 3]], "export.csv": [["pen", 4]]}


def test_the_same_file_again_replaces_nothing(mine, conversation, sales_csv):
    mine.attach(conversation, sales_csv)
    assert mine.attach(conversation, sales_csv).all_notes == []


def test_files_sent_at_once_do_not_hide_each_other(mine, conversation):
    files = [write("Sales 2025.csv", "a,b\nx,1\n"), write("sales-2025.csv", "c,d\ny,2\n")]
    with ThreadPoolExecutor() as threads:
        list(threads.map(partial(mine.attach, conversation), files))
    assert len({it.tables[0].variable for it in mine.uploads(conversation)}) == 2


def test_removing_a_file_removes_every_copy_and_marks_its_answers(mine, conversation):
    january = write("sales_jan.csv", "region,revenue\nNorth,1\n")
    files = [january, write("sales_feb.csv", "region,revenue\nNorth,2\n")]
    run = mine.ask(conversation, Request(question="total revenue"), files)
    mine.wait(run)
    mine.attach(conversation, write("sales_jan.csv", "region,revenue\nNorth,5\n"))
    mine.attach(conversation, write("notes.md", "The tower is tall."))
    for name in "sales_jan.csv", "notes.md":
        research.detach(conversation, name)
    [left] = mine.uploads(conversation)
    assert {path.stem for path in stored(mine, conversation)} == {
        left.sha256,
        left.tables[0].sha256,
    }
    assert "sales_jan.csv was removed" in mine.wait(run).notices[0]
    with pytest.raises(NotFound):
        mine.detach(conversation, "notes.md")


def test_a_document_that_unpacks_beyond_measure_is_refused_and_leaves_nothing(
    mine, conversation, monkeypatch, sales_csv
):
    docx.Document().save("plain.docx")
    with zipfile.ZipFile("plain.docx") as plain, zipfile.ZipFile("big.docx", "w", 8) as big:
        for name in plain.namelist():
            body = b"<w:body>" + b"<w:p><w:r><w:t>a</w:t></w:r></w:p>" * 1_500_000
            big.writestr(name, plain.read(name).replace(b"<w:body>", body))
    with monkeypatch.context() as smaller:
        smaller.setattr("research.uploads.BASE_MEMORY_MB", 250)
        with pytest.raises(CitecrewError, match="MB of memory"):
            mine.attach(conversation, Path("big.docx"))
    assert stored(mine, conversation) == []
    assert mine.attach(conversation, sales_csv).tables[0].rows == 6


def test_work_is_ended_at_its_time(tmp_path):
    with pytest.raises(OverCap, match="seconds"):
        run_capped(partial(time.sleep, 600), type(None), Caps(2**30, 0.1), tmp_path)


def test_a_stray_cell_is_named(mine, conversation):
    book = openpyxl.Workbook()
    book.active.append(["item", "amount"])
    book.active["S1000000"] = 1
    book.save("stray.xlsx")
    with pytest.raises(CitecrewError, match="S1000000"):
        mine.attach(conversation, Path("stray.xlsx"))


def test_a_huge_cell_stays_in_the_table_and_out_of_its_profile(mine, conversation):
    from ui.page.views import list_thread

    rows = "".join(f"{label},{n}\n" for n, label in enumerate(["a", "b", "z" * 2_000_000] * 2))
    upload = mine.attach(conversation, write("long.csv", f"kind,amount\n{rows}"))
    assert len(upload.model_dump_json()) < 20_000
    assert len(list_thread(mine, conversation, [])[0].html) < 100_000
    run = mine.ask(conversation, Request(question="?x", code="result = long.kind.str.len().max()"))
    assert mine.wait(run).evidence[0].rows == [[2_000_000]]
