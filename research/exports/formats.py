"""Save answers in the format that a file's ending names."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, count
from os import PathLike
from pathlib import Path

from research.exports import destination
from research.exports.material import Files, Material, charts_of, gather, results_of
from research.report import Report
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError, NotFound

MOST_ANSWERS = 200
LONGEST_NAME = 60


@dataclass(frozen=True)
class Format:
    name: str
    writer: str
    """A function from `Material` and a file's stem to `Files`, imported only when it is needed."""
    needs: str = ""


FORMATS = {
    "pdf": Format("PDF", "research.exports.pdf:pdf_files"),
    "docx": Format("Word", "research.exports.word:word_files"),
    "html": Format("Web page", "research.exports.html:html_files"),
    "md": Format("Markdown", "research.exports.markdown:markdown_files"),
    "xlsx": Format("Excel", "research.exports.sheets:workbook_files", "table"),
    "csv": Format("CSV", "research.exports.sheets:csv_files", "table"),
    "png": Format("PNG", "research.exports.images:png_files", "chart"),
    "svg": Format("SVG", "research.exports.images:svg_files", "chart"),
    "ipynb": Format("Notebook", "research.exports.notebook:notebook_files", "code"),
    "zip": Format("Bundle", "research.bundle.writing:bundle_files"),
}
HOLDS: dict[str, Callable[[Report], object]] = {
    "": lambda report: True,
    "table": lambda report: (
        results_of(report) or any(b.kind == "comparison" for b in report.blocks)
    ),
    "chart": charts_of,
    "code": results_of,
}


def formats_for(reports: Sequence[Report]) -> dict[str, Format]:
    """The formats that have something to hold, by ending."""
    return {end: kind for end, kind in FORMATS.items() if any(map(HOLDS[kind.needs], reports))}


def check_path(path: Path) -> None:
    _ending(path.suffix, path.name)
    if not path.parent.is_dir():
        raise CitecrewError(f"There is no folder {path.parent}; create it, or save elsewhere.")
    if path.is_dir():
        raise CitecrewError(f"{path} is a folder; name a file.")


def export(
    report: Report | Sequence[Report], path: str | PathLike[str], *, data: bool = True
) -> list[Path]:
    """Save one answer or several. Returns `path` and any files that were saved beside it.

    `data=False` leaves the tables out of a bundle.
    """
    check_path(path := Path(path))
    reports = [report] if isinstance(report, Report) else list(report)
    settings, uploads = load_settings(), []
    conversations = {report.conversation for report in reports if report.conversation}
    workspace = Workspace(settings) if conversations else None
    for conversation in conversations:
        with suppress(NotFound):
            uploads += workspace.uploads(conversation) if workspace else []
    destination.refuse_inputs(path, [], uploads)
    # Nobody chose the names of the files beside it, so those give way to whatever is there.
    for stem in chain([path.stem], (f"{path.stem}_{number}" for number in count(2))):
        (_, content), *rest = _files(reports, workspace, path.suffix, stem, data).items()
        beside = {path.parent / name: content for name, content in rest}
        if all(
            destination.is_free(side, beside[side], settings.home)
            and not destination.is_input(side, [], uploads)
            for side in beside
        ):
            break
    destination.write_files({path: content, **beside}, settings.home)
    return [path, *beside]


def download(
    workspace: Workspace, runs: Sequence[str], ending: str, *, data: bool = True
) -> tuple[str, bytes]:
    """The name and the content of one file for these runs. Several files become a zip."""
    turns = [workspace.turn(run) for run in list(dict.fromkeys(runs))[: MOST_ANSWERS + 1]]
    reports = [turn.report for turn in turns if turn.report]
    if len(reports) < len(turns):
        raise CitecrewError("That answer is still being made; save it when it is finished.")
    files = _files(reports, workspace, ending, "", data)
    name, content = next(iter(files.items()))
    return (name, content) if len(files) == 1 else (f"{name}.zip", zip_files(files))


def zip_files(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            is_packed = name.endswith((".parquet", ".png"))
            archive.writestr(name, data, zipfile.ZIP_STORED if is_packed else None)
    return content.getvalue()


def _files(
    reports: Sequence[Report], workspace: Workspace | None, ending: str, stem: str, data: bool
) -> Files:
    ending = _ending(ending, f"“{ending}”")
    if not 0 < len(reports) <= MOST_ANSWERS:
        raise CitecrewError(f"Choose at least one answer to save, and at most {MOST_ANSWERS}.")
    if ending not in formats_for(reports):
        raise CitecrewError(
            f"There is no {FORMATS[ending].needs} to save as .{ending}; choose another format,"
            " such as .pdf."
        )
    material = gather(reports, workspace, data)
    module, function = FORMATS[ending].writer.split(":")
    write: Callable[[Material, str], Files] = getattr(import_module(module), function)
    return write(material, stem or _stem(material.title))


def _ending(suffix: str, name: str) -> str:
    if (ending := suffix.lower().removeprefix(".")) not in FORMATS:
        endings = ", ".join(f".{ending}" for ending in FORMATS)
        raise CitecrewError(f"{name} does not name a format; end it in one of {endings}.")
    return ending


def _stem(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:LONGEST_NAME].strip("-") or "report"
