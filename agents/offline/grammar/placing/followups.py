"""What a question keeps of the analysis before it."""

from agents.offline.grammar.rules.engine import Scene
from agents.offline.grammar.tokens import Unplaced
from tools.analysis.plan import Filter, Group, Measure, Plan

OPENERS = ("and", "but", "so", "then", "ok", "okay")
LOWER, UPPER = (">", ">="), ("<", "<=")


def continues(scene: Scene) -> bool:
    """A question that stands on its own starts afresh. Any other changes the last analysis."""
    if scene.previous is None or scene.has("reset"):
        return False
    if leans_back(scene):
        return True
    is_among = scene.has("which") and not scene.has("cat entity grain date group filter")
    if is_among and (scene.previous.groups or scene.previous.sides):
        return True
    if not has_own_subject(scene):
        is_ranking = scene.has("top") and scene.has("cat who")
        return not (is_ranking and any(token.follows("our") for token in scene.sentence.tokens))
    if scene.has("compare vs") and not scene.has("group"):
        return not scene.has("filter")
    is_scoped = scene.has("group filter period stretch bound cat top trend")
    return not (_is_a_sentence(scene) or is_scoped)


def leans_back(scene: Scene) -> bool:
    """It is worded as a follow-up, whether or not there is an answer to follow."""
    is_bare = all(
        it.kind in ("group", "filter", "period", "split", "end") for it in scene.sentence.tokens
    )
    is_sequel = scene.has("ref again also remove part") or _opens_as_a_sequel(scene)
    return (is_bare or is_sequel) and not scene.has("reset")


def is_fragment(scene: Scene) -> bool:
    """It cannot be answered without an analysis before it."""
    is_sequel = scene.has("ref again remove") or _opens_as_a_sequel(scene)
    is_bare = scene.has("which top") and not scene.has(
        "cat grain entity who when op group filter period"
    )
    return (is_sequel or (is_bare and scene.has("which"))) and not (
        has_own_subject(scene) or scene.has("op overview missing count")
    )


def _opens_as_a_sequel(scene: Scene) -> bool:
    first = scene.sentence.tokens[0]
    return first.kind in ("only", "not") or (
        bool(first.lead)
        and first.lead[0] in OPENERS
        and not (first.lead[0] in ("so", "ok") and _is_a_sentence(scene))
    )


def has_own_subject(scene: Scene) -> bool:
    named = [
        it for it in scene.sentence.find("measure num hint having") if "criterion" not in it.traits
    ]
    return bool(named) or (
        scene.has("entity") and (scene.has("group top list") or _is_a_sentence(scene))
    )


def _is_a_sentence(scene: Scene) -> bool:
    for token in scene.sentence.tokens:
        if token.kind in ("what", "which", "who", "when", "much") or token.text.lower().startswith(
            "how "
        ):
            return True
    return scene.sentence.tokens[0].follows("how", "do", "does", "did", "is", "are", "show")


def with_filters(plan: Plan, new: list[Filter], adding: bool) -> Plan:
    """A new filter takes the place of whatever said something else about its column."""
    filters = list(plan.filters)
    for test in new:
        old = [it for it in plan.filters if it.column == test.column and it.part == test.part]
        if adding and test.test == "is" and not test.negate and old and old[0].test == "is":
            rest = [it for it in old[0].values if it not in test.values]
            test = old[0].but(values=rest if old[0].negate else [*rest, *test.values])
        filters = [it for it in filters if it not in old or _can_stand_together(it, test)]
        filters += [test] if (test.values or test.test != "is") and test not in filters else []
    return plan.but(filters=filters)


def replaced_filter(before: Plan | None, after: Plan) -> Filter | None:
    gone = [it for it in (before.filters if before else []) if it not in after.filters]
    is_swapped = len(gone) == 1 and any(it.column == gone[0].column for it in after.filters)
    return gone[0] if is_swapped else None


def _can_stand_together(old: Filter, new: Filter) -> bool:
    if new.negate and old.test == new.test == "is":
        return bool(set(old.values) - set(new.values))
    is_range = {old.test, new.test} & set(LOWER) and {old.test, new.test} & set(UPPER)
    if is_range and not (old.negate or new.negate):
        low, high = (it.values[0] for it in ((old, new) if old.test in LOWER else (new, old)))
        if isinstance(low, int | float) and isinstance(high, int | float):
            return low < high
    return bool(is_range) or (new.negate and old.values != new.values)


def with_part_swapped(measures: list[Measure], test: Filter) -> list[Measure] | None:
    """After "what share is Online", "and Retail?" changes the part, not the whole."""
    if not any(part.column == test.column for measure in measures for part in measure.where):
        return None
    return [
        measure.but(
            where=[test if it.column == test.column else it for it in measure.where], label=""
        )
        for measure in measures
    ]


def remove_filters(scene: Scene, plan: Plan) -> Plan:
    """`remove the Region filter`, `clear the filters`, `all regions`"""
    sentence = scene.sentence
    if not (words := sentence.take("remove")):
        return _widen_plan(scene, plan)
    parts = {token.value for token in sentence.take("part")}
    parts |= {"filters" for _ in sentence.take("only", lambda it: it.text.lower() == "filter")}
    names = _list_named_columns(scene)
    filters = [it for it in plan.filters if names and it.column not in names]
    groups = [it for it in plan.groups if names and it.column not in names]
    measures = [it for it in plan.measures if it.column not in names]
    # With no kind named, the first kind that has anything of that name loses it.
    outcomes = {
        "filters": plan.but(filters=filters),
        "groups": regroup_plan(plan, groups) if groups != plan.groups else plan,
        "measures": plan.but(measures=measures or [Measure()], having=[], tally=False)
        if measures != plan.measures
        else plan,
        "limit": drop_ranking(plan),
    }
    for kind, outcome in outcomes.items():
        if outcome != plan and (kind in parts or (names and not parts and kind != "limit")):
            return outcome
    raise Unplaced("There is nothing like that to remove.", words[0])


def _widen_plan(scene: Scene, plan: Plan) -> Plan:
    for token in scene.sentence.take("across"):
        plan = plan.but(filters=[it for it in plan.filters if it.column not in token.value])
        if any(it.column in token.value for it in plan.groups):
            plan = regroup_plan(plan, [it for it in plan.groups if it.column not in token.value])
    for noun in scene.sentence.find("cat grain"):
        names = scene.catalog.dates() if noun.kind == "grain" else [noun.value]
        filters = [test for test in plan.filters if test.column not in names]
        is_ranked = scene.has("list which sort") or any(
            it.text.endswith("first") or " to " in it.text for it in scene.sentence.find("top")
        )
        is_whole = noun.follows("for", "in", "of", "from", ",") and has_own_subject(scene)
        is_whole = is_whole and (
            not is_ranked or len(scene.sentence.find("cat grain group entity")) > 1
        )
        is_listed = filters == plan.filters and (is_ranked or scene.has("what")) and not is_whole
        is_listed = is_listed or scene.before(noun).kind == "compare"
        is_any = noun.follows("any") and filters != plan.filters
        if is_any or (noun.follows("all") and not is_listed):
            plan = plan.but(filters=filters)
            scene.sentence.drop(noun)
    return plan


def _list_named_columns(scene: Scene) -> set[str]:
    sentence = scene.sentence
    names = {token.value for token in sentence.take("cat num date entity flag")}
    names |= {token.value.column for token in sentence.take("filter group measure")}
    if sentence.take("period stretch grain"):
        names |= set(scene.catalog.dates())
    return names


def regroup_plan(plan: Plan, groups: list[Group]) -> Plan:
    """With fewer groups, and without whatever needed the others."""
    plan = plan.but(groups=groups, pivot=False, within=False)
    needs_time = plan.kind in ("growth", "forecast") or plan.cumulative
    if (needs_time and not plan.timeline) or (not groups and plan.kind in ("share", "difference")):
        plan = plan.but(kind="summary", cumulative=False, yearly=False)
    return plan if groups else drop_ranking(plan)


def drop_ranking(plan: Plan) -> Plan:
    return plan.but(
        order=None, limit=None, skip=0, within=False, having=[], tally=False, relative=False
    )
