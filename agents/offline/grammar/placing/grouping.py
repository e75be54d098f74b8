"""Decides what a question groups by."""

from agents.offline.grammar.names import key
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import drop_ranking, regroup_plan
from agents.offline.grammar.placing.subjects import natural_grain
from agents.offline.grammar.rules.groups import PARTIES, group_of, time_group
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.vocabulary import AUXILIARIES, POOLING
from tools.analysis.plan import Filter, Group, Measure


def find_groups(builder: Builder) -> None:
    scene, sentence, subject = builder.scene, builder.sentence, builder.subject
    groups = [token.value for token in sentence.take("group")]
    for token in builder.find("filter"):
        if _is_apart(builder, token):
            groups.append(Group(column=token.value.column))
            builder.imply("group")
    for noun in sentence.find("cat grain"):
        if noun is subject:
            continue
        if _is_counted(builder, noun, bool(groups)):
            counted = Measure(aggregate="distinct", column=noun.value)
            sentence.swap(noun, noun.into("measure", counted))
        elif _is_descriptive(builder, noun):
            sentence.drop(noun)
        elif _is_group(builder, noun):
            sentence.drop(noun)
            groups.append(group_of(scene, noun))
    if subject:
        sentence.drop(subject)
        groups += [] if subject.kind == "entity" else [group_of(scene, subject)]
        _refuse_to_echo(builder, subject, groups[-1].column if groups else subject.value)
        _widen_to(builder, groups[-1:] if subject.kind == "cat" else [])
    if not groups and builder.says("split"):
        # "Separately" parts the values that were taken together.
        groups = [Group(column=it.column) for it in builder.plan.filters if _is_a_list(it)]
    builder.groups = list(dict.fromkeys(groups))


def _is_a_list(test: Filter) -> bool:
    return test.test == "is" and len(test.values) > 1 and not (test.negate or test.part)


def _is_apart(builder: Builder, token: Token) -> bool:
    """`for North and for South`; and `men and women`, which as a filter would keep every row."""
    test = token.value
    if test not in builder.filters or not _is_a_list(test) or "either" in token.traits:
        return False
    is_all = len(test.values) == builder.scene.catalog.schema[test.column].distinct
    is_each = "apart" in token.traits or (is_all and not builder.subject)
    is_pooled = any(POOLING.search(it.text) for it in builder.tokens)
    is_measured = builder.continues or builder.says("measure num hint count top")
    return is_each and is_measured and not is_pooled


def _widen_to(builder: Builder, asked: list[Group]) -> None:
    """ "Which region" is not asked within the one region of an earlier question."""
    fixed = [
        it
        for it in builder.plan.filters
        if Group(column=it.column) in asked and it.test == "is" and not (it.negate or it.values[1:])
    ]
    builder.set(filters=[it for it in builder.plan.filters if it not in fixed])


def _is_party(noun: Token) -> bool:
    return noun.kind == "cat" and key(noun.text)[-1] in PARTIES


def _is_counted(builder: Builder, noun: Token, has_groups: bool) -> bool:
    """`customers by region`, `what share of customers`"""
    if _is_party(noun) and builder.scene.before(noun).kind == "share" and noun.follows("of"):
        return not builder.scene.has("num measure hint")
    is_free = not builder.scene.has("num measure hint much list what who")
    is_free = is_free and not any("plural" in it.traits for it in builder.find("entity"))
    return (
        _is_party(noun)
        and "plural" in noun.traits
        and is_free
        and (has_groups or not builder.continues)
    )


def _is_descriptive(builder: Builder, noun: Token) -> bool:
    """`revenue from Enterprise customers`, `in that region`, `ad spend`, `founded before 1900`"""
    catalog = builder.scene.catalog
    if builder.scene.before(noun).kind == "ref" and not noun.lead:
        return True
    if _is_loose_adjective(builder, noun):
        return set(key(noun.text)) <= catalog.nouns | catalog.topics
    is_dated = noun.value in catalog.dates() and builder.says("period bound stretch")
    if is_dated and (builder.subject or builder.says("measure count")):
        return True
    is_generic = "plural" in noun.traits and bool(noun.lead) and not builder.says("again list what")
    is_generic = is_generic or (noun.follows("a") and builder.says("each"))
    is_qualified = builder.filters or builder.plan.sides or builder.subject or builder.says("agg")
    return _is_party(noun) and bool(is_generic or is_qualified)


def _is_loose_adjective(builder: Builder, noun: Token) -> bool:
    """Part of a column's name, before a measure: the "ad" of "ad spend" is not Ad format."""
    after = builder.scene.after(noun)
    is_adjective = after.kind in ("num", "measure", "agg", "hint") and not after.lead
    return is_adjective and "near" in noun.traits and not builder.says("split share compare")


def _is_group(builder: Builder, noun: Token) -> bool:
    if noun.kind == "cat":
        is_free = builder.subject is None or noun.follows("and", ",")
        is_guessed = "near" in noun.traits and "plural" not in noun.traits
        if is_guessed and not (builder.continues or builder.says("split share compare group")):
            return False
        return is_free and not _is_loose_adjective(builder, noun)
    is_unit = builder.scene.before(noun).kind in ("number", "test") and not noun.lead
    is_unit = is_unit or noun.lead[-1:] == ("in",)
    return not is_unit and ("plural" in noun.traits or not noun.follows("in", "of", "on"))


def _refuse_to_echo(builder: Builder, subject: Token, column: str | None) -> None:
    """A question that fixes what it asks for wants something else: `who does Ann work for`."""
    for test in builder.filters:
        is_fixed = test.test == "is" and len(test.values) == 1 and not (test.negate or test.part)
        if is_fixed and test.column == column:
            raise Unplaced(f"I cannot tell what “{subject.text}” asks for.", subject)


def place_groups(builder: Builder) -> None:
    plan, groups = builder.plan, builder.groups
    has_time = any(it.grain for it in groups) or (builder.continues and plan.timeline)
    for word in builder.sentence.take("trend")[: not has_time]:
        groups.insert(0, time_group(builder.scene, word.into("grain", natural_grain(builder))))
    if not builder.continues:
        builder.set(groups=groups)
    elif groups:
        groups = list(dict.fromkeys([*_kept_groups(builder), *groups]))
        is_swap = builder.says("again") or not builder.says("group")
        keeps_ranking = (
            plan.limit and len(groups) == 1 and is_swap and not builder.says("split trend")
        )
        builder.plan = regroup_plan(plan if keeps_ranking else drop_ranking(plan), groups)
    elif _asks_for_the_whole(builder):
        builder.plan = regroup_plan(plan, [])


def _asks_for_the_whole(builder: Builder) -> bool:
    """`and overall?`, `what is the total?`, `and what was the average discount?`"""
    previous = builder.scene.previous
    is_unchanged = previous is not None and builder.plan.measures == previous.measures
    is_total = builder.says("agg") and is_unchanged and not builder.is_measured
    # "High and Urgent together" pools those two, and leaves a grouping by anything else.
    pooled = [Group(column=it.column) for it in builder.filters if _is_a_list(it)]
    if is_total and pooled and any(POOLING.search(it.text) for it in builder.find("agg")):
        return pooled == builder.plan.groups
    is_asked_in_full = (
        builder.says("measure num hint")
        and any(it.follows(*AUXILIARIES) for it in builder.tokens)
        and not builder.says("ref again also which who when top more sort share compare vs growth")
    )
    return (
        is_asked_in_full or builder.says("overall") or (is_total and not builder.says("each share"))
    )


def _kept_groups(builder: Builder) -> list[Group]:
    plan, new = builder.plan, builder.groups
    if builder.subject or builder.spared:
        return builder.spared
    if plan.timeline and all(it.grain for it in new):
        return [it for it in plan.groups if not it.grain]
    if builder.is_replacing or not builder.says("split also pivot"):
        return []
    fixed = [it.column for it in plan.filters if len(it.values) == 1 and not it.negate]
    is_timed = any(it.grain for it in new)
    return [it for it in plan.groups if it.column not in fixed and not (is_timed and it.grain)]


def place_supplanted(builder: Builder) -> None:
    """`product instead of region` leaves the other groupings as they were."""
    for token in builder.sentence.take("supplanted"):
        gone, groups = token.value.value, builder.plan.groups
        if any(gone in (it.column, it.grain) for it in groups):
            builder.spared = [it for it in groups if gone not in (it.column, it.grain)]
