"""Examinations along the timeline: trend and break, season, odd periods and a forecast."""

from tools.analysis.compiler.forecast import forecast_method
from tools.analysis.insights.insight import Trial
from tools.analysis.insights.metrics import PERCENT, Metric
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.insights.timeline import ENOUGH_PERIODS, Timeline
from tools.analysis.takeaways.sentences import Piece
from tools.analysis.wording import during, in_sentence

FEWEST_FOR_A_TREND = 8
VISIBLE = 0.5
HORIZONS = {"day": 7, "week": 6, "month": 3, "quarter": 2, "year": 2}


def trend(study: Study, metric: Metric, timeline: Timeline) -> Trial | None:
    if timeline.length < FEWEST_FOR_A_TREND:
        return None
    levels = dict.fromkeys(["Typical at first", "Typical before", "Typical after"], metric.style)
    title = f"{metric.label} by {timeline.grain}"
    sheet = study.run(
        "trend", title, levels | {"Change": PERCENT}, metric=metric, timeline=timeline
    )
    if not sheet.rows:
        return None
    shape, name = sheet.text("Shape"), in_sentence(metric.label)
    rose = sheet.figure("Typical after") > sheet.figure("Typical before")
    if shape == "line":
        hypothesis = f"{metric.label} rises or falls over time."
        headline = f"{metric.label} has been {'rising' if rose else 'falling'}"
        action = ""
    else:
        hypothesis = f"{metric.label} changed course at one point in time."
        moved = _turn(sheet) if shape == "turn" else f"stepped {'up' if rose else 'down'}"
        headline = f"{metric.label} {moved} around {sheet.text('Break')}"
        action = (
            f"Find out what changed around {sheet.text('Break')}, and base targets for {name} on"
            " the time since then."
        )
    claims = [sheet.say(_course(sheet, metric, timeline, rose))]
    if slope := sheet.figure("Slope around the step"):
        drift = f"Apart from that step, it has been {'rising' if slope > 0 else 'falling'}"
        claims.append(sheet.citing(drift, sheet["Slope around the step"]))
    trial = sheet.trial(
        "trend" if shape == "line" else "break",
        hypothesis,
        claims,
        headline=headline,
        direction=1 if rose else -1,
        otherwise=_untested_course(sheet, metric, timeline),
        measure=metric.label,
        about=str(rose) if shape == "line" else sheet.text("Break"),
        action=action,
    )
    insight = trial.insight.model_copy(update={"is_gradual": shape != "step"})
    return trial.model_copy(update={"insight": insight})


def _untested_course(sheet: Sheet, metric: Metric, timeline: Timeline) -> Piece:
    """What the chart plainly shows is said first, even if the test cannot vouch for it."""
    if sheet.figure("Effect") < VISIBLE:
        return f"{metric.label} moved too little or too unevenly to call a trend"
    rose = sheet.figure("Typical after") > sheet.figure("Typical before")
    when: Piece = [" before ", sheet["Break"]]
    if sheet.text("Shape") in ("line", "turn"):
        when = [" around ", sheet["Break"]] if sheet.has("Break") else " at the start"
    return [
        f"{metric.label} {'rose' if rose else 'fell'}, but not steadily enough to call a trend: a"
        f" typical {timeline.grain} went from ", sheet["Typical before"], when, " to ",
        sheet["Typical after"], " later",
    ]  # fmt: skip


def _course(sheet: Sheet, metric: Metric, timeline: Timeline, rose: bool) -> list[Piece]:
    shape, before, after = sheet.text("Shape"), sheet["Typical before"], sheet["Typical after"]
    typical = f"a typical {timeline.grain}"
    season = ", allowing for the season" if sheet.figure("Season removed") else ""
    moved = [f"{metric.label} {'rose' if rose else 'fell'}", by_how_much(sheet, metric)]
    if shape == "line":
        return [
            moved, f" between the first and the last few {timeline.grain}s of ", sheet["From"],
            " to ", sheet["To"], f": {typical} went from ", before, " to ", after, season,
        ]  # fmt: skip
    if shape == "turn":
        return [
            f"{metric.label} {_turn(sheet)} around ", sheet["Break"], f": {typical} went from ",
            sheet["Typical at first"], " at the start to ", before, " by then, and to ", after,
            " by ", sheet["To"], season,
        ]  # fmt: skip
    return [
        moved, " around ", sheet["Break"], f": the median {timeline.grain} went from ", before,
        " before to ", after, " after", season,
    ]  # fmt: skip


def _turn(sheet: Sheet) -> str:
    first = sheet.figure("Typical before") - sheet.figure("Typical at first")
    second = sheet.figure("Typical after") - sheet.figure("Typical before")
    if abs(first) < abs(second) / 5:
        return f"began to {'rise' if second > 0 else 'fall'}"
    if abs(second) < abs(first) / 5:
        return "levelled off"
    if first * second < 0:
        return "peaked" if first > 0 else "bottomed out"
    return "changed pace"


def by_how_much(sheet: Sheet, metric: Metric) -> Piece:
    """A percentage of a rate or of a temperature would mislead."""
    return [" ", sheet["Change"]] if metric.is_total and sheet.has("Change") else ""


def season(study: Study, metric: Metric, timeline: Timeline) -> Trial | None:
    if not timeline.shows_seasons:
        return None
    cycle = "day of the week" if timeline.grain == "day" else "time of year"
    formats = {"Typical": metric.style, "Gap to average": PERCENT}
    title = f"{metric.label} in a typical {timeline.grain}, by {cycle}"
    sheet = study.run("season", title, formats, metric=metric, timeline=timeline)
    if len(sheet.rows) < 2:
        return None
    order = sheet.rank_rows(sheet["Typical"][1])

    def end(row: int, side: str) -> list[Piece]:
        size: Piece = sheet.at(row, "Typical")
        if metric.is_total and sheet.has("Gap to average"):
            size = [sheet.at(row, "Gap to average"), f" {side} average"]
        word = "on " if timeline.grain == "day" else "in "
        return [word, sheet.at(row, "Season"), " (", size, ")"]

    claim = sheet.say(
        f"{metric.label} follows the {cycle}: it is highest ", end(order[0], "above"),
        " and lowest ", end(order[-1], "below"),
    )  # fmt: skip
    peak = sheet.text("Season", order[0])
    return sheet.trial(
        "season",
        f"{metric.label} depends on the {cycle}.",
        [claim],
        headline=f"{metric.label} peaks {'on' if timeline.grain == 'day' else 'in'} {peak}",
        otherwise=f"{metric.label} shows no clear pattern by {cycle}",
        measure=metric.label,
        about=cycle,
        action=f"Judge {in_sentence(metric.label)} against the same {cycle}, not against the"
        f" {timeline.grain} before: a rise into {peak} is usual.",
    )


def spike(study: Study, metric: Metric, timeline: Timeline, seasonal: bool) -> Trial | None:
    if timeline.length < ENOUGH_PERIODS:
        return None
    grain, name = timeline.grain, in_sentence(metric.label)
    formats = dict.fromkeys(["Value", "Usual then", "Its value", "Usual around it"], metric.style)
    formats["Their share"] = PERCENT
    title = f"The most unusual {grain} for {name}"
    sheet = study.run("spike", title, formats, metric=metric, timeline=timeline)
    if not sheet.rows:
        return None
    period = sheet.text("Period")
    is_high = sheet.figure("Value") > sheet.figure("Usual then")
    claim = sheet.say(
        f"{metric.label} was unusually {'high' if is_high else 'low'} for ", sheet["Period"], ": ",
        sheet["Value"], ", against about ", sheet["Usual then"], f" in the {grain}s around it",
    )  # fmt: skip
    return sheet.trial(
        "outlier",
        f"One {grain} of {name} stands apart from those around it.",
        [claim],
        headline=f"A {'spike' if is_high else 'dip'} in {name}: {period}",
        otherwise=_furthest(sheet, metric, timeline, seasonal),
        measure=metric.label,
        about=period,
        action=f"Establish what happened {during(period)}, and whether it could recur, before"
        f" using that {grain} to set targets for {name}.",
    )


def _furthest(sheet: Sheet, metric: Metric, timeline: Timeline, seasonal: bool) -> Piece:
    """The period that catches the eye on a chart, and why it is no finding."""
    value, usual = sheet.figure("Its value"), sheet.figure("Usual around it")
    grain, name = timeline.grain, in_sentence(metric.label)
    if value == usual:
        return f"No one {grain} of {name} stands apart from those around it"
    why: Piece = sheet.doubt
    if sheet.figure("Recurs"):
        cycle = "week" if grain == "day" else "year"
        cause = "the season" if seasonal else "a season or chance"
        why = f"; a swing the same way comes a {cycle} apart, so it may be {cause}"
    is_explained = seasonal and sheet.figure("Recurs")
    if metric.is_total and value > usual and sheet.figure("Its rows") > 1 and not is_explained:
        excess = (value - usual) / (value or 1)
        if sheet.figure("Their share") >= max(excess / 2, 0.25):
            why = [
                why, ", and ", sheet["Their share"], " of it comes from ", sheet["Largest rows"],
                " of its ", sheet["Its rows"], " rows",
            ]  # fmt: skip
    return [
        f"The {grain} of {name} that stands out most is ", sheet["Furthest"], ", at ",
        sheet["Its value"], " against about ", sheet["Usual around it"],
        f" in the {grain}s around it", why,
    ]  # fmt: skip


def forecast(
    study: Study, metric: Metric, timeline: Timeline, pattern: Trial, seasonal: bool
) -> Trial | None:
    """It is as sure as the `pattern` that it extends, and must also pass a back-test."""
    horizon = HORIZONS[timeline.grain]
    # The back-test needs a few starting points, each with two turns of any season behind it.
    if timeline.length < max(ENOUGH_PERIODS, seasonal * 2 * timeline.cycle + horizon + 1):
        return None
    formats = dict.fromkeys(["Forecast", "Low", "High"], metric.style)
    formats |= dict.fromkeys(["Back-test error", "Naive error"], PERCENT)
    name = in_sentence(metric.label)
    sheet = study.run(
        "forecast",
        f"Forecast of {name}",
        formats,
        metric=metric,
        timeline=timeline,
        method=forecast_method(timeline.grain, horizon),
    )
    if not sheet.rows:
        return None
    last = sheet.rows[-1]
    outlook = sheet.say(
        "If the past pattern holds",
        f", {name} will be about ", sheet["Forecast"], " for ", sheet["Period"], " (likely ",
        sheet["Low"], " to ", sheet["High"], ") and ", sheet.at(last, "Forecast"), " for ",
        sheet.at(last, "Period"),
    )  # fmt: skip
    record = sheet.say(
        f"Tried on past {timeline.grain}s, this method missed by ", sheet["Back-test error"],
        " of the actual value on average, against ", sheet["Naive error"],
        f" for repeating the last {timeline.grain}",
    )  # fmt: skip
    return sheet.trial(
        "forecast",
        f"{metric.label} can be forecast better than by repeating its last value.",
        [outlook, record],
        headline=f"Forecast of {name}",
        otherwise=f"No forecast of {name} is given, because none did well enough in a back-test",
        measure=metric.label,
    ).model_copy(update={"p_value": pattern.p_value})
