"""Examinations by category: where a total is concentrated, and which segments lead and lag."""

from collections.abc import Sequence

from tools.analysis.insights.insight import Trial
from tools.analysis.insights.metrics import PERCENT, Metric, plural_noun
from tools.analysis.insights.study import LONGEST_LABEL, MOST_GROUPS, Study
from tools.analysis.takeaways.sentences import Piece
from tools.analysis.wording import in_sentence, listed

MOST_ENTITIES = 3


def entities(study: Study) -> list[str]:
    """Long lists whose members recur, such as customers."""
    long = [it for it in study.labels if MOST_GROUPS < it.distinct <= study.table.rows / 2]
    return [it.name for it in long[:MOST_ENTITIES]]


def concentration(study: Study, metric: Metric, dimensions: Sequence[str]) -> Trial | None:
    if not dimensions or not metric.is_total:
        return None
    name = in_sentence(metric.label) if metric.columns else f"the {plural_noun(study.table)}"
    formats = dict.fromkeys(["Share", "Their share", "Most"], PERCENT) | {"Value": metric.style}
    sheet = study.run(
        "concentration",
        f"Share of {name}",
        formats,
        metric=metric,
        columns=dimensions,
        dimensions=list(dimensions),
        latest=metric.is_level,
    )
    if not sheet.rows:
        return None
    by = sheet.text("Column")
    column, leader = study.label(by), sheet.group(0)
    if sheet.figure("Top groups") == 1:
        claims = [
            sheet.say(
                f"By {column}, ", leader, " accounts for ", sheet["Share"], f" of {name} (",
                sheet["Value"], ")",
            ),
            sheet.say("The next largest is ", sheet.group(1), ", with ", sheet.at(1, "Share")),
        ]  # fmt: skip
        few = sheet.group_alone(0)
    else:
        claims = [
            sheet.say(
                f"By {column}, the largest ", sheet["Top groups"], " of ", sheet["Groups"],
                " account for ", sheet["Their share"], f" of {name}",
            ),
            sheet.say(
                "The largest is ", leader, ", with ", sheet["Share"], ", and it takes ",
                sheet["Groups for most"], " of them to reach ", sheet["Most"],
            ),
        ]  # fmt: skip
        few = listed(
            [
                sheet.group_alone(row)
                for row in sheet.rows[: min(3, int(sheet.figure("Top groups")))]
            ]
        )
    return sheet.trial(
        "concentration",
        f"A few values of {column} account for much of {name}.",
        claims,
        headline=f"{name}: concentrated by {column}"
        if len(few) > LONGEST_LABEL
        else f"{few} {'leads' if sheet.figure('Top groups') == 1 else 'lead'} in {name}",
        otherwise=[
            f"There is no clear concentration of {name} by {_any_of(study, dimensions)}:",
            f" by {column}, ",
            leader, " is the largest, with ", sheet["Share"],
        ],
        measure=metric.label,
        about=by,
        action=f"Follow {few} separately in regular reporting: a change there moves"
        f" {in_sentence(metric.label)} most.",
        title=f"Share of {name} by {column}",
    )  # fmt: skip


def segments(study: Study, metric: Metric, dimensions: Sequence[str]) -> Trial | None:
    if (
        not dimensions
        or not metric.columns
        or metric.is_tally
        or (study.table.series and metric.is_total)
    ):
        return None
    series = study.table.series
    # The rows of one series are not separate cases, so each is compared as it last stood.
    latest = bool(series)
    measure, metric = metric.label, metric.per_row(study.table.row_is)
    sheet = study.run(
        "segments",
        metric.label,
        dict.fromkeys(["Value", "Median", "Overall"], metric.style),
        metric=metric,
        columns=dimensions,
        dimensions=list(dimensions),
        latest=latest,
    )
    order = sheet.ranked(sheet["Value"][1]) if sheet.rows else []
    if len(order) < 2:
        return None
    by, top, bottom = sheet.text("Column"), order[0], order[-1]

    is_pair = len(order) == 2
    is_trimmed = sheet.figure("Small groups left out")

    def end(row: int) -> list[Piece]:
        return [sheet.group(row), " (", sheet.at(row, "Value"), ")"]

    claims = [
        sheet.say(
            "On the latest figures, " * latest, in_sentence(metric.label), sheet.by_column(),
            " is higher for " if is_pair else " is highest for ", end(top),
            " than for " if is_pair else " and lowest for ", end(bottom), ", against ",
            sheet["Overall"], " overall", " (leaving out very small groups)" if is_trimmed else "",
        )
    ]  # fmt: skip
    typical = sheet.ranked(sheet["Median"][1])[0]
    if (
        metric.base == "1.0"
        and sheet.figure("Median", typical) > 1.2 * sheet.figure("Median", top) > 0
    ):
        claims.append(sheet.say(
            "A few large values lift that average: the highest median is that of ",
            sheet.group(typical), " (", sheet.at(typical, "Median"), ")",
        ))  # fmt: skip
    high, low = sheet.group_name(top), sheet.group_name(bottom)
    action = (
        f"Find out why {in_sentence(metric.label)} is higher for {sheet.group_alone(top)}"
        f" than for {sheet.group_alone(bottom)}, and set targets by {study.label(by)}, since the"
        " overall figure fits neither."
    )
    if sheet.figure("Value", bottom) < 0 < sheet.figure("Overall"):
        action = f"Review {low} first, as it is below zero. {action}"
    return sheet.trial(
        "segments",
        f"{metric.label} differs by {study.label(by)}.",
        claims,
        headline=f"{metric.label}{sheet.by_column()}: {'higher' if is_pair else 'highest'}"
        f" for {high}",
        otherwise=[
            f"{metric.label} does not clearly differ by ", sheet["Tested"],
            f": by {study.label(by)} it runs from ", end(bottom), " to ", end(top), sheet.doubt,
        ],
        measure=measure,
        about=by,
        action=action,
        title=f"{metric.label} by {study.label(by)}",
    )  # fmt: skip


def _any_of(study: Study, dimensions: Sequence[str]) -> str:
    return listed([study.label(name) for name in dimensions], "or")
