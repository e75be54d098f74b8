"""A document's tables, each one whole."""

from collections.abc import Collection

from tools.documents.cache import kept_with_document
from tools.documents.document import Document, DocumentTable
from tools.documents.grid import row_lines
from tools.documents.superscripts import MARK

LONGEST_INTERRUPTION = 1500


def tables_of(document: Document, pages: Collection[int] | None = None) -> list[DocumentTable]:
    """All of them, or those with a row on one of `pages`. One that runs over pages is joined."""
    return [
        table
        for table in _whole_tables(document)
        if pages is None or any(page in pages for page in pages_of(table, document))
    ]


def pages_of(table: DocumentTable, document: Document) -> range:
    first, last = document.page_at(table.start), document.page_at(max(table.start, table.end - 1))
    return range(first, last + 1) if first and last else range(0)


@kept_with_document
def _whole_tables(document: Document) -> list[DocumentTable]:
    parts = [table if table.end else _locate(table, document) for table in document.tables]
    groups: list[list[DocumentTable]] = []
    for part in sorted(parts, key=lambda table: table.start):
        if groups and _continues(groups[-1], part, document):
            groups[-1].append(part)
        else:
            groups.append([part])
    return [
        first.model_copy(
            update={
                "rows": first.rows + [row for part in rest for row in part.rows[1:]],
                "end": rest[-1].end,
            }
        )
        if rest
        else first
        for first, *rest in groups
    ]


def _continues(earlier: list[DocumentTable], part: DocumentTable, document: Document) -> bool:
    """The same columns on the next page, with no words between that could begin another table."""
    first, last = earlier[0], earlier[-1]
    if not last.page or part.page != last.page + 1 or len(part.rows[0]) != len(first.rows[0]):
        return False
    if any(part.rows[0]) and part.rows[0] != first.rows[0]:
        return False
    if not 0 <= part.start - last.end < LONGEST_INTERRUPTION:
        return False
    turn = document.page_span(part.page)[0]
    foot = document.text[last.end : turn].strip().splitlines()
    head = document.text[turn : part.start].strip().splitlines()
    above = document.text[document.page_span(first.page or 1)[0] : first.start].splitlines()
    return not any(last.end <= it.start < turn for it in document.outline) and (
        all(len(line) < 100 or MARK.match(line) or line[0] in "(*" for line in foot)
        and not any(line.endswith(":") for line in foot)
        and all(repeats_title(line, above) for line in head)
    )


def repeats_title(line: str, earlier: list[str]) -> bool:
    """Whether it adds nothing but an aside in brackets, as "Table 3 (continued)" does."""
    plain = line.partition("(")[0].strip(" .:,-–—").casefold()
    return any(other.casefold().startswith(plain) for other in ["", *earlier])


def _locate(table: DocumentTable, document: Document) -> DocumentTable:
    """For a table that was stored without its span."""
    lines = row_lines(table.rows) or [""]
    earliest = document.page_span(table.page)[0] if table.page else 0
    start = document.text.find(lines[0], earliest)
    last = document.text.find(lines[-1], start)
    if not 0 <= start <= last:
        return table.model_copy(update={"start": earliest, "end": earliest})
    return table.model_copy(update={"start": start, "end": last + len(lines[-1])})
