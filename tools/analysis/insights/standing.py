"""Where things stand: the course of a measure, and who leads in it. These need no test."""

from tools.analysis.insights.agreement import pluralise
from tools.analysis.insights.insight import Insight
from tools.analysis.insights.metrics import PERCENT, Metric
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.insights.timeline import Timeline
from tools.analysis.takeaways.sentences import Piece, joined
from tools.analysis.wording import during, in_sentence, listed
from tools.evidence import Claim

LEVEL = 0.02
"""A change of less than this share is told as little changed."""
NOTABLE = 0.1
MOST_NAMED = 3


def spans(study: Study, metric: Metric, timeline: Timeline) -> dict[str, int]:
    """How many periods make one figure, and how far back the one to compare it with lies."""
    cycle, length = timeline.cycle, timeline.length
    if metric.is_running:
        return {"span": 1, "lag": 1}
    is_pooled = not metric.is_level and (metric.is_total or study.table.series is None)
    if (is_pooled or (timeline.is_daily and not metric.is_level)) and length >= 2 * cycle:
        return {"span": cycle, "lag": cycle}
    if is_pooled and timeline.grain == "week" and length >= 8:
        return {"span": 4, "lag": cycle if length >= cycle + 4 else 4}
    return {"span": 1, "lag": cycle if length > cycle else 1}


def course(study: Study, metric: Metric, timeline: Timeline) -> Insight | None:
    formats = dict.fromkeys(["Latest", "Before", "First", "Highest", "Lowest"], metric.style)
    sheet = study.run(
        "course",
        f"{metric.label} by {timeline.grain}",
        formats | dict.fromkeys(["Change", "Change since"], PERCENT),
        metric=metric,
        timeline=timeline,
        is_of_events=study.table.series is None,
        **spans(study, metric, timeline),  # type: ignore[arg-type]
    )
    if not sheet.rows:
        return None
    latest, name = sheet.figure("Latest"), in_sentence(metric.label)
    recent, overall = (_direction(sheet.figure(it), latest) for it in ("Before", "First"))
    has_start = sheet.text("First period") != sheet.text("Period before")
    if metric.is_running:
        headline, action = f"{metric.label} so far", ""
        claims = [
            sheet.say(
                f"{metric.label} had reached ", sheet["Latest"], " by ", sheet["Latest period"]
            )
        ]
    else:
        headline = _headline(metric, sheet, recent, overall if has_start else recent)
        claims = _course_claims(sheet, metric, timeline, has_start)
        action = _course_action(sheet, name, recent, overall)
    claims += _coverage(study, sheet, metric)
    found = sheet.trial(
        "course",
        "",
        claims,
        headline=headline,
        otherwise="",
        direction=overall,
        measure=metric.label,
        action=action,
    )
    return found.insight.model_copy(update={"held": True})


def _direction(before: float, after: float) -> int:
    return 0 if abs(after - before) <= LEVEL * abs(before) else 1 if after > before else -1


def _headline(metric: Metric, sheet: Sheet, recent: int, overall: int) -> str:
    ends = [sheet.text("First period"), sheet.text("Latest period")]
    when = "over the period" if "the " in "".join(ends) else f"from {ends[0]} to {ends[1]}"
    moved = {1: "rose", -1: "fell", 0: "changed little"}
    turn = f", but {moved[recent]} lately" if recent and recent != overall else ""
    return f"{metric.label} {moved[overall]} {when}{turn}"


def _course_action(sheet: Sheet, name: str, recent: int, overall: int) -> str:
    latest = sheet.text("Latest period")
    if recent * overall < 0:
        return (
            f"Find out why {name} {'rose' if recent > 0 else 'fell'} {during(latest)}, against the"
            " longer course, and whether that is a turning point."
        )
    if recent != overall or sheet.figure("Change since") < NOTABLE:
        return ""
    return (
        f"Decide whether plans should assume that {name} will keep"
        f" {'rising' if overall > 0 else 'falling'}, as it has lately and over the longer run."
    )


def _course_claims(
    sheet: Sheet, metric: Metric, timeline: Timeline, has_start: bool
) -> list[Claim]:
    def when(column: str) -> Piece:
        return [f" {during(sheet.text(column)).partition(' ')[0]} ", sheet[column]]

    def against(value: str, period: str, change: str) -> Piece:
        old, new = sheet.figure(value), sheet.figure("Latest")
        size: Piece = [" ", sheet[change]] if metric.has_ratios and sheet.has(change) else ""
        if old == new:
            return ["the same as", when(period)]
        return ["up" if new > old else "down", size, " from ", sheet[value], when(period)]

    claims = [
        sheet.say(
            f"{metric.label} was ", sheet["Latest"], when("Latest period"), ", ",
            against("Before", "Period before", "Change"),
            [", and ", against("First", "First period", "Change since")] if has_start else "",
        )
    ]  # fmt: skip
    ends = {sheet.text("From"), sheet.text("To")}
    if sheet.figure("Periods") > 3 and ends != {
        sheet.text(f"{it} period") for it in ("Highest", "Lowest")
    }:
        claims.append(sheet.say(
            "From ", sheet["From"], " to ", sheet["To"], f", the highest {timeline.grain} was ",
            sheet["Highest period"], " (", sheet["Highest"], ") and the lowest ",
            sheet["Lowest period"], " (", sheet["Lowest"], ")",
        ))  # fmt: skip
    return claims


def _coverage(study: Study, sheet: Sheet, metric: Metric) -> list[Claim]:
    """A figure over several series moves with how many of them there are."""
    if not (series := study.table.series):
        return []
    things = " series" if series[1:] else f" {pluralise(study.label(series[0]))}"
    first, last = sheet["Series at first"], sheet["Series at last"]
    if metric.is_running:
        return [
            sheet.say(
                "This adds up the last figure given for each of the ", last, things, " listed"
            )
        ]
    opening = (
        "This is a plain average of "
        if not metric.is_total and metric.base == "1.0"
        else "This covers "
    )
    if sheet.number(first) == sheet.number(last):
        return [sheet.say(opening, last, things)]
    return [
        sheet.say(
            opening,
            first,
            things,
            " at first and ",
            last,
            " at the end, so it is not quite like for like",
        )
    ]


def ranking(study: Study, metric: Metric, by: str, timeline: Timeline | None) -> Insight | None:
    """With a `timeline`, of the latest period, and with those that moved most."""
    sides = [f"{side} {end}" for side in ("Riser", "Faller") for end in ("before", "after")]
    formats = dict.fromkeys(["Value", "Median", "Last value", *sides], metric.style)
    is_one_row = study.table[by].distinct >= 0.95 * study.table.rows
    is_own = is_one_row or (
        timeline
        and study.table.series == [by]
        and not timeline.is_daily
        and metric.base == "1.0"
        and not metric.is_total
    )
    label = metric.plain_label if is_own else metric.label
    name, noun = in_sentence(label), study.label(by)
    sheet = study.run(
        "ranking",
        f"{label} by {noun}",
        formats | dict.fromkeys(["Share", "Share of three"], PERCENT),
        metric=metric,
        timeline=timeline,
        columns=[by],
        by=by,
        prefix=f"{noun} " * (study.table[by].type == "number"),
        **(spans(study, metric, timeline) if timeline else {}),  # type: ignore[arg-type]
    )
    if not sheet.rows or sheet.figure("Tied first") > 2:
        return None
    is_coded = not is_one_row and not timeline
    top = sheet.rows[: min(MOST_NAMED, len(sheet.rows) - 1)]
    leaders: list[Piece] = [
        [sheet.at(row, "Group"), " (", sheet.at(row, "Value"), ")"] for row in top
    ]
    when: Piece = (
        [f"{during(sheet.text('Period')).partition(' ')[0]} ", sheet["Period"], ", "]
        if sheet.has("Period")
        else ""
    )
    claims = [
        sheet.say(
            when,
            f"{name} by {noun} {'was' if when else 'is'} highest for "
            if is_coded
            else f"{name} {'was' if when else 'is'} highest for ",
            leaders[0],
            [", followed by ", joined(leaders[1:])] if top[1:] else "",
        )
    ]
    if sheet.has("Share") and sheet.figure("Groups") > 5:
        claims.append(
            sheet.say(
                "These three of the ",
                sheet["Groups"],
                " make up ",
                sheet["Share of three"],
                " of the total",
            )
        )
    elif sheet.has("Share"):
        claims.append(sheet.say(sheet["Group"], " makes up ", sheet["Share"], " of the total"))
    if sheet.figure("Tied last") == 1 and (not metric.is_total or sheet.figure("Groups") <= 10):
        middle: Piece = (
            [", and the median is ", sheet["Median"]] if sheet.figure("Groups") > 10 else ""
        )
        claims.append(
            sheet.say("The lowest is ", sheet["Last"], " (", sheet["Last value"], ")", middle)
        )
    moves: list[Piece] = [
        [
            f"the largest {word} was for ", sheet[side], " (from ", sheet[f"{side} before"], " to ",
            sheet[f"{side} after"], ")",
        ]
        for side, word in (("Riser", "rise"), ("Faller", "fall"))
        if sheet.has(side)
    ]  # fmt: skip
    if moves:
        claims.append(sheet.say("Since ", sheet["Since"], ", ", joined(moves, last=", and ")))
    first = listed([sheet.text("Group", row) for row in range(int(sheet.figure("Tied first")))])
    found = sheet.trial(
        "ranking", "", claims, headline=f"{label} by {noun}: highest for {first}", otherwise="",
        measure=metric.label, about=by, action=_ranking_action(sheet, metric, name),
    )  # fmt: skip
    return found.insight.model_copy(update={"held": True})


def _ranking_action(sheet: Sheet, metric: Metric, name: str) -> str:
    if sheet.has("Riser") and sheet.has("Faller"):
        return (
            f"Ask why {name} fell for {sheet.text('Faller')} and rose for {sheet.text('Riser')},"
            " and whether the cause applies elsewhere."
        )
    if sheet.figure("Share of three") >= max(0.3, 1.5 * MOST_NAMED / sheet.figure("Groups")):
        leaders = listed([sheet.text("Group", row) for row in range(MOST_NAMED)])
        return (
            f"Follow {leaders} separately in regular reporting: a change there moves {name} most."
        )
    if not metric.is_total and sheet.figure("Tied last") == 1 and sheet.figure("Groups") > 7:
        return (
            f"Look into what sets {sheet.text('Group')} apart from {sheet.text('Last')} in {name}."
        )
    return ""
