"""Save a report in the format that a file's ending names."""

from os import PathLike
from pathlib import Path

from research.report import Report
from tools.errors import CitecrewError


def check_path(path: Path) -> None:
    if path.suffix.lower() != ".md":
        raise CitecrewError(f"{path.name} does not name a format; end it in .md.")
    if not path.parent.is_dir():
        raise CitecrewError(f"There is no folder {path.parent}; create it, or save elsewhere.")


def export(report: Report, path: str | PathLike[str]) -> None:
    check_path(path := Path(path))
    titled = report.model_copy(update={"title": report.title or report.question})
    try:
        path.write_text(titled.markdown, encoding="utf-8")
    except OSError as error:
        raise CitecrewError(
            f"{path} cannot be written ({error.strerror}); save elsewhere."
        ) from None
