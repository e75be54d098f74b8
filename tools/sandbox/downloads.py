"""Saves the tables that code offers for download. The app writes them; a worker cannot write."""

import csv
import hashlib
import io
import re
import tempfile
from pathlib import Path

from tools.context import RunContext
from tools.evidence import Download
from tools.sandbox.errors import CodeError
from tools.sandbox.limits import MB, Limits

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def never_a_formula(text: str) -> str:
    """The text as a spreadsheet must get it in order to show it and not evaluate it."""
    return f"'{text}" if FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def save(name: str, content: bytes, folder: Path, limits: Limits, run: RunContext) -> Download:
    stem = re.sub(r"[\W_]+", "_", name.removesuffix(".csv")).strip("_")[:50] or "table"
    # Named by content, so that a later table of the same name leaves an earlier answer's alone.
    target = folder / f"{stem}-{hashlib.sha256(content).hexdigest()[:8]}.csv"
    folder.mkdir(parents=True, exist_ok=True)
    used = sum(path.lstat().st_size for path in folder.iterdir() if path != target)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, target.name)
        rows = _rewrite(content, draft, run)
        if used + draft.stat().st_size > limits.disk_mb * MB:
            raise over_disk_limit(limits)
        draft.replace(target)
    return Download(name=f"{stem}.csv", file=target.name, rows=rows)


def over_disk_limit(limits: Limits) -> CodeError:
    return CodeError(
        f"This conversation's downloads would pass {limits.disk_mb:,} MB; save fewer rows or"
        " columns, or start a new conversation."
    )


def _rewrite(content: bytes, path: Path, run: RunContext) -> int:
    reader = csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8", "replace", newline=""))
    lines = 0
    # The byte order mark is what makes Excel read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        try:
            for row in reader:
                run.raise_if_stopped()
                writer.writerow(map(never_a_formula, row))
                lines += 1
        except csv.Error:
            raise CodeError("A download has a cell too long for CSV; shorten it.") from None
    return max(lines - 1, 0)
