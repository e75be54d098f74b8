"""What "they", "there" and "that" point at in the last answer."""

from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import drop_ranking, regroup_plan, with_filters
from agents.offline.grammar.tokens import Token
from tools.analysis.plan import Measure


def place_focus(builder: Builder) -> None:
    if builder.continues and builder.says("ref"):
        _on_the_part(builder)
        _on_the_leaders(builder)


def _on_the_part(builder: Builder) -> None:
    """After "what share are remote", "how many is that" and "their age" are about that part."""
    scene, measures = builder.scene, builder.plan.measures
    if len(measures) != 1 or not measures[0].is_share or builder.is_replacing:
        return
    is_of_them = any(it.value != "thing" and it.text != "there" for it in builder.find("ref"))
    is_new_share = scene.has("share") and scene.has("filter") and is_of_them
    is_new_figure = scene.has("count much") or (is_of_them and scene.has("measure num hint"))
    if is_new_share or (is_new_figure and not scene.has("share compare vs more growth")):
        whole = Measure(aggregate=measures[0].aggregate, column=measures[0].column)
        plan = with_filters(builder.plan, measures[0].where, adding=False)
        builder.plan = plan.but(measures=[whole])


def _on_the_leaders(builder: Builder) -> None:
    """After a ranking, "they", "there" and "break that down" are about those who led it."""
    leaders, scene, refs = builder.state.leaders, builder.scene, builder.sentence.find("ref")
    if leaders is None:
        return
    is_one = len(leaders.values) == 1 or leaders.test == "between"
    is_same = builder.is_replacing or any(it.text.lower() == "same" for it in refs)
    is_criterion = any("criterion" in it.traits for it in builder.tokens)
    reasons = [
        any(it.value != "thing" for it in refs) and not scene.has("style sort"),
        any(_names_them(builder, scene.after(it)) for it in refs),
        scene.has("group trend split") and not is_same,
        scene.has("share filter") and not builder.says("only again not") and not is_same,
        scene.has("measure num hint count") and is_one and not (is_same or is_criterion),
        is_one
        and scene.has("cat")
        and any(it.follows("on", "in", "for", "within") for it in refs)
        and not (is_same or any(it.value.endswith("good") for it in builder.find("top"))),
        is_one and scene.has("cat") and scene.has("what which") and not scene.has("top more"),
        scene.has("who which when") and builder.plan.kind == "rows",
    ]
    if any(it.follows("all") or scene.before(it).follows("all") for it in builder.find("filter")):
        # "Across all Enterprise orders" steps back out of the ranking.
        builder.plan = regroup_plan(builder.plan, [])
    elif any(reasons):
        plan = with_filters(drop_ranking(builder.plan), [leaders], adding=False)
        others = [it for it in plan.groups if it.column != leaders.column]
        builder.plan = regroup_plan(plan, others) if is_one else plan


def _names_them(builder: Builder, noun: Token) -> bool:
    """`that region`; but `that year` may be the period in force."""
    grains = [it.grain for it in builder.plan.groups]
    return not noun.lead and (noun.kind == "cat" or (noun.kind == "grain" and noun.value in grains))
