import pytest

from agents.request import check_request
from agents.run import Run
from research.check_document import MOST_CLAIMS, check_document
from research.report import Report
from research.report.labels import provenance_line
from research.services import Services
from research.settings import load_settings
from tools.errors import CitecrewError

TALL = "Skerry Point Lighthouse is 41 metres tall"
UNRELATED = "Penguins breed in large colonies"


@pytest.fixture
def check(lighthouses, tmp_path):
    def run(body):
        pages = enumerate(["page/0", "page/1", "gone"], start=1)
        markdown = f"{body}\n\n" + "\n".join(f"[{n}]: {lighthouses.url}/{p}" for n, p in pages)
        return check_document(
            Run("r", check_request(markdown), Services(load_settings()), tmp_path), markdown
        )

    return run


def test_a_claim_cites_the_passage_that_holds_its_quote(check):
    draft = check(f"# Towers\n\n- {TALL} [2][1].")
    (claim,), (passage,) = draft.claims, draft.evidence
    assert [block.kind for block in draft.blocks] == ["heading", "bullets"]
    assert claim.support == "supported"
    assert claim.citations[0].evidence == passage.key
    assert claim.citations[0].quote in passage.text
    assert passage.url.endswith("/page/0")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"{TALL} [3].", "could not be read"),
        (f"{UNRELATED} [1][3].", "could not be read"),
        (f"{TALL}.", "cites no source"),
        (f"{TALL} [9].", "no web address"),
        (f"{UNRELATED}. {TALL}. [1]", "no citation of its own"),
        (f"{UNRELATED}. {TALL}. [3]", "no citation of its own"),
    ],
)
def test_a_claim_with_no_readable_source_is_unchecked(check, body, reason):
    claim = check(body).claims[0]
    assert (claim.support, claim.citations) == ("unchecked", [])
    assert reason in claim.reason


def test_a_source_that_was_read_and_is_silent_leaves_the_claim_unsupported(check):
    assert check(f"{UNRELATED} [1].").claims[0].support == "unsupported"


def test_a_claim_may_rest_on_two_sources_together(check):
    draft = check(f"{TALL}, and Gull Rock Lighthouse is 23 metres tall [1][2].")
    assert draft.claims[0].support == "supported"


def test_a_source_is_fetched_once_however_often_it_is_cited(check, lighthouses):
    check(f"{TALL} [1]. It was lit in 1874 ({lighthouses.url}/page/0#history).")
    assert [call.path for call in lighthouses.calls].count("/page/0") == 1


def test_too_many_claims_are_refused_before_any_fetch(check, lighthouses):
    with pytest.raises(CitecrewError, match="in parts"):
        check(f"- {TALL} [1].\n" * (MOST_CLAIMS + 1))
    assert not lighthouses.calls


def test_a_checked_report_is_not_credited_to_citecrew(check):
    report = Report(**dict(check(f"{TALL} [1].")), conversation="c", run="r")
    assert provenance_line(report).endswith("Checked by Citecrew, which did not write it")
