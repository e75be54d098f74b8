"""Decides what a question measures."""

from itertools import pairwise

from tools.analysis.grammar.names import key
from tools.analysis.grammar.placing.builder import Builder
from tools.analysis.grammar.rules.groups import time_group
from tools.analysis.grammar.rules.measures import count_of, measure_of
from tools.analysis.grammar.tokens import Token, Unplaced
from tools.analysis.grammar.vocabulary import ROW_NOUNS
from tools.analysis.grammar.words import word_set
from tools.analysis.plan import Aggregate, Filter, Measure, Term, Threshold
from tools.analysis.wording import in_sentence, measure_label
from tools.tables.roles import MONEY_WORDS as AMOUNTS

MAIN_MEASURES = ("revenue", "amount", "spend")
MONEY_WORDS = AMOUNTS | word_set("bonus commission wage price")
FLOWS = ("revenue", "profit", "cost", "quantity", "spend", "amount")


def place_measures(builder: Builder, part: list[Filter]) -> None:
    sentence, plan = builder.sentence, builder.plan
    floating = [name for token in sentence.take("agg") for name in token.value.split(",")]
    measures = _named(builder, floating) or _implied(builder, floating, part)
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
    if part:
        measures = [_share_of(builder, measure, part) for measure in measures]
    if measures != plan.measures:
        builder.set(having=[], tally=False)
    builder.set(measures=[it for at, it in enumerate(measures) if it not in measures[:at]])
    _place_thresholds(builder)


def _named(builder: Builder, floating: list[Aggregate]) -> list[Measure]:
    tokens = builder.sentence.take("measure num")
    if any("unit" not in it.traits for it in tokens):
        tokens = [it for it in tokens if "unit" not in it.traits or it.kind == "measure"]
    tokens.sort(key=lambda token: "criterion" not in token.traits)
    measures: list[Measure] = []
    for token in tokens:
        if token.kind == "measure":
            measures.append(token.value)
        else:
            asked = [*floating] or [_unspoken_aggregate(builder, token)]
            measures += [measure_of(builder.scene, token, name) for name in asked]
    for first, second in pairwise(tokens):
        is_listed = (
            second.follows("and", ",", "with", "&", "to", "or")
            or builder.says("vs compare also")
            or first.start == second.start
        )
        if not (is_listed or first.value == second.value or "criterion" in first.traits):
            raise Unplaced(f"I cannot tell how “{second.text}” goes with “{first.text}”.", second)
    unused = [name for name in floating if name not in ("sum", "mean")]
    if unused and tokens and all(token.kind == "measure" for token in tokens):
        raise Unplaced(f"I cannot take the {unused[0]} of “{tokens[0].text}”.", tokens[0])
    units = builder.scene.catalog.concept("quantity")
    if units and [it.column for it in measures] == [units]:
        builder.sentence.take("count")
    if measures:
        builder.sentence.take("much")
        for hint in builder.sentence.take("hint"):
            is_alone = all("count" in token.traits for token in tokens) and hint.value in [
                ("age",),
                ("duration",),
            ]
            is_money = any(MONEY_WORDS.intersection(key(it.column or "")) for it in measures)
            if is_alone or ("spend" in hint.value and builder.says("much") and not is_money):
                raise Unplaced(f"I cannot place “{hint.text}”.", hint)
    return measures


def _unspoken_aggregate(builder: Builder, token: Token) -> Aggregate | None:
    catalog, name = builder.scene.catalog, token.value
    is_spent = any(
        hint.text.lower().startswith(("spen", "pay", "paid"))
        for hint in builder.sentence.find("hint")
    )
    if "payroll" in token.text.lower() or (
        builder.says("much") and is_spent and catalog.schema[name].additive
    ):
        return "sum"
    if not (builder.continues and builder.plan.measures):
        return None
    before = builder.plan.measures[0]
    if (
        before.over
        or before.column is None
        or before.aggregate in ("sum", "count", "distinct", "percentile")
    ):
        return None
    was_usual = catalog.usual_aggregate(before.column) == before.aggregate
    return None if was_usual and name in [catalog.concept(it) for it in FLOWS] else before.aggregate


def _implied(builder: Builder, floating: list[Aggregate], part: list[Filter]) -> list[Measure]:
    """The measure that a verb, a superlative or a bare noun stands for."""
    scene, sentence = builder.scene, builder.sentence
    hints, counts = sentence.take("hint"), sentence.take("count")
    before = builder.plan.measures
    if (
        counts
        and before
        and (
            before[0].aggregate == "distinct"
            or (before[0].column and before[0].column == scene.catalog.concept("quantity"))
        )
        and not before[0].over
        and not before[0].where
    ):
        return before[:1]
    if counts:
        sells = any("quantity" in hint.value for hint in hints)
        units = scene.catalog.concept("quantity") if sells else None
        return [Measure(aggregate="sum", column=units) if units else Measure()]
    nouns = sentence.find("entity")
    if nouns and (part or builder.says("share often")):
        return [count_of(nouns[0], None)]
    degree = next((it for it in sentence.find("top more") if " " in it.value), None)
    concept = degree.value.split()[1] if degree else ""
    if builder.says("growth") and concept == "duration":
        concept = ""
    word = hints[0] if hints else degree
    concepts = (
        hints[0].value
        if hints
        else (concept,) * (concept not in ("", "good", "size", "many", "count", "popular", "date"))
    )
    if word and concepts:
        if (name := scene.meant(word, _for_whom(builder, concepts))) is None:
            raise Unplaced(f"No column says what “{word.text}” would measure.", word)
        scene.guesses.append(f"“{word.text}” is measured by {name}")
        is_total = (
            builder.says("much")
            and word.text.lower().startswith("spen")
            and scene.catalog.schema[name].additive
        )
        sentence.take("much")
        asked: list[Aggregate | None] = [*floating] or ["sum" if is_total else None]
        return [measure_of(scene, word.into("num", name), it) for it in asked]
    counted = [
        it
        for it in nouns
        if it is not builder.subject
        and ("plural" in it.traits or it.text.lower() in ("headcount", "staff", "workforce"))
    ]
    if concept in ("count", "popular") or builder.says("often"):
        return [Measure()]
    if (
        counted
        and not floating
        and not builder.says("much")
        and not (builder.continues and builder.filters and not scene.has("group"))
    ):
        return [count_of(counted[0])]
    if concept == "many" and builder.filters and degree and not builder.continues:
        return [Measure()]
    if sentence.take("much") and not (
        builder.continues and builder.plan.measures and builder.plan.measures[0].column
    ):
        return _main(builder, floating)
    return []


def _for_whom(builder: Builder, concepts: tuple[str, ...]) -> tuple[str, ...]:
    """What a customer spends is revenue."""
    named = [it.value for it in builder.sentence.find("cat")] + [
        it.column for it in builder.filters
    ]
    named += [it.value.column for it in builder.sentence.find("group")]
    is_customer = any({"customer", "client", "segment"} & set(key(name)) for name in named)
    return ("revenue", *concepts) if is_customer and "spend" in concepts else concepts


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
    if builder.scene.has("each"):
        return before
    columns = [
        it.column for it in before if it.column and it.aggregate != "distinct" and not it.where
    ]
    if floating == ["sum"] and (not columns or before[0].over):
        return before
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
