"""Plain text and Markdown."""

import re

from markdown_it import MarkdownIt
from w3lib.encoding import html_body_declared_encoding, html_to_unicode

from tools.decoding import encoding_of
from tools.documents.content import Content, refuse_as_damaged
from tools.documents.hyphens import Hyphens
from tools.documents.paragraphs import Line, group_lines, join_lines
from tools.documents.webpage import read_html

FRONT_MATTER = re.compile(r"\A\s*---\s+\w+:.*?[\r\n]---\s", re.DOTALL)
TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*m")
WRAP_WIDTHS = range(50, 121)


def decode(data: bytes, charset: str | None = None) -> str:
    """As a browser does: by the byte order mark, the stated encoding, or a guess."""
    stated = charset or html_body_declared_encoding(data)
    encoding = stated or encoding_of(data)
    _, text = html_to_unicode(f"charset={encoding}", data)
    if text.rstrip("\0").count("\0", 0, 4096) > 2:
        raise refuse_as_damaged("text")
    return TERMINAL_COLOURS.sub("", text).replace("\0", "")


def read_text(text: str) -> Content:
    content = Content()
    rows = [row.strip() for row in text.splitlines()]
    widths = sorted(len(row) for row in rows if row)
    wrapped = bool(widths) and widths[len(widths) * 9 // 10] in WRAP_WIDTHS
    lines = [Line(row, right=len(row), top=number) for number, row in enumerate(rows) if row]
    if wrapped:
        rows = [join_lines(it.text for it in group) for group in group_lines(lines, spacing=1)]
    hyphens = Hyphens(rows)
    for paragraph in rows:
        content.add(hyphens.resolve(paragraph) if wrapped else paragraph)
    return content


def read_markdown(text: str, url: str = "") -> Content:
    markup = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(FRONT_MATTER.sub("", text))
    )
    return read_html(f"<body>{markup}</body>", url, whole=True)
