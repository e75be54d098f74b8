"""What a table holds, before any pattern is looked for: its scope, its level and its gaps."""

from collections.abc import Iterator

from pydantic import Field

from tools.analysis.insights.agreement import make_verbs_agree
from tools.analysis.insights.factors import is_variant
from tools.analysis.insights.insight import Insight
from tools.analysis.insights.metrics import (
    PERCENT,
    Metric,
    numbers,
    plural_noun,
    row_count,
)
from tools.analysis.insights.standing import course, ranking
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.takeaways.sentences import Piece
from tools.evidence import Claim, Computation
from tools.records import Record
from tools.sandbox.limits import PANDAS_CELLS
from tools.tables.table import Column, Table

MOST_CARDS = 3
MOST_MEASURES = 8
MOST_FOLLOWED = 4
FEW_ROWS = 12
FEW_GAPS = 0.005
MOST_RANKED = 500


class Description(Record):
    overview: Computation
    """One row of facts about the whole table."""
    cards: list[str]
    """The columns of `overview` that deserve a card."""
    scope: list[Claim]
    audit: list[Claim]
    measures: Computation | None = None
    standing: list[Insight] = Field(default_factory=list)
    """The course of the main measures, and who leads in them."""


def describe(study: Study) -> Description:
    table, metrics = study.table, study.metrics()
    chosen = _drop_variants(metrics, table)[:MOST_FOLLOWED]
    # Readings have no useful figure across all their dates; their course gives the latest.
    overall = [
        it
        for it in chosen[:MOST_CARDS]
        if (it is chosen[0] or it.is_outcome or not it.name or _may_be_subject(study, it))
        and (table.series is None or not study.timeline)
        and not it.is_level
    ]
    loaded = table.columns[: max(PANDAS_CELLS // max(table.rows, 1), 1)]
    overview = _overview(study, overall, loaded)
    cards = [it.label for it in overall if overview.has(it.label)]
    lead = overall[0] if cards and cards[0] == chosen[0].label else None
    has_middle = lead and not lead.is_total and overview.has("Median") and table.rows >= FEW_ROWS
    has_middle = has_middle and len(cards) < MOST_CARDS
    return Description(
        overview=overview.computation,
        cards=[*cards[:1], *["Median"] * bool(has_middle), *cards[1:]],
        scope=[_scope(study, overview), *(_tell_level(study, overview, lead) if lead else ())],
        audit=list(_audit(study, overview, lead)),
        measures=_measures(study),
        standing=list(filter(None, _standing(study, chosen))) if table.rows > 1 else [],
    )


def _may_be_subject(study: Study, metric: Metric) -> bool:
    """A score that is centred on zero has no average worth a card."""
    return study.is_lead_guessed and float(study.table[metric.columns[0]].minimum or 0) >= 0


def _drop_variants(metrics: list[Metric], table: Table) -> list[Metric]:
    """A day's opening price would tell the story of its closing price again."""
    kept: dict[str, Metric] = {}
    for metric in metrics:
        earlier = (
            table[it.columns[0]]
            for it in kept.values()
            if it.name and metric.name and it.only == metric.only
        )
        if metric.base != "1.0" or not any(
            is_variant(table[metric.columns[0]], it) for it in earlier
        ):
            kept.setdefault(metric.label, metric)
    return list(kept.values())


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
    if is_ranked and not lead.is_outcome:
        yield ranking(study, lead, table.named_by[0], timeline if is_panel else None)
    elif lead.is_flow:
        groups = [it for it in study.dimensions(lead) if table[it].type == "text"]
        groups.sort(key=lambda name: table[name].distinct == 2)
        most = 3 if lead.is_tally or not chosen else 1
        yield from (ranking(study, lead, name, None) for name in groups[:most])
    if timeline and table.series is not None:
        yield from (course(study, it, timeline) for it in others[: 2 if is_panel else None])


def _overview(study: Study, chosen: list[Metric], loaded: list[Column]) -> Sheet:
    timeline = study.timeline
    names = [it.name for it in loaded] + [name for it in chosen for name in it.columns]
    names += [it.only.column for it in chosen if it.only]
    quartiles = ("Lower quartile", "Median", "Upper quartile")
    spread = {name: it.per_row("").style for name in quartiles for it in chosen[:1]}
    grain = "day" if timeline is None or timeline.is_daily else timeline.grain
    return study.run(
        "overview",
        f"Overview of {study.table.name}",
        {it.label: it.style for it in chosen} | spread | {"Share of cells empty": PERCENT},
        columns=[*names, *(timeline.columns if timeline else ())],
        metrics=chosen,
        dates=timeline,
        date_format={"year": "%Y", "month": "%B %Y"}.get(grain, "%d %B %Y"),
        is_whole=study.table.rows and len(loaded) == len(study.table.columns),
    )


def _scope(study: Study, sheet: Sheet) -> Claim:
    table, noun = study.table, plural_noun(study.table)
    each = f", one for each {table.row_is}" if table.row_is and noun == "records" else ""
    return sheet.say(
        f"This report covers {table.label}, which has ", sheet["Rows"],
        " record" if table.rows == 1 else f" {noun}{each}",
        [", from ", sheet["From"], " to ", sheet["To"]] if sheet.has("From") else "",
    )  # fmt: skip


def _tell_level(study: Study, sheet: Sheet, lead: Metric) -> Iterator[Claim]:
    noun = plural_noun(study.table)
    opening: Piece = [make_verbs_agree(f"{lead.label} is ", [lead.name]), sheet[lead.label]]
    if lead.is_outcome:
        yield sheet.say(opening, ": ", sheet["Cases"], " of ", sheet["Rows counted"], f" {noun}")
    elif lead.is_total or not sheet.has("Median") or study.table.rows < FEW_ROWS:
        yield sheet.say(opening)
    elif sheet.figure("Lower quartile") == sheet.figure("Upper quartile"):
        yield sheet.say(opening, f", and at least half of the {noun} have ", sheet["Median"])
    else:
        yield sheet.say(
            opening, f", and the middle half of the {noun} lie between ", sheet["Lower quartile"],
            " and ", sheet["Upper quartile"],
        )  # fmt: skip


def _audit(study: Study, sheet: Sheet, lead: Metric | None) -> Iterator[Claim]:
    noun = plural_noun(study.table)
    if sheet.has("Incomplete"):
        yield sheet.say(
            "The data for ", sheet["Incomplete"],
            " looks incomplete, so it is left out of comparisons over time",
        )  # fmt: skip
    if lead and sheet.figure("Rows left out"):
        name = study.label(lead.columns[0])
        yield sheet.say(f"Left out for having no {name}: ", sheet["Rows left out"], f" {noun}")
    if not sheet.has("Repeated rows"):
        return
    empty, repeated = sheet["Share of cells empty"], sheet["Repeated rows"]
    if sheet.figure("Share of cells empty") >= FEW_GAPS:
        yield sheet.say("Of all the cells, ", empty, " are empty")
    if sheet.number(repeated):
        yield sheet.say("Rows that exactly repeat an earlier one (", repeated, ") were kept")
    if not (sheet.number(empty) or sheet.number(repeated)):
        yield sheet.citing("No cell is empty and no row repeats another", empty, repeated)


def _measures(study: Study) -> Computation | None:
    columns = [it for it in numbers(study.table) if it.aggregation != "running"][:MOST_MEASURES]
    if not columns:
        return None
    listed = [
        (it.name, _with_unit(it), 100 if it.format.percent else 1, it.unit_column) for it in columns
    ]
    names = [name for it in columns for name in (it.name, it.unit_column) if name]
    title = f"The {'main ' * (len(columns) == MOST_MEASURES)}measures of {study.table.name}"
    return study.run("measures", title, {}, columns=names, measures=listed).computation


def _with_unit(column: Column) -> str:
    unit = "%" if column.format.percent else column.unit
    return column.short_name + (f" ({unit})" if unit not in column.short_name else "")
