"""Fits a table to the width of the page."""

from collections.abc import Iterator, Sequence

from research.exports.pieces import TEXT_WIDTH, Grid, Line, ems

SIZES = (9, 8, 7)
PADDING = 5
LONGEST_WORD, LONGEST_LINE, SHORTEST_WRAP = 13, 32, 9
"""In ems. Longer words are broken, and text is not squeezed below the last."""


def grids(
    header: Sequence[str], rows: Sequence[Sequence[Line]], numeric: Sequence[bool]
) -> Iterator[Grid]:
    """A table too wide even in small type goes on below, with its first column again."""
    texts = [["".join(span.text for span in row[c]) for row in rows] for c in range(len(header))]
    least = [_least(*column) for column in zip(header, texts, strict=True)]
    most = [
        max(low, min(LONGEST_LINE, max(map(ems, [name, *cells]))))
        for name, cells, low in zip(header, texts, least, strict=True)
    ]

    def width(columns: Sequence[int], size: float) -> float:
        return sum(least[column] * size + 2 * PADDING for column in columns)

    everything = range(len(header))
    size = next((size for size in SIZES if width(everything, size) <= TEXT_WIDTH), SIZES[1])
    parts: list[list[int]] = []
    for column in everything:
        if parts and width([*parts[-1], column], size) <= TEXT_WIDTH:
            parts[-1].append(column)
        else:
            parts.append([0, column] if parts else [column])
    for part in parts:
        spare = TEXT_WIDTH - width(part, size)
        wishes = [(most[column] - least[column]) * size for column in part]
        granted = min(1, spare / (sum(wishes) or 1))
        bonus = (spare - granted * sum(wishes)) / len(part)
        yield Grid(
            header=[header[column] for column in part],
            rows=[[row[column] for column in part] for row in rows],
            numeric=[numeric[column] for column in part],
            widths=[
                width([column], size) + granted * wish + bonus
                for column, wish in zip(part, wishes, strict=True)
            ],
            size=size,
        )


def _least(name: str, cells: Sequence[str]) -> float:
    words = max((ems(word) for text in (name, *cells) for word in text.split()), default=1)
    lines = max(map(ems, cells), default=0)
    return max(min(words, LONGEST_WORD), min(lines, SHORTEST_WRAP))
