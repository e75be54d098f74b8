import pytest

from tools.context import RunContext
from tools.documents.plain import read_markdown
from tools.text.coverage import page_ranges, sampled_notice
from tools.text.passages import split_passages
from tools.text.ranking import Ranker
from tools.text.retrieval import find_passages

REPORT = """
# Staff
The works employed 340 people, most of them in Leeds.
# Lawsuits and litigation
A supplier has claimed damages of two million pounds.
# Accounts
Figures in thousands:

| Item | 2024 | 2023 |
|---|---|---|
| Cash | 120 | 95 |
| Bank loans | 410 | 380 |
"""


@pytest.fixture(scope="module")
def ranker():
    return Ranker()


def report(name="report.md", text=REPORT):
    return read_markdown(text).document(f"upload:{name}", name)


@pytest.mark.parametrize(
    ("query", "section"),
    [
        ("people employed", "Staff"),
        ("legal disputes", "Lawsuits and litigation"),
        ("debt in FY2024", "Accounts"),
    ],
)
def test_a_passage_is_found_by_its_words_or_its_meaning(ranker, query, section):
    [best] = find_passages(query, [report()], ranker, RunContext(), limit=1)
    assert best.section == section


def test_a_file_is_told_from_its_like_by_its_name(ranker):
    documents = [report("lark_works.md"), report("wren_works.md")]
    [best] = find_passages("people employed by Wren", documents, ranker, RunContext(), limit=1)
    assert (best.url, best.section) == ("upload:wren_works.md", "Staff")


def test_no_documents_give_no_passages(ranker):
    assert find_passages("cash", [], ranker, RunContext(), limit=5) == []


def test_a_sample_names_the_sections_that_it_leaves_out():
    document = report()
    notice = sampled_notice(document, split_passages(document)[:1], "en")
    assert notice.endswith("Nothing is from these sections: Lawsuits and litigation; Accounts.")
    assert page_ranges([7, 1, 2, 3]) == "1–3, 7"
