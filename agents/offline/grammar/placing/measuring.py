"""Decides what a question measures."""

from collections.abc import Sequence
from itertools import pairwise

from agents.offline.grammar.names import key
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.rules.counts import count_of
from agents.offline.grammar.rules.groups import PARTIES, time_group
from agents.offline.grammar.rules.measures import measure_of
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.vocabulary import HINT_WORDS, POOLING, ROW_NOUNS
from agents.offline.grammar.words import word_set
from tools.analysis.plan import Aggregate, Filter, Measure, Term, Threshold
from tools.analysis.wording import in_sentence, measure_label
from tools.tables.roles import MONEY_WORDS as AMOUNTS

MAIN_MEASURES = ("revenue", "amount", "spend")
MONEY_WORDS = AMOUNTS | word_set("bonus commission wage price")
PRICES = ("price", "cost", "spend", "amount")
VAGUE = ("", "good", "size", "many", "count", "popular", "date")
INHERITED = ("mean", "median", "min", "max", "std")
FLOWS = ("revenue", "profit", "cost", "quantity", "spend", "amount")


def place_measures(builder: Builder, part: list[Filter]) -> None:
    sentence, plan = builder.sentence, builder.plan
    beside = _amount_beside_a_count(builder)
    floating = [name for token in sentence.take("agg") for name in token.value.split(",")]
    measures = (
        _find_named_measures(builder, floating) or _find_implied_measures(builder, floating, part)
    ) + beside
    if measures:
        builder.is_measured = True
        if builder.continues and builder.says("also"):
            measures = [*plan.measures, *measures]
    elif floating and plan.measures:
        measures = _with_another_aggregate(builder, floating)
    elif not (measures := plan.measures):
        measures = _fallback(builder, floating)
    if (
        "mean" in floating
        and any(it.aggregate in ("count", "distinct") and not it.over for it in measures)
        and not builder.scene.has("each")
    ):
        raise Unplaced("Say what the average is over, such as “per month”.")
    measures = [_per(builder, measure) for measure in measures]
    sentence.take("each")
    for weight in sentence.take("weight"):
        sentence.take("weighted")
        measures = [
            Measure(aggregate="mean", column=it.column, weight=weight.value) for it in measures
        ]
    if part := part or _part_in_hand(builder, measures):
        measures = [_share_of(builder, measure, part) for measure in measures]
    if measures != plan.measures:
        builder.set(having=[], tally=False)
    builder.set(measures=[it for at, it in enumerate(measures) if it not in measures[:at]])
    _place_thresholds(builder)


def _amount_beside_a_count(builder: Builder) -> list[Measure]:
    """`how many, and the total`, `how many and how much`: the second is a figure of its own."""
    sentence = builder.sentence
    words = sentence.find("count measure num agg much")
    counts = [it for it in words if it.kind == "count" or "count" in it.traits]
    others = [it for it in words if it.kind in ("agg", "much")]
    is_pair = len(words) == 2 and len(counts) == len(others) == 1 and words[1].follows("and", "&")
    if not is_pair or builder.says("each top") or POOLING.search(others[0].text):
        return []
    sentence.drop(others[0])
    asked = others[0].value.split(",") if others[0].kind == "agg" else []
    if hints := sentence.take("hint"):
        return _meant_by(builder, hints[0], hints[0].value, asked)
    return _main(builder, asked)


def _find_named_measures(builder: Builder, floating: list[Aggregate]) -> list[Measure]:
    tokens = builder.sentence.take("measure num")
    if any("unit" not in it.traits for it in tokens):
        tokens = [it for it in tokens if "unit" not in it.traits or it.kind == "measure"]
    if any(it.kind == "num" and "rows" not in it.traits for it in tokens):
        # In "days to submit their expenses", the expenses are the rows.
        tokens = [
            it
            for it in tokens
            if "rows" not in it.traits
            or it.follows("and", ",")
            or it is tokens[0]
            or builder.says("vs compare")
        ]
    said = [it.value.column for it in tokens if it.kind == "measure" and not it.value.over]
    tokens = [it for it in tokens if not (it.value in said and it.text.lower() in HINT_WORDS)]
    # A ratio may be named and then spelt out.
    plain = [_plain(it.value) if it.kind == "measure" else it for it in tokens]
    tokens = [it for at, it in enumerate(tokens) if plain[at] not in plain[:at]]
    tokens.sort(key=lambda token: "criterion" not in token.traits)
    _refuse_unlinked(builder, tokens)
    measures: list[Measure] = []
    for token in tokens:
        if token.kind == "num":
            asked: list[Aggregate | None] = [*floating] or [_unspoken_aggregate(builder, token)]
            measures += [measure_of(builder.scene, token, name) for name in asked]
        elif unused := [name for name in floating if name not in ("sum", "mean")]:
            raise Unplaced(f"I cannot take the {unused[0]} of “{token.text}”.", token)
        else:
            measures.append(token.value)
    if measures:
        _absorb_verbs(builder, measures)
    return measures


def _plain(measure: Measure) -> Measure:
    if measure.aggregate == "sum" and measure.over == Term():
        measure = measure.but(aggregate="mean", over=None)
    return measure.but(label="", percent=False)


def _refuse_unlinked(builder: Builder, tokens: list[Token]) -> None:
    for first, second in pairwise(tokens):
        is_listed = (
            second.follows("and", ",", "with", "&", "to", "or") or first.start == second.start
        )
        is_listed = is_listed or builder.says("vs compare also") or "criterion" in first.traits
        if not is_listed and first.value != second.value:
            raise Unplaced(f"I cannot tell how “{second.text}” goes with “{first.text}”.", second)


def _absorb_verbs(builder: Builder, measures: list[Measure]) -> None:
    """A verb or a superlative adds nothing to a named measure, provided that it suits it."""
    sentence, catalog = builder.sentence, builder.scene.catalog
    names = [it.column or "" for it in measures]
    is_money = any(MONEY_WORDS.intersection(key(name)) for name in names)
    if names == [catalog.concept("quantity")]:
        sentence.take("count")
    for word in [*sentence.take("hint"), *sentence.find("top more")]:
        concepts = word.value if word.kind == "hint" else word.value.split()[1:]
        needs_money = "price" in concepts or ("spend" in concepts and builder.says("much"))
        needs_column = {"age", "duration"} & set(concepts) and not builder.says("growth")
        is_base = word.kind == "hint" and word.lead[-2:] == ("for", "the")
        if is_base or (needs_money and not is_money) or (needs_column and not any(names)):
            raise Unplaced(f"I cannot place “{word.text}” in this question.", word)
    sentence.take("much")


def _compares_unequal_groups(builder: Builder) -> bool:
    """Groups of people differ in size, as do a part and the rest, so totals would mislead."""
    sides, catalog = builder.plan.sides, builder.scene.catalog
    if not (sides and builder.says("more")) or sides[0].column in catalog.dates():
        return False
    nouns = {word for it in builder.tokens for word in key(it.text)} | catalog.nouns
    is_of_people = "person" in nouns or any(
        "plural" in it.traits and PARTIES.intersection(key(it.text)) for it in builder.tokens
    )
    return is_of_people or any(it.negate for it in sides) or bool(catalog.truth(sides[0].column))


def _unspoken_aggregate(builder: Builder, token: Token) -> Aggregate | None:
    catalog, name = builder.scene.catalog, token.value
    verbs = [hint.text.lower() for hint in builder.find("hint")] + [token.text.lower()]
    if _compares_unequal_groups(builder):
        return "mean"
    is_outlay = any(verb.startswith(("spen", "cost", "payroll")) for verb in verbs)
    is_outlay = is_outlay or (builder.says("much") and name != catalog.concept("salary"))
    is_time = name in catalog.candidates("duration")
    if is_outlay and catalog.schema[name].additive and not is_time:
        return "sum"
    if builder.subject and not builder.says("ref again"):
        # It names both what is ranked and by what, so it takes nothing from the last question.
        return None
    before = builder.plan.measures[0] if builder.plan.measures else Measure()
    if before.adds_up and before.column and catalog.usual_aggregate(before.column) != "sum":
        # A total was asked for where an average is usual, so it still is.
        return "sum" if catalog.schema[name].additive and not is_time else None
    if before.over or before.column is None or before.aggregate not in INHERITED:
        return None
    was_usual = catalog.usual_aggregate(before.column) == before.aggregate
    return None if was_usual and name in map(catalog.concept, FLOWS) else before.aggregate


def _find_implied_measures(
    builder: Builder, floating: list[Aggregate], part: list[Filter]
) -> list[Measure]:
    """The measure that a verb, a superlative or a bare noun stands for."""
    sentence, nouns = builder.sentence, builder.sentence.find("entity")
    if sentence.take("count"):
        if builder.plan.having and not (builder.groups or builder.filters):
            builder.set(tally=True)
            return []
        return _find_counts(builder)
    if nouns and (part or builder.says("share often")):
        sentence.take("hint")
        return [count_of(nouns[0])]
    degrees = [it for it in sentence.find("top more") if " " in it.value]
    concept = degrees[0].value.split()[1] if degrees else ""
    is_frequency = concept == "count" and degrees[0].text.endswith(("often", "frequently"))
    if (hints := sentence.take("hint")) and not is_frequency:
        concepts = [concept for hint in hints for concept in hint.value]
        return _meant_by(builder, hints[0], concepts, floating)
    if concept not in VAGUE and not (concept == "duration" and builder.says("growth")):
        return _meant_by(builder, degrees[0], PRICES if concept == "price" else [concept], floating)
    if concept in ("count", "popular") or builder.says("often"):
        return [Measure()]
    before = builder.plan.measures
    is_after_a_count = before and before[0].column is None and not before[0].over
    if (
        concept == "size"
        and is_after_a_count
        and not (builder.plan.groups or builder.groups or builder.plan.sides)
    ):
        return _main(builder, floating)
    if sentence.take("much"):
        return [] if before and before[0].column else _main(builder, floating)
    counted = [it for it in nouns if it is not builder.subject and _is_collective(it)]
    is_only_filtering = builder.continues and builder.filters and not builder.groups
    is_same_figure = builder.plan.sides and any(it.value == "thing" for it in builder.find("ref"))
    if counted and not (floating or is_only_filtering or (before and is_same_figure)):
        return [count_of(counted[0])]
    return [Measure()] if concept == "many" and builder.filters and not before else []


def _is_collective(noun: Token) -> bool:
    return "plural" in noun.traits or noun.text.lower() in ("headcount", "staff", "workforce")


def _find_counts(builder: Builder) -> list[Measure]:
    """ "How many" with no noun of its own: units if they were sold, or else as before, or rows."""
    units = builder.scene.catalog.concept("quantity")
    in_units = [Measure(aggregate="sum", column=units)] if units else []
    if any("quantity" in hint.value for hint in builder.sentence.take("hint")) and units:
        return in_units
    for before in builder.plan.measures[:1]:
        if [before] == in_units or (before.aggregate == "distinct" and not before.over):
            return [before]
    # "How many laptops were returned" may be orders or units, so both are given.
    is_goods = any({"product", "item"} & set(key(it.column)) for it in builder.filters)
    return [Measure(), *(in_units if is_goods and not builder.plan.measures else [])]


def _meant_by(
    builder: Builder, word: Token, concepts: Sequence[str], floating: list[Aggregate]
) -> list[Measure]:
    name = builder.scene.find_meant_column(word, concepts)
    is_much = builder.sentence.take("much")
    if name is None or (is_much and word.kind == "hint" and concepts[0] == "duration"):
        raise Unplaced(f"No column says what “{word.text}” would measure.", word)
    builder.scene.guesses.append(f"“{word.text}” is measured by {name}")
    column = word.into("num", name)
    asked: list[Aggregate | None] = [*floating] or [_unspoken_aggregate(builder, column)]
    return [measure_of(builder.scene, column, aggregate) for aggregate in asked]


def _main(builder: Builder, floating: list[Aggregate]) -> list[Measure]:
    catalog = builder.scene.catalog
    name = catalog.concept(*MAIN_MEASURES)
    if name is None:
        raise Unplaced("Say what to measure.")
    builder.scene.guesses.append(f"No measure was named, so {name} is used")
    return [
        Measure(aggregate=it, column=name) for it in floating or [catalog.usual_aggregate(name)]
    ]


def _fallback(builder: Builder, floating: list[Aggregate]) -> list[Measure]:
    """With nothing named, performance is in the main amount, and size is a number of rows."""
    catalog = builder.scene.catalog
    degrees = {it.value.partition(" ")[2] for it in builder.sentence.find("top more")}
    is_yes_or_no = builder.tokens[0].lead[:1] in [("is",), ("are",), ("was",), ("were",), ("did",)]
    is_scoped = builder.groups or (builder.filters and not is_yes_or_no)
    if not (is_scoped or builder.operation or builder.says("share top trend growth compare vs")):
        raise Unplaced("Say what to measure.")
    loose = [it for it in builder.find("cat") if it is not builder.subject]
    if not builder.says("count share top trend growth compare vs split") and not builder.operation:
        # What is asked for may be the very word that has not been read as a figure.
        for noun in loose:
            raise Unplaced(f"{noun.value} holds labels, not numbers; say what to measure.", noun)
        if not (builder.groups or floating):
            raise Unplaced("Say what to measure.")
    if builder.says("which who") and not builder.groups:
        raise Unplaced("Say which column to answer from.")
    is_performance = (
        builder.says("growth trend compare vs period") or builder.operation == "forecast"
    )
    has_kind_of_row = any(catalog.nouns & alike for alike in ROW_NOUNS)
    is_countable = degrees <= ({"size", "many", ""} if has_kind_of_row else {"many"})
    is_countable = is_countable or (degrees == {""} and builder.says("more"))
    has_main = catalog.concept(*MAIN_MEASURES) is not None
    if floating or not is_countable or (has_main and (degrees or is_performance)):
        return _main(builder, floating)
    return [Measure()]


def _with_another_aggregate(builder: Builder, floating: list[Aggregate]) -> list[Measure]:
    before = builder.plan.measures
    # "Together" pools the rows, and an average stays an average.
    words = [it.text.lower() for it in builder.find("agg")]
    is_pooling = all(
        POOLING.search(it) and (it != "in total" or builder.plan.groups) for it in words
    )
    if builder.scene.has("each") or (is_pooling and before[0].column):
        return before
    columns = [
        it.column for it in before if it.column and it.aggregate != "distinct" and not it.where
    ]
    if floating == ["sum"] and (not columns or before[0].over):
        # After a count, "what do they add up to" asks for their amount.
        is_of_rows = any(it.value != "thing" for it in builder.find("ref"))
        is_count = before[0].aggregate == "count" and not before[0].over
        return _main(builder, floating) if is_of_rows and is_count else before
    if not columns or (before[0].over and before[0].over.column):
        raise Unplaced(f"Say which column to take the {floating[0]} of.")
    measures = [Measure(aggregate=name, column=column) for column in columns for name in floating]
    return [*before, *measures] if builder.says("also") else measures


def _per(builder: Builder, measure: Measure) -> Measure:
    """ "Per order", "per customer", "a month"."""
    scene = builder.scene
    for token in builder.sentence.find("each"):
        over = token.value
        if isinstance(over, str):
            group = time_group(scene, token)
            over = Term(aggregate="distinct", column=group.column, grain=group.grain)
        if measure.over or measure.aggregate not in ("sum", "mean", "count", "distinct"):
            if over == Term():
                continue
            raise Unplaced(f"I cannot take this “{token.text}”.", token)
        if over == Term() and measure.column and measure.aggregate != "distinct":
            return measure.but(aggregate="mean")
        total = measure.but(aggregate="sum") if measure.aggregate == "mean" else measure
        name = (
            total.column
            if total.aggregate == "sum"
            else in_sentence(measure_label(total, scene.catalog.schema))
        )
        measure = total.but(
            over=over, label=f"Average {name} per {over.grain or over.column or 'row'}"
        )
    return measure


def _part_in_hand(builder: Builder, measures: list[Measure]) -> list[Filter]:
    """After "what share of spend is video", "and of revenue?" is still a share."""
    before, named = builder.plan.measures, builder.find("num")
    is_bare = named and not builder.says("ref also what much agg count measure which top")
    is_same_kind = (
        before and before[0].is_share and (before[0].column or builder.tokens[0].follows("of"))
    )
    return (
        before[0].where if is_bare and is_same_kind and all(it.adds_up for it in measures) else []
    )


def _share_of(builder: Builder, measure: Measure, part: list[Filter]) -> Measure:
    if measure.percent and measure.where and measure.over:
        measure = Measure(**dict(measure.over))
    if (
        measure.aggregate == "mean"
        and measure.column
        and builder.scene.catalog.schema[measure.column].additive
    ):
        measure = measure.but(aggregate="sum")
    if measure.over or measure.aggregate not in ("sum", "count", "distinct"):
        raise Unplaced("A share needs a total or a count.")
    whole = Term(aggregate=measure.aggregate, column=measure.column)
    return Measure(**dict(whole.but(where=part)), over=whole, percent=True)


def _place_thresholds(builder: Builder) -> None:
    for token in builder.sentence.take("having"):
        measure, test, value = token.value
        measures = builder.plan.measures if builder.is_measured or builder.continues else []
        same = [at for at, it in enumerate(measures) if it.but(label="") == measure.but(label="")]
        limit = Threshold(measure=same[0] if same else len(measures), test=test, value=value)
        builder.set(
            measures=measures if same else [*measures, measure],
            having=[*builder.plan.having, limit],
        )
        builder.is_measured = True
