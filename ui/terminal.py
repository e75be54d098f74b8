"""Show a run in the terminal: progress on standard error, the result on standard output."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.prompt import Prompt
from rich.text import Text

import research
from agents.pause import Action, Pause
from research.settings import load_settings
from research.workspace import Workspace
from tools.errors import CitecrewError
from tools.events import Event
from ui.progress import news

EXIT_CODES = {"failed": 1, "cancelled": 130}
COLOURS = {
    "run": "dim", "plan": "magenta", "step": "cyan", "search": "blue", "page": "dim",
    "model_call": "dim", "code": "green", "review": "magenta", "notice": "yellow",
}  # fmt: skip
# A page's title could otherwise move the cursor or retitle the window.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

progress = Console(stderr=True, highlight=False, soft_wrap=True)


def print_text(text: str) -> None:
    print(CONTROL.sub("", text), flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_report(report: research.Report, as_json: bool) -> None:
    if as_json:
        print_json(report.to_dict())
    else:
        print_text(report.markdown)


def check_destination(out: Path | None, data: bool, inputs: Sequence[Path | str]) -> None:
    """Refuse before the work is done, not after."""
    if not data and (out is None or out.suffix.lower() != ".zip"):
        raise CitecrewError("--no-data applies to a bundle; add --out FILE.zip.")
    if out is not None:
        from research.exports.destination import refuse_inputs
        from research.exports.formats import check_path
        from research.uploads import files_at

        check_path(out)
        refuse_inputs(out, (file for it in inputs if isinstance(it, Path) for file in files_at(it)))


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def watch(handle: research.RunHandle) -> research.Report:
    """Ctrl-C stops the run and keeps what it found."""
    try:
        for event in news(handle):
            _show(event)
    except KeyboardInterrupt:
        handle.stop()
    return handle.report()


def see_through(handle: research.RunHandle, as_json: bool, out: Path | None, data: bool) -> int:
    """Follow a run to its end, asking the person at each pause if there is a terminal."""
    report = watch(handle)
    while report.pause and can_ask():
        progress.print(Text(CONTROL.sub("", report.markdown)))
        report = watch(research.resume(report.run, *_decide(report.pause)))
    print_report(report, as_json)
    _name_downloads(report)
    if out is not None:
        _save(report, out, data)
    if report.status == "needs_input":
        how = "--approve" if report.pause else '--reply "…"'
        progress.print(Text(f"To go on: citecrew resume {report.run} {how}", "dim"))
    else:
        progress.print(Text(f"To follow up: --conversation {report.conversation}", "dim"))
    return EXIT_CODES.get(report.status, 0)


def _name_downloads(report: research.Report) -> None:
    if report.downloads:
        paths = Workspace(load_settings()).locate_downloads(report)
        for download in (it for it in report.downloads if it.file in paths):
            progress.print(Text(f"{download.name} is at {paths[download.file]}"))


def _save(report: research.Report, out: Path, data: bool) -> None:
    if report.status not in ("answered", "partial"):
        progress.print(Text(f"{out} was not saved, as there is no finished answer.", "yellow"))
        return
    for path in research.export(report, out, data=data):
        progress.print(Text(f"Saved {path}"))


def _show(event: Event) -> None:
    progress.print(Text(CONTROL.sub("", event.line), COLOURS[event.kind]))


def _decide(pause: Pause) -> tuple[Action, str]:
    actions = {str(action): action for action in pause.actions}
    while True:
        action = actions[Prompt.ask("What next?", choices=list(actions), console=progress)]
        if action not in ("edit", "reply"):
            return action, ""
        text = _edited(pause) if action == "edit" else Prompt.ask("Guidance", console=progress)
        if text.strip():
            return action, text


def split_command(line: str, on_windows: bool) -> list[str]:
    """On Windows a backslash is part of a path, and no escape."""
    return shlex.split(line.replace("\\", "\\\\") if on_windows else line)


def _edited(pause: Pause) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    command = split_command(editor or ("notepad" if os.name == "nt" else "vi"), os.name == "nt")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "code.py" if pause.kind == "code" else f"{pause.kind}.md")
        path.write_text(pause.content, encoding="utf-8")
        try:
            subprocess.run([*command, path], check=True)
        except (OSError, subprocess.CalledProcessError):
            progress.print(Text(f"{command[0]} did not run; set EDITOR.", "yellow"))
            return ""
        return path.read_text(encoding="utf-8-sig")
