"""What an export is made from: answers, and the data and earlier work behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from agents.draft import Chart
from research.report import Report
from research.report.labels import say_count
from research.report.numbering import EvidenceIndex
from research.workspace import Workspace
from tools.errors import CitecrewError, NotFound
from tools.evidence import Computation
from tools.sandbox.conventions import TABLES_FOLDER
from tools.strings import capitalise_first
from tools.text.phrases import say

if TYPE_CHECKING:
    from research.exports.charts.picture import Picture

Files = dict[str, bytes]
"""Contents by relative path. The first is the file that was asked for; the rest go beside it."""


@dataclass(frozen=True)
class DataFile:
    source: str
    """The name of the upload that it was read from."""
    path: Path


@dataclass(frozen=True)
class Material:
    reports: Sequence[Report]
    title: str
    history: Sequence[Computation] = ()
    """Every computation of the answers' conversations, oldest first."""
    data: dict[str, DataFile] = field(default_factory=dict)
    """The tables that are still stored, by hash."""
    with_data: bool = True
    downloads: dict[str, Path] = field(default_factory=dict)
    """The tables that the answers' code saved and that are still stored, by `Download.file`."""

    @property
    def computations(self) -> list[Computation]:
        return list({item.key: item for r in self.reports for item in results_of(r)}.values())

    def ancestors(self, computation: Computation) -> list[Computation]:
        return ancestors(computation, self.history)

    @property
    def everything(self) -> list[Computation]:
        """The answers' computations, each after those that it builds on."""
        steps = (step for item in self.computations for step in (*self.ancestors(item), item))
        return list({step.key: step for step in steps}.values())

    def data_file(self, variable: str, sha256: str) -> Path:
        if sha256 not in self.data:
            raise CitecrewError(
                f"The table {variable} is no longer stored here; attach it and ask again, or save"
                " a bundle without the data."
            )
        return self.data[sha256].path

    def source_line(self, computation: Computation) -> str:
        steps = [*self.ancestors(computation), computation]
        names = dict.fromkeys(
            self.data[sha256].source if sha256 in self.data else variable
            for step in steps
            for variable, sha256 in step.inputs.items()
        )
        used, language = computation.rows_used, computation.language
        rows = f", {say_count(language, 'count_rows_used', used)}" if used is not None else ""
        named = ", ".join(names) or say(language, "cited_figures")
        return say(language, "source_of_result", names=named) + rows

    def picture(self, computation: Computation, kind: str = "png") -> "Picture":
        from research.exports.charts.picture import draw

        source = self.source_line(computation)
        return draw(computation.figure or {}, computation.title, source, kind)


def gather(
    reports: Sequence[Report], workspace: Workspace | None, with_data: bool = True
) -> Material:
    """A report whose conversation is not in the workspace is exported from what it holds."""
    history: list[Computation] = []
    data: dict[str, DataFile] = {}
    downloads: dict[str, Path] = {}
    titles = []
    for conversation in dict.fromkeys(report.conversation for report in reports):
        if workspace is None:
            break
        try:
            titles.append(workspace.conversation(conversation).title)
        except NotFound:
            continue
        for turn in workspace.turns(conversation):
            history += turn.report.computations if turn.report else []
        for report in (it for it in reports if it.conversation == conversation):
            downloads |= workspace.locate_downloads(report)
        folder = workspace.folder(conversation) / TABLES_FOLDER
        sources = {t.sha256: t.source for u in workspace.uploads(conversation) for t in u.tables}
        sources |= {
            sha: it.query.database for it in history if it.query for sha in it.inputs.values()
        }
        variables = {sha: name for item in history for name, sha in item.inputs.items()}
        for sha256, variable in variables.items():
            if (path := folder / f"{sha256}.parquet").is_file():
                data[sha256] = DataFile(sources.get(sha256, variable), path)
    history += [item for report in reports for item in report.computations]
    title = _capital(titles[0]) if len(reports) > 1 and len(titles) == 1 else title_of(reports[0])
    return Material(reports, title, history, data, with_data, downloads)


def ancestors(computation: Computation, history: Sequence[Computation]) -> list[Computation]:
    """Every computation that this one rests on, oldest first."""
    known = {item.key: item for item in history}
    found: set[str] = set()
    waiting = list(computation.builds_on)
    while waiting:
        if (key := waiting.pop()) in known and key not in found:
            found.add(key)
            waiting += known[key].builds_on
    # Code that ran twice stays twice, since the order decides which variables were in place.
    before = [
        item for item in takewhile(lambda i: i.key != computation.key, history) if item.key in found
    ]
    seen = {item.key for item in before}
    return before + [item for key, item in known.items() if key in found - seen]


def title_of(report: Report) -> str:
    # A follow-up such as "and in Germany?" means nothing away from its conversation.
    question = report.reading if report.reading.endswith("?") else report.question
    return _capital(" ".join((report.title or question).split()))


def results_of(report: Report) -> list[Computation]:
    """The cited computations, in the order of their numbers."""
    return [item for item in EvidenceIndex(report).cited if isinstance(item, Computation)]


def editable_results(report: Report) -> list[Computation]:
    """All its computations: first those that read a table, and of them first the cited."""
    everything = (it for it in EvidenceIndex(report).everything if isinstance(it, Computation))
    return sorted(everything, key=lambda it: not it.inputs)


def charts_of(report: Report) -> list[Computation]:
    shown = {block.evidence for block in report.blocks if isinstance(block, Chart)}
    return [item for item in results_of(report) if item.key in shown and item.figure]


def number_files(stem: str, ending: str, contents: Sequence[bytes]) -> Files:
    """The first takes the name that was asked for."""
    names = (f"{stem}{f'-{n}' if n > 1 else ''}.{ending}" for n in range(1, len(contents) + 1))
    return dict(zip(names, contents, strict=True))


def _capital(title: str) -> str:
    """A name such as "iPhone" or "sales.csv" keeps its spelling."""
    first = title.partition(" ")[0]
    return capitalise_first(title) if first.islower() and first.isalpha() else title
