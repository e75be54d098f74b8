"""Computes in the sandbox how far the person's figure is from published ones, and words it."""

import re
from collections.abc import Sequence
from math import isclose

from agents.offline.published.benchmarks import Benchmark, OwnFigure, conversion
from tools.context import RunContext
from tools.evidence import CellFormat, Citation, Claim, Computation
from tools.figures import cell_text
from tools.parsing.months import MONTHS_IN
from tools.sandbox.session import Session
from tools.strings import capitalise_first

LONGEST_TITLE = 40
VALUE, GAP = 2, 3
LIMITS = {"under": "upper limit of ", "over": "lower limit of "}
NEAR = re.compile(r"\b(nearly|almost|close to|(just|slightly|a little) \w+)\W*$", re.I)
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
    result, x={column!r}, y=bars, text_auto={labels!r}, labels={{"y": ""}}, title={title!r}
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
        cells = [repr(short_title(passage.title or passage.url)), repr(with_scope(benchmark))]
        cells.append(f"{quantity.value / factor:.12g}")
        if converts:
            cells.append(f"{MONTHS_IN[own.period]} / {MONTHS_IN[benchmark.period]}")
        rows.append(f"    ({', '.join(cells)}),")
    name = capitalise_first(measure)
    unit = (style.prefix + style.suffix).strip()
    per = f"per {own.period}" if found[0].period else ""
    title = f"{name}: yours and published figures"
    column = f"{name} ({f'{unit} {per}'.strip() or 'value'})"
    in_percent = own.quantity.kind == "percent"
    gap_style = style.model_copy(update={"suffix": " percentage points"}) if in_percent else style
    code = CODE.format(
        labels=f".{style.decimals}~f" if in_percent else ".3~r",
        own_title=short_title(own.computation.title),
        own=float(f"{own.value / factor:.12g}"),
        rows="\n".join(rows),
        convert=CONVERT.format(formula=conversion(measure, own.quantity.kind)) if converts else "",
        value="converted(value, n)" if converts else "value",
        n=", n" if converts else "",
        n_comment=", n" if converts else "",
        column=column,
        title=title,
        count=len(found),
    )
    result = session.attempt(code, context, title=title).computation
    passages = [benchmark.sentence.passage.key for benchmark in found]
    return result.model_copy(
        update={
            "builds_on": list(dict.fromkeys([own.computation.key, *passages])),
            "formats": dict(zip(result.columns[VALUE:], (style, gap_style), strict=True)),
        }
    )


def gap_claim(own: OwnFigure, benchmark: Benchmark, gaps: Computation, row: int) -> Claim:
    per = f" per {own.period}" if benchmark.period else ""
    yours, theirs = f"Your {cell_text(gaps, 0, VALUE)}{per}", f"that {with_scope(benchmark)}"
    cells = [(0, VALUE), (row, GAP)]
    if is_converted(own, benchmark):
        theirs += f", which comes to {cell_text(gaps, row, VALUE)}{per}"
        cells.append((row, VALUE))
    gap = cell_text(gaps, row, GAP)
    size, decimals = gaps.rows[row][GAP], gaps.formats[gaps.columns[GAP]].decimals
    if isinstance(size, int | float) and (size if decimals is None else round(size, decimals)):
        gap = re.sub(r"^(-?1 percentage point)s", r"\1", gap)
        text = f"{yours} is {gap.lstrip('-')} {'below' if gap[0] == '-' else 'above'} {theirs}."
    else:
        exact = isclose(own.value, benchmark.figure.quantity.value)
        text = f"{yours} {'equals' if exact else 'is about the same as'} {theirs}."
        cells = [cell for cell in cells if cell[1] != GAP]
    quote = benchmark.sentence.claim(alone=True).citations
    citations = [Citation(evidence=gaps.key, cells=cells), own.citation, *quote]
    return Claim(text=text, citations=citations, support="computed")


def is_converted(own: OwnFigure, benchmark: Benchmark) -> bool:
    return benchmark.period not in ("", own.period)


def as_published(benchmark: Benchmark) -> str:
    quantity, period = benchmark.figure.quantity, benchmark.period
    bare_end = quantity.kind == "percent" and quantity.text[-1].isdigit()  # the 3 of "3 to 5%"
    figure = quantity.text + ("%" if bare_end else "") + (f" per {period}" if period else "")
    is_near = NEAR.search(benchmark.figure.before)
    return figure if is_near else LIMITS.get(quantity.bound, "") + figure


def with_scope(benchmark: Benchmark) -> str:
    return _plain(f"{as_published(benchmark)} {benchmark.scope}")


def short_title(title: str) -> str:
    """Plain words for a label, cut between words."""
    plain = _plain(title)
    if len(plain) <= LONGEST_TITLE:
        return plain
    return plain[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _plain(text: str) -> str:
    text = re.sub(r"> ?(?=\W?\d)", "over ", re.sub(r"< ?(?=\W?\d)", "under ", text))
    return " ".join(re.sub(r"[<>\[\]]|[^\S ]|[\x00-\x1f]", " ", text).split())


def _places(own: OwnFigure) -> int:
    decimals = re.search(r"\.(\d+)", own.quantity.text)
    return len(decimals[1]) if decimals else 1


def _style(own: OwnFigure) -> CellFormat:
    if own.quantity.kind == "percent":
        return CellFormat(suffix="%", decimals=_places(own))
    unit = re.sub(r"^[-\d,.]+", "", own.quantity.text)
    return own.computation.formats.get(own.computation.columns[own.column], CellFormat(suffix=unit))
