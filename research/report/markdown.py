"""A report as Markdown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote

from agents.draft import (
    Block,
    Bullets,
    Chart,
    Commentary,
    Comparison,
    Example,
    Excerpt,
    Heading,
    Kpis,
    Paragraph,
    ResultTable,
)
from research.report.answer import Answer
from research.report.changes import describe_changes
from research.report.labels import (
    address,
    download_line,
    labels_for,
    passage_place,
    provenance_line,
    rows_line,
    totals_line,
    unused_line,
    warning,
    withheld_line,
)
from research.report.numbering import EvidenceIndex
from tools.evidence import Citation, Claim, Computation, Download, Evidence, Passage
from tools.figures import cell_text

MOST_TABLE_ROWS = 50

MARKUP = re.compile(
    r"[\\`*\[\]|~]"
    r"|<(?=\S)|&(?=#?\w+;)"
    r"|(?<!\w)_|_(?!\w)"
    r"|^[#>=]|^[-+](?=[\s-]|$)"
    # Viewers turn a bare address into a link, and only a fetched source may be one.
    r"|:(?=//)|(?<=www)\.|(?<=\w)@(?=\w)"
)


def escape(text: str) -> str:
    """Text that stays text, on one line."""
    escaped = MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", escaped)


def render_markdown(report: Answer, beside: Mapping[str, str] | None = None) -> str:
    """`beside` names a file for each chart, by its computation's key, and for each download."""
    return _Renderer(report, beside or {}).text()


def render_for_pasting(report: Answer) -> str:
    """For a reader elsewhere, who has no use for the code or for what was not used."""
    return _WithoutCode(report.model_copy(update={"skipped": []}), {}).text()


def render_prose(report: Answer) -> str:
    """Without the title, results and code, for a notebook whose cells show those."""
    return _Prose(report.model_copy(update={"title": ""}), {}).text()


class _Renderer:
    def __init__(self, report: Answer, beside: Mapping[str, str]) -> None:
        self.report = report
        self.beside = beside
        self.index = EvidenceIndex(report)
        self.labels = labels_for(report)

    def text(self) -> str:
        return "\n\n".join(filter(None, self.parts())) + "\n"

    def parts(self) -> Iterable[str]:
        report, labels = self.report, self.labels
        if report.title:
            yield f"# {escape(report.title)}"
        if opening := describe_changes(report):
            yield f"**{escape(opening.headline)}**"
            yield _bullets(map(self.claim, opening.lines))
            yield from (f"> {escape(note)}" for note in opening.notes)
            yield "---"
        yield escape(report.message)
        yield _bullets(map(escape, report.choices))
        if report.pause and report.pause.content:
            yield _fence_code(report.pause.content, "python" if report.pause.kind == "code" else "")
        yield from map(self.block, report.blocks)
        if report.reading:
            yield f"*{labels.read_as}: {escape(report.reading)}*"
        if report.withheld:
            yield f"**{labels.withheld}**"
            yield _bullets(escape(withheld_line(claim)) for claim in report.withheld)
        if report.unanswered:
            yield f"**{labels.unanswered}**"
            yield _bullets(map(escape, report.unanswered))
        yield from (f"> {escape(notice)}" for notice in report.notices)
        if report.downloads:
            yield f"**{labels.downloads}**"
            yield _bullets(map(self.download, report.downloads))
        if self.index.cited:
            yield f"## {labels.sources}"
            yield from map(self.source, self.index.sources)
        if report.skipped:
            yield f"{labels.not_used}: {escape(unused_line(report))}"
        if footer := " · ".join(filter(None, [totals_line(report), provenance_line(report)])):
            yield f"*{escape(footer)}*"

    def block(self, block: Block) -> str:
        match block:
            case Heading():
                return f"{'#' * (block.level + 1)} {escape(block.text)}"
            case Paragraph():
                return " ".join(map(self.claim, block.claims))
            case Bullets():
                items = (" ".join(map(self.claim, item)) for item in block.items)
                return _bullets(items, block.first_number)
            case Comparison():
                return self.comparison(block)
            case ResultTable():
                return self.result(block.evidence)
            case Chart():
                return self.chart(block.evidence)
            case Kpis():
                return _bullets(
                    f"{escape(card.label)}: **{escape(card.value)}**{self.marks([card.citation])}"
                    for card in block.cards
                )
            case Commentary():
                lead = f"> **{self.labels.commentary}:** {escape(block.text)}".rstrip()
                steps = [f"> {n}. {escape(step)}" for n, step in enumerate(block.steps, start=1)]
                return "\n".join([lead, ">", *steps]) if steps else lead
            case Example():
                return f"*{self.labels.example}:*\n\n{_fence_code(block.code, '')}"
            case Excerpt():
                return self.excerpt(block)

    def excerpt(self, block: Excerpt) -> str:
        parts = [f"*{escape(block.source)}*{self.marks(block.citations)}"]
        for place, claim in enumerate(block.claims):
            before, best, after = block.split_at_highlight(claim)
            line = (
                f"{escape(before)} **{escape(best)}** {escape(after)}" if best else escape(before)
            )
            parts.append(_fence_code(claim.text, "") if place in block.listings else line.strip())
        return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(parts).split("\n"))

    def claim(self, claim: Claim) -> str:
        flag = f" *({escape(words)})*" if (words := warning(claim, self.report.language)) else ""
        return f"{escape(claim.text)}{self.marks(claim.citations)}{flag}"

    def marks(self, citations: list[Citation]) -> str:
        return "".join(f" [{number}]" for number in self.index.numbers(citations))

    def comparison(self, block: Comparison) -> str:
        missing = f"*{self.labels.not_found}*"
        rows = [
            [escape(row.label), *(self.claim(cell) if cell else missing for cell in row.cells)]
            for row in block.rows
        ]
        first = int(not block.has_labels)
        header = list(map(escape, [block.corner, *block.columns]))
        return _table(header[first:], [row[first:] for row in rows])

    def result(self, key: str) -> str:
        if (result := self.index.computation(key)) is None:
            return ""
        shown = min(len(result.rows), MOST_TABLE_ROWS)
        rows = [
            [escape(cell_text(result, row, column)) for column in range(len(result.columns))]
            for row in range(shown)
        ]
        caption = f"{rows_line(result, shown)} [{self.index.number(key)}]".strip()
        return f"{_table([escape(name) for name in result.columns], rows)}\n\n{caption}"

    def chart(self, key: str) -> str:
        result = self.index.computation(key)
        if result is None or key not in self.beside:
            return ""
        return f"![{escape(result.title)}]({quote(self.beside[key])})"

    def download(self, download: Download) -> str:
        line = escape(download_line(download, self.report.language))
        name = self.beside.get(download.file)
        return f"[{line}]({quote(name)})" if name else line

    def source(self, group: Mapping[int, Evidence]) -> str:
        marks, item = " ".join(f"[{number}]" for number in group), next(iter(group.values()))
        if isinstance(item, Computation):
            return f"{marks} {self.code(item)}"
        title = escape(item.title or item.url)
        if item.is_online:
            title = f"[{title}]({address(item)})"
        title += f", {item.published}" if item.published else ""
        if len(group) == 1:
            return f"{marks} {self.passage(item, title)}"
        lines = {n: self.passage(it) for n, it in group.items() if isinstance(it, Passage)}
        passages = _bullets(f"[{number}] {line}" for number, line in lines.items() if line)
        return f"{marks} {title}\n\n{passages}".rstrip()

    def passage(self, item: Passage, title: str = "") -> str:
        place = ", ".join(filter(None, [title, escape(passage_place(item, self.labels))]))
        # A file has no passage to open, so the words behind a reworded claim are given here.
        quotes = [
            f"“{escape(words)}”"
            for words in self.index.list_quotes(item)
            if not any(words in claim.text for claim in self.report.sentences)
        ]
        return ": ".join(filter(None, [place, " ".join(quotes)]))

    def code(self, item: Computation) -> str:
        code = _fence_code(item.code, "sql" if item.query else "python")
        return f"{escape(item.title)}\n\n{code}"


class _WithoutCode(_Renderer):
    def code(self, item: Computation) -> str:
        return escape(item.title)


class _Prose(_WithoutCode):
    def result(self, key: str) -> str:
        return ""


def _bullets(items: Iterable[str], first_number: int | None = None) -> str:
    if first_number is None:
        return "\n".join(f"- {item}" for item in items)
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, first_number))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fence_code(code: str, language: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return f"{fence}{language}\n{code.strip()}\n{fence}"
