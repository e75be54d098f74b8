"""Rules that turn values, flags and comparisons into filters."""

from dataclasses import replace

from tools.analysis.grammar.catalog import Options
from tools.analysis.grammar.rules import Rewrite, Rules, Scene
from tools.analysis.grammar.tokens import Token, Unplaced
from tools.analysis.plan import AVERAGE, Filter
from tools.analysis.wording import listed
from tools.evidence import Cell

RULES = Rules()
on = RULES.on
ASKING = ("by", "per", "which", "what", "top", "count", "number", "distinct")
MONEY = ("revenue", "amount", "salary", "spend", "total", "price")
MOST_SWAPS = 4


def _narrowed(value: Token, column: str, *others: Token) -> Token:
    return value.into("value", {column: value.value[column]}, *others)


@on("value value")
def list_of_values(scene: Scene, first: Token, second: Token) -> Rewrite:
    shared: Options = {
        it: first.value[it] + second.value[it] for it in first.value if it in second.value
    }
    if (
        not shared
        or "negated" in first.traits | second.traits
        or "part" in first.traits | second.traits
    ):
        return None
    if not second.follows("and", "or", ",", "&", "with", "to") and (second.lead or len(shared) > 1):
        return None
    merged = first.into("value", shared, second, trait="several")
    return merged.into("value", shared, trait="either" * second.follows("or"))


@on("cat|entity value")
def column_then_value(scene: Scene, column: Token, value: Token) -> Rewrite:
    if column.value not in value.value:
        return None
    if scene.before(column).kind in ASKING:
        return [column, _narrowed(value, column.value)]
    return _narrowed(value, column.value, column)


@on("value cat|entity")
def value_then_column(scene: Scene, value: Token, column: Token) -> Rewrite:
    is_named = column.value in value.value and not column.follows("and", ",", "?")
    return _narrowed(value, column.value, column) if is_named else None


@on("cat|entity not value")
def column_is_not_value(scene: Scene, column: Token, word: Token, value: Token) -> Rewrite:
    is_named = column.value in value.value and scene.before(column).kind not in ASKING
    if not is_named or word.text.lower() not in ("not", "n't", "!="):
        return None
    return [word, _narrowed(value, column.value, column)]


@on("cat|entity contains value|unknown")
def text_contains(scene: Scene, column: Token, word: Token, text: Token) -> Rewrite:
    if column.value is None:
        return None
    return column.into(
        "filter", Filter(column=column.value, test="contains", values=[text.text]), word, text
    )


@on("value")
def value_as_filter(scene: Scene, value: Token) -> Rewrite:
    options: Options = value.value
    named = [it.value for it in scene.sentence.find("cat entity")]
    others = [it for it in scene.sentence.find("value") if it is not value and len(it.value) == 1]
    named += [name for it in others for name in it.value] if scene.has("vs compare more") else []
    recent = scene.previous.named_columns() if scene.previous else []
    names = list(options)
    for known in (named, recent):
        names = [name for name in names if name in known] or names
    if names[1:]:
        swaps = [f"{name} {value.text}" for name in names]
        raise Unplaced(f"“{value.text}” is a value of {listed(names)}.", value, swaps)
    values = list(dict.fromkeys(options[names[0]]))
    if "part" in value.traits and values[1:] and "plural" not in value.traits:
        swaps = [str(it) for it in values[:MOST_SWAPS]]
        raise Unplaced(f"“{value.text}” is part of more than one {names[0]}.", value, swaps)
    return value.into(
        "filter", Filter(column=names[0], values=values, negate="negated" in value.traits)
    )


@on("flag")
def flag_as_filter(scene: Scene, flag: Token) -> Rewrite:
    before, after = scene.before(flag), scene.after(flag)
    is_group = before.kind in ("by", "per") or flag.follows("whether")
    if is_group or any(op.value.startswith("correlation") for op in scene.sentence.find("op")):
        return flag.into("cat", flag.value)
    truth = scene.catalog.truth(flag.value)
    assert truth
    says_no = after.kind == "not" and after.follows("is", "=") and after.text.lower() == "no"
    if says_no:
        scene.sentence.tokens.remove(after)
    return flag.into("filter", truth.but(negate=says_no or "negated" in flag.traits), trait="flag")


@on("weekday")
def day_of_the_week(scene: Scene, day: Token) -> Rewrite:
    return day.into(
        "filter", Filter(column=scene.catalog.dates()[0], part="weekday", values=day.value)
    )


@on("filter filter")
def list_of_filters(scene: Scene, first: Token, second: Token) -> Rewrite:
    one, other = first.value, second.value
    if one.but(values=[]) != other.but(values=[]) or not second.follows("and", "or", ","):
        return None
    return first.into("filter", one.but(values=one.values + other.values), second, trait="several")


@on("more vs number|agg")
def more_than(scene: Scene, more: Token, than: Token, number: Token) -> Rewrite:
    order, _, concept = more.value.partition(" ")
    if concept == "good":
        return None
    test = more.into("cmp", ">" if order == "descending" else "<", than)
    is_said = scene.before(more).kind == "num" or scene.after(number).kind == "num"
    name = None if is_said or concept in ("", "size") else scene.meant(more, [concept])
    if concept not in ("", "size") and not (is_said or name):
        return None
    return [more.into("num", name, trait="near"), test, number] if name else [test, number]


@on("num|hint more vs num")
def more_than_another_column(
    scene: Scene, left: Token, more: Token, than: Token, right: Token
) -> Rewrite:
    if " " in more.value:
        return None
    return [left, more.into("cmp", ">" if more.value == "descending" else "<", than), right]


@on("cmp number")
def comparison(scene: Scene, test: Token, number: Token) -> Rewrite:
    return number.into("test", (test.value, [number.value]), test)


@on("number orso")
def number_or_more(scene: Scene, number: Token, test: Token) -> Rewrite:
    return number.into("test", (test.value, [number.value]), test)


@on("number num|entity orso")
def days_or_more(scene: Scene, number: Token, noun: Token, test: Token) -> Rewrite:
    return [number.into("test", (test.value, [number.value])), noun.joining(test)]


@on("between number number")
def between_numbers(scene: Scene, between: Token, low: Token, high: Token) -> Rewrite:
    return high.into("test", ("between", sorted([low.value, high.value])), between, low)


@on("number number")
def range_or_list(scene: Scene, low: Token, high: Token) -> Rewrite:
    if high.follows("to", "-", "through"):
        return high.into("test", ("between", sorted([low.value, high.value])), low)
    return high.into("test", ("is", [low.value, high.value]), low) if high.follows("or") else None


@on("cmp agg")
def above_average(scene: Scene, test: Token, average: Token) -> Rewrite:
    return test.into("test", (test.value, [AVERAGE]), average) if average.value == "mean" else None


@on("num|cat number")
def rating_of_five(scene: Scene, column: Token, number: Token) -> Rewrite:
    is_tied = set(number.lead) <= {"of", "is", "was", "=", "a", "at", "as", "were", ":"}
    return [column, number.into("test", ("is", [number.value]))] if is_tied else None


@on("number num")
def five_stars(scene: Scene, number: Token, column: Token) -> Rewrite:
    is_count = scene.before(number).kind in ("top", "which", "what") or "rows" in column.traits
    return None if is_count else [number.into("test", ("is", [number.value])), column]


def tested(scene: Scene, name: str, test: Token) -> Filter:
    column = scene.catalog.schema[name]
    kind, values = test.value
    top = column.maximum if isinstance(column.maximum, int | float) else 0
    is_fraction = column.format.percent or 0 < top <= 1
    if is_fraction and ("percent" in test.traits or column.format.percent):
        values = [
            it / 100 if it != AVERAGE and ("percent" in test.traits or it > top) else it
            for it in values
        ]
    typed: list[Cell] = [str(it) for it in values] if column.type == "text" else values
    return Filter(column=name, test=kind, values=typed)


@on("test num")
def over_five_units(scene: Scene, test: Token, column: Token) -> Rewrite:
    before = scene.before(test)
    is_taken = before.kind == "num" and before.value != column.value and bool(column.lead)
    if is_taken or not set(column.lead) <= {"in", "of", "-", "on"}:
        return None
    if before.kind == "num" and before.value == column.value and not test.follows("with", "where"):
        return test.joining(column)
    return column.into("filter", tested(scene, column.value, test), test, trait="amount")


@on("num not test")
def not_over(scene: Scene, column: Token, word: Token, test: Token) -> Rewrite:
    return [replace(word, lead=column.lead), column, test]


@on("num|cat test")
def column_passes(scene: Scene, column: Token, test: Token) -> Rewrite:
    is_counted = scene.after(test).kind in ("entity", "cat") and not scene.after(test).lead
    is_number = scene.catalog.schema[column.value].type == "number"
    if is_counted or not (is_number or (test.value[0] == "is" and not test.lead)):
        return None
    kept = column.into(
        "filter", tested(scene, column.value, test), test, trait="amount" * (column.kind == "num")
    )
    if "rows" in column.traits:
        return [column.into("entity", None, trait="plural"), replace(kept, lead=())]
    return kept


@on("filter test")
def over_this_and_under_that(scene: Scene, first: Token, test: Token) -> Rewrite:
    if "amount" not in first.traits or not test.follows("and", "but"):
        return None
    return [first, test.into("filter", tested(scene, first.value.column, test), trait="amount")]


@on("test")
def over_five_hundred(scene: Scene, test: Token) -> Rewrite:
    """With no column named, it is the one that the verb or the sum of money implies."""
    before, after = scene.before(test), scene.after(test)
    if (after.kind in ("entity", "cat") and not after.lead) or before.kind == "measure":
        return None
    hints = [it for it in scene.sentence.find("hint") if it.start < test.start]
    concepts = hints[-1].value if hints else ()
    smallest = min(it if it != AVERAGE else 0 for it in test.value[1])
    if (
        not concepts
        and before.kind in ("entity", "cat")
        and smallest < 100
        and not test.traits & {"money", "percent"}
    ):
        concepts = ("age",)
    elif not concepts and "percent" not in test.traits:
        concepts = MONEY if before.kind in ("entity", "cat") or "money" in test.traits else ()
    name = scene.meant(test, concepts)
    if name is None:
        return None
    scene.guesses.append(f"“{test.text}” is applied to {name}")
    kept = test.into("filter", tested(scene, name, test), trait="amount")
    if hints:
        scene.sentence.tokens[scene.sentence.tokens.index(hints[-1])] = hints[-1].into("verb", None)
    return kept


@on("verb")
def spent_verb(scene: Scene, verb: Token) -> Rewrite:
    return []


@on("num|hint cmp num")
def one_column_over_another(scene: Scene, left: Token, test: Token, right: Token) -> Rewrite:
    name = left.value if left.kind == "num" else scene.meant(left, left.value)
    if name in (None, right.value):
        return None
    gap = scene.catalog.derive(name, "-", right.value)
    return left.into(
        "filter", Filter(column=gap, test=test.value, values=[0]), test, right, trait="amount"
    )


@on("cmp num")
def over_budget(scene: Scene, test: Token, right: Token) -> Rewrite:
    is_budget = right.value in scene.catalog.candidates("budget")
    name = scene.meant(
        test, ("actual", "spend") if is_budget else ("stock",) * ("reorder" in right.value.lower())
    )
    if name in (None, right.value):
        return None
    gap = scene.catalog.derive(name, "-", right.value)
    return test.into(
        "filter", Filter(column=gap, test=test.value, values=[0]), right, trait="amount"
    )


@on("cmp filter")
def under_a_category(scene: Scene, word: Token, kept: Token) -> Rewrite:
    return kept if word.text.lower() in ("under", "within") and kept.value.test == "is" else None


@on("missing|not num|cat|date|entity")
def with_no_value(scene: Scene, word: Token, column: Token) -> Rewrite:
    """ "No discount" is a discount of 0 or none at all; "missing" is only the second."""
    is_survey = word.kind == "missing" and (word.text.lower().endswith("s") or column.follows("in"))
    if (
        column.value is None
        or is_survey
        or (
            word.kind == "not"
            and word.value != "none"
            and not column.follows("have", "get", "has", "a")
        )
    ):
        return None
    stored = scene.catalog.schema[column.value]
    if word.kind == "not" and stored.minimum == 0 and not stored.missing:
        return word.into("filter", Filter(column=column.value, values=[0]), column)
    if word.kind == "not" and stored.minimum == 0:
        swaps = [f"{column.value} = 0", f"missing {column.value}"]
        raise Unplaced(f"{column.value} can be 0 or blank.", word.joining(column), swaps)
    return word.into("filter", Filter(column=column.value, test="missing"), column)


@on("num|cat|date missing")
def column_is_missing(scene: Scene, column: Token, word: Token) -> Rewrite:
    is_said = word.follows("is", "are", "was", "were") and not word.text.lower().endswith("s")
    return (
        column.into("filter", Filter(column=column.value, test="missing"), word)
        if is_said
        else None
    )


@on("num")
def with_a_discount(scene: Scene, column: Token) -> Rewrite:
    after, stored = scene.after(column), scene.catalog.schema[column.value]
    is_participle = column.text.lower().endswith("ed") and "near" in column.traits
    is_adjective = is_participle and (
        (after.kind == "entity" and not after.lead) or column.follows("were", "are", "was")
    )
    is_had = column.follows("a", "an", "any") and column.follows(
        "with", "had", "have", "has", "got", "get"
    )
    if not (is_adjective or is_had) or not (stored.minimum == 0 or stored.missing):
        return None
    if stored.minimum == 0:
        return column.into("filter", Filter(column=column.value, test=">", values=[0]))
    return column.into("filter", Filter(column=column.value, test="missing", negate=True))


@on("filter vs not|rest")
def smokers_against_not(scene: Scene, kept: Token, versus: Token, word: Token) -> Rewrite:
    if word.kind == "not" and scene.after(word).kind == "filter":
        return None
    return [kept, versus, word.into("filter", kept.value.but(negate=not kept.value.negate))]


@on("not entity|hint|agg filter")
def not_of_a_later_filter(scene: Scene, word: Token, between: Token, kept: Token) -> Rewrite:
    return [between, word, kept]


@on("not|remove filter")
def negation(scene: Scene, word: Token, kept: Token) -> Rewrite:
    """ "Remove North" takes away the filter on North if there is one, and North if there is not."""
    active = scene.previous.filters if scene.previous else []
    if word.kind == "remove" and (
        scene.has("part")
        or any(
            it.column == kept.value.column
            and not it.negate
            and set(it.values) == set(kept.value.values)
            for it in active
        )
        or scene.after(kept).text.lower() == "filter"
    ):
        return None
    return kept.into("filter", kept.value.but(negate=not kept.value.negate), word)


@on("not period")
def outside_a_period(scene: Scene, word: Token, period: Token) -> Rewrite:
    return period.into("period", period.value, word, trait="negated")


@on("not|remove op")
def without_outliers(scene: Scene, word: Token, outliers: Token) -> Rewrite:
    return word.into("inliers", None, outliers) if outliers.value == "outliers" else None
