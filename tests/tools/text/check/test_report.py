import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.errors import CitecrewError
from tools.text.check.report import LONGEST_REPORT, read_report

A, B = "https://a.example/one", "https://b.example/two"
TALL, LIT = "The tower is 41 metres tall", "It was first lit in 1874"


def claims(markdown):
    return [(claim.text, claim.urls) for part in read_report(markdown) for claim in part.claims]


FORMS = {
    "link in brackets": f"{TALL} ([Coast Guard]({A})). {LIT} ([Smith, 2020]({B})).",
    "link after the stop": f"{TALL}. [Coast Guard]({A}) {LIT}. ([b.example]({B}))",
    "link named source": f"{TALL} [source]({A}). {LIT} [[2]]({B}).",
    "numbered links": f"{TALL}[1]({A}). {LIT}.[2]({B})",
    "bare addresses": f"{TALL} ({A}). {LIT}. Source: {B}",
    "autolinks": f"{TALL} <{A}>. {LIT} (see <{B}>).",
    "reference links": f'{TALL}. ([Guard][1]) {LIT}. ([Smith][2])\n\n[1]: {A} "One"\n[2]: {B}',
    "defined numbers": f"{TALL} [1]. {LIT} [2].\n\n[1]: {A}\n[2]: {B}",
    "footnotes": f"{TALL}.[^a] {LIT}.[^1_2]\n\n[^a]: Guard, [Towers]({A}).\n[^1_2]: {B}",
    "citations block": f"{TALL}[1]. {LIT}[2].\n\nCitations:\n[1] {A}\n[2] Lights {B}",
    "list with no heading": f"{TALL} [1]. {LIT} [2].\n\n---\n\n1. [One]({A})\n2. Two. {B}.",
    "lines with no heading": f"{TALL} [1]. {LIT} [2].\n\n[1] One\n{A}\n\n[2] Two, {B}",
    "linked numbers as a list": f"{TALL}.[1] {LIT}.[2]\n\n[1]({A})\n[2]({B})",
    "list out of step": f"{TALL} [3]. {LIT} [7].\n\n**Sources**\n\n3. {A}\n7. {B}",
    "bulleted numbers": f"{TALL} [2]. {LIT} [1].\n\n## Sources\n- [2] {A}\n- [1] {B}",
    "escaped marks": f"{TALL} \\[1\\]. {LIT} \\[2\\].\n\n## References\n\\[1\\] {A}\n\n\\[2\\] {B}",
    "superscripts": f"{TALL}.<sup>1</sup> {LIT}.²\n\n## Works cited\n1. {A}\n1. {B}",
    "author and year": f"{TALL} (Ames, 2019). {LIT} (Bell et al., 2021).\n\n## References\n"
    f"- Ames, J. (2019). Towers. [{A}]({A})\n- Bell, K. (2021). Lights. {B}",
    "table of sources": f"{TALL} [1]. {LIT} [2].\n\n# Sources\n|n|url|\n|-|-|\n|1|{A}|\n|2|{B}|",
    "html links": f'{TALL}. <a href="{A}">Guard</a> {LIT} (<a href="{B}">Smith</a>).',
    "one source for several numbers": f"{TALL} [3]. {LIT} [2].\n\n## Sources\n\n"
    f"[1] [3] [One]({A})\n\n- [1] page 2\n- [3] page 7\n\n[2] [2024]({B})",
    "windows line ends": f"{TALL}[1].\r\n{LIT}[2].\r\n\r\nSources\r\n[1] {A}\r\n[2] {B}\r\n",
}


@pytest.mark.parametrize("markdown", FORMS.values(), ids=FORMS)
def test_every_form_of_citation_gives_the_same_claims(markdown):
    assert claims(markdown) == [(f"{TALL}.", [A]), (f"{LIT}.", [B])]


@pytest.mark.parametrize("marks", ["[1][2]", "[1, 2]", "[1-2]", "[1], [2]"])
def test_a_claim_may_cite_several_sources(marks):
    assert claims(f"{TALL} {marks}.\n\n[1]: {A}\n[2]: {B}") == [(f"{TALL}.", [A, B])]


def test_a_link_inside_a_sentence_keeps_its_words():
    found = claims(f"[The Guard]({A}) says the tower is [**41 metres** tall]({B}).")
    assert found == [("The Guard says the tower is 41 metres tall.", [A, B])]


def test_a_citation_that_ends_a_paragraph_covers_the_sentences_before_it():
    (part,) = read_report(f"{TALL}. {LIT}. [Guard]({A})")
    assert [(claim.urls, claim.marked) for claim in part.claims] == [([A], False), ([A], True)]


def test_a_citation_does_not_cover_what_follows_it():
    assert claims(f"{TALL} ({A}). {LIT}.") == [(f"{TALL}.", [A]), (f"{LIT}.", [])]


def test_a_table_row_is_one_claim_with_its_column_names():
    table = f"| Tower | Height | Lit | Source |\n|-|-|-|-|\n|Skerry|41 m|1874|[Guard]({A})|"
    assert claims(table) == [("Skerry: Height 41 m, Lit 1874", [A])]


def test_each_answer_of_an_exported_chat_has_its_own_numbers():
    chat = f"{TALL}[1].\n\nCitations:\n[1] {A}\n\n# Next\n\n{LIT}[1].\n\nCitations:\n[1] {B}"
    assert claims(chat) == [(f"{TALL}.", [A]), (f"{LIT}.", [B])]


def test_headings_code_questions_and_images_are_not_claims():
    markdown = (
        f"# It is tall\n\n```\nx is y[1].\n```\n\nHow tall is it?\n\n![The tower is tall.]({A})"
    )
    assert claims(markdown) == []


def test_an_address_keeps_its_own_brackets():
    url = "https://a.example/wiki/Skerry_(reef)"
    assert claims(f"{TALL} ({url}).") == [(f"{TALL}.", [url])]


def test_links_to_files_and_anchors_are_not_sources():
    assert claims("The [tower](notes.md) is [very tall](#top).") == [
        ("The tower is very tall.", [])
    ]


def test_an_overlong_report_is_refused():
    with pytest.raises(CitecrewError, match="in parts"):
        read_report("x" * (LONGEST_REPORT + 1))


PIECES = [
    "[1]", "[^a]", "[", "]", "(", ")", A, f"]({A})", "\n", "\n\n", "- ", "1. ", "# ", "|", "`",
    "Sources", TALL, ". ", "![", "<a ", "</a>", "[^a]: ", "[1]: ", "&#xe000;", "<", ">",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_jumble_of_markup_yields_only_web_addresses(pieces):
    assert all(url.startswith("http") for _, urls in claims("".join(pieces)) for url in urls)
