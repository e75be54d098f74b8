"""Separates a paragraph of Markdown into its plain words and its citations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tools.text.check.references import ADDRESS, References, address

SLOT = "\ue000"
"""Stands for a citation in the text while its markup is removed."""
NUMBERS = r"\d{1,3}(?: ?[,;–-] ?\d{1,3})*"
SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
MARK = re.compile(
    r"`[^`]*`"
    r"|\\?\[\^(?P<note>[^\]\s]{1,40})\\?\]"
    # In "[Reuters][1]" the number is a link's label; in "[1][2]" it is a second mark.
    rf"|(?<![^\W\d]\])(?<!\[)\\?\[(?:web:|cite: ?|source )?(?P<numbers>{NUMBERS})\\?\]"
    r"(?!\((?:http|#))"
    rf"|<sup>(?P<raised>{NUMBERS})</sup>|(?<=[.,;])(?P<small>[⁰¹²³⁴-⁹]+)"
    r"|【(?P<dagger>[^】]{1,80})】|\ue200[^\ue201]{0,200}\ue201",
    re.IGNORECASE,
)
HIDDEN = re.compile(r"<span style=\"display: ?none\">.*?</span>")
AUTHOR_YEAR = re.compile(r"([A-ZÀ-Þ][\w.'’-]+)[^();]{0,60}?,? ((?:19|20)\d\d|n\.d\.)[a-z]?")
ASIDE = re.compile(r"\(([^()]{4,200})\)")
LABEL_ONLY = re.compile(
    r"\W*(\d{1,3}|source\W*\d*|link|ref|here|read more|[\w.-]+\.[a-z]{2,}(/\S*)?|https?:\S+)?\W*",
    re.I,
)
INTRODUCED = re.compile(r"(?:[(\[]|\b(?:sources?|see|via):|\((?:see|via)(?: also)?) ?$", re.I)
AFTER_SENTENCE = re.compile(rf"[.!?{SLOT}][\"”’)]? *$")
DEBRIS = re.compile(
    rf"\s*(?:[(\[](?:(?:sources?|see(?: also)?|via):? ?)?({SLOT}[{SLOT}\s,;]*?)(?:, \d{{4}})?[)\]]"
    rf"|(?:\bsources?: ?)?({SLOT}(?:[\s,;]*{SLOT})*))",
    re.I,
)


@dataclass(frozen=True)
class Cited:
    text: str
    marks: list[tuple[int, list[str]]]
    """Where each citation stands, and its addresses: none if the report gives none."""

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(url for _, urls in self.marks for url in urls))


class MarkReader:
    def __init__(self, parser: MarkdownIt, env: dict[str, Any], references: References) -> None:
        self._parser, self._env, self._references = parser, env, references

    def read(self, markdown: str, line: int) -> Cited:
        numbered: list[list[str]] = []

        def slot(match: re.Match[str]) -> str:
            if match[0].startswith("`"):
                return match[0]
            labels = _labels(match)
            numbered.append(
                [url for each in labels for url in self._references.find_by_label(each, line)]
            )
            return SLOT

        marked = MARK.sub(slot, HIDDEN.sub("", markdown.replace(SLOT, "")))
        tokens = self._parser.parseInline(marked, self._env)[0].children or []
        text, targets = _flatten(tokens, iter(numbered))
        text = self._authors(text, targets)
        return _tidy(text, targets)

    def _authors(self, text: str, targets: list[list[str]]) -> str:
        for aside in reversed(list(ASIDE.finditer(text))):
            works = AUTHOR_YEAR.findall(aside[1]) if SLOT not in aside[1] else []
            if urls := [url for work in works for url in self._references.by_author(*work)]:
                targets.insert(text.count(SLOT, 0, aside.start()), urls)
                text = text[: aside.start()] + SLOT + text[aside.end() :]
        return text


def _labels(match: re.Match[str]) -> list[str]:
    if match["note"] or match["dagger"]:
        return [match["note"] or match["dagger"].partition("†")[0]]
    written = match["numbers"] or match["raised"] or (match["small"] or "").translate(SUPERSCRIPT)
    spans = re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", written)
    return [str(n) for first, last in spans for n in range(int(first), int(last or first) + 1)]


def _flatten(tokens: list[Token], numbered: Iterator[list[str]]) -> tuple[str, list[list[str]]]:
    """The plain text with a slot for each citation, and the addresses for each slot."""
    text, targets = "", list[list[str]]()
    link: tuple[int, str] | None = None

    def slot(match: re.Match[str]) -> str:
        targets.append(next(numbered, []) if match[0] == SLOT else [address(match[0])])
        return SLOT

    for position, token in enumerate(tokens):
        html = token.content if token.type == "html_inline" else ""
        if token.type == "link_open" or html.startswith("<a "):
            href = ADDRESS.search(html)
            link = len(text), href[0] if href else str(token.attrs.get("href", ""))
        elif link and (token.type == "link_close" or html == "</a>"):
            following = "".join(each.content for each in tokens[position + 1 : position + 3])
            text = text[: link[0]] + _link_words(text[: link[0]], text[link[0] :], following)
            if ADDRESS.match(link[1]):
                text += SLOT
                targets.append([address(link[1])])
            link = None
        elif token.type in ("softbreak", "hardbreak") or html.startswith("<br"):
            text += " "
        elif token.type in ("text", "code_inline"):
            pattern = SLOT if link or token.type != "text" else f"{SLOT}|{ADDRESS.pattern}"
            text += re.sub(pattern, slot, token.content, flags=re.I)
    return text, targets


def _link_words(before: str, words: str, following: str) -> str:
    """A link's words belong to the sentence, unless they only name the source."""
    before = before[-40:]
    in_list = re.search(rf"{SLOT}[,;] ?$", before) and following[:1] in (")", ";")
    trailing = AFTER_SENTENCE.search(before) and not re.match(r"['’,]| ?[a-z]", following)
    citing = LABEL_ONLY.fullmatch(words) or INTRODUCED.search(before) or in_list or trailing
    return SLOT * words.count(SLOT) if citing else words


def _tidy(text: str, targets: list[list[str]]) -> Cited:
    text = DEBRIS.sub(lambda match: SLOT * match[0].count(SLOT), " ".join(text.split()))
    plain, marks = "", []
    for piece, urls in zip(text.split(SLOT), [*targets, None], strict=True):
        ends_sentence = plain.endswith((".", "!", "?"))
        piece = piece.removeprefix(".") if ends_sentence else piece
        plain += f" {piece}" if plain and piece[:1].isalnum() else piece
        if urls is not None:
            marks.append((len(plain), urls))
    return Cited(plain, marks)
