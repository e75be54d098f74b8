"""Cuts the writer's Markdown into the units that are checked one by one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from agents.writing.marks import EXHIBIT, MARK
from tools.records import Record
from tools.text.passages import sentences

Kind = Literal["heading", "sentence", "item", "cell", "exhibit", "example"]
Verdict = Literal["holds", "partly", "unsupported"]

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("lheading")
FIRST_MASK = 0xF0000
MASK = re.compile("[\U000f0000-\U000ffffd]")
WHOLLY_FENCED = re.compile(r"```(?:markdown|md)\n(.*)\n```", re.DOTALL)
CORRECTION = re.compile(r"^[\s*#\[-]*(\d+)[\]*]*[.:)\]]\**\s*(.*\S)", re.MULTILINE)


class Unit(Record):
    """A sentence, a heading, a table's cell, an exhibit or a block of code, with its marks."""

    kind: Kind
    source: str
    block: int
    """Units of one paragraph, list or table share this."""
    row: int = 0
    """A heading's level, an item's place or a cell's row. A table's header is row 0."""
    first_number: int | None = None
    about: str = ""
    """For a cell: its row and its column, without which it says nothing."""
    verdict: Verdict | None = None
    reason: str = ""

    @property
    def is_faulted(self) -> bool:
        return self.verdict in ("partly", "unsupported")


def read_markdown(text: str, language: str) -> list[Unit]:
    reader = _Reader(language)
    whole = WHOLLY_FENCED.fullmatch(text.strip())
    return list(
        reader.read(SyntaxTreeNode(MARKDOWN.parse(reader.mask(whole[1] if whole else text))))
    )


def apply_corrections(units: Sequence[Unit], reply: str, language: str) -> list[Unit]:
    """The reply has lines of a unit's number and its new text. The others stay as they are."""
    corrections: Mapping[int, str] = {int(n): text for n, text in CORRECTION.findall(reply)}
    mended: list[Unit] = []
    for number, unit in enumerate(units, 1):
        reader = _Reader(language)
        masked = reader.read_inline(reader.mask(corrections.get(number, "")))
        if not any(it.isalnum() for it in reader.unmask(masked)) or unit.kind == "example":
            mended.append(unit)
            continue
        is_prose = unit.kind in ("sentence", "item")
        sources = reader.split(masked) if is_prose else [reader.unmask(masked)]
        if sources == [unit.source]:
            mended.append(unit)
        else:
            fresh = {"verdict": None, "reason": ""}
            mended += [unit.model_copy(update=fresh | {"source": it}) for it in sources]
    return mended


class _Reader:
    """Each mark is masked as one character, so that neither Markdown nor a full stop cuts it."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._marks: list[re.Match[str]] = []
        self._block = 0

    def mask(self, text: str) -> str:
        def hide(mark: re.Match[str]) -> str:
            if mark["code"]:
                return mark[0]
            self._marks.append(mark)
            space = mark[0][: len(mark[0]) - len(mark[0].lstrip())]
            return space * ("\n" in space) + chr(FIRST_MASK + len(self._marks) - 1)

        return MARK.sub(hide, MASK.sub("", text))

    def unmask(self, text: str) -> str:
        return MASK.sub(lambda it: self._mark(it[0])[0], text).strip()

    def read(self, parent: SyntaxTreeNode) -> Iterator[Unit]:
        for node in parent.children:
            self._block += 1
            match node.type:
                case "heading":
                    yield self._make("heading", self._text_of(node), row=int(node.tag[1]))
                case "paragraph":
                    yield from self._read_paragraph(self._text_of(node))
                case "bullet_list" | "ordered_list":
                    yield from self._read_list(node)
                case "table":
                    yield from self._read_table(node)
                case "fence" | "code_block":
                    yield self._make("example", node.content)
                case _:
                    yield from self.read(node)

    def read_inline(self, masked: str) -> str:
        return self._text_of(SyntaxTreeNode(MARKDOWN.parseInline(masked)))

    def split(self, masked: str) -> list[str]:
        """Its sentences. A citation after a full stop belongs to the sentence before it."""
        shown = [self._show(character) for character in masked]
        text, starts, position = "".join(shown), [], 0
        for sentence in sentences(text, self._language):
            starts.append(text.index(sentence, position))
            position = starts[-1] + len(sentence)
        ends = list(accumulate(map(len, shown)))
        cuts = [next(n for n, end in enumerate(ends) if end > start) for start in starts[1:]]
        parts = (self.unmask(masked[a:b]) for a, b in pairwise([0, *cuts, len(masked)]))
        return list(filter(None, parts))

    def _show(self, character: str) -> str:
        if not MASK.match(character):
            return character
        mark = self._mark(character)
        return "" if mark["cited"] else (mark["shown"] or "0").replace(".", "")

    def _mark(self, character: str) -> re.Match[str]:
        return self._marks[ord(character) - FIRST_MASK]

    def _make(self, kind: Kind, masked: str, **more: object) -> Unit:
        fields = {"kind": kind, "source": self.unmask(masked), "block": self._block}
        return Unit.model_validate(fields | more)

    def _read_paragraph(self, masked: str) -> Iterator[Unit]:
        """A line break is kept, as under a letter's closing words."""
        for line in masked.splitlines():
            for source in self.split(EXHIBIT.sub("", line)):
                yield self._make("sentence", source)
            for exhibit in EXHIBIT.finditer(line):
                self._block += 1
                yield self._make("exhibit", exhibit[0])
            self._block += 1

    def _read_list(self, node: SyntaxTreeNode) -> Iterator[Unit]:
        first = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
        for place, item in enumerate(node.children):
            place_of = {"row": place, "first_number": None if first is None else first + place}
            block = self._block
            for unit in self.read(item):
                if unit.kind == "sentence":
                    yield unit.model_copy(update={"kind": "item", "block": block} | place_of)
                else:
                    yield unit
                    block = self._block = self._block + 1
            self._block = block

    def _read_table(self, node: SyntaxTreeNode) -> Iterator[Unit]:
        rows = [
            [self._text_of(it) for it in row.children]
            for part in node.children
            for row in part.children
        ]
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                names = [row[0] * bool(column), rows[0][column]] if number else []
                words = ("".join(map(self._show, name)).strip() for name in names)
                yield self._make("cell", cell, row=number, about=", ".join(filter(None, words)))

    def _text_of(self, node: SyntaxTreeNode) -> str:
        """Emphasis and link targets are dropped: only a cited source can become a link."""
        if node.type in ("softbreak", "hardbreak"):
            return "\n"
        if node.type == "code_inline":
            return f"`{node.content}`"
        return node.content if node.type == "text" else "".join(map(self._text_of, node.children))
