"""Read the text files that commands are given, such as the lines of a `--batch`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tools.errors import CitecrewError
from ui.commands.options import read_source

Line = TypeVar("Line", bound=BaseModel)


class Question(BaseModel):
    question: str
    files: list[str] | None = None

    def paths(self, batch_folder: Path) -> list[Path | str]:
        """A relative path is looked for in the current folder, then beside the batch file."""
        return [
            it if isinstance(it, str) or it.exists() else batch_folder / it
            for it in map(read_source, self.files or [])
        ]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise CitecrewError(f"{path} cannot be read as UTF-8 text ({error}); check it.") from None


def read_batch(path: Path, kind: type[Line]) -> Iterator[Line | CitecrewError]:
    """A bad line yields its error in its place, so that results stay in step with the lines."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            yield kind.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            detail = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
            yield CitecrewError(f"Line {number} of {path.name} is not valid ({detail}); mend it.")
