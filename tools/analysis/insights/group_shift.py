"""A change confined to one group, which the overall figure can hide."""

from tools.analysis.insights.insight import Trial
from tools.analysis.insights.metrics import PERCENT, Metric
from tools.analysis.insights.study import Sheet, Study
from tools.analysis.insights.timeline import Timeline
from tools.analysis.takeaways.sentences import Piece
from tools.analysis.wording import in_sentence


def shift(study: Study, metric: Metric, timeline: Timeline) -> Trial | None:
    dimensions, name = study.dimensions(metric), in_sentence(metric.label)
    if not dimensions:
        return None
    formats = dict.fromkeys(["Before", "After", "Rest before", "Rest after"], metric.style)
    sheet = study.run(
        "shift",
        f"The group that moved most apart in {name}",
        formats | dict.fromkeys(["Change", "Rest change"], PERCENT),
        metric=metric,
        timeline=timeline,
        columns=dimensions,
        dimensions=dimensions,
        windows=_windows(timeline),
    )
    if not sheet.rows:
        return None
    by, group = sheet.label("Column"), sheet.group_name(0)
    before, after = sheet.figure("Before"), sheet.figure("After")
    rest_before, rest_after = sheet.figure("Rest before"), sheet.figure("Rest after")
    rest: Piece = [" from ", sheet["Rest before"], " to ", sheet["Rest after"]]
    if metric.is_total:
        rest = _size(sheet, metric, "Rest change")
    moved: Piece = [
        f"{name} for ", sheet.group(0), f" {_verb(before, after)}", _size(sheet, metric, "Change"),
        ", from ", sheet["Before"], " for ", sheet["Earlier"], " to ", sheet["After"], " for ",
        sheet["Later"], f", while for the rest it {_verb(rest_before, rest_after)}", rest,
    ]  # fmt: skip
    # A group can also stand out by staying where it was.
    is_mover = _share_moved(before, after) > _share_moved(rest_before, rest_after)
    did = _verb(before, after) if is_mover else "did not move with the rest"
    return sheet.trial(
        "shift",
        f"{metric.label} moved differently in one group than in the rest.",
        [sheet.say(f"By {by}, ", moved)],
        headline=f"{metric.label} for {group} {did}",
        direction=1 if after > before else -1,
        otherwise=[f"No one group clearly moved apart: by {by}, ", moved, sheet.doubt],
        measure=metric.label,
        about=group,
        action=f"Find out what changed for {group} and not for the rest.",
    )


def _windows(timeline: Timeline) -> list[tuple[int, int]]:
    """How many periods to compare, and with those how far back; like seasons where possible."""
    cycle, length = timeline.cycle, timeline.length
    if timeline.grain != "day" and cycle > 1 and length >= cycle + cycle // 4:
        spans = (min(cycle, length - cycle), cycle // 2, cycle // 4)
        windows = [(span, cycle) for span in spans]
        windows.append((cycle, max(length // cycle - 1, 1) * cycle))
    else:
        step = cycle if timeline.grain == "day" else 1
        spans = (length // 2 // step * step, length // 4 // step * step, 0)
        windows = [(span, span) for span in spans]
    return [it for it in dict.fromkeys(windows) if it[0] and sum(it) <= length]


def _verb(before: float, after: float) -> str:
    return "stayed level" if before == after else "rose" if after > before else "fell"


def _size(sheet: Sheet, metric: Metric, column: str) -> Piece:
    return [" ", sheet[column]] if metric.is_total and sheet.figure(column) else ""


def _share_moved(before: float, after: float) -> float:
    return abs(after - before) / (max(abs(before), abs(after)) or 1)
