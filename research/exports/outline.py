"""Answers laid out for paper. The PDF and the Word document both show these pieces."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from agents import draft
from research.exports.breaks import estimate_pages
from research.exports.grids import grids
from research.exports.material import Material, results_of, title_of
from research.exports.pieces import (
    TEXT_WIDTH,
    Card,
    Cards,
    Code,
    Head,
    Line,
    Piece,
    Span,
    Text,
    ems,
)
from research.report import Report, labels
from research.report.changes import describe_changes
from research.report.numbering import EvidenceIndex
from tools.evidence import Citation, Claim, Computation, Evidence, Passage
from tools.figures import cell_text
from tools.strings import shorten_text

MOST_TABLE_ROWS = 100
MOST_CONTENTS = 26
HEADINGS_FOR_CONTENTS, PAGES_FOR_CONTENTS = 2, 8
"""A shorter document opens with what it has to say."""
LONGEST_QUOTE, LONGEST_TITLE = 400, 160
CARDS_IN_A_ROW = 4
CLOSING_LINES = 5
MOST_CODE_LINES = 160
"""About two pages. More would bury the report."""


@dataclass(frozen=True)
class Outline:
    title: str
    subtitle: str
    language: str
    contents_title: str
    contents: list[Head]
    """Empty for a short document."""
    has_cover: bool
    """Whether the title and the contents take a page of their own."""
    pieces: list[Piece]


def outline_of(material: Material) -> Outline:
    reports, words = material.reports, labels.labels_for(material.reports[0])
    answers = [_Answer(material, report, f"a{n}") for n, report in enumerate(reports, start=1)]
    pieces = [piece for answer in answers for piece in answer.pieces()]
    own = sum(block.kind == "heading" for block in reports[0].blocks)
    sections = len(reports) if len(reports) > 1 else own
    is_long = sections >= HEADINGS_FOR_CONTENTS and estimate_pages(pieces) >= PAGES_FOR_CONTENTS
    code = [piece for answer in answers for piece in answer.code()]
    if not _prints_code(material):
        pieces.append(Text([Span(words.code_elsewhere)], "caption"))
    elif code:
        pieces += [
            Head(words.appendix, 1, "appendix", on_new_page=is_long),
            *code,
        ]
    _tie_closing_lines(pieces)
    heads = [piece for piece in pieces if isinstance(piece, Head)]
    depth = 2 if len(reports) == 1 and len(heads) <= MOST_CONTENTS else 1
    files = dict.fromkeys(
        material.data[sha256].source
        for item in material.everything
        for sha256 in item.inputs.values()
        if sha256 in material.data
    )
    return Outline(
        title=shorten_text(material.title, LONGEST_TITLE),
        subtitle=" · ".join([labels.date_line(reports), *list(files)[:3]]),
        language=reports[0].language,
        contents_title=words.contents,
        contents=[h for h in heads if h.level <= depth and is_long],
        has_cover=is_long,
        pieces=pieces,
    )


def _tie_closing_lines(pieces: list[Piece]) -> None:
    """So that the closing captions never stand alone on a page."""
    end = next(
        (n for n, p in enumerate(pieces) if isinstance(p, Head) and p.on_new_page), len(pieces)
    )
    for place in range(max(0, end - CLOSING_LINES), end - 1):
        piece = pieces[place]
        if isinstance(piece, Text) and piece.role in ("source", "quote", "caption"):
            pieces[place] = replace(piece, stays_with_next=True)


def _prints_code(material: Material) -> bool:
    """Never in an executive report, which is written for someone who will not read it."""
    has_cards = any(block.kind == "kpis" for report in material.reports for block in report.blocks)
    if has_cards or any(draft.EXECUTIVE in report.state for report in material.reports):
        return False
    return sum(len(item.code.splitlines()) for item in material.computations) <= MOST_CODE_LINES


class _Answer:
    def __init__(self, material: Material, report: Report, name: str) -> None:
        self.material, self.report, self.name = material, report, name
        self.index, self.labels = EvidenceIndex(report), labels.labels_for(report)
        self.depth = int(len(material.reports) > 1)
        """One of several answers stands under a heading of its own."""

    def pieces(self) -> Iterator[Piece]:
        report, words, title = self.report, self.labels, title_of(self.report)
        if self.depth:
            yield Head(shorten_text(title, LONGEST_TITLE), 1, self.name)
        if len(title) > LONGEST_TITLE:
            yield Text([Span(title)], "caption")
        if report.reading and report.reading != title:
            yield Text([Span(f"{words.read_as}: {report.reading}")], "caption")
        if opening := describe_changes(report):
            yield Text([Span(opening.headline, bold=True)], stays_with_next=True)
            yield from (Text(self.claim(line), "bullet") for line in opening.lines)
            yield from (Text([Span(note)], "notice") for note in opening.notes)
        if report.message:
            yield Text([Span(report.message)], "notice")
        for place, block in enumerate(report.blocks):
            if block.kind == "commentary" and place and report.blocks[place - 1].kind == block.kind:
                yield from _commentary(block, [])
            else:
                yield from self.block(block, f"{self.name}h{place}")
        for claim in report.withheld:
            lead = Span(f"{words.withheld}: ", bold=True)
            yield Text([lead, Span(labels.withheld_line(claim))], "notice")
        if report.unanswered:
            parts = " · ".join(report.unanswered)
            yield Text([Span(f"{words.unanswered}: ", bold=True), Span(parts)], "notice")
        yield from (Text([Span(notice)], "notice") for notice in report.notices)
        yield from self.sources()
        footer = filter(None, [labels.totals_line(report), labels.provenance_line(report)])
        yield Text([Span(" · ".join(footer))], "caption")

    def block(self, block: draft.Block, anchor: str) -> Iterator[Piece]:
        match block:
            case draft.Heading():
                yield Head(block.text, block.level + self.depth, anchor)
            case draft.Paragraph():
                yield Text(self.prose(block.claims))
            case draft.Bullets():
                yield from self.bullets(block)
            case draft.Comparison():
                yield from self.comparison(block)
            case draft.Kpis():
                cards = [Card(c.label, c.value, self.marks([c.citation])) for c in block.cards]
                yield from _in_rows(cards)
            case draft.Commentary():
                lead = Span(f"{self.labels.commentary}: ", bold=True)
                yield from _commentary(block, [lead])
            case draft.Example():
                yield Code(self.labels.example, block.code, "")
            case draft.Excerpt():
                yield from self.excerpt(block)
            case draft.ResultTable() if result := self.index.computation(block.evidence):
                yield from self.table(result)
            case draft.Chart() if (
                result := self.index.computation(block.evidence)
            ) and result.figure:
                yield self.material.picture(result)

    def excerpt(self, block: draft.Excerpt) -> Iterator[Piece]:
        source = [Span(block.source), *self.marks(block.citations)]
        yield Text(source, "caption", stays_with_next=True)
        for place, claim in enumerate(block.claims):
            if place in block.listings:
                yield Code("", claim.text, "")
            else:
                parts = enumerate(block.split_at_highlight(claim))
                yield Text([Span(text, bold=at == 1) for at, text in parts if text])

    def prose(self, claims: Sequence[Claim]) -> Line:
        return [span for claim in claims for span in (*self.claim(claim), Span(" "))][:-1]

    def bullets(self, block: draft.Bullets) -> Iterator[Text]:
        for number, item in enumerate(block.items, block.first_number or 0):
            if block.first_number is None:
                yield Text(self.prose(item), "bullet")
            else:
                yield Text([Span(f"{number}. ", bold=True), *self.prose(item)])

    def claim(self, claim: Claim) -> Line:
        line = [Span(claim.text), *self.marks(claim.citations)]
        if warning := labels.warning(claim, self.report.language):
            line.append(Span(f" ({warning})", tone="alert"))
        return line

    def marks(self, citations: list[Citation]) -> Line:
        numbers = self.index.numbers(citations)
        return [Span(f"[{n}]", link=f"#{self.name}s{n}", raised=True) for n in numbers]

    def comparison(self, block: draft.Comparison) -> Iterator[Piece]:
        missing = [Span(self.labels.not_found, tone="faint")]
        rows = [
            [[Span(row.label, bold=True)], *(self.claim(c) if c else missing for c in row.cells)]
            for row in block.rows
        ]
        header = [block.corner, *block.columns]
        rows = [(row + [missing] * len(header))[: len(header)] for row in rows]
        if not block.has_labels:
            header, rows = header[1:], [row[1:] for row in rows]
        yield from grids(header, rows, [False] * len(header))

    def table(self, result: Computation) -> Iterator[Piece]:
        shown, columns = min(len(result.rows), MOST_TABLE_ROWS), range(len(result.columns))
        rows = [
            [[Span(shorten_text(cell_text(result, row, c), LONGEST_QUOTE))] for c in columns]
            for row in range(shown)
        ]
        numeric = [any(type(row[c]) in (int, float) for row in result.rows) for c in columns]
        yield from grids(result.columns, rows, numeric)
        caption = f"{result.title.rstrip('.')}. {labels.rows_line(result, shown)}".strip()
        yield Text([Span(caption), *self.marks([Citation(evidence=result.key)])], "caption")

    def sources(self) -> Iterator[Piece]:
        if self.index.cited:
            yield Head(self.labels.sources, 3 if self.depth else 1, f"{self.name}s")
        for group in self.index.sources:
            if len(group) > 1:
                title = self.source(next(iter(group.values())), "")
                yield Text(title, "source", stays_with_next=True)
            for number, item in group.items():
                yield from self.evidence(number, item, is_named=len(group) == 1)

    def evidence(self, number: int, item: Evidence, is_named: bool) -> Iterator[Piece]:
        """A passage that stands under its source's name does not repeat it."""
        anchor, mark = f"{self.name}s{number}", Span(f"[{number}] ", bold=True)
        place = labels.passage_place(item, self.labels) if isinstance(item, Passage) else ""
        quotes = [
            Span(f"“{shorten_text(quote, LONGEST_QUOTE)}”")
            for quote in self.index.list_quotes(item)
        ]
        if is_named:
            where = [Span(f" · {place}", tone="faint")] if place else []
            yield Text([mark, *self.source(item, anchor), *where], "source", anchor)
        else:
            where = [Span(f"{place} ", tone="faint")] if place else []
            yield Text([mark, *where, *quotes[:1]], "quote", anchor)
        yield from (Text([quote], "quote") for quote in quotes[not is_named :])

    def source(self, item: Passage | Computation, anchor: str) -> Line:
        if isinstance(item, Computation):
            origin = Span(f" · {self.material.source_line(item)}", tone="faint")
            link = [Span(" · ", tone="faint"), Span(self.labels.code, link=f"#{anchor}c")]
            return [Span(item.title), origin, *(link if _prints_code(self.material) else [])]
        title = Span(item.title or item.url)
        facts = [urlsplit(item.url).hostname, item.published]
        return [
            replace(title, link=labels.address(item)) if item.is_online else title,
            *(Span(f" · {fact}", tone="faint") for fact in facts if fact),
        ]

    def code(self) -> Iterator[Piece]:
        if self.depth and results_of(self.report):
            yield Head(shorten_text(title_of(self.report), LONGEST_TITLE), 3, f"{self.name}c")
        for result in results_of(self.report):
            number = self.index.number(result.key)
            yield Code(f"[{number}] {result.title}", result.code.strip(), f"{self.name}s{number}c")


def _commentary(block: draft.Commentary, lead: Line) -> Iterator[Text]:
    yield Text([*lead, Span(block.text)], "commentary", stays_with_next=bool(block.steps))
    for number, step in enumerate(block.steps, start=1):
        yield Text([Span(f"{number}. ", bold=True), Span(step)], "commentary")


def _in_rows(cards: Sequence[Card]) -> Iterator[Cards]:
    """Five cards go three and two, not four and one."""
    if not cards:
        return
    across = math.ceil(len(cards) / math.ceil(len(cards) / CARDS_IN_A_ROW))
    longest = max(1, *(ems(card.value) for card in cards))
    size = max(12, min(18, int((TEXT_WIDTH / across - 32) / longest)))
    for start in range(0, len(cards), across):
        yield Cards(cards[start : start + across], size)
