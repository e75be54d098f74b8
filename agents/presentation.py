"""From the result of free-form code to an answer, with a takeaway that needs no model."""

import re
from collections.abc import Mapping, Sequence

from agents.draft import Block, Chart, Paragraph, ResultTable
from tools.evidence import CellFormat, Citation, Claim, Computation
from tools.figures import cell_text
from tools.strings import capitalise_first
from tools.tables.table import Table

FRACTION = "fraction"
POINTS = "points"
YEAR_OR_CODE = re.compile(r"(.*[ _])?(year|id|code|zip)", re.IGNORECASE)
TIMES_A_HUNDRED = re.compile(r"(\*|mul\()\s*100\b|\b100(\.0)?\s*\*")
FIGURES_IN_A_SENTENCE = 8


def with_formats(
    computation: Computation, tables: Sequence[Table], units: Mapping[str, str]
) -> Computation:
    """`units` gives, for a result column, "fraction", "points" or the column whose unit it has."""
    known = {column.name: column.format for table in tables for column in table.columns}
    known[FRACTION] = CellFormat(percent=True)
    known[POINTS] = CellFormat(suffix=" points")
    formats = {}
    for name in computation.columns:
        style = known.get(units.get(name, ""))
        if style and not (style.percent and _may_be_in_percent(computation, name)):
            formats[name] = style
        elif YEAR_OR_CODE.fullmatch(name) or (name in known and known[name].plain):
            formats[name] = CellFormat(plain=True)
    return computation.model_copy(update={"formats": formats})


def blocks_for(computation: Computation, claims: Sequence[Claim] = ()) -> list[Block]:
    blocks: list[Block] = [Paragraph(claims=list(claims) or [plain_takeaway(computation)])]
    if computation.figure:
        blocks.append(Chart(evidence=computation.key))
    if computation.rows and computation.columns:
        blocks.append(ResultTable(evidence=computation.key))
    return blocks


def plain_takeaway(computation: Computation) -> Claim:
    if not computation.rows or not computation.columns or computation.rows_used == 0:
        return _cite("No rows match.", [], computation)
    if computation.row_count == 1:
        return _single_row(computation)
    return _extremes(computation) or _cite(
        f"The result has {computation.row_count:,} rows.", [], computation
    )


def _may_be_in_percent(computation: Computation, name: str) -> bool:
    """Then the bare number is shown, which is true either way, where 2,500% would not be."""
    cells = (row[computation.columns.index(name)] for row in computation.rows)
    large = any(isinstance(cell, int | float) and abs(cell) > 1 for cell in cells)
    return large and bool(TIMES_A_HUNDRED.search(computation.code))


def _single_row(computation: Computation) -> Claim:
    columns = range(min(len(computation.columns), FIGURES_IN_A_SENTENCE))
    if computation.columns == ["value"]:
        text = f"The result is {cell_text(computation, 0, 0)}"
    else:
        parts = (f"{_name(computation, c)}: {cell_text(computation, 0, c)}" for c in columns)
        text = "; ".join(parts)
    return _cite(f"{capitalise_first(text)}.", [(0, c) for c in columns], computation)


def _extremes(computation: Computation) -> Claim | None:
    """Only of a whole result of one label and one figure a row, whose rows can be compared."""
    rows = computation.rows
    if len(computation.columns) != 2 or len(rows) < computation.row_count:
        return None
    # Unnamed labels are mostly different statistics, such as a mean and a count.
    if computation.columns[0] in ("label", "metric", "measure", "statistic"):
        return None
    figures = {n: row[1] for n, row in enumerate(rows) if isinstance(row[1], int | float)}
    if len(set(figures.values())) < 2 or not all(type(it) is not bool for it in figures.values()):
        return None
    ends = {"highest": max(figures, key=figures.__getitem__)}
    ends["lowest"] = min(figures, key=figures.__getitem__)
    parts = []
    for word, row in ends.items():
        tie = ", tied" if list(figures.values()).count(figures[row]) > 1 else ""
        label, figure = cell_text(computation, row, 0), cell_text(computation, row, 1)
        parts.append(f"{word} for {label} ({figure}{tie})")
    name = _name(computation, 1)
    places = [(row, column) for row in ends.values() for column in (0, 1)]
    return _cite(f"{capitalise_first(name)} is {' and '.join(parts)}.", places, computation)


def _name(computation: Computation, column: int) -> str:
    return computation.columns[column].replace("_", " ").strip() or "value"


def _cite(text: str, places: Sequence[tuple[int, int]], computation: Computation) -> Claim:
    citation = Citation(evidence=computation.key, cells=list(dict.fromkeys(places)))
    return Claim(text=text, citations=[citation], support="computed")
