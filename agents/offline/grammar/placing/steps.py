"""The order in which a question's parts are placed. Whatever is left over declines it."""

from agents.offline.grammar.names import key
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.doubts import refuse_doubts
from agents.offline.grammar.placing.focus import place_focus
from agents.offline.grammar.placing.followups import remove_filters
from agents.offline.grammar.placing.grouping import find_groups, place_groups, place_supplanted
from agents.offline.grammar.placing.kinds import place_kind
from agents.offline.grammar.placing.lookups import place_lookup, resume_ranking
from agents.offline.grammar.placing.measuring import place_measures
from agents.offline.grammar.placing.operations import (
    OF_COLUMNS,
    find_operation,
    place_columns,
    place_style,
)
from agents.offline.grammar.placing.ranking import place_ranking, settle_ranking
from agents.offline.grammar.placing.scoping import place_filters, place_sides, take_part
from agents.offline.grammar.placing.subjects import find_subject
from agents.offline.grammar.placing.timing import place_periods
from agents.offline.grammar.tokens import Unplaced
from tools.analysis.plan import Filter

FRAMING = "end which what who list again also overall reset split entity open close"
"""These shape a question and need no place of their own in its plan."""


def place_all(builder: Builder) -> None:
    builder.plan = remove_filters(builder.scene, builder.plan)
    place_supplanted(builder)
    resume_ranking(builder)
    is_pointing = any(it.value != "thing" for it in builder.find("ref"))
    if builder.says("overall") and not (builder.continues and (builder.plan.groups or is_pointing)):
        builder.set(filters=[])
    place_focus(builder)
    find_operation(builder)
    place_periods(builder)
    place_sides(builder)
    part = take_part(builder)
    if builder.operation in OF_COLUMNS:
        place_filters(builder)
        place_columns(builder)
    else:
        find_subject(builder)
        place_filters(builder)
        find_groups(builder)
        if not place_lookup(builder):
            place_measures(builder, part)
            place_groups(builder)
            place_ranking(builder)
            place_kind(builder)
            settle_ranking(builder)
            _give_both_deviations(builder)
    place_style(builder)
    _place_dates(builder)
    _refuse_leftovers(builder)
    refuse_doubts(builder)


def _give_both_deviations(builder: Builder) -> None:
    """People mean either kind of standard deviation, so an unqualified one comes as both."""
    plan = builder.plan
    is_qualified = any("sample" in token.text.lower() for token in builder.tokens)
    if plan.kind == "summary" and builder.is_measured and not (plan.groups or is_qualified):
        others = [
            it.but(aggregate="population std") for it in plan.measures if it.aggregate == "std"
        ]
        builder.set(measures=[*plan.measures, *(it for it in others if it not in plan.measures)])


def _place_dates(builder: Builder) -> None:
    """A date column says which dates are meant. With no period, "shipped" means it has one."""
    for token in builder.sentence.find("date"):
        if token.value not in builder.plan.named_columns():
            is_other = token.value != builder.find("date")[0].value
            if is_other or "date" in key(token.text):
                continue
            if builder.scene.catalog.schema[token.value].missing:
                known = Filter(column=token.value, test="missing", negate=True)
                builder.set(filters=[*builder.plan.filters, known])
        builder.sentence.drop(token)


def _refuse_leftovers(builder: Builder) -> None:
    sentence, plan = builder.sentence, builder.plan
    sentence.take(FRAMING)
    sentence.take("ref", lambda it: builder.continues or it.text.lower() != "same")
    sentence.take("only", lambda _: plan.conditions or plan.limit or builder.continues)
    sentence.take("inclusive", lambda _: any(it.test == "between" for it in plan.conditions))
    sentence.take("where", lambda _: builder.subject)
    is_timed = set(plan.named_columns()) & set(builder.scene.catalog.dates())
    sentence.take("when", lambda it: is_timed or it is not builder.tokens[0])
    if sentence.tokens:
        left = sentence.tokens[0]
        raise Unplaced(f"I cannot place “{left.text}” in this question.", left)
