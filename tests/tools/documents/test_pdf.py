from concurrent.futures import ThreadPoolExecutor

from tests.support.pdf_files import SCAN, pdf, ruled_table, text
from tools.documents.read import read_bytes

WRAPPED = (
    "The survey reached four hundred households in the valley of the",
    "Rhone, and nearly all of them said that they had put in new insu-",
    "lation since 2019.",
)
JOINED = (
    "The survey reached four hundred households in the valley of the Rhone, and nearly all of them"
    " said that they had put in new insulation since 2019."
)


def test_lines_are_rejoined_into_paragraphs(upload):
    page = text("Findings", y=720, size=16) + text(*WRAPPED, "Costs fell.", "", "Bills did too.")
    lines = upload("a.pdf", pdf(page)).text.splitlines()
    assert lines == ["Findings", JOINED, "Costs fell.", "Bills did too."]


def test_a_sentence_runs_on_into_the_next_column(upload):
    page = text("The first column ends in", "the middle of") + text("a sentence.", x=320)
    assert upload("a.pdf", pdf(page)).text == "The first column ends in the middle of a sentence."


def test_text_knows_its_page_and_scans_are_named(upload):
    document = upload("a.pdf", pdf(text("Alpha."), SCAN, b"", text("Delta.")))
    assert [document.page_at(document.text.index(word)) for word in ("Alpha", "Delta")] == [1, 4]
    assert document.unread_pages == [2]


def test_running_heads_and_page_numbers_are_dropped(upload):
    pages = [
        text("Annual report", y=760) + text(f"Fact {word}.") + text(f"Page {n + 7}", y=40)
        for n, word in enumerate(["one", "two", "three"])
    ]
    assert upload("a.pdf", pdf(*pages)).text.endswith("\nFact two.\nFact three.")


def test_a_ruled_table_becomes_rows_that_name_their_columns(upload):
    rows = [["Region", "2023", "2024"], ["North", "10", "12"], ["South", "7", "9"]]
    page = text("Sales grew.") + ruled_table(rows) + text("That is all.", y=500)
    document = upload("a.pdf", pdf(page))
    assert document.text.splitlines() == [
        "Sales grew.",
        "Region: North; 2023: 10; 2024: 12",
        "Region: South; 2023: 7; 2024: 9",
        "That is all.",
    ]
    assert (document.tables[0].rows, document.tables[0].page) == (rows, 1)


def test_many_threads_can_read_at_once():
    file = pdf(*[text(*WRAPPED[1:])] * 10)
    with ThreadPoolExecutor(8) as pool:
        readings = list(pool.map(lambda _: read_bytes(file, "pdf").lines, range(24)))
    assert all(len(lines) == 10 for lines in readings)
