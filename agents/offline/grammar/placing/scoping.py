"""Places a question's filters: as its scope, as the sides compared, or as a share's part."""

from itertools import combinations, pairwise

from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import (
    drop_ranking,
    regroup_plan,
    with_filters,
    with_part_swapped,
)
from agents.offline.grammar.placing.timing import COMPARING
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.words import word_set
from tools.analysis.plan import Filter, Group

MAIN_VERBS = word_set(
    "is are was were came come comes have has had get got goes went work does do did took"
    " end ends ended"
)


def place_sides(builder: Builder) -> None:
    """Two values of one column are compared. More, or two to choose from, become groups."""
    sentence, tokens = builder.sentence, builder.sentence.find("filter")
    _margin_of_a_choice(builder)
    _the_last_two(builder)
    _the_rest(builder)
    is_choice = builder.says("top more") and any("either" in it.traits for it in tokens)
    is_test = builder.operation == "difference"
    if builder.operation == "compare" or not (builder.says(COMPARING) or is_choice or is_test):
        return
    for column in dict.fromkeys(token.value.column for token in tokens):
        same = [token for token in tokens if token.value.column == column]
        if len(sides := _sides(builder, same)) < 2:
            continue
        sentence.drop(*same, *(it for it in sentence.find("cat entity") if it.value == column))
        if _is_a_mix(builder) and not any(side.negate or side.test != "is" for side in sides):
            sentence.tokens.insert(0, same[0].into("cat", column))
            return
        if len(sides) == 2 and not (is_choice or is_test or builder.says("top")):
            builder.compare(sides[::-1])
            return
        if not any(side.negate for side in sides):
            builder.filters.append(
                sides[0].but(values=[it for side in sides for it in side.values])
            )
        is_asked = is_choice or builder.says("top")
        sentence.tokens.insert(0, same[0].into("cat", column, trait="asked" * is_asked))
        return


def _margin_of_a_choice(builder: Builder) -> None:
    """After "which sold more, North or South?", "by how much?" compares the two."""
    plan = builder.plan
    is_asked = any(it.text.lower() == "by how much" or it.value == "gap" for it in builder.tokens)
    for test in (
        plan.filters if is_asked and builder.continues and not builder.says("filter") else ()
    ):
        if plan.groups == [Group(column=test.column)] and len(test.values) == 2 and not test.negate:
            builder.plan = regroup_plan(plan, [])
            builder.compare([test.but(values=[value]) for value in test.values[::-1]])


def _the_last_two(builder: Builder) -> None:
    """After "revenue in the North" and "and the South?", "what is the difference?"."""
    plan, before = builder.plan, builder.state.replaced
    is_asked = builder.says("compare") or (builder.says("which") and builder.says("more"))
    is_asked = is_asked or (builder.says("growth") and before is not None and bool(before.label))
    if not (builder.continues and before and is_asked) or plan.groups or plan.sides:
        return
    if not builder.says("filter period stretch cat group grain rest"):
        sides = [before, *(it for it in plan.filters if it.column == before.column)]
        if len(sides) == 2:
            builder.compare(sorted(sides, key=lambda it: str(it.values)) if before.label else sides)


def _the_rest(builder: Builder) -> None:
    """`and everyone else?`, `and without?`"""
    sentence, tests = builder.sentence, [it for it in builder.plan.filters if not it.label]
    words = [it for it in sentence.find("rest not") if it.kind == "rest" or it.value == "none"]
    is_alone = all(it in words or it.kind in ("again", "end") for it in builder.tokens)
    if builder.continues and words and is_alone and len(tests) == 1:
        sentence.drop(*words)
        others = [it for it in builder.plan.filters if it is not tests[0]]
        builder.set(filters=[*others, tests[0].but(negate=not tests[0].negate)])


def _is_a_mix(builder: Builder) -> bool:
    """`what share is online vs retail` asks for each one's part of the whole."""
    is_of_gap = builder.says("more growth") or any(it.value == "gap" for it in builder.tokens)
    is_rate = any(it.value.over for it in builder.find("measure")) or builder.scene.has("filter")
    return builder.says("share") and not (is_of_gap or is_rate or builder.operation)


def _sides(builder: Builder, same: list[Token]) -> list[Filter]:
    test: Filter = same[0].value
    if same[1:]:
        return [token.value for token in same]
    if "several" in same[0].traits and not test.negate:
        return [test.but(values=[value]) for value in test.values]
    # One side is named. The other is the active filter, or else the rest of the rows.
    active = [it for it in builder.plan.filters if it.column == test.column and it != test]
    if active and builder.continues:
        return [active[0], test]
    is_alone = len(builder.find("filter")) == 1 and len(builder.find("num measure")) < 2
    is_implied = builder.says("more") or "flag" in same[0].traits
    if is_alone and is_implied and not builder.says("cat group grain period"):
        return [test, test.but(negate=not test.negate)]
    return []


def take_part(builder: Builder) -> list[Filter]:
    """The filters that say which part a share is of. The others stay, and say of what whole."""
    words, tokens = builder.sentence.find("share often"), builder.sentence.find("filter")
    if not words or builder.says("growth step") or builder.operation not in ("", "compare"):
        return []
    if not tokens:
        return _part_in_scope(builder)
    if tokens[1:]:
        tokens = _predicate(builder, words[0], tokens)
    elif builder.scene.has("group cat") and tokens[0].follows("in", "for", "among", "within"):
        # "Share of revenue by product in the North"
        tokens = tokens if tokens[0].follows(*MAIN_VERBS) else []
    builder.sentence.drop(*tokens)
    return [token.value for token in tokens]


def _predicate(builder: Builder, share: Token, tokens: list[Token]) -> list[Token]:
    """Of "what share of Enterprise orders were returned", the filter after the verb."""
    later = [it for it in builder.sentence.tokens if it.start > share.start]
    verbs = [it.start for it in later if it.follows(*MAIN_VERBS)]
    chosen = [it for it in tokens if verbs and it.start >= verbs[0]][:1]
    if not chosen and builder.scene.before(share).kind == "what":
        # "Of those that ..., what share ...": all that comes first is the whole.
        asked = [it for it in tokens if it.start > share.start]
        chosen = [] if asked[1:] else asked
    elif not chosen:
        chosen = [it for it in tokens if it.end <= share.start][-1:]
    if not chosen or (verbs[1:] and tokens[-1].start >= verbs[1]):
        raise Unplaced("I cannot tell which is the part and which the whole.", share)
    return chosen + [
        it
        for it in tokens
        if it.start > chosen[0].start and (it.follows("and") or "amount" in it.traits)
    ]


def _part_in_scope(builder: Builder) -> list[Filter]:
    """In "what share of the total is that", the part is the filter last set."""
    plan = builder.plan
    nouns = builder.sentence.find("group cat grain")
    is_grouped = any(it.kind != "grain" or builder.scene.before(it).kind != "ref" for it in nouns)
    if is_grouped or plan.groups or plan.sides:
        return []
    if builder.filters:
        return [builder.filters.pop()]
    values = [it for it in plan.filters if not it.label] or plan.filters
    if not (builder.continues and values) or any(it.percent for it in plan.measures):
        return []
    builder.set(filters=[it for it in plan.filters if it is not values[-1]])
    return values[-1:]


def place_filters(builder: Builder) -> None:
    tokens = builder.sentence.take("filter")
    for first, second in pairwise(tokens):
        one, other = first.value, second.value
        if one != other and second.follows("or"):
            raise Unplaced("I can keep rows that pass all of the conditions, not either.", second)
    for first, second in combinations(tokens, 2):
        one, other = first.value, second.value
        is_pair = one.column == other.column and one.test == other.test == "is" and one != other
        is_clash = is_pair and (one.values == other.values or not (one.negate or other.negate))
        # In "excluding Online and returned orders", the second may be excluded too.
        is_open = (
            first.text.lower().startswith("exc") and second.lead == ("and",) and not other.negate
        )
        if is_clash or is_open:
            raise Unplaced(f"I cannot tell how “{second.text}” goes with “{first.text}”.", second)
    builder.filters += [token.value for token in tokens]
    new = [it for it in builder.filters if not (builder.continues and _swaps_a_part(builder, it))]
    builder.plan = with_filters(builder.plan, new, adding=builder.says("also"))


def _swaps_a_part(builder: Builder, test: Filter) -> bool:
    """Also ends a comparison or a ranking of the column that the new filter fixes."""
    plan = builder.plan
    measures = with_part_swapped(plan.measures, test)
    if measures and not builder.scene.has("measure num") and not builder.says("share"):
        builder.set(measures=measures)
        return True
    if plan.sides and plan.sides[0].column == test.column and builder.operation != "compare":
        builder.set(kind="summary", sides=[])
        if builder.says("also") and all(it.test == "is" and not it.negate for it in plan.sides):
            both = test.but(values=[value for side in plan.sides for value in side.values])
            groups = [*plan.groups, Group(column=test.column)]
            builder.set(filters=[*plan.filters, both], groups=groups)
    if plan.limit and not test.negate and Group(column=test.column) in plan.groups:
        builder.plan = drop_ranking(builder.plan)
    return False
