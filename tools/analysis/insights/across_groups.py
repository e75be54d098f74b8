"""Examinations by category: where a total is concentrated."""

from collections.abc import Sequence

from tools.analysis.insights.factors import MOST_GROUPS
from tools.analysis.insights.insight import Trial
from tools.analysis.insights.metrics import PERCENT, Metric, plural_noun
from tools.analysis.insights.study import LONGEST_LABEL, Study
from tools.analysis.wording import in_sentence, join_items

MOST_ENTITIES = 3


def entities(study: Study) -> list[str]:
    """Long lists whose members recur, such as customers."""
    long = [it for it in study.labels if MOST_GROUPS < it.distinct <= study.table.rows / 4]
    return [it.name for it in long[:MOST_ENTITIES]]


def concentration(study: Study, metric: Metric, dimensions: Sequence[str]) -> Trial | None:
    if not dimensions or not metric.is_total:
        return None
    name = in_sentence(metric.label) if metric.columns else f"the {plural_noun(study.table)}"
    formats = dict.fromkeys(["Share", "Their share", "Share of rows"], PERCENT)
    formats["Value"] = metric.style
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
                [", from ", sheet["Share of rows"], f" of the {plural_noun(study.table)}"]
                * bool(metric.columns and study.table.series is None),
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
            sheet.say("The largest is ", leader, ", with ", sheet["Share"]),
        ]  # fmt: skip
        few = join_items(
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
        title=f"Share of {name} by {column}",
    )  # fmt: skip


def _any_of(study: Study, dimensions: Sequence[str]) -> str:
    return join_items([study.label(name) for name in dimensions], "or")
