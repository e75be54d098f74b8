"""Check the citations of any Markdown report."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tools.errors import CitecrewError
from ui.commands.options import add_batch_option, add_json_option

if TYPE_CHECKING:
    from research.report.checked import CheckedClaim

LINES_AT_ONCE = 32
NOT_MARKDOWN = (".pdf", ".doc", ".docx", ".pptx", ".odt", ".rtf", ".html", ".htm")


def add_arguments(parser: ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("document", nargs="?", type=Path, metavar="DOCUMENT", help="a Markdown file")
    add_batch_option(given, '{"claim", "evidence": [consecutive texts]}')
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from research.checking import results_of, start_check
    from research.report.labels import totals_line
    from ui.terminal import print_text, watch

    if arguments.batch:
        for result in _batch(arguments.batch):
            _print(result, arguments.json)
        return 0
    report = watch(start_check(_markdown(arguments.document)))
    if report.status == "cancelled":
        raise KeyboardInterrupt
    for result in results_of(report):
        _print(result, arguments.json)
    if not arguments.json:
        print_text(totals_line(report))
    return 0


def _markdown(path: Path) -> str:
    from tools.documents.plain import decode

    if path.suffix.lower() in NOT_MARKDOWN:
        raise CitecrewError(f"{path.name} is not Markdown; export the report as Markdown.")
    try:
        return decode(path.read_bytes())
    except OSError:
        raise CitecrewError(f"{path} could not be opened; check that it is there.") from None


def _batch(path: Path) -> Iterator[CheckedClaim]:
    from pydantic import BaseModel
    from rich.text import Text

    from research.checking import check_each
    from research.report.checked import CheckedClaim
    from tools.context import RunContext
    from tools.events import Event
    from ui.commands.batch import read_batch
    from ui.terminal import progress

    class Line(BaseModel):
        claim: str
        evidence: list[str] | str

    shown: set[str] = set()

    def show_once(event: Event) -> None:
        if event.text not in shown:
            shown.add(event.text)
            progress.print(Text(event.text, "yellow"))

    lines, context = read_batch(path, Line), RunContext(emit=show_once)
    while some := list(islice(lines, LINES_AT_ONCE)):
        pairs = [(line.claim, line.evidence) for line in some if isinstance(line, Line)]
        results = iter(check_each(pairs, context))
        for line in some:
            if isinstance(line, Line):
                yield next(results)
            else:
                yield CheckedClaim(claim="", support="unchecked", reason=str(line))


def _print(result: CheckedClaim, as_json: bool) -> None:
    from ui.terminal import print_json, print_text

    if as_json:
        print_json(result.model_dump(exclude={"url"}))
        return
    details = [result.reason, result.quote and f"“{result.quote}”", result.url]
    lines = [f"{result.support.upper()}: {result.claim}", *filter(None, details)]
    print_text("\n    ".join(lines) + "\n")
