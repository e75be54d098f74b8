"""Cuts a document into passages along its paragraphs, and a passage into sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from tools.documents.cache import kept_with_document
from tools.documents.document import UPLOAD_SCHEME, Document
from tools.documents.paragraphs import LIST_MARK
from tools.documents.superscripts import MARK
from tools.documents.tables import tables_of
from tools.evidence import Passage

Span = tuple[int, int]

LONGEST = 260
"""Words in a passage. A longer paragraph is cut between sentences."""
LONGEST_BLOCK = 400
"""The same for a table or a listing."""
JOINED = 90
"""Words up to which headings, list items and table rows are joined to what follows."""
LONG_DOCUMENT = 30_000
"""Characters: about ten pages."""
LONGEST_SENTENCE = 80
BREAK = re.compile(r"(?<=[a-z)]{2}[.!?])\s+(?=[A-Z])")
SENTENCE_END = re.compile(r"""[.!?。！？][\s"'”“’»)\]⁰¹²³⁴-⁹⁽⁾]*(\[\w{1,3}\])*$""")
# German writes ordinals with a full stop: "im 19. Jahrhundert", "Ludwig XIV. von Frankreich".
ORDINAL_END = re.compile(r"\s(\d{1,3}|[IVX]+)\.$")
INITIAL_END = re.compile(r"(?<![\w°'’])([A-Z]|vs?|ca?|Nr|No|Inc|Jr|EE|UU)\.$")


@kept_with_document
def split_passages(document: Document) -> list[Passage]:
    """Whole units of the document, which hold all of its text, in order.

    A unit is a paragraph, a list, a listing or a table, with its heading and its footnotes. One
    that is too long, or runs over a page break, is cut between its lines.
    """
    shape = _Shape(document)
    spans: list[Span] = []
    size = 0
    for start, end in _paragraphs(document.text):
        words = word_count(document.text[start:end])
        if spans and shape.continues(spans[-1], size, (start, end), words):
            start, words = spans.pop()[0], size + words
        spans.append((start, end))
        size = words
    return [
        Passage(
            url=document.url,
            title=document.title,
            text=document.text[start:end],
            start=start,
            page=document.page_at(start),
            section=shape.section_at(end - 1),
            context=shape.context_of(start, end),
            ocr=document.page_at(start) in document.ocr_pages,
            retrieved_at=document.retrieved_at,
            published=document.published,
        )
        for start, end in spans
    ]


class _Shape:
    """Where a document's headings, tables and listings are, for quick look-up."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tables = tables_of(document)
        self._table_starts = [table.start for table in self._tables]
        self._blocks = sorted([*document.listings, *((t.start, t.end) for t in self._tables)])
        self._headings = [section.start for section in document.outline]
        self._paths = [""]
        titles: list[str] = []
        for section in document.outline:
            titles[section.level - 1 :] = [section.title]
            self._paths.append(" › ".join(titles))

    def section_at(self, offset: int) -> str:
        return self._paths[bisect_right(self._headings, offset)]

    def context_of(self, start: int, end: int) -> str:
        """The caption of its table. The rows name their columns themselves."""
        before = bisect_left(self._table_starts, end)
        if not before or (table := self._tables[before - 1]).end <= start:
            return ""
        held = self._document.text[start:end].replace("\n", " ")
        return "" if table.caption in held else table.caption

    def continues(self, last: Span, size: int, following: Span, words: int) -> bool:
        """Whether a line of so many `words` belongs to the passage before it."""
        document = self._document
        if document.page_at(last[0]) != document.page_at(following[0]):
            return False
        text, line = document.text[last[0] : last[1]], document.text[following[0] : following[1]]
        latest = last[0] + text.rfind("\n") + 1
        if self._is_heading(following[0]):
            return self._is_heading(latest) and size < JOINED
        was_in, goes_in = self._block_at(last[1] - 1), self._block_at(following[0])
        if was_in and was_in == goes_in:
            return size + words <= LONGEST_BLOCK
        if size + words > LONGEST and not self._is_heading(latest):
            return False
        if MARK.match(line):
            return True
        if was_in:
            return False
        if LIST_MARK.match(line) and LIST_MARK.match(document.text, latest):
            return size < JOINED
        return self._is_heading(latest) or (not is_prose(text) and size < JOINED)

    def _is_heading(self, offset: int) -> bool:
        before = bisect_right(self._headings, offset)
        return bool(before) and self._headings[before - 1] == offset

    def _block_at(self, offset: int) -> Span | None:
        before = bisect_right(self._blocks, offset, key=lambda span: span[0])
        return self._blocks[before - 1] if before and offset < self._blocks[before - 1][1] else None


def sentences(text: str, language: str) -> list[str]:
    """Each is an exact part of the text. A line break always ends one."""
    return [
        line[start:end] for line in text.split("\n") for start, end in _sentences(line, language)
    ]


def is_prose(text: str) -> bool:
    """Whether it ends as a sentence does, unlike a heading, a menu or a table row."""
    return bool(SENTENCE_END.search(text[-40:]))


def caption_of(line: str, passage: Passage) -> str:
    """For a row of a table, the headings and words above it, which give its subject and units."""
    lines = passage.text.split("\n")
    rows = [it for it in lines if ": " in it and not is_prose(it)]
    if line not in rows:
        return ""
    above = [it for it in lines[: lines.index(rows[0])] if it not in passage.section]
    caption = passage.context or " ".join(above)
    headings = [it for it in passage.section.split(" › ")[-2:] if it not in caption]
    return " › ".join(filter(None, [*headings, caption]))


def is_upload(source: Passage | Document) -> bool:
    return source.url.startswith(UPLOAD_SCHEME)


def is_long_upload(document: Document) -> bool:
    return is_upload(document) and len(document.text) > LONG_DOCUMENT


def word_count(text: str) -> int:
    # The second term counts scripts that have no spaces.
    return max(len(text.split()), len(text) // 12)


def _paragraphs(text: str) -> Iterator[Span]:
    for line in re.finditer(r"\S(?:[^\n]*\S)?", text):
        for start, end in _pieces(line[0]):
            yield line.start() + start, line.start() + end


def _pieces(paragraph: str) -> Iterator[Span]:
    """A long paragraph in parts of about equal length."""
    count = word_count(paragraph) // LONGEST + 1
    if count == 1:
        yield 0, len(paragraph)
        return
    size = len(paragraph) // count
    start = None
    for first, last in _sentences(paragraph, "en"):
        start = first if start is None else start
        if last - first > 2 * size:  # text with no sentence ends is cut between words
            pattern = re.compile(rf"\S.{{0,{size}}}(?<=\S)(?=\s|$)|\S{{1,{size}}}")
            yield from (part.span() for part in pattern.finditer(paragraph, start, last))
            start = None
        elif last - start >= 0.9 * size or last == len(paragraph):
            yield start, last
            start = None


@lru_cache(maxsize=4096)
def _sentences(line: str, language: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    position = 0
    segments = [
        part.strip()
        for segment in sentencex.segment(language, line)
        # A stray quotation mark can make the library take a whole paragraph for one quotation.
        for part in (BREAK.split(segment) if word_count(segment) > LONGEST_SENTENCE else [segment])
    ]
    for segment in filter(None, segments):
        start = line.index(segment, position)
        position = start + len(segment)
        if spans and _broken_off(line[spans[-1][0] : start], segment, language):
            start = spans.pop()[0]
        spans.append((start, position))
    return tuple(spans)


def _broken_off(first: str, second: str, language: str) -> bool:
    if first.endswith("."):  # with no space after it, as in "threading.Thread"
        return True
    first = first.rstrip()
    if language == "de" and ORDINAL_END.search(first):
        return True
    return second[0].islower() or bool(INITIAL_END.search(first))
