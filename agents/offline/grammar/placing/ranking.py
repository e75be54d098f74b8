"""Decides how a question ranks: which end, how many, and whether of groups or of single rows."""

from agents.offline.grammar.names import key
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import drop_ranking
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.words import word_set
from tools.analysis.plan import Group, Measure

SEVERAL = 5
"""How many are meant by "the top products"."""
PLACES = word_set("rank ranking position pos place placing seed grid finish")
BETTER_LOW = PLACES | word_set(
    "cost expense time hour day minute min duration delay wait churn churned return returned error"
    " defect complaint escalated escalation late cancelled cancellation refund refunded attrition"
    " sick absence rejected rejection cpc cpa dispute disputed overdue failed failure fault"
    " damaged downtime bounce waste"
)
UNCLEAR = "Say what to rank, and by which column."


def is_a_count(number: Token) -> bool:
    is_amount = number.traits & {"money", "percent"}
    return isinstance(number.value, int) and number.value > 0 and not is_amount


def place_new_limit(builder: Builder) -> None:
    """`make it 5`"""
    if builder.continues and builder.plan.limit:
        for number in builder.sentence.take("number", is_a_count):
            builder.set(limit=number.value)


def place_ranking(builder: Builder) -> None:
    sentence, plan, subject = builder.sentence, builder.plan, builder.subject
    if subject and "tallied" in subject.traits:
        builder.set(tally=True)
    sorts, tops = sentence.take("sort"), sentence.take("top")
    if plan.sides and builder.says("which") and not (plan.groups or subject or sorts):
        # The comparison itself says which of its two sides leads.
        tops = []
    if not plan.sides and (subject or builder.says("which")):
        tops += sentence.take("more")
    if not (tops or sorts or (subject and builder.says("growth"))):
        place_new_limit(builder)
        return
    ends = {_order(builder, top) for top in tops} or {_order(builder, None)}
    numbers = sentence.take("number", is_a_count)
    if numbers[1:] or (numbers and len(ends) > 1):
        raise Unplaced("Ask for one end of the ranking at a time.", numbers[-1])
    if numbers and not tops and builder.says("who which"):
        raise Unplaced(f"I cannot tell what “{numbers[0].text}” is the rank of.", numbers[0])
    said = tops[0].text.lower() if tops else ""
    is_sorting = sorts or not tops or " to " in said or said.endswith(("first", "ending"))
    kept = plan.limit if builder.continues and not subject else None
    if numbers:
        limit = numbers[0].value
    elif is_sorting or len(ends) > 1:
        limit = None
    else:
        limit = kept or (SEVERAL if subject and "plural" in subject.traits else 1)
    is_within = subject and len(builder.groups) > 1 and builder.says("group")
    builder.set(
        order=ends.pop() if len(ends) == 1 else "descending",
        limit=limit,
        skip=sum(int(it.value) for it in sentence.take("ordinal")),
        within=bool(limit and (is_within or (kept and plan.within))),
    )


def _order(builder: Builder, top: Token | None) -> str:
    order, _, concept = top.value.partition(" ") if top else ("descending", "", "")
    is_low_better = _is_better_low(builder.plan.measures[0])
    column = builder.plan.measures[0].column or ""
    if top and concept != "good" and PLACES.intersection(key(column)[-1:]):
        message = f"The “{top.text}” {column} could be the first or the last."
        raise Unplaced(message, top, ["best", "worst"])
    is_flipped = concept == "good" and is_low_better
    if growth := builder.sentence.find("growth"):
        said = growth[0].text.lower()
        is_pace = concept == "duration"
        builder.set(relative=is_pace or builder.says("share") or "rate" in said)
        is_fall = growth[0].value == "down" or (said.startswith("improv") and is_low_better)
        is_flipped = is_pace != is_fall
    elif is_flipped:
        builder.scene.guesses.append("Lower is taken to be better")
    return {"descending": "ascending", "ascending": "descending"}[order] if is_flipped else order


def _is_better_low(measure: Measure) -> bool:
    names = [measure.column or "", measure.label, *(it.column for it in measure.where)]
    names += [str(value) for it in measure.where for value in it.values]
    said = {word for name in names for word in key(name.partition(" per ")[0])}
    is_bad = bool(said & BETTER_LOW) and not said & {"revenue", "profit", "roas", "roi", "training"}
    # A share that lacks a good thing is a bad one, and the other way round.
    return is_bad != any(it.negate != (it.test == "missing") for it in measure.where)


def settle_ranking(builder: Builder) -> None:
    """A ranking with no groups to rank is about single rows, or about the extreme value."""
    plan, subject = builder.plan, builder.subject
    first = plan.measures[0]
    if subject and subject.kind == "entity":
        _rank_rows(builder, subject.value)
    elif subject or not (plan.order and builder.says("top sort")):
        return
    elif _asks_for_an_extreme(builder):
        aggregate = "max" if plan.order == "descending" else "min"
        builder.plan = drop_ranking(plan).but(measures=[first.but(aggregate=aggregate, label="")])
    elif not plan.groups:
        _rank_rows(builder, None)


def _is_a_column(measure: Measure) -> bool:
    return not (measure.over or measure.weight) and measure.aggregate in ("sum", "mean")


def _asks_for_an_extreme(builder: Builder) -> bool:
    """`the highest salary`, `the largest order value in each region`"""
    plan, first = builder.plan, builder.plan.measures[0]
    is_one = plan.limit == 1 and not plan.skip and plan.kind == "summary" and _is_a_column(first)
    if not is_one or not builder.is_measured or builder.says("which who measure"):
        return False
    if not plan.groups:
        return not any(it.kind == "num" and "rows" in it.traits for it in builder.tokens)
    is_each = any(it.traits & {"each", "rows"} for it in builder.tokens)
    is_total = builder.scene.catalog.usual_aggregate(first.column or "") == "sum"
    return bool(builder.groups) and (is_each or not is_total)


def _rank_rows(builder: Builder, named: str | None) -> None:
    plan, catalog = builder.plan, builder.scene.catalog
    label = named or next(iter(catalog.labels), None)
    if plan.measures[0].but(label="") == Measure() or not (
        builder.subject or _is_a_column(plan.measures[0])
    ):
        raise Unplaced(UNCLEAR)
    if (
        plan.kind == "summary"
        and _is_a_column(plan.measures[0])
        and not (builder.groups or plan.having)
    ):
        shown = [*(it.column for it in plan.measures), label]
        columns = [name for name in dict.fromkeys(shown) if name]
        builder.set(kind="rows", columns=columns, measures=[], groups=[])
    elif label:
        groups = [*builder.groups, Group(column=label)]
        builder.set(groups=groups, within=bool(builder.groups and plan.limit))
    else:
        raise Unplaced(UNCLEAR)
