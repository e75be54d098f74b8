"""Plain text and Markdown."""

import re

from bs4.dammit import UnicodeDammit
from markdown_it import MarkdownIt

from tools.documents.content import Content, damaged
from tools.documents.paragraphs import Line, paragraphs
from tools.documents.webpage import read_html

FRONT_MATTER = re.compile(r"\A\s*---\s+\w+:.*?[\r\n]---\s", re.DOTALL)
WRAP_WIDTHS = range(50, 121)


def decode(data: bytes, charset: str | None = None, *, is_html: bool = False) -> str:
    stated = [charset] if charset else []
    text = UnicodeDammit(data, stated, user_encodings=["utf-8"], is_html=is_html).unicode_markup
    if text is None or "\0" in text.rstrip("\0")[:4096]:
        raise damaged("text")
    return text


def read_text(text: str) -> Content:
    content = Content()
    rows = [row.strip() for row in text.splitlines()]
    widths = sorted(len(row) for row in rows if row)
    wrapped = bool(widths) and widths[len(widths) * 9 // 10] in WRAP_WIDTHS
    lines = [Line(row, right=len(row), top=number) for number, row in enumerate(rows) if row]
    for paragraph in paragraphs(lines, spacing=1) if wrapped else rows:
        content.add(paragraph)
    return content


def read_markdown(text: str, url: str = "") -> Content:
    markup = MarkdownIt("commonmark").enable("table").render(FRONT_MATTER.sub("", text))
    return read_html(f"<body>{markup}</body>", url, whole=True)
