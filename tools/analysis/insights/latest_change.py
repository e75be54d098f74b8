"""What drove the latest change, with like compared with like."""

from tools.analysis.insights.insight import Trial
from tools.analysis.insights.metrics import PERCENT, POINTS, Metric
from tools.analysis.insights.over_time import by_how_much
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.insights.timeline import Timeline
from tools.analysis.takeaways.sentences import Piece
from tools.analysis.wording import in_sentence
from tools.evidence import Claim

ADJACENT = {"day": (7,), "week": (1, 4, 13)}


def change(study: Study, metric: Metric, timeline: Timeline, seasonal: bool) -> Trial | None:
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
        windows=_windows(timeline, seasonal),
    )
    if not sheet.rows:
        return None
    rose = sheet.figure("All after") > sheet.figure("All before")
    ends: list[Piece] = [
        ", from ", sheet["All before"], " for ", sheet["Earlier"], " to ", sheet["All after"],
        " for ", sheet["Later"],
    ]  # fmt: skip
    claim = sheet.say(
        f"{metric.label} {'rose' if rose else 'fell'}", by_how_much(sheet, metric), ends
    )
    drivers, driver = _drivers(sheet, metric) if sheet.has("Column") else ([], "")
    # The test sets the change against how much single rows vary.
    is_testable = study.table.rows >= 3 * timeline.length
    doubt = sheet.doubt if is_testable else "; there are too few rows to test it against chance"
    start = f"Start with {driver}" if driver else "Look for a cause that is common to all groups"
    trial = sheet.trial(
        "change",
        f"{metric.label} changed in the latest complete periods by more than chance explains.",
        [claim, *drivers],
        headline=f"The latest {'rise' if rose else 'fall'} in {name}",
        direction=1 if rose else -1,
        otherwise=[f"The latest change in {name} was from ", ends[1:], doubt],
        measure=metric.label,
        about=driver,
        action=f"{start} when asking why {name} {'rose' if rose else 'fell'}." if drivers else "",
    )
    insight = trial.insight.model_copy(update={"is_tested": is_testable})
    return trial.model_copy(update={"insight": insight})


def _windows(timeline: Timeline, seasonal: bool) -> list[tuple[int, int]]:
    """How many periods to compare, and with those how far back; the most recent first."""
    cycle = timeline.cycle
    alike = [(span, cycle) for span in (1, max(cycle // 4, 1), cycle)]
    adjacent = [(span, span) for span in ADJACENT.get(timeline.grain, (1,))]
    fitting = [
        window
        for window in (alike if seasonal else [*adjacent, *alike])
        if sum(window) <= timeline.length
    ]
    return list(dict.fromkeys(fitting)) or [(1, 1)]


def _drivers(sheet: Sheet, metric: Metric) -> tuple[list[Claim], str]:
    """The sentences, and the group to look at first if there is one."""
    by = sheet.label("Column")
    claims = []
    is_mix = not metric.is_total and abs(sheet.figure("All mix")) > abs(sheet.figure("All rate"))
    if not metric.is_total:
        claims.append(sheet.say(
            f"Changes within each {by} account for ", sheet["All rate"],
            " of this, and a different mix of them for ", sheet["All mix"],
        ))  # fmt: skip
    if not (sheet.figure("Uneven") or is_mix):
        return [*claims, sheet.say(f"No one {by} clearly moved apart from the rest")], ""
    moved: Piece = ["going from ", sheet["Before"], " to ", sheet["After"]]
    if not metric.is_total and (is_mix or not (sheet.has("Before") and sheet.has("After"))):
        moved = ["as its weight went from ", sheet["Weight before"], " to ", sheet["Weight after"]]
    claims.append(sheet.say(
        f"By {by}, ", sheet.group(0), " contributed most (", sheet["Contribution"],
        "), ", moved,
    ))  # fmt: skip
    return claims, sheet.group_name(0)
