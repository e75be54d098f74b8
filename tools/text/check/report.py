"""Reads someone's Markdown report as headings and claims, each claim with its addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from tools.documents.content import INVISIBLE
from tools.errors import CitecrewError
from tools.records import Record
from tools.text.check.marks import Cited, MarkReader
from tools.text.check.references import (
    ADDRESS,
    ENTRY,
    FURTHER_MARKS,
    HEADING,
    Reference,
    References,
    address,
)
from tools.text.language import detect_language, words
from tools.text.passages import is_prose, sentences

LONGEST_REPORT = 500_000
LONGEST_PARAGRAPH = 20_000
FEWEST_WORDS = 3
LISTS = ("bullet_list", "ordered_list")
SOURCE_COLUMN = re.compile(r"(sources?|references?|refs?|citations?|links?|urls?)\W*", re.I)


class ReportClaim(Record):
    text: str
    urls: list[str]
    marked: bool
    """Whether it has a citation of its own. If not, `urls` are those that end its paragraph."""


class Part(Record):
    kind: Literal["heading", "paragraph", "list"]
    claims: list[ReportClaim]
    heading: str = ""


def read_report(markdown: str) -> list[Part]:
    if len(markdown) > LONGEST_REPORT:
        raise CitecrewError(
            f"The report is longer than {LONGEST_REPORT:,} characters; check it in parts."
        )
    return list(_Reader(markdown).parts())


@dataclass
class _Reader:
    markdown: str
    references: References = field(default_factory=References)

    def __post_init__(self) -> None:
        self.parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
        self.parser.use(footnote_plugin, inline=False, move_to_end=False)
        self.parser.disable("footnote_ref")
        self.env: dict[str, Any] = {}
        text = INVISIBLE.sub("", self.markdown).replace("\xa0", " ")
        self.blocks = Node(self.parser.parse(text, self.env)).children
        self.marks = MarkReader(self.parser, self.env, self.references)
        mark = re.search(r"\[\d+\\?[\],–-](?!\()", text)
        self.first_mark = text.count("\n", 0, mark.start()) if mark else len(text)
        self.language = detect_language(ADDRESS.sub("", text[:2000]))

    def parts(self) -> Iterator[Part]:
        for label, link in self.env.get("references", {}).items():
            self.references.entries.append(Reference(label, link["map"][0], "", [link["href"]]))
        for block in list(self._body()):
            texts = list(_texts(block))
            if block.type == "heading":
                yield Part(kind="heading", claims=[], heading=self._read(texts[0]).text)
                continue
            if block.type == "table":
                claims = list(self._rows(block))
            else:
                claims = [claim for text in texts for claim in self._claims(self._read(text))]
            if claims:
                yield Part(
                    kind="list" if block.type in (*LISTS, "table") else "paragraph", claims=claims
                )

    def _body(self) -> Iterator[Node]:
        """The blocks that are no list of sources. Those that are go into `references`."""
        numbers: Iterator[int] | None = None
        for block in self.blocks:
            lines = [line for text in _texts(block) for line in text.content.split("\n")]
            if block.type == "footnote_reference":
                self._add(block.meta["label"], block, " ".join(lines))
            elif block.type in ("heading", "paragraph") and HEADING.fullmatch(lines[0][:80]):
                numbers = count(1)
                self._add_lines(block, lines[1:], numbers)
            elif block.type == "heading":
                numbers = None
                yield block
            elif block.type in LISTS and (numbers or self._is_source_list(block)):
                self._add_items(block, numbers or count(1))
            elif block.type == "table" and numbers:
                for row in _table_rows(block)[1:]:
                    self._add_lines(
                        block,
                        [re.sub(r"^(\d+) ", r"\1. ", " ".join(c.content for c in row))],
                        numbers,
                    )
            elif self._are_entries(lines, listed=numbers is not None):
                self._add_lines(block, lines, numbers or count(1))
            else:
                yield block

    def _is_source_list(self, block: Node) -> bool:
        """With no heading above it, it is one if its items have addresses and marks point at it."""
        items = [" ".join(text.content for text in _texts(item)) for item in block.children]
        numbered = block.type == "ordered_list" or all(map(ENTRY.match, items))
        return numbered and _line(block) > self.first_mark and all(map(ADDRESS.search, items))

    def _are_entries(self, lines: list[str], listed: bool) -> bool:
        if not lines:
            return False
        if listed:
            return bool(ENTRY.match(lines[0]) or ADDRESS.search(" ".join(lines)))
        return bool(re.match(r"\\?\[+\^?\d", lines[0]) and ADDRESS.search(" ".join(lines[:2])))

    def _add_items(self, block: Node, numbers: Iterator[int]) -> None:
        written = [item.info for item in block.children]
        for item, number in zip(block.children, numbers, strict=False):
            text = " ".join(each.content for each in _texts(item))
            own = ENTRY.match(text)
            label = item.info if len(set(written)) == len(written) else ""
            self._add(label or (own and _number(own)) or str(number), item, text)

    def _add_lines(self, block: Node, lines: list[str], numbers: Iterator[int]) -> None:
        """An entry runs on until the next number or, with no numbers, to its address."""
        entries: list[str] = []
        for line in lines:
            runs_on = entries and (ENTRY.match(entries[-1]) or not ADDRESS.search(entries[-1]))
            if runs_on and not ENTRY.match(line):
                entries[-1] += f" {line}"
            else:
                entries.append(line)
        for entry, number in zip(entries, numbers, strict=False):
            own = ENTRY.match(entry)
            further = FURTHER_MARKS.match(entry, own.end()) if own else None
            labels = re.findall(r"\d+", further[0]) if further else []
            for label in [(own and _number(own)) or str(number), *labels]:
                self._add(label, block, entry)

    def _add(self, label: str, block: Node, text: str) -> None:
        tokens = self.parser.parseInline(text, self.env)[0].children or []
        linked = [str(token.attrs["href"]) for token in tokens if token.type == "link_open"]
        bare = ADDRESS.findall(text.replace("\\", ""))
        urls = [address(url) for url in [url for url in linked if ADDRESS.match(url)] or bare]
        self.references.entries.append(Reference(label, _line(block), text, urls))

    def _read(self, text: Node) -> Cited:
        if len(text.content) > LONGEST_PARAGRAPH:
            raise CitecrewError(
                f"The paragraph at line {_line(text) + 1} is longer than {LONGEST_PARAGRAPH:,} "
                "characters; split it with blank lines."
            )
        return self.marks.read(text.content, _line(text))

    def _claims(self, cited: Cited) -> list[ReportClaim]:
        found, starts = sentences(cited.text, self.language), [0]
        for sentence in found:
            starts.append(cited.text.index(sentence, starts[-1]) + len(sentence))
        own: list[list[list[str]]] = [[] for _ in found]
        for position, urls in cited.marks if found else []:
            own[sum(position > end for end in starts[1:-1])].append(urls)
        claims: list[ReportClaim] = []
        closing = True
        shared = [url for urls in own[-1] for url in urls] if own else []
        for sentence, marks in reversed(list(zip(found, own, strict=True))):
            closing = closing and not (marks and claims)
            urls = [url for urls in marks for url in urls] if marks or not closing else shared
            if _is_claim(sentence, bool(marks)):
                claims.append(
                    ReportClaim(text=sentence, urls=list(dict.fromkeys(urls)), marked=bool(marks))
                )
        return claims[::-1]

    def _rows(self, table: Node) -> Iterator[ReportClaim]:
        """A row is one claim: its first cell, then each other cell after its column's name."""
        header, *rows = ([self._read(cell) for cell in row] for row in _table_rows(table))
        for row in rows:
            facts = [
                f"{name.text} {cell.text}".strip()
                for name, cell in zip(header[1:], row[1:], strict=True)
                if words(cell.text) and not SOURCE_COLUMN.fullmatch(name.text)
            ]
            text = ": ".join(filter(None, [row[0].text, ", ".join(facts)]))
            cited = Cited(text, [mark for cell in [*row, *header] for mark in cell.marks])
            if words(text):
                yield ReportClaim(text=text, urls=cited.urls, marked=bool(cited.marks))


def _is_claim(sentence: str, marked: bool) -> bool:
    """Questions, labels and lead-ins state nothing."""
    if marked:
        return len(words(sentence)) > 1
    states = (
        is_prose(sentence) or len(words(sentence)) > 2 * FEWEST_WORDS or re.search(r"\d", sentence)
    )
    return (
        bool(states) and len(words(sentence)) >= FEWEST_WORDS and not sentence.endswith(("?", ":"))
    )


def _number(entry: re.Match[str]) -> str:
    label = entry[1] or entry[2]
    return label if label[0].isdigit() else ""


def _texts(block: Node) -> Iterator[Node]:
    return (node for node in block.walk() if node.type == "inline")


def _table_rows(table: Node) -> list[list[Node]]:
    return [list(_texts(row)) for row in table.walk() if row.type == "tr"]


def _line(node: Node) -> int:
    return node.map[0] if node.map else 0
