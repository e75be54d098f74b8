"""Questions that ask for rows or values, not for a figure worked out from many rows."""

from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import drop_ranking, regroup_plan
from agents.offline.grammar.placing.ranking import is_a_count, place_new_limit
from agents.offline.grammar.rules.groups import date_column
from tools.analysis.plan import Kind, Measure

MEASURING = (
    "measure num hint much count agg share often having growth trend step top more sort compare vs"
)


def place_lookup(builder: Builder) -> bool:
    """`list the returned orders`, `which products are Furniture`, `when was the last order`"""
    if _place_latest(builder):
        return True
    if builder.scene.has(MEASURING) or builder.operation or builder.says("group split"):
        return False
    if builder.continues and builder.plan.kind in ("rows", "values") and not builder.groups:
        place_new_limit(builder)
        return True
    if _ranks_others(builder):
        return False
    is_shown = builder.says("what") or any(it.follows("show") for it in builder.tokens)
    is_shown = is_shown and (builder.scene.has("entity") or not builder.continues)
    is_periodic = any(it.grain not in (None, "day") for it in builder.groups)
    if is_periodic or not (is_shown or builder.says("which who where when list")):
        return False
    return _place_listing(builder)


def _ranks_others(builder: Builder) -> bool:
    """After "which platform is best?", "and which country?" asks for no list of countries."""
    plan = builder.plan
    is_bare = builder.says("which") and builder.groups and not builder.says("ref filter list")
    return bool(builder.continues and is_bare and plan.limit and plan.groups)


def _place_listing(builder: Builder) -> bool:
    catalog, subject = builder.scene.catalog, builder.subject
    names = [it.column for it in builder.groups]
    if builder.says("when") and catalog.dates() and builder.filters:
        names.append(date_column(builder.scene))
    asked = [subject] if subject else builder.find("entity") if builder.says("what") else []
    label = next(
        (
            it.value
            for it in asked
            if it.kind == "entity" and (subject or "plural" not in it.traits)
        ),
        None,
    )
    if names:
        _show(builder, "values", names)
    elif subject or builder.says("entity list") or (builder.continues and builder.says("ref")):
        _show(builder, "rows", [label] if label else [])
    else:
        return False
    return True


def _place_latest(builder: Builder) -> bool:
    sentence = builder.sentence
    ends = [it for it in sentence.find("top") if it.value.endswith("date")]
    if not (ends and builder.scene.catalog.dates()):
        return False
    sentence.drop(ends[0])
    numbers = sentence.take("number", is_a_count)
    shown = [it.value for it in sentence.take("num")] + [it.column for it in builder.groups]
    shown += [it.value for it in builder.find("entity") if it.value]
    _show(builder, "rows", [date_column(builder.scene), *shown])
    builder.set(order=ends[0].value.split()[0], limit=numbers[0].value if numbers else 1)
    return True


def resume_ranking(builder: Builder) -> None:
    """Rows that were ranked by a column are still about that column."""
    plan, catalog = builder.plan, builder.scene.catalog
    is_extreme = builder.says("top") and not (
        plan.groups or builder.scene.has("group cat grain who")
    )
    if is_extreme and [it.aggregate for it in plan.measures] in (["median"], ["min"], ["max"]):
        builder.set(measures=[plan.measures[0].but(aggregate="mean", label="")])
    if plan.kind == "rows" and plan.order and builder.scene.has(f"{MEASURING} group"):
        name = plan.columns[0]
        if catalog.kind(name) == "num":
            builder.set(measures=[Measure(aggregate=catalog.usual_aggregate(name), column=name)])


def _show(builder: Builder, kind: Kind, columns: list[str]) -> None:
    plan = regroup_plan(drop_ranking(builder.plan), [])
    builder.plan = plan.but(kind=kind, columns=list(dict.fromkeys(columns)), measures=[], sides=[])
