"""Questions that ask for rows or values, not for a figure worked out from many rows."""

from tools.analysis.grammar.builder import Builder
from tools.analysis.grammar.followups import regrouped, unranked
from tools.analysis.grammar.grouping import place_new_limit
from tools.analysis.grammar.quantities import date_column
from tools.analysis.grammar.tokens import Unplaced
from tools.analysis.plan import Group, Measure

MEASURING = (
    "measure num hint much count agg share often having growth trend step top more sort compare vs"
)


def place_lookup(builder: Builder) -> bool:
    """ "List the returned orders", "which products are in Furniture", "when was the last order"."""
    scene, sentence, subject = builder.scene, builder.sentence, builder.subject
    dated = sentence.take("top", lambda it: it.value.endswith("date"))
    if dated and scene.catalog.dates():
        numbers = sentence.take("number")
        limit = int(numbers[0].value) if numbers else 1
        shown = [it.value for it in sentence.take("num")] + [
            it.column for it in builder.groups if not it.grain
        ]
        _show_rows(builder, [date_column(scene), *shown])
        builder.set(order=dated[0].value.split()[0], limit=max(limit, 1))
        return True
    sentence.tokens += dated
    if scene.has(MEASURING) or builder.operation or builder.says("group split"):
        return False
    is_asked = builder.says("which what who when list") or any(
        it.follows("show") for it in builder.tokens
    )
    if builder.continues and builder.plan.kind in ("rows", "values") and not builder.groups:
        place_new_limit(builder)
        return True
    if (
        builder.continues
        and not builder.says("which who list")
        and not (is_asked and scene.has("entity"))
    ):
        return False
    names = [it.column for it in builder.groups if not it.grain]
    if (
        builder.says("when")
        or any(it.grain for it in builder.groups)
        or (is_asked and scene.has("date") and not builder.says("period bound entity"))
    ):
        names += (
            [date_column(scene)]
            if scene.catalog.dates()
            and builder.filters
            and all(it.grain in (None, "day") for it in builder.groups)
            else []
        )
    if names and is_asked and all(it.grain in (None, "day") for it in builder.groups):
        builder.plan = regrouped(builder.plan, []).but(
            kind="values", columns=names, measures=[], sides=[]
        )
        return True
    is_listed = (
        subject is not None
        or scene.has("entity")
        or builder.says("list")
        or (builder.continues and builder.says("ref"))
    )
    if is_listed and is_asked and not builder.groups:
        label = subject.value if subject and subject.kind == "entity" else None
        _show_rows(builder, [label] if label else [])
        return True
    return False


def resume_ranking(builder: Builder) -> None:
    """Rows that were ranked by a column are still about that column."""
    plan = builder.plan
    if (
        plan.kind == "rows"
        and plan.order
        and builder.scene.catalog.kind(plan.columns[0]) == "num"
        and builder.scene.has(MEASURING + " group")
    ):
        name = plan.columns[0]
        builder.set(
            measures=[Measure(aggregate=builder.scene.catalog.usual_aggregate(name), column=name)]
        )


def _show_rows(builder: Builder, columns: list[str]) -> None:
    plan = regrouped(unranked(builder.plan), [])
    builder.plan = plan.but(
        kind="rows", columns=list(dict.fromkeys(columns)), measures=[], sides=[]
    )


def settle_ranking(builder: Builder) -> None:
    """A ranking with no groups to rank is about single rows, or about the extreme value."""
    plan, subject, catalog = builder.plan, builder.subject, builder.scene.catalog
    is_of_rows = subject is not None and subject.kind == "entity"
    if not (is_of_rows or (plan.order and builder.says("top sort") and not subject)):
        return
    first = plan.measures[0]
    is_plain = first.column is not None and not first.over and first.aggregate in ("sum", "mean")
    is_extreme = not subject and plan.limit == 1 and not plan.skip and plan.kind == "summary"
    is_extreme = is_extreme and builder.is_measured and not builder.says("which who measure")
    if is_extreme and is_plain and (builder.groups or not builder.continues or not plan.groups):
        is_each = any(it.traits & {"each", "rows"} for it in builder.tokens)
        aggregate = "max" if plan.order == "descending" else "min"
        if plan.groups and not is_each and catalog.usual_aggregate(first.column or "") == "sum":
            return
        if plan.groups or not any(
            it.kind == "num" and it.traits & {"each", "rows"} for it in builder.tokens
        ):
            builder.plan = unranked(plan).but(
                measures=[Measure(aggregate=aggregate, column=first.column)]
            )
            return
    if plan.groups and not is_of_rows:
        return
    label = (subject.value if subject else None) or next(iter(catalog.labels), None)
    if builder.groups or not is_plain or (plan.limit != 1 and label and is_of_rows):
        if label is None or first.but(label="") == Measure() or not is_of_rows:
            raise Unplaced("Say what to rank, and by which column.")
        builder.set(
            groups=[*builder.groups, Group(column=label)],
            within=bool(builder.groups and plan.limit),
        )
        if is_plain and not builder.groups and catalog.schema[label].role == "id":
            builder.set(kind="rows", columns=[first.column, label], measures=[], groups=[])
        return
    if plan.kind != "summary" or plan.having:
        raise Unplaced("Say what to rank, and by which column.")
    shown = [it.column for it in plan.measures if it.column] + ([label] if label else [])
    builder.set(kind="rows", columns=list(dict.fromkeys(shown)), measures=[], groups=[])
