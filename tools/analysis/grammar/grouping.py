"""Decides what a question groups by, and how it ranks the groups."""

from tools.analysis.grammar.builder import Builder
from tools.analysis.grammar.followups import regrouped, unranked, with_filters
from tools.analysis.grammar.measuring import is_better_low
from tools.analysis.grammar.names import key
from tools.analysis.grammar.quantities import PARTIES, group_of, time_group
from tools.analysis.grammar.tokens import Token, Unplaced
from tools.analysis.grammar.words import word_set
from tools.analysis.periods import recorded
from tools.analysis.plan import TIMELINE, Grain, Group, Measure

PEOPLE = (
    word_set("rep representative salesperson seller agent owner manager technician"),
    word_set("name employee person player driver athlete rider author artist winner"),
    word_set("customer client"),
)
"""Whom "who" asks for, likeliest first."""
NOUNS = "cat entity grain date"
SEVERAL = 5
"""How many are meant by "the top products"."""


def find_subject(builder: Builder) -> None:
    """The noun that is asked for, or ranked."""
    scene, sentence = builder.scene, builder.sentence
    nouns = sentence.find(NOUNS)
    _as_tally(builder)

    def is_asked(noun: Token, kinds: tuple[str, ...]) -> bool:
        before = scene.before(noun)
        while before.kind in ("number", "filter", "ordinal", "period", "ref") or (
            before.kind == "top" and "top" not in kinds
        ):
            before = scene.before(before)
        return before.kind in kinds and (noun.kind != "date" or before.kind == "which")

    asked = [
        it
        for it in sentence.find(NOUNS)
        if is_asked(it, ("which", "list", "sort")) or "tallied" in it.traits
    ]
    asked += [it for it in nouns if scene.before(it).kind == "what" and not it.lead]
    asked += [it for it in nouns if is_asked(it, ("top",)) and it.kind != "date"]
    if builder.says("top sort having"):
        asked += [
            it
            for it in nouns
            if it.kind != "date" and (it.kind != "entity" or not builder.says("who when"))
        ]
    builder.subject = next(iter(asked), None)
    if (
        builder.subject is None
        and (who := sentence.find("who"))
        and not builder.says("measure")
        or builder.subject is None
        and (who := sentence.find("who"))
        and builder.says("top")
    ):
        builder.subject = _who(builder, who[0])
    if (
        builder.subject is None
        and builder.says("top")
        and (when := sentence.find("when"))
        and scene.catalog.dates()
        and not _is_about_dates(builder)
    ):
        builder.subject = when[0].into("grain", natural_grain(builder))
    if builder.subject is None and builder.says("top"):
        for group in sentence.take("group", lambda it: "adjective" in it.traits):
            builder.subject = group.into("grain", group.value.grain or "year")


def _is_about_dates(builder: Builder) -> bool:
    return any(it.value.endswith("date") for it in builder.sentence.find("top"))


def _as_tally(builder: Builder) -> None:
    """ "How many customers have more than ten orders" counts groups that pass a threshold."""
    sentence, catalog = builder.sentence, builder.scene.catalog
    counted = [
        it
        for it in sentence.find("measure")
        if it.value.aggregate == "distinct" and not it.value.over
    ]
    asked = counted or [
        it for it in sentence.find("cat grain") if it.kind == "cat" or builder.says("which count")
    ]
    if (
        asked
        and not any(
            it.kind == "entity" or (it.kind == "measure" and it.value.column is None)
            for it in sentence.tokens
        )
        and not builder.says("top")
    ):
        for token in sentence.find("filter"):
            test = token.value
            is_total = "amount" in token.traits and catalog.usual_aggregate(test.column) == "sum"
            if (
                is_total
                and asked[0].start < token.start
                and test.test != "between"
                and not isinstance(test.values[0], str)
                and not test.negate
            ):
                threshold = (
                    Measure(aggregate="sum", column=test.column),
                    test.test,
                    test.values[0],
                )
                sentence.tokens[sentence.tokens.index(token)] = token.into("having", threshold)
                builder.imply("having")
    if counted and builder.says("having"):
        sentence.tokens[sentence.tokens.index(counted[0])] = counted[0].into(
            "cat", counted[0].value.column, trait="tallied"
        )


def _who(builder: Builder, who: Token) -> Token | None:
    catalog = builder.scene.catalog
    if builder.continues and len(builder.plan.groups) == 1 and not builder.plan.timeline:
        return None
    names = [it for it in catalog.stored if catalog.kind(it) in ("cat", "entity")]
    is_buying = any(
        it.text.lower().startswith(("b", "spen", "order")) for it in builder.sentence.find("hint")
    )
    for nouns in PEOPLE[::-1] if is_buying else PEOPLE:
        found = [
            it
            for it in names
            if nouns & set(key(it)) and set(key(it)) <= nouns | {"id", "name", "sale", "full"}
        ]
        if found:
            name = min(found, key=lambda it: "id" in key(it))
            builder.scene.guesses.append(f"“{who.text}” is read as {name}")
            return who.into(catalog.kind(name), name)
    if catalog.labels and "employee" in catalog.nouns:
        return who.into("entity", catalog.labels[0])
    raise Unplaced(f"No column says “{who.text}”.", who, [f"which {name}" for name in names[:3]])


def natural_grain(builder: Builder) -> Grain:
    catalog = builder.scene.catalog
    column = catalog.schema[catalog.dates()[0]] if catalog.dates() else None
    if column is None or column.type != "date":
        return "year"
    days = recorded(column).days
    return (
        "day"
        if days <= 62
        else "month"
        if days <= 6 * 366 and days / column.distinct < 60
        else "year"
    )


def find_groups(builder: Builder) -> None:
    scene, sentence, subject = builder.scene, builder.sentence, builder.subject
    groups = [token.value for token in sentence.take("group")]
    for noun in sentence.find("cat grain"):
        if noun is subject:
            continue
        is_party = noun.kind == "cat" and key(noun.text)[-1] in PARTIES
        is_counted = is_party and "plural" in noun.traits and not scene.has("num measure hint much")
        if (
            is_counted
            and not (builder.continues and not groups)
            and not builder.says("list what who")
        ):
            sentence.tokens[sentence.tokens.index(noun)] = noun.into(
                "measure", Measure(aggregate="distinct", column=noun.value)
            )
        elif (
            scene.before(noun).kind == "ref"
            and not noun.lead
            or (
                is_party
                and (
                    builder.filters
                    or builder.plan.sides
                    or subject
                    or builder.says("agg")
                    or ("plural" in noun.traits and noun.lead and not builder.says("again list"))
                )
            )
        ):
            sentence.drop(noun)
        elif subject and noun.kind == "cat" and not noun.follows("and", ","):
            continue
        elif noun.kind == "cat" or not (
            noun.follows("in", "of", "on") and "plural" not in noun.traits
        ):
            sentence.drop(noun)
            groups.append(group_of(scene, noun))
    if subject and subject.kind != "entity":
        groups.append(group_of(scene, subject))
    if subject:
        sentence.drop(subject)
    builder.groups = list(dict.fromkeys(groups))


def place_groups(builder: Builder) -> None:
    scene, plan, groups = builder.scene, builder.plan, builder.groups
    if (
        (words := builder.sentence.take("trend"))
        and not any(it.grain for it in groups)
        and not (plan.timeline and builder.continues)
    ):
        groups.insert(0, time_group(scene, words[0].into("grain", natural_grain(builder))))
    if not builder.continues:
        builder.set(groups=groups)
        return
    is_overall = builder.says("overall") or (
        builder.says("agg")
        and not builder.is_measured
        and scene.previous is not None
        and plan.measures == scene.previous.measures
        and not builder.says("each")
    )
    if not groups:
        builder.plan = regrouped(plan, []) if is_overall else plan
        return
    is_added = builder.says("split also pivot") and not builder.subject and not builder.is_replacing
    is_timed = any(it.grain for it in groups)
    if plan.timeline and all(it.grain for it in groups) and not builder.subject:
        kept = [it for it in plan.groups if not it.grain]
    else:
        kept = [it for it in plan.groups if is_added and not (is_timed and it.grain)]
    kept = [
        it
        for it in kept
        if not any(
            test.column == it.column and len(test.values) == 1 and not test.negate
            for test in plan.filters
        )
    ]
    groups = list(dict.fromkeys([*kept, *groups]))
    keeps_ranking = (
        plan.limit
        and len(groups) == 1
        and (builder.says("again") or not builder.says("group"))
        and not builder.says("split trend")
    )
    builder.plan = regrouped(plan if keeps_ranking else unranked(plan), groups)


def place_focus(builder: Builder) -> None:
    """After a ranking, "they", "there" and "break that down" are about those who led it."""
    leaders, scene = builder.state.leaders, builder.scene
    refs = builder.sentence.find("ref")
    if not (builder.continues and leaders and refs):
        return
    is_pointed = any(
        it.value != "thing"
        or (scene.after(it).kind in ("cat", "grain") and not scene.after(it).lead)
        for it in refs
    )
    is_deeper = (
        scene.has("group trend split")
        and not builder.is_replacing
        and not any(it.text.lower() == "same" for it in refs)
    )
    is_of_them = scene.has("share filter") and not builder.says("only again")
    is_asked = (
        scene.has("measure num hint count")
        and not builder.says("again")
        and len(leaders.values) == 1
        and not any("criterion" in it.traits for it in scene.sentence.tokens)
    )
    if (
        is_pointed
        or is_deeper
        or is_of_them
        or is_asked
        or (builder.plan.kind == "rows" and scene.has("who which when"))
    ):
        plan = with_filters(unranked(builder.plan), [leaders], adding=False)
        is_one = len(leaders.values) == 1 or leaders.test == "between"
        builder.plan = (
            regrouped(plan, [it for it in plan.groups if it.column != leaders.column])
            if is_one
            else plan
        )


def place_new_limit(builder: Builder) -> None:
    """`make it 5`"""
    if builder.continues and builder.plan.limit:
        for number in builder.sentence.take("number", _is_a_count):
            builder.set(limit=number.value)


def _is_a_count(number: Token) -> bool:
    return (
        isinstance(number.value, int)
        and number.value > 0
        and not number.traits & {"money", "percent"}
    )


def place_ranking(builder: Builder) -> None:
    sentence, plan, subject = builder.sentence, builder.plan, builder.subject
    if subject and "tallied" in subject.traits:
        builder.set(tally=True)
    sorts, tops = sentence.take("sort"), sentence.take("top")
    if not plan.sides and (subject or builder.says("which")):
        tops += sentence.take("more")
    if not tops:
        place_new_limit(builder)
    if not tops and not sorts and not (subject and builder.says("growth")):
        return
    ends = {_order(builder, top) for top in tops} or {_order(builder, None)}
    numbers = sentence.take("number", _is_a_count)
    if numbers[1:] or (numbers and len(ends) > 1):
        raise Unplaced("Ask for one end of the ranking at a time.", numbers[-1])
    is_sorting = (
        not tops
        or (sorts and not numbers)
        or len(ends) > 1
        or " to " in tops[0].text
        or tops[0].text.lower().endswith(("first", "ending"))
    )
    is_plural = (
        subject is not None
        and "plural" in subject.traits
        or (subject is not None and subject.kind == "grain" and subject.text.lower().endswith("s"))
    )
    is_same = builder.continues and not subject and plan.limit
    limit = (
        numbers[0].value
        if numbers
        else None
        if is_sorting
        else plan.limit
        if is_same
        else SEVERAL
        if is_plural
        else 1
    )
    skip = sum(int(it.value) for it in sentence.take("ordinal"))
    within = bool(limit and subject and len(builder.groups) > 1 and builder.says("group"))
    order = ends.pop() if len(ends) == 1 else "descending"
    builder.set(
        order=order, limit=limit, skip=skip, within=within or (plan.within and bool(is_same))
    )


def _order(builder: Builder, top: Token | None) -> str:
    order, _, concept = top.value.partition(" ") if top else ("descending", "", "")
    flipped = "ascending" if order == "descending" else "descending"
    if growth := builder.sentence.find("growth"):
        if concept == "duration":
            order, flipped = flipped, order
        builder.set(
            relative=concept == "duration" or builder.says("share") or "rate" in growth[0].text
        )
        is_improving = growth[0].text.lower().startswith("improv") and is_better_low(
            builder.plan.measures[0]
        )
        return flipped if growth[0].value == "down" or is_improving else order
    if concept == "good" and builder.plan.measures and is_better_low(builder.plan.measures[0]):
        builder.scene.guesses.append("Lower is taken to be better")
        return flipped
    return order


def recurring(group: Group) -> Group:
    """Months of two years can be set side by side only as January, February and so on."""
    names: dict[Grain | None, Grain] = {"month": "month of year", "quarter": "quarter of year"}
    if group.grain in TIMELINE and group.grain not in names:
        raise Unplaced(f"Two periods can be compared by month or by quarter, not by {group.grain}.")
    return group.but(grain=names.get(group.grain, group.grain))
