"""The conversation's evidence under short ids, and how a model is shown it."""

import json
import threading
from collections.abc import Iterable, Mapping, MutableMapping
from html import escape
from itertools import groupby

from agents.writing.marks import name_cell, name_column
from tools.evidence import Cell, Computation, Evidence, Passage
from tools.text.quality import host_of

IDS = "evidence ids"
BUILT_IN = "(a built-in statistical test, on the whole table)"
ROWS_SHOWN = 60
RESULT_CHARACTERS = 9000
CELL_CHARACTERS = 300
OPENING_WORDS, LABEL_CHARACTERS = 12, 80
TELLING_WORDS = 2
"""A shorter heading, such as "Note", does not say what stands under it."""

Entries = dict[str, Evidence]


class Ledger:
    """Passages are P1, P2 and so on, and computations C1, C2. Thread-safe."""

    def __init__(self, earlier: Iterable[Evidence], memo: MutableMapping[str, str]) -> None:
        self.entries: Entries = {}
        # Work that is taken up again gets the ids that it had, so its prompts stay the same.
        self._ids: dict[str, str] = json.loads(memo.get(IDS, "{}"))
        self._memo = memo
        self._lock = threading.RLock()
        self.enter(earlier)

    def enter(self, items: Iterable[Evidence]) -> Entries:
        entered: Entries = {}
        with self._lock:
            known = len(self._ids)
            names = [*self._ids.values(), *self.entries, "P0", "C0"]
            last = {it: max(int(name[1:]) for name in names if name[0] == it) for it in "PC"}
            for item in items:
                if item.key not in self._ids:
                    letter = "P" if isinstance(item, Passage) else "C"
                    last[letter] += 1
                    self._ids[item.key] = f"{letter}{last[letter]}"
                entered[self._ids[item.key]] = item
            self.entries |= entered
            if len(self._ids) > known:
                self._memo[IDS] = json.dumps(self._ids)
        return entered

    def restore(self, entries: Mapping[str, Evidence]) -> None:
        """Take back what a finished step entered."""
        with self._lock:
            self.entries |= entries
            self._ids |= {item.key: name for name, item in entries.items()}

    def id_of(self, key: str) -> str | None:
        return self._ids.get(key)


def show_evidence(
    entries: Mapping[str, Evidence], hides_cells: bool, addresses: bool = False
) -> str:
    return "\n".join(
        _show_passage(name, item, addresses)
        if isinstance(item, Passage)
        else show_result(name, item, hides_cells)
        for name, item in entries.items()
    )


def show_contents(passages: Mapping[str, Passage]) -> str:
    """A line for each passage: its heading if it is the first under it, or else its first words."""
    pages = []
    for url, own in groupby(passages.items(), lambda entry: entry[1].url):
        lines, heading = [], ""
        for name, passage in own:
            words = passage.text.split()
            is_first, heading = passage.section not in (heading, ""), passage.section
            label = heading.rpartition(" › ")[2] * is_first
            if len(label.split()) < TELLING_WORDS:
                label = " ".join(words[:OPENING_WORDS])
            lines.append(f"{name} {label[:LABEL_CHARACTERS]} ({len(words)})")
        facts = {"title": passage.title[:100], "site": host_of(url), "published": passage.published}
        pages.append(quote_as_data("page", "\n".join(lines), facts))
    return "\n".join(pages)


def show_result(name: str, result: Computation, hides_cells: bool, with_code: bool = True) -> str:
    facts = {
        "id": name,
        "title": "" if hides_cells else result.title,
        "rows": result.row_count,
        "dataframe": result.query and result.query.table,
        "rows_used": result.rows_used,
        "chart": "yes" if result.figure else "",
        "downloads": ", ".join(it.name for it in result.downloads if not hides_cells),
        "typed_not_computed": " ".join(
            name_cell(*it) for it in result.typed[:20] if not hides_cells
        ),
    }
    kind = "SQL" if result.query else "Code"
    code = (
        [f"{kind}:\n{BUILT_IN if result.is_recipe else result.code}\nResult:"] if with_code else []
    )
    lines = _hide_cells(result) if hides_cells else _list_cells(result)
    return quote_as_data("result", "\n".join([*code, *lines]), facts)


def quote_as_data(tag: str, text: str, facts: Mapping[str, object] | None = None) -> str:
    """In a tag that the text inside it cannot close."""
    stated = (
        f' {key}="{escape(str(it))}"' for key, it in (facts or {}).items() if it not in (None, "")
    )
    return f"<{tag}{''.join(stated)}>\n{text.replace(f'</{tag}', f'< /{tag}')}\n</{tag}>"


def _show_passage(name: str, passage: Passage, addresses: bool) -> str:
    online = passage.is_online
    facts = {
        "id": name,
        "source": passage.title[:100],
        "address": passage.url if online and addresses else "",
        "site": host_of(passage.url) if online and not addresses else "",
        "published": passage.published,
        "page": passage.page,
        "section": passage.section[-150:],
        "read_by_ocr": "yes" if passage.ocr else "",
        "relevance": passage.relevance or "",
        "quality": passage.quality if online else "",
    }
    context = f"(Read with: {passage.context})\n" if passage.context else ""
    return quote_as_data("passage", context + passage.text, facts)


def _list_cells(result: Computation) -> list[str]:
    """The first rows and the last, each under its number."""
    lines = [
        f"{number} | {' | '.join(map(_show_cell, row))}"
        for number, row in enumerate(result.rows, 1)
    ]
    width = max(map(len, lines), default=1)
    most = max(6, min(ROWS_SHOWN, RESULT_CHARACTERS // width))
    if len(lines) > most:
        lines = [*lines[: most - most // 4], "(rows left out here)", *lines[-(most // 4) :]]
    if result.row_count > len(result.rows):
        lines.append(f"(only the first {len(result.rows):,} rows are kept)")
    shown = [
        f"{name_column(n)}: {column}"
        + " (fractions)" * bool(style and style.percent)
        + (f" (in {unit})" if style and (unit := (style.prefix + style.suffix).strip()) else "")
        for n, column in enumerate(result.columns)
        for style in [result.formats.get(column)]
    ]
    return [f"row | {' | '.join(shown)}", *lines]


def _hide_cells(result: Computation) -> list[str]:
    """A column's name may be a value too, unless the code spells it out."""
    names = (it if it in result.code else "(withheld)" for it in result.columns)
    columns = " | ".join(f"{name_column(n)}: {name}" for n, name in enumerate(names))
    return [f"row | {columns}", "(its cells are withheld)"]


def _show_cell(value: Cell) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return "(empty)" if value is None else " ".join(str(value).split())[:CELL_CHARACTERS]
