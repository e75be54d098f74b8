"""Examinations by category: where a total is concentrated, and which segments lead and lag."""

from collections.abc import Sequence

from tools.analysis.takeaways.sentences import Piece
from tools.analysis.wording import in_sentence, listed
from tools.insights.insight import Trial
from tools.insights.metrics import PERCENT, Metric, spaced
from tools.insights.study import MOST_GROUPS, Study

MOST_ENTITIES = 3


def entities(study: Study) -> list[str]:
    """Long lists whose members recur, such as customers."""
    long = [it for it in study.labels if MOST_GROUPS < it.distinct <= study.table.rows / 2]
    return [it.name for it in long[:MOST_ENTITIES]]


def concentration(study: Study, metric: Metric, dimensions: Sequence[str]) -> Trial | None:
    if not dimensions or not metric.is_total:
        return None
    name = in_sentence(metric.label) if metric.columns else "the rows"
    formats = dict.fromkeys(["Share", "Their share", "Most"], PERCENT) | {"Value": metric.style}
    sheet = study.run(
        "concentration",
        f"Share of {name}",
        formats,
        metric=metric,
        columns=dimensions,
        dimensions=list(dimensions),
    )
    if not sheet.rows:
        return None
    by = sheet.text("Column")
    column, leader = spaced(by), sheet.group(0)
    if sheet.figure("Top groups") == 1:
        claims = [
            sheet.say(
                f"By {column}, ", leader, " accounts for ", sheet["Share"], f" of {name} (",
                sheet["Value"], ")",
            ),
            sheet.say("The next largest is ", sheet.group(1), ", with ", sheet.at(1, "Share")),
        ]  # fmt: skip
        few = sheet.group_name(0)
    else:
        claims = [
            sheet.say(
                "The top ", sheet["Top groups"], " of the ", sheet["Groups"],
                f" values of {column} account for ", sheet["Their share"], f" of {name}",
            ),
            sheet.say(
                "The largest is ", leader, ", with ", sheet["Share"], ", and it takes ",
                sheet["Groups for most"], " of them to reach ", sheet["Most"],
            ),
        ]  # fmt: skip
        few = f"the leaders by {column}"
    return sheet.trial(
        "concentration",
        f"A few values of {column} account for much of {name}.",
        claims,
        headline=f"{name} {'is' if metric.columns else 'are'} concentrated in {few}",
        otherwise=[
            f"There is no clear concentration of {name} by {_any_of(dimensions)}: by {column}, ",
            leader, " is the largest, with ", sheet["Share"],
        ],
        measure=metric.label,
        about=by,
        action=f"Give {few} the closest attention, and work out what a change there would do to"
        f" {name}: so much resting on so little is a risk."
        if metric.columns
        else f"Read overall figures as mostly describing {few}, and check the rest separately.",
        title=f"Share of {name} by {column}",
    )  # fmt: skip


def segments(study: Study, metric: Metric, dimensions: Sequence[str]) -> Trial | None:
    if not dimensions or not metric.columns:
        return None
    measure, metric = metric.label, metric.per_row()
    sheet = study.run(
        "segments",
        metric.label,
        dict.fromkeys(["Value", "Median", "Overall"], metric.style),
        metric=metric,
        columns=dimensions,
        dimensions=list(dimensions),
    )
    order = sheet.ranked(sheet["Value"][1]) if sheet.rows else []
    if len(order) < 2:
        return None
    by, top, bottom = sheet.text("Column"), order[0], order[-1]

    is_trimmed = sheet.figure("Small groups left out")

    def end(row: int) -> list[Piece]:
        return [sheet.group(row), " (", sheet.at(row, "Value"), ")"]

    claims = [
        sheet.say(
            f"{metric.label} differs by {spaced(by)}: it is highest for ", end(top),
            " and lowest for ", end(bottom), ", against ", sheet["Overall"], " overall",
            " (groups with very few rows are left out)" if is_trimmed else "",
        )
    ]  # fmt: skip
    typical = sheet.ranked(sheet["Median"][1])[0]
    if (
        metric.base == "1.0"
        and sheet.figure("Median", typical) > 1.2 * sheet.figure("Median", top) > 0
    ):
        claims.append(sheet.say(
            "A few large rows lift that average: the highest median is that of ",
            sheet.group(typical), " (", sheet.at(typical, "Median"), ")",
        ))  # fmt: skip
    high, low = sheet.group_name(top), sheet.group_name(bottom)
    action = (
        f"Find out what sets {high} apart from {low}, and track {in_sentence(metric.label)} for"
        f" each {spaced(by)}, because the overall figure hides the gap."
    )
    if sheet.figure("Value", bottom) < 0 < sheet.figure("Overall"):
        action = f"Review {low} first, as it is below zero. {action}"
    return sheet.trial(
        "segments",
        f"{metric.label} differs by {spaced(by)}.",
        claims,
        headline=f"{metric.label} is highest for {high}",
        otherwise=[
            f"{metric.label} does not clearly differ by ", sheet["Tested"], f": by {spaced(by)} it"
            " runs from ", end(bottom), " to ", end(top), sheet.doubt,
        ],
        measure=measure,
        about=by,
        action=action,
        title=f"{metric.label} by {spaced(by)}",
    )  # fmt: skip


def _any_of(dimensions: Sequence[str]) -> str:
    return listed([spaced(name) for name in dimensions], "or")
