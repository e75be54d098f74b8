"""What is delivered: a summary in plain text, with the whole report as a PDF."""

import textwrap
from pathlib import Path

from agents.draft import Bullets, Paragraph
from research.exports.formats import download
from research.exports.material import title_of
from research.report import Report
from research.report.changes import describe_changes
from research.report.labels import warning
from research.schedules.channels import Message
from research.workspace import Workspace

SUMMARY_SENTENCES = 5
LONGEST_TITLE = 90


def compose_update(workspace: Workspace, report: Report, folder: Path) -> Message:
    """The PDF is written to `folder`."""
    name, content = download(workspace, [report.run], "pdf")
    (folder / name).write_bytes(content)
    opening = describe_changes(report)
    assert opening
    prose = (block for block in report.blocks if isinstance(block, Paragraph | Bullets))
    leading = [claim for block in prose for claim in block.claims][:SUMMARY_SENTENCES]
    sentences = [(claim.text, warning(claim, report.language)) for claim in leading]
    parts = [
        "\n".join([opening.headline, *(f"- {line.text}" for line in opening.lines)]),
        *opening.notes,
        report.message,
        " ".join(f"{text} ({doubt})" if doubt else text for text, doubt in sentences),
        _link_to(workspace, report.conversation),
    ]
    title = f"{_shorten(title_of(report))}: {opening.headline.rstrip('.')}"
    return Message(title=title, body="\n\n".join(filter(None, parts)), attachment=folder / name)


def compose_failure(workspace: Workspace, conversation: str, question: str, fault: str) -> Message:
    parts = [fault, "The last version stands.", _link_to(workspace, conversation)]
    title = f"{_shorten(question)}: the update failed"
    return Message(title=title, body="\n\n".join(filter(None, parts)), is_failure=True)


def _shorten(title: str) -> str:
    return textwrap.shorten(title, LONGEST_TITLE, placeholder="…")


def _link_to(workspace: Workspace, conversation: str) -> str:
    site = workspace.settings.own_url
    return f"{site}/?c={conversation}" if site else ""
