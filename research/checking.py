"""Check someone else's report, or single claims. `docs/checking.md` describes both."""

from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter

from agents.request import check_request
from research import services
from research.api import RunHandle
from research.report import Report
from research.report.checked import STATE, CheckedClaim
from research.settings import load_settings
from research.workspace import Workspace
from tools.context import RunContext
from tools.errors import CitecrewError


def check(markdown: str) -> list[CheckedClaim]:
    """Fetch the sources that a Markdown report cites, and judge each of its claims."""
    return results_of(start_check(markdown).report())


def check_claim(claim: str, evidence: str | Sequence[str]) -> CheckedClaim:
    """Judge a claim against a text, or against consecutive texts of one source."""
    return check_each([(claim, evidence)], RunContext())[0]


def check_each(
    pairs: Iterable[tuple[str, str | Sequence[str]]], context: RunContext
) -> list[CheckedClaim]:
    from tools.text.check.judge import Case, check_claims

    cases = [Case(claim, [texts] if isinstance(texts, str) else texts) for claim, texts in pairs]
    verdicts = check_claims(cases, services.ranker(), context)
    return [CheckedClaim.of(c.claim, verdict) for c, verdict in zip(cases, verdicts, strict=True)]


def start_check(markdown: str) -> RunHandle:
    if not markdown.strip():
        raise CitecrewError("The report is empty; check that it is the one you meant.")
    workspace = Workspace(load_settings())
    request = check_request(markdown)
    return RunHandle(workspace, workspace.ask(workspace.new_conversation(), request))


def results_of(report: Report) -> list[CheckedClaim]:
    if STATE not in report.state:
        raise CitecrewError(report.message or "The check did not finish; run it again.")
    return TypeAdapter(list[CheckedClaim]).validate_python(report.state[STATE])
