"""Examinations of the rows themselves: outliers and natural groups."""

from collections.abc import Sequence

from tools.analysis.insights.insight import Trial
from tools.analysis.insights.metrics import PERCENT, adds_up, commonest_currency, style_of
from tools.analysis.insights.study import Study
from tools.analysis.plan import Filter
from tools.analysis.takeaways.sentences import Piece, join_pieces
from tools.analysis.wording import join_items
from tools.strings import space_words
from tools.tables.table import Column

MOST_COLUMNS = 14
MOST_CLUSTERED = 4
CONTINUOUS = 30
"""Fewer different values than this form lumps that would pass for groups."""
UNTOLD = ("number", "boolean")
"""A value of these types does not say what it is of."""


def outliers(study: Study, columns: Sequence[Column]) -> Trial | None:
    columns = columns[:MOST_COLUMNS]
    if not columns:
        return None
    named = [study.table[name] for name in (*study.table.named_by, *study.table.dated_by[:1])]
    labels = {it.name: f"{it.short_name} " if it.type in UNTOLD else "" for it in named}
    names, only = [it.name for it in columns], _one_currency(study, columns)
    sheet = study.run(
        "outliers", "Extreme values", {}, columns=[*names, *labels], only=only, measures=names,
        labels=labels,
    )  # fmt: skip
    if not sheet.rows:
        return None
    column = columns[names.index(sheet.text("Column"))]
    formats = dict.fromkeys(["Value", "Median", "Nearest other"], style_of(column))
    sheet = sheet.with_formats(formats | {"Share of total": PERCENT})
    name, is_one = column.short_name + _scope(only), sheet.figure("Outliers") <= 1
    where: Piece = [" (", sheet["Where"], ")"] if sheet.text("Where") else ""
    opening: Piece = (
        f"One value of {name} is an outlier: "
        if is_one
        else [sheet["Outliers"], f" values of {name} are outliers: the furthest is "]
    )
    claims = [
        sheet.say(
            opening, sheet["Value"], where or [" in data row ", sheet["Row"]],
            ", where the median is ", sheet["Median"],
            " and no other row goes beyond ", sheet["Nearest other"],
        )
    ]  # fmt: skip
    if adds_up(column) and sheet.figure("Share of total") >= 0.01:
        subject = "That value alone makes up " if is_one else "Those values make up "
        claims.append(sheet.say(subject, sheet["Share of total"], " of the total"))
    return sheet.trial(
        "outlier",
        f"Some values of {name} lie further out than the spread of the rest explains.",
        claims,
        headline=f"{'An outlier' if is_one else 'Outliers'} in {name}",
        otherwise=[
            f"No value is a clear outlier: {name} reaches ", sheet["Value"], where,
            " against a median of ", sheet["Median"], ", which the spread of the rest may explain",
        ],
        measure=name,
        about=column.name,
        action=f"Have the extreme {'value' if is_one else 'values'} of {name} confirmed,"
        f" since the figures in this report include {'it' if is_one else 'them'}.",
        title=f"Extreme values of {name}",
    )  # fmt: skip


def clusters(study: Study, columns: Sequence[Column]) -> Trial | None:
    rows = study.table.rows
    columns = [it for it in columns if it.distinct >= CONTINUOUS and it.missing < rows / 5]
    columns = columns[:MOST_CLUSTERED]
    if len(columns) < 2:
        return None
    names, only = [it.name for it in columns], _one_currency(study, columns)
    formats = {f"Median {it.name}": it.format for it in columns} | {"Share of rows": PERCENT}
    title = f"Natural groups of rows{_scope(only)}"
    # A list nearly as long as the table would predict any grouping.
    known = [it.name for it in study.labels if it.distinct <= rows / 5][:MOST_COLUMNS]
    sheet = study.run(
        "clusters", title, formats, columns=[*names, *known], only=only, measures=names,
        categories=known,
    )  # fmt: skip
    if not sheet.rows:
        return None
    by = join_items([space_words(name) for name in names])
    claims = [
        sheet.say(
            f"The rows fall into separate groups by {by}, the largest holding ",
            sheet["Share of rows"],
        )
    ]
    for row in sheet.rows:
        medians: list[Piece] = [
            [f"{space_words(name)} ", sheet.at(row, f"Median {name}")] for name in names
        ]
        claims.append(sheet.say(
            sheet.at(row, "Group"), " (", sheet.at(row, "Share of rows"), ") has median ",
            join_pieces(medians),
        ))  # fmt: skip
    return sheet.trial(
        "clusters",
        f"The rows fall into separate groups by {by}.",
        claims,
        headline="Natural groups",
        otherwise=f"The rows do not fall into separate groups by {by}",
        action="Treat the natural groups separately, since an overall average describes none well.",
    )


def _one_currency(study: Study, columns: Sequence[Column]) -> Filter | None:
    return next(filter(None, (commonest_currency(it, study.table) for it in columns)), None)


def _scope(only: Filter | None) -> str:
    return f" in {only.values[0]}" if only else ""
