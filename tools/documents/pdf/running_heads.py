"""Drops running heads, footers and page numbers."""

import re
from collections import defaultdict

from tools.documents.pdf.geometry import Row

MOST_LINES = 3
"""At the top of a page, and at its foot."""
FEWEST_PAGES = 3
FEWEST_PAGES_IF_BOLD = 10


def drop_furniture(pages: list[list[Row]], body_size: float) -> None:
    """Words that repeat stay where they first appear, so that nothing is lost."""
    for edge in (0, -1):
        open_pages = set(range(len(pages)))
        for _ in range(MOST_LINES):
            seen: defaultdict[str, set[int]] = defaultdict(set)
            for number in open_pages:
                if _may_be_furniture(pages[number], edge, body_size):
                    for pattern in _patterns(pages[number][edge], number):
                        seen[pattern].add(number)
            open_pages = {
                number
                for pattern, numbers in seen.items()
                if len(numbers) >= _fewest(pattern, pages[min(numbers)][edge], len(pages))
                for number in numbers
                if numbers & {number - 1, number - 2}
                or (
                    "\0" in pattern
                    and numbers & {number + 1, number + 2}
                    and (edge or len(pattern) < 12)
                )
            }
            for number in open_pages:
                del pages[number][edge]


def _fewest(pattern: str, row: Row, pages: int) -> int:
    """On how many pages it must stand. A bold line on a few is the title of those pages."""
    if "\0" in pattern:
        return min(FEWEST_PAGES, max(2, pages))
    return FEWEST_PAGES_IF_BOLD if row[0].bold else FEWEST_PAGES


def _may_be_furniture(rows: list[Row], edge: int, body_size: float) -> bool:
    if len(rows) < 2:
        return False
    row, inner = rows[edge], rows[1 if edge == 0 else -2]
    close = abs(row[0].baseline - inner[0].baseline) < 2.5 * row[0].size
    in_table = close and len(row) > 1 and len(inner) > 1
    return not in_table and row[0].size < 1.3 * body_size


def _patterns(row: Row, page: int) -> set[str]:
    """A line's words and place; and its words with each number taken as counting the pages."""
    text = " ".join(cell.text for cell in row)
    counted = (
        f"{text[: found.start()]}\0{int(found[0]) - page}{text[found.end() :]}"
        for found in re.finditer(r"(?<![\d.,])\b[0-9]{1,4}\b(?![.,]\d)", text)
    )
    return {f"{text} {round(row[0].baseline / 4)}", *counted}
