import pytest

from agents.pause import Decision
from agents.request import Request
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError, NotFound
from tools.tables.options import ColumnOptions, ReadOptions


@pytest.fixture
def mine():
    return Workspace(load_settings(), "me")


def answered(workspace, question, *files):
    conversation = workspace.new_conversation()
    return workspace.wait(workspace.ask(conversation, Request(question=question), files))


def test_nothing_of_one_owner_is_open_to_another(mine, sales_csv):
    report = answered(mine, "total revenue by region", sales_csv)
    theirs, conversation, run = Workspace(load_settings(), "them"), report.conversation, report.run
    assert theirs.conversations() == []
    for attempt in (
        lambda: theirs.turns(conversation),
        lambda: theirs.uploads(conversation),
        lambda: theirs.folder(conversation),
        lambda: theirs.attach(conversation, sales_csv),
        lambda: theirs.reread(conversation, "sales.csv", "sales", ReadOptions()),
        lambda: theirs.ask(conversation, Request(question="total revenue")),
        lambda: theirs.rename(conversation, "Mine now"),
        lambda: theirs.delete(conversation),
        lambda: theirs.wait(run),
        lambda: theirs.events(run),
        lambda: theirs.steps(run),
        lambda: list(theirs.follow(run)),
        lambda: theirs.stop(run),
        lambda: theirs.resume(run, Decision(action="reply", text="more")),
        lambda: theirs.branch(run, 1),
    ):
        with pytest.raises(NotFound):
            attempt()


def test_conversations_are_named_found_and_renamed(mine):
    first = answered(mine, "What is 100% wool?").conversation
    second = answered(mine, "Where is Gull Rock?").conversation
    assert [row.id for row in mine.conversations()] == [second, first]
    assert [row.title for row in mine.conversations("%")] == ["What is 100% wool?"]
    mine.rename(second, "Lighthouses")
    assert [row.title for row in mine.conversations("gull rock")] == ["Lighthouses"]


def test_deleting_leaves_no_trace_of_the_data(mine, sales_csv, home):
    from research.running.engine import close_engine

    report = answered(mine, "total revenue by segment", sales_csv)
    mine.delete(report.conversation)
    assert mine.conversations() == []
    close_engine()
    files = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in files if b"Enterprise" in path.read_bytes()]


def test_a_reading_can_be_corrected_and_the_upload_is_untouched(mine, tmp_path):
    path = tmp_path / "paid.csv"
    path.write_text("paid,amount\n01/02/2025,5\n03/04/2025,6\n")
    conversation = mine.new_conversation()
    mine.attach(conversation, path)
    firsts = []
    for order in "dmy", "mdy":
        options = ReadOptions(columns={"paid": ColumnOptions(date_order=order)})
        upload = mine.reread(conversation, "paid.csv", "paid", options)
        firsts.append(upload.tables[0].head[0][0])
    assert firsts == ["2025-02-01", "2025-01-02"]
    assert upload.original(mine.folder(conversation)).read_bytes() == path.read_bytes()
    assert len(mine.uploads(conversation)) == 1


def test_files_of_one_name_from_two_folders_are_both_kept(mine, sales_csv, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "sales.csv").write_text("region,revenue\nEast,1\nWest,2\n")
    report = answered(mine, "?", sales_csv, tmp_path / "old")
    tables = [table for upload in mine.uploads(report.conversation) for table in upload.tables]
    assert sorted(table.rows for table in tables) == [2, 6]
    assert len({table.variable for table in tables}) == 2


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("region\trevenue\nNorth\t5\nSouth\t6\n", 1),
        ("The tower is tall, and it is old.\nIts lamp, once oil, is now electric.\n", 0),
    ],
)
def test_a_text_file_is_a_table_only_if_it_has_columns(mine, tmp_path, text, tables):
    (tmp_path / "notes.txt").write_text(text)
    assert len(mine.attach(mine.new_conversation(), tmp_path / "notes.txt").tables) == tables


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CITECREW_UPLOAD_MB", "1")
    (tmp_path / "big.csv").write_text("a,b\n" + "1,2\n" * 300_000)
    workspace = Workspace(load_settings())
    with pytest.raises(CitecrewError, match="limit of 1 MB"):
        workspace.attach(workspace.new_conversation(), tmp_path / "big.csv")


def test_an_executive_report_names_its_conversation_after_the_file(mine, sales_csv):
    conversation = mine.new_conversation()
    mine.attach(conversation, sales_csv)
    mine.wait(mine.ask(conversation, Request(question="Executive report", executive=True)))
    assert mine.conversation(conversation).title == f"Executive report: {sales_csv.name}"
