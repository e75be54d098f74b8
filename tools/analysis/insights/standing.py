"""Where things stand: the course of a measure, and who leads in it. These need no test."""

from tools.analysis.insights.agreement import pluralise
from tools.analysis.insights.insight import Insight
from tools.analysis.insights.metrics import PERCENT, Metric, plural_noun
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.insights.timeline import Timeline
from tools.analysis.periods import PER_YEAR
from tools.analysis.takeaways.sentences import Piece, join_pieces
from tools.analysis.wording import during, in_sentence, join_items
from tools.evidence import Claim

LEVEL = 0.02
"""A change of less than this share is told as little changed."""
MIRRORED = 0.07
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
    figures = ["Latest", "Before", "First", "Latest against before", "Latest against first"]
    sheet = study.run(
        "course",
        f"{metric.label} by {timeline.grain}",
        dict.fromkeys([*figures, "Highest", "Lowest"], metric.style)
        | dict.fromkeys(["Change on before", "Change on first"], PERCENT),
        metric=metric,
        timeline=timeline,
        is_of_events=study.table.series is None,
        **spans(study, metric, timeline),  # type: ignore[arg-type]
    )
    is_flat = (
        sheet.rows and sheet.has("First") and sheet.figure("Highest") == sheet.figure("Lowest")
    )
    if not sheet.rows or is_flat:
        return None
    series, lag = study.table.series or [], spans(study, metric, timeline)["lag"]
    series = [it for it in series if not metric.only or it != metric.only.column]
    things = f" {pluralise(study.label(series[0]))}" if len(series) == 1 else " series"
    sides = [side for side in ("Before", "First") if sheet.has(side) and not metric.is_running]
    if metric.is_running:
        reached = f"{metric.label} had reached "
        claims = [sheet.say(reached, sheet["Latest"], " by ", sheet["Latest period"])]
    else:
        claims = _course_claims(sheet, metric, timeline, sides, things)
    has_detail = len(claims) > 1
    if sides and timeline.cycle > 1 and lag % PER_YEAR[timeline.grain] and not metric.is_level:
        unlike = "These periods fall at different times of year, so the season may play a part"
        claims.append(sheet.citing(unlike, sheet["Latest period"]))
        has_detail = False
    if series:
        opening = "The latest figure covers "
        if metric.is_running:
            opening = "This adds up the last figure given for each of "
        elif not metric.is_total and metric.base == "1.0":
            opening = "The latest figure is a plain average, not weighted by size, over "
        is_part = sheet.figure("Series") < sheet.figure("All series")
        of: Piece = [" of the ", sheet["All series"]] if is_part else ""
        gaps: Piece = [", with some periods missing for ", sheet["Series with gaps"], " of them"]
        gaps = gaps if sheet.figure("Series with gaps") else ""
        claims.append(sheet.say(opening, sheet["Series"], of, things, gaps))
    found = sheet.trial(
        "course",
        "",
        claims,
        headline=_headline(metric, sheet, sides),
        otherwise="",
        direction=_direction(sheet, sides[-1]) if sides else 0,
        measure=metric.label,
    )
    return found.insight.model_copy(update={"held": True, "has_detail": has_detail})


def _direction(sheet: Sheet, side: str) -> int:
    before, after = sheet.figure(side), sheet.figure(f"Latest against {side.lower()}")
    return 0 if abs(after - before) <= LEVEL * abs(before) else 1 if after > before else -1


def _headline(metric: Metric, sheet: Sheet, sides: list[str]) -> str:
    if not sides:
        return f"{metric.label} so far"
    recent, overall = _direction(sheet, sides[0]), _direction(sheet, sides[-1])
    since = sheet.text(f"{sides[-1]} period")
    stands = {1: "is higher than", -1: "is lower than", 0: "is about the same as"}[overall]
    turn = f", but {'rose' if recent > 0 else 'fell'} lately" if recent * overall < 0 else ""
    return f"{metric.label} {stands} {during(since)}{turn}"


def _course_claims(
    sheet: Sheet, metric: Metric, timeline: Timeline, sides: list[str], things: str
) -> list[Claim]:
    name = in_sentence(metric.label)

    def when(column: str) -> Piece:
        return [f" {during(sheet.text(column)).partition(' ')[0]} ", sheet[column]]

    def against(side: str) -> Piece:
        change, among = f"Change on {side.lower()}", f"Series in {side.lower()}"
        latest = f"Latest against {side.lower()}"
        old, new = sheet.figure(side), sheet.figure(latest)
        size: Piece = [" ", sheet[change]] if metric.has_ratios and sheet.has(change) else ""
        moved: Piece = ["up" if new > old else "down", size, " from ", sheet[side]]
        told: Piece = ["the same as" if old == new else moved, when(f"{side} period")]
        if not sheet.has(among):
            return told
        # A second and a third total would compete with the first, so a percentage stands for them.
        if size and old != new:
            told = ["up" if new > old else "down", size, " on ", sheet[f"{side} period"]]
        elif new != sheet.figure("Latest"):
            told = [sheet[latest], ", ", told]
        subject = "the figure was " if side == sides[0] and not whole else f"{name} was "
        return [
            "for the ",
            sheet[among],
            f"{things} with full data for both periods, ",
            subject,
            told,
        ]

    whole = [side for side in sides if not sheet.has(f"Series in {side.lower()}")]
    apart = [side for side in sides if side not in whole]
    claims = [
        sheet.say(
            f"{metric.label} was ", sheet["Latest"], when("Latest period"),
            [", ", join_pieces([against(side) for side in whole], last=", and ")] if whole else "",
            ["; ", against(apart.pop(0))] if apart and not whole else "",
        ),
        *(sheet.say(against(side)) for side in apart),
    ]  # fmt: skip
    if sheet.figure("Periods") > 3 and sheet.figure("Is even"):
        claims.append(sheet.say(
            f"By {timeline.grain}, {name} was highest", when("Highest period"),
            " (", sheet["Highest"], ") and lowest", when("Lowest period"),
            " (", sheet["Lowest"], ")",
        ))  # fmt: skip
    return claims


def ranking(study: Study, metric: Metric, by: str, timeline: Timeline | None) -> Insight | None:
    """With a `timeline`, of the latest period, and with those that moved most."""
    sides = [f"{side} {end}" for side in ("Riser", "Faller") for end in ("before", "after")]
    formats = dict.fromkeys(["Value", "Median", "Last value", "Total", *sides], metric.style)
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
        formats | dict.fromkeys(["Share", "Share of three", "Share of rows"], PERCENT),
        metric=metric,
        timeline=timeline,
        columns=[by],
        by=by,
        is_one_row=is_one_row,
        prefix=f"{noun} " * (study.table[by].type == "number"),
        **(spans(study, metric, timeline) if timeline else {}),  # type: ignore[arg-type]
    )
    if not sheet.rows or sheet.figure("Tied first") > 2:
        return None
    is_coded = not is_one_row and not timeline
    top = sheet.rows[:MOST_NAMED]
    leaders: list[Piece] = [
        [sheet.at(row, "Group"), " (", sheet.at(row, "Value"), ")"] for row in top
    ]
    when: Piece = (
        [f"{during(sheet.text('Period')).partition(' ')[0]} ", sheet["Period"], ", "]
        if sheet.has("Period")
        else ""
    )
    among: Piece = ["among the ", sheet["Groups"], " with full figures, "]
    opening: Piece = [
        when, among if sheet.figure("Unranked") else "", name, f" by {noun}" * is_coded,
        f" {'was' if when else 'is'} highest for ",
        leaders[0], [", followed by ", join_pieces(leaders[1:])] if top[1:] else "",
    ]  # fmt: skip
    claims = [sheet.say(opening)]
    if sheet.has("Share") and sheet.figure("Groups") > 5:
        claims.append(sheet.say(
            "The top three make up ", sheet["Share of three"], " of the total of ", sheet["Total"]
        ))  # fmt: skip
    elif sheet.has("Share"):
        rows: Piece = [", from ", sheet["Share of rows"], f" of the {plural_noun(study.table)}"]
        claims.append(sheet.say(
            sheet["Group"], " makes up ", sheet["Share"], " of the total",
            rows if is_coded and metric.columns and not metric.is_tally else "",
        ))  # fmt: skip
    is_last_told = sheet.figure("Tied last") == 1 and sheet.figure("Groups") > MOST_NAMED
    if is_last_told and (not metric.is_total or sheet.figure("Groups") <= 10):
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
        claims.insert(
            1, sheet.say("Since ", sheet["Since"], ", ", join_pieces(moves, last=", and "))
        )
    first = join_items([sheet.text("Group", row) for row in range(int(sheet.figure("Tied first")))])
    found = sheet.trial(
        "ranking", "", claims, headline=f"{label} by {noun}: highest for {first}", otherwise="",
        measure=metric.label, about=by,
    )  # fmt: skip
    mirrors_rows = abs(sheet.figure("Share") - sheet.figure("Share of rows")) < MIRRORED
    is_echo = mirrors_rows and is_coded and bool(metric.columns) and not metric.is_tally
    return found.insight.model_copy(
        update={"held": True, "is_echo": is_echo, "has_detail": len(claims) > 1}
    )
