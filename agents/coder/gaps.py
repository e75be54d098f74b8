"""Computes in the sandbox how far the person's figure is from published ones, and words it."""

import re
from collections.abc import Sequence

from agents.analyst.benchmarks import MONTHS, Benchmark, OwnFigure, conversion
from tools.context import RunContext
from tools.evidence import CellFormat, Citation, Claim, Computation
from tools.figures import cell_text
from tools.sandbox.session import Session

LONGEST_TITLE = 40
VALUE, GAP = 2, 3
CODE = """\
# Your figure is the result of “{own_title}”. The others are quoted from the sources named.
own_figure = {own!r}
published_figures = [  # source, as published, value{n_comment}
{rows}
]
{convert}
result = pd.DataFrame(
    [("Your data", "", own_figure, None)]
    + [
        (source, published, {value}, own_figure - {value})
        for source, published, value{n} in published_figures
    ],
    columns=["Source", "As published", {column!r}, "Yours less this"],
).round(10)
bars = (result["Source"] + " " + result["As published"]).str.strip()
figure = px.bar(
    result, x={column!r}, y=bars, text_auto=".3~r", labels={{"y": ""}}, title={title!r}
).update_yaxes(autorange="reversed").update_traces(marker_color=["#d95f02"] + ["#4c78a8"] * {count})
"""
CONVERT = """

def converted(value, n):
    # n is the length of your period in the source's periods.
    return {formula}

"""


def compute_gaps(
    own: OwnFigure, found: Sequence[Benchmark], measure: str, session: Session, context: RunContext
) -> Computation:
    """Row 0 is the person's figure, and the benchmarks follow in order."""
    converts = any(is_converted(own, benchmark) for benchmark in found)
    style, factor = _style(own), own.quantity.factor
    rows = []
    for benchmark in found:
        passage, quantity = benchmark.sentence.passage, benchmark.figure.quantity
        cells = [repr(short_title(passage.title or passage.url)), repr(as_published(benchmark))]
        cells.append(f"{quantity.value / factor:.12g}")
        if converts:
            cells.append(f"{MONTHS[own.period]} / {MONTHS[benchmark.period]}")
        rows.append(f"    ({', '.join(cells)}),")
    name = measure[:1].upper() + measure[1:]
    unit = (style.prefix + style.suffix).strip()
    per = f"per {own.period}" if found[0].period else ""
    title = f"{name}: yours and published figures"
    code = CODE.format(
        own_title=short_title(own.computation.title),
        own=float(f"{own.value / factor:.12g}"),
        rows="\n".join(rows),
        convert=CONVERT.format(formula=conversion(measure, own.quantity.kind)) if converts else "",
        value="converted(value, n)" if converts else "value",
        n=", n" if converts else "",
        n_comment=", n" if converts else "",
        column=f"{name} ({f'{unit} {per}'.strip() or 'value'})",
        title=title,
        count=len(found),
    )
    result = session.attempt(code, context, title=title).computation
    gap_style = CellFormat(suffix=" percentage points") if own.quantity.kind == "percent" else style
    passages = [benchmark.sentence.passage.key for benchmark in found]
    return result.model_copy(
        update={
            "builds_on": list(dict.fromkeys([own.computation.key, *passages])),
            "formats": {result.columns[VALUE]: style, result.columns[GAP]: gap_style},
        }
    )


def gap_claim(own: OwnFigure, benchmark: Benchmark, gaps: Computation, row: int) -> Claim:
    per = f" per {own.period}" if benchmark.period else ""
    yours, theirs = f"Your {cell_text(gaps, 0, VALUE)}{per}", f"that {as_published(benchmark)}"
    cells = [(0, VALUE), (row, GAP)]
    if is_converted(own, benchmark):
        theirs += f", which comes to {cell_text(gaps, row, VALUE)}{per}"
        cells.append((row, VALUE))
    gap = cell_text(gaps, row, GAP)
    if gaps.rows[row][GAP]:
        text = f"{yours} is {gap.lstrip('-')} {'below' if gap[0] == '-' else 'above'} {theirs}."
    else:
        text, cells = f"{yours} equals {theirs}.", [cell for cell in cells if cell[1] != GAP]
    quote = benchmark.sentence.claim(alone=True).citations
    citations = [Citation(evidence=gaps.key, cells=cells), own.citation, *quote]
    return Claim(text=text, citations=citations, support="computed")


def is_converted(own: OwnFigure, benchmark: Benchmark) -> bool:
    return benchmark.period not in ("", own.period)


def as_published(benchmark: Benchmark) -> str:
    quantity, period = benchmark.figure.quantity, benchmark.period
    bare_end = quantity.kind == "percent" and quantity.text[-1].isdigit()  # the 3 of "3 to 5%"
    return quantity.text + ("%" if bare_end else "") + (f" per {period}" if period else "")


def short_title(title: str) -> str:
    """Plain words for a label, cut between words."""
    plain = " ".join(re.sub(r"[<>\[\]]|[^\S ]|[\x00-\x1f]", " ", title).split())
    if len(plain) <= LONGEST_TITLE:
        return plain
    return plain[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _style(own: OwnFigure) -> CellFormat:
    if own.quantity.kind == "percent":
        return CellFormat(suffix="%")
    unit = re.sub(r"^[-\d,.]+", "", own.quantity.text)
    return own.computation.formats.get(own.computation.columns[own.column], CellFormat(suffix=unit))
