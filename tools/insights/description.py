"""What a table holds, before any pattern is looked for: its scope, measures and hygiene."""

from tools.analysis.wording import capital, in_sentence
from tools.evidence import Claim, Computation
from tools.insights.background import domain
from tools.insights.metrics import PERCENT, Metric, adds_up, metrics, numbers, spaced
from tools.insights.study import Sheet, Study
from tools.records import Record
from tools.sandbox.limits import PANDAS_CELLS
from tools.tables.names import words
from tools.tables.numbers import SAME_CURRENCY
from tools.tables.table import Column

MOST_CARDS = 3
MOST_MEASURES = 12
MOST_CATEGORIES = 4


class Description(Record):
    overview: Computation
    """One row of facts about the whole table."""
    cards: list[str]
    """The columns of `overview` that deserve a card."""
    scope: list[Claim]
    audit: list[Claim]
    measures: Computation | None = None
    shares: Computation | None = None
    largest: Computation | None = None
    """The leading rows, where each row is one named thing."""
    faults: Computation | None = None

    @property
    def computations(self) -> list[Computation]:
        parts = (self.overview, self.measures, self.shares, self.largest, self.faults)
        return [part for part in parts if part]


def describe(study: Study) -> Description:
    table = study.table
    chosen = list({it.label: it for it in metrics(table)[:MOST_CARDS]}.values())
    loaded = table.columns[: max(PANDAS_CELLS // max(table.rows, 1), 1)]
    overview = _overview(study, chosen, loaded)
    cards = [it.label for it in chosen if overview.has(it.label)]
    faults = _faults(study, loaded)
    return Description(
        overview=overview.computation,
        cards=[*cards, "Rows"] if cards else ["Rows", "Columns"],
        scope=_scope(study, overview),
        audit=_audit(overview),
        measures=_measures(study),
        shares=_shares(study, chosen[0] if chosen else None),
        largest=_largest(study, chosen[0]) if chosen else None,
        faults=faults if faults.rows else None,
    )


def _overview(study: Study, chosen: list[Metric], loaded: list[Column]) -> Sheet:
    timeline = study.timeline
    names = [it.name for it in loaded] + [name for it in chosen for name in it.columns]
    names += [it.only.column for it in chosen if it.only]
    grain = "day" if timeline is None or timeline.is_daily else timeline.grain
    return study.run(
        "overview",
        f"Overview of {study.table.name}",
        {it.label: it.style for it in chosen} | {"Share of cells empty": PERCENT},
        columns=[*names, *(timeline.columns if timeline else ())],
        metrics=chosen,
        dates=timeline,
        date_format={"year": "%Y", "month": "%B %Y"}.get(grain, "%d %B %Y"),
        width=len(study.table.columns),
        is_whole=study.table.rows and len(loaded) == len(study.table.columns),
    )


def _scope(study: Study, sheet: Sheet) -> list[Claim]:
    facts, subject = sheet.computation.columns, domain(study.table)
    claims = [
        sheet.say(
            f"The table “{study.table.name}” has ", sheet["Rows"],
            " row and " if study.table.rows == 1 else " rows and ", sheet["Columns"],
            " column" if len(study.table.columns) == 1 else " columns",
            [", from ", sheet["From"], " to ", sheet["To"]] if "From" in facts else "",
            f"; going by its column names, it is about {subject}" if subject else "",
        )
    ]  # fmt: skip
    if "Incomplete" in facts:
        claims.append(sheet.say(
            "The data for ", sheet["Incomplete"],
            " looks incomplete, so it counts in the totals but in no trend or comparison",
        ))  # fmt: skip
    return claims


def _audit(sheet: Sheet) -> list[Claim]:
    if "Repeated rows" not in sheet.computation.columns:
        return []
    empty, repeated = sheet["Share of cells empty"], sheet["Repeated rows"]
    return [
        sheet.say("Of all the cells, ", empty, " are empty")
        if sheet.number(empty)
        else sheet.citing("No cell is empty", empty),
        sheet.say(
            "Exact repeats of an earlier row, which were kept, make up ", repeated, " of the rows"
        )
        if sheet.number(repeated)
        else sheet.citing("No row repeats another", repeated),
    ]


def _measures(study: Study) -> Computation | None:
    columns = numbers(study.table)[:MOST_MEASURES]
    if not columns:
        return None
    listed = [
        (it.name, _with_unit(it), adds_up(it, study.table), 100 if it.format.percent else 1,
         it.unit_column)
        for it in columns
    ]  # fmt: skip
    names = [name for it in columns for name in (it.name, it.unit_column) if name]
    title = f"The {'main ' * (len(columns) == MOST_MEASURES)}measures of {study.table.name}"
    return study.run("measures", title, {}, columns=names, measures=listed).computation


def _with_unit(column: Column) -> str:
    style = column.format
    unit = "%" if style.percent else (style.prefix + style.suffix).strip()
    is_named = unit in column.name or any(
        unit == SAME_CURRENCY.get(word.upper()) for word in words(column.name)
    )
    return spaced(column.name) + ("" if is_named else f" ({unit})")


def _shares(study: Study, lead: Metric | None) -> Computation | None:
    dimensions = study.dimensions(Metric(""))[:MOST_CATEGORIES]
    if not dimensions:
        return None
    # Gains and losses together have no shares.
    lows = (it.minimum for it in study.table.columns if lead and it.name == lead.columns[0])
    is_positive = all(isinstance(low, int | float) and low >= 0 for low in lows)
    total = lead if lead and lead.is_total and not lead.only and is_positive else None
    heading = f"Share of {in_sentence(total.label)}" if total else ""
    return study.run(
        "shares",
        f"Shares of the categories of {study.table.name}",
        dict.fromkeys(["Share of rows", heading], PERCENT),
        columns=[*dimensions, *(total.columns if total else ())],
        dimensions=dimensions,
        total=total,
        heading=heading,
    ).computation


def _largest(study: Study, lead: Metric) -> Computation | None:
    rows, measure = study.table.rows, lead.columns[0]
    names = [it.name for it in study.labels if it.role != "id" and it.distinct == rows - it.missing]
    is_stored = lead.columns in [(it.name,) for it in numbers(study.table)]
    if not names or not is_stored:
        return None
    title = capital(f"{spaced(measure)}{lead.scope}: the highest by {spaced(names[0])}")
    sheet = study.run(
        "largest", title, {"Value": lead.style}, metric=lead, columns=names[:1], label=names[0],
        measure=measure,
    )  # fmt: skip
    return sheet.computation if len(sheet.rows) > 1 else None


def _faults(study: Study, loaded: list[Column]) -> Computation:
    return study.run(
        "hygiene",
        f"The commonest faults in {study.table.name}",
        {"Share of rows": PERCENT},
        columns=[it.name for it in loaded],
        categories=[it.name for it in loaded if it.role == "category" and it.type == "text"],
        amounts=[
            it.name for it in numbers(study.table)[:MOST_MEASURES] if adds_up(it, study.table)
        ],
    ).computation
