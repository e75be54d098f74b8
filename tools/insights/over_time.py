"""Examinations along the timeline: trend and break, season, the latest change and a forecast."""

from tools.analysis.takeaways.sentences import Piece
from tools.analysis.wording import in_sentence
from tools.evidence import CellFormat, Claim
from tools.insights.insight import Trial
from tools.insights.metrics import PERCENT, Metric, spaced
from tools.insights.study import Sheet, Study
from tools.insights.timeline import ENOUGH_PERIODS, Timeline

FEWEST_FOR_A_TREND = 8
HORIZONS = {"day": 7, "week": 6, "month": 3, "quarter": 2, "year": 2}
POINTS = CellFormat(suffix=" points")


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
        action = (
            f"Plan for {name} to keep {'rising' if rose else 'falling'} rather than for its past"
            " average, and set a level at which the course would be reviewed."
        )
    else:
        hypothesis = f"{metric.label} changed course at one point in time."
        moved = "changed course" if shape == "turn" else f"stepped {'up' if rose else 'down'}"
        headline = f"{metric.label} {moved} around {sheet.text('Break')}"
        action = (
            f"Find out what changed around {sheet.text('Break')}, in practice or in how {name} is"
            " recorded, and base targets on the time since then."
        )
    claims = [sheet.say(_course(sheet, metric, timeline, rose))]
    return sheet.trial(
        "trend" if shape == "line" else "break",
        hypothesis,
        claims,
        headline=headline,
        direction=1 if rose else -1,
        otherwise=f"{metric.label} shows no clear trend or break",
        measure=metric.label,
        about=str(rose) if shape == "line" else sheet.text("Break"),
        action=action,
    )


def _course(sheet: Sheet, metric: Metric, timeline: Timeline, rose: bool) -> list[Piece]:
    shape, before, after = sheet.text("Shape"), sheet["Typical before"], sheet["Typical after"]
    typical = f"a typical {timeline.grain}"
    season = ", allowing for the season" if sheet.figure("Season removed") else ""
    moved = [f"{metric.label} {'rose' if rose else 'fell'}", _by_how_much(sheet, metric)]
    if shape == "line":
        return [
            moved, " between ", sheet["From"], " and ", sheet["To"], f": {typical} went from ",
            before, " to ", after, season,
        ]  # fmt: skip
    if shape == "turn":
        return [
            f"{metric.label} changed course around ", sheet["Break"], f": {typical} went from ",
            sheet["Typical at first"], " at the start to ", before, " by then, and to ", after,
            " by ", sheet["To"], season,
        ]  # fmt: skip
    return [
        moved, " in one step in " if timeline.grain != "day" else " in one step on ",
        sheet["Break"], f": {typical} went from ", before, " before to ", after, " after", season,
    ]  # fmt: skip


def _by_how_much(sheet: Sheet, metric: Metric) -> Piece:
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
    order = sheet.ranked(sheet["Typical"][1])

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
        action=f"Plan around the peak of {peak}, and judge each {timeline.grain} against the same"
        f" {cycle}, not against the {timeline.grain} before.",
    )


def change(study: Study, metric: Metric, timeline: Timeline, seasonal: bool) -> Trial | None:
    cycle = timeline.cycle
    spans = dict.fromkeys([1, max(cycle // 4, 1), cycle])
    windows = [(span, cycle) for span in spans if span + cycle <= timeline.length]
    if not seasonal and (timeline.grain != "day" or not windows):
        windows = [(1, 1), *windows] if windows else [(1, 1), (3, 3)][: 1 + (timeline.length > 5)]
    part = POINTS if metric.style.percent else metric.style
    formats = dict.fromkeys(["Before", "After", "All before", "All after"], metric.style)
    formats |= dict.fromkeys(["Contribution", "Rate", "Mix", "All rate", "All mix"], part)
    formats |= dict.fromkeys(["Change", "Weight before", "Weight after"], PERCENT)
    dimensions, name = study.dimensions(metric), in_sentence(metric.label)
    sheet = study.run(
        "change",
        f"What moved {name}",
        formats,
        metric=metric,
        timeline=timeline,
        columns=dimensions,
        dimensions=dimensions,
        windows=list(dict.fromkeys(windows)),
    )
    if not sheet.rows:
        return None
    rose = sheet.figure("All after") > sheet.figure("All before")
    claim = sheet.say(
        f"{metric.label} {'rose' if rose else 'fell'}", _by_how_much(sheet, metric), ", from ",
        sheet["All before"], " in ", sheet["Earlier"], " to ", sheet["All after"], " in ",
        sheet["Later"],
    )  # fmt: skip
    drivers, driver = _drivers(sheet, metric) if sheet.has("Column") else ([], "")
    start = f"Start with {driver}" if driver else "Look for a cause that is common to all groups"
    return sheet.trial(
        "change",
        f"{metric.label} changed in the latest complete periods by more than chance explains.",
        [claim, *drivers],
        headline=f"The latest {'rise' if rose else 'fall'} in {name}",
        direction=1 if rose else -1,
        otherwise=f"The latest change in {name} is small or within what chance would give",
        measure=metric.label,
        about=driver,
        action=f"{start} when asking why {name} {'rose' if rose else 'fell'}." if drivers else "",
    )


def _drivers(sheet: Sheet, metric: Metric) -> tuple[list[Claim], str]:
    """The sentences, and the group to look at first if there is one."""
    by = sheet.text("Column")
    claims = []
    is_mix = not metric.is_total and abs(sheet.figure("All mix")) > abs(sheet.figure("All rate"))
    if not metric.is_total:
        claims.append(sheet.say(
            f"Changes within each {spaced(by)} (rate) account for ", sheet["All rate"],
            " of this, and shifts of weight between them (mix) for ", sheet["All mix"],
        ))  # fmt: skip
    if not (sheet.figure("Uneven") or is_mix):
        return [*claims, sheet.say(f"No one {spaced(by)} clearly moved apart from the rest")], ""
    moved: Piece = ["going from ", sheet["Before"], " to ", sheet["After"]]
    if not metric.is_total and (is_mix or not (sheet.has("Before") and sheet.has("After"))):
        moved = ["as its weight went from ", sheet["Weight before"], " to ", sheet["Weight after"]]
    claims.append(sheet.say(
        f"By {spaced(by)}, ", sheet.group(0, by), " contributed most (", sheet["Contribution"],
        "), ", moved,
    ))  # fmt: skip
    return claims, sheet.group_name(0, by)


def forecast(
    study: Study, metric: Metric, timeline: Timeline, pattern: Trial, seasonal: bool
) -> Trial | None:
    """It is as sure as the `pattern` that it extends, and must also pass a back-test."""
    horizon = HORIZONS[timeline.grain]
    # The back-test needs a few starting points, each with two turns of any season behind it.
    if timeline.length < max(ENOUGH_PERIODS, seasonal * 2 * timeline.cycle + horizon + 1):
        return None
    is_step = pattern.insight.computation.rows[0][0] == "step"
    formats = dict.fromkeys(["Forecast", "Low", "High"], metric.style)
    formats |= dict.fromkeys(["Back-test error", "Naive error"], PERCENT)
    name = in_sentence(metric.label)
    sheet = study.run(
        "forecast",
        f"Forecast of {name}",
        formats,
        metric=metric,
        timeline=timeline,
        seasonal=seasonal,
        horizon=horizon,
        # A line drawn through a step would carry on rising or falling for no reason.
        methods=["recent level"] if is_step else ["recent level", "usual level", "recent trend"],
    )
    if not sheet.rows:
        return None
    last = sheet.rows[-1]
    outlook = sheet.say(
        "If the ", sheet["Method"], " and the season hold" if seasonal else " holds",
        f", {name} will be about ", sheet["Forecast"], " for ", sheet["Period"], " (likely ",
        sheet["Low"], " to ", sheet["High"], ") and ", sheet.at(last, "Forecast"), " for ",
        sheet.at(last, "Period"),
    )  # fmt: skip
    record = sheet.say(
        f"Tried on past {timeline.grain}s, this method missed by ", sheet["Back-test error"],
        " on average, against ", sheet["Naive error"], f" for repeating the last {timeline.grain}",
    )  # fmt: skip
    return sheet.trial(
        "forecast",
        f"{metric.label} can be forecast better than by repeating its last value.",
        [outlook, record],
        headline=f"Forecast of {name}",
        otherwise=f"No forecast of {name} is given, because none did well enough in a back-test",
        measure=metric.label,
    ).model_copy(update={"p_value": pattern.p_value})
