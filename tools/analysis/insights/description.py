"""What a table holds, before any pattern is looked for: its scope, measures and hygiene."""

from collections.abc import Iterator

from pydantic import Field

from tools.analysis.insights.insight import Insight
from tools.analysis.insights.metrics import (
    PERCENT,
    Metric,
    adds_up,
    numbers,
    plural_noun,
    row_count,
)
from tools.analysis.insights.standing import course, ranking
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.wording import in_sentence
from tools.evidence import Claim, Computation
from tools.records import Record
from tools.sandbox.limits import PANDAS_CELLS
from tools.tables.table import Column

MOST_CARDS = 3
MOST_MEASURES = 8
MOST_CATEGORIES = 3
MOST_RANKED = 500


class Description(Record):
    overview: Computation
    """One row of facts about the whole table."""
    cards: list[str]
    """The columns of `overview` that deserve a card."""
    scope: list[Claim]
    audit: list[Claim]
    measures: Computation | None = None
    shares: Computation | None = None
    faults: Computation | None = None
    standing: list[Insight] = Field(default_factory=list)
    """The course of the main measures, and who leads in them."""

    @property
    def computations(self) -> list[Computation]:
        parts = (self.overview, self.measures, self.shares, self.faults)
        return [part for part in parts if part]


def describe(study: Study) -> Description:
    table = study.table
    chosen = list({it.label: it for it in study.metrics()[:MOST_CARDS]}.values())
    # Readings have no useful figure across all their dates; their course gives the latest.
    overall = [
        it
        for it in chosen
        if table.series is None or not study.timeline or (it.is_flow and it is chosen[0])
    ]
    overall = [it for it in overall if not it.is_level]
    loaded = table.columns[: max(PANDAS_CELLS // max(table.rows, 1), 1)]
    overview = _overview(study, overall, loaded)
    faults = _faults(study, loaded)
    return Description(
        overview=overview.computation,
        cards=[it.label for it in overall if overview.has(it.label)],
        scope=_scope(study, overview),
        audit=_audit(overview),
        measures=_measures(study),
        shares=_shares(study, chosen[0] if chosen else None),
        faults=faults if faults.rows else None,
        standing=list(filter(None, _standing(study, chosen))) if table.rows > 1 else [],
    )


def _standing(study: Study, chosen: list[Metric]) -> Iterator[Insight | None]:
    table, timeline = study.table, study.timeline
    lead = chosen[0] if chosen else row_count(table)
    # The average of a column that is often empty moves with which rows are filled.
    others = [it for it in chosen[1:] if table[it.columns[0]].missing < table.rows / 5]
    names = [it for it in table.named_by[:1] if table[it].type == "text" and table[it].role != "id"]
    is_panel = bool(table.series and timeline)
    if timeline:
        yield course(study, lead, timeline)
    # Among thousands of people, who is oldest is no news.
    is_ranked = is_panel or bool(names and chosen and (lead.is_total or table.rows <= MOST_RANKED))
    if is_ranked:
        yield ranking(study, lead, table.named_by[0], timeline if is_panel else None)
    elif lead.is_flow:
        groups = [
            it
            for it in study.dimensions(lead)
            if table[it].type == "text" and table[it].distinct > 2
        ]
        yield from (ranking(study, lead, name, None) for name in groups[: 1 if chosen else 3])
    for metric in others:
        if timeline and table.series is not None:
            yield course(study, metric, timeline)
        if is_ranked and metric is others[0] and not (metric.is_total and lead.is_total):
            yield ranking(study, metric, table.named_by[0], timeline if is_panel else None)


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
    table, facts = study.table, sheet.computation.columns
    noun = plural_noun(table)
    each = f", one for each {table.row_is}" if table.row_is and noun == "records" else ""
    claims = [
        sheet.say(
            f"This report covers {table.label}, which has ", sheet["Rows"],
            " record" if table.rows == 1 else f" {noun}{each}",
            [", from ", sheet["From"], " to ", sheet["To"]] if "From" in facts else "",
        )
    ]  # fmt: skip
    if "Incomplete" in facts:
        claims.append(sheet.say(
            "The data for ", sheet["Incomplete"],
            " looks incomplete, so it is left out of comparisons over time",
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
        sheet.say("Rows that exactly repeat an earlier one, and were kept, number ", repeated)
        if sheet.number(repeated)
        else sheet.citing("No row repeats another", repeated),
    ]


def _measures(study: Study) -> Computation | None:
    columns = [it for it in numbers(study.table) if it.aggregation != "running"][:MOST_MEASURES]
    if not columns:
        return None
    listed = [
        (it.name, _with_unit(it), adds_up(it), 100 if it.format.percent else 1,
         it.unit_column)
        for it in columns
    ]  # fmt: skip
    names = [name for it in columns for name in (it.name, it.unit_column) if name]
    title = f"The {'main ' * (len(columns) == MOST_MEASURES)}measures of {study.table.name}"
    return study.run("measures", title, {}, columns=names, measures=listed).computation


def _with_unit(column: Column) -> str:
    unit = "%" if column.format.percent else column.unit
    return column.short_name + (f" ({unit})" if unit not in column.short_name else "")


def _shares(study: Study, lead: Metric | None) -> Computation | None:
    dimensions = study.dimensions(Metric(""))[:MOST_CATEGORIES]
    if not dimensions or study.table.series is not None:
        return None
    # Gains and losses together have no shares.
    lows = (it.minimum for it in study.table.columns if lead and it.name == lead.columns[0])
    is_positive = all(isinstance(low, int | float) and low >= 0 for low in lows)
    total = lead if lead and lead.is_flow and not lead.only and is_positive else None
    heading = f"Share of {in_sentence(total.label)}" if total else ""
    return study.run(
        "shares",
        f"Shares of the categories of {study.table.name}",
        dict.fromkeys(["Share of rows", heading], PERCENT),
        columns=[*dimensions, *(total.columns if total else ())],
        dimensions=dimensions,
        total=total,
        heading=heading,
        names={name: study.label(name) for name in dimensions},
    ).computation


def _faults(study: Study, loaded: list[Column]) -> Computation:
    return study.run(
        "hygiene",
        f"The commonest faults in {study.table.name}",
        {"Share of rows": PERCENT},
        columns=[it.name for it in loaded],
        categories=[it.name for it in loaded if it.role == "category" and it.type == "text"],
        amounts=[it.name for it in numbers(study.table)[:MOST_MEASURES] if adds_up(it)],
    ).computation
