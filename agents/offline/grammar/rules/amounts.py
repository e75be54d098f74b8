"""Rules that turn comparisons with a number or a column into filters."""

from dataclasses import replace

from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token
from tools.analysis.plan import AVERAGE, Filter
from tools.evidence import Cell

RULES = Rules()
on = RULES.on
MONEY = ("revenue", "amount", "salary", "spend", "total", "price")


@on("more vs number|agg")
def more_than(scene: Scene, more: Token, than: Token, number: Token) -> Rewrite:
    order, _, concept = more.value.partition(" ")
    if concept == "good":
        return None
    test = more.into("cmp", ">" if order == "descending" else "<", than)
    is_said = scene.before(more).kind == "num" or scene.after(number).kind == "num"
    name = None if is_said or concept in ("", "size") else scene.find_meant_column(more, [concept])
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


@on("more num vs num")
def less_revenue_than_cost(scene: Scene, more: Token, left: Token, *others: Token) -> Rewrite:
    is_counted = scene.has("count share")
    return more_than_another_column(scene, left, more, *others) if is_counted else None


@on("sign num")
@on("num sign")
def negative_profit(scene: Scene, first: Token, second: Token) -> Rewrite:
    """A "positive rating" is not one above 0, so the column must reach below it."""
    sign, column = (first, second) if first.kind == "sign" else (second, first)
    least = scene.catalog.schema[column.value].minimum
    if (isinstance(least, int | float) and least >= 0) or scene.before(first).kind == "agg":
        return None
    return [
        replace(column, lead=first.lead),
        replace(sign.into("test", (sign.value, [0])), lead=()),
    ]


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


def make_filter(scene: Scene, name: str, test: Token) -> Filter:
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
    return column.into("filter", make_filter(scene, column.value, test), test, trait="amount")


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
        "filter",
        make_filter(scene, column.value, test),
        test,
        trait="amount" * (column.kind == "num"),
    )
    if "rows" in column.traits:
        return [column.into("entity", None, trait="plural"), replace(kept, lead=())]
    return kept


@on("filter num")
def over_a_week_to_deliver(scene: Scene, kept: Token, verb: Token) -> Rewrite:
    return kept if verb.lead == ("to",) and verb.value == kept.value.column else None


@on("filter test")
def over_this_and_under_that(scene: Scene, first: Token, test: Token) -> Rewrite:
    if "amount" not in first.traits or not test.follows("and", "but"):
        return None
    return [
        first,
        test.into("filter", make_filter(scene, first.value.column, test), trait="amount"),
    ]


@on("test operator")
def more_than_five_times(scene: Scene, test: Token, times: Token) -> Rewrite:
    return [test, times.into("entity", None)] if times.text.lower() == "times" else None


@on("test")
def over_five_hundred(scene: Scene, test: Token) -> Rewrite:
    """With no column named, it is the one that the verb or the sum of money implies."""
    before, after = scene.before(test), scene.after(test)
    if (after.kind in ("entity", "cat", "grain") and not after.lead) or before.kind == "measure":
        return None
    hints = [it for it in scene.sentence.find("hint") if it.start < test.start][-1:]
    name = None if hints else _last_tested(scene, before)
    name = name or scene.find_meant_column(
        test, hints[0].value if hints else _unnamed_concepts(before, test)
    )
    if name is None:
        return None
    scene.guesses.append(f"“{test.text}” is applied to {name}")
    for hint in hints:
        scene.sentence.swap(hint, hint.into("verb", None))
    return test.into("filter", make_filter(scene, name, test), trait="amount")


def _last_tested(scene: Scene, before: Token) -> str | None:
    """After "staff under 30", "and over 55?" is about the same column."""
    if scene.previous is None or before.kind not in ("", "again", "ref", "count", "only"):
        return None
    names = {it.column for it in scene.previous.conditions if it.column in scene.catalog.stored}
    numbers = [name for name in names if scene.catalog.kind(name) == "num"]
    return numbers[0] if len(numbers) == 1 else None


def _unnamed_concepts(before: Token, test: Token) -> tuple[str, ...]:
    if "money" in test.traits:
        return MONEY
    if before.kind not in ("entity", "cat", "filter", "period") or "percent" in test.traits:
        return ()
    smallest = min(0 if it == AVERAGE else it for it in test.value[1])
    return MONEY if smallest >= 100 else ("age",) if smallest >= 10 else ()


@on("verb")
def spent_verb(scene: Scene, verb: Token) -> Rewrite:
    return []


@on("num|hint cmp num")
def one_column_over_another(scene: Scene, left: Token, test: Token, right: Token) -> Rewrite:
    name = left.value if left.kind == "num" else scene.find_meant_column(left, left.value)
    if name in (None, right.value):
        return None
    gap = scene.catalog.derive(name, "-", right.value)
    return left.into(
        "filter", Filter(column=gap, test=test.value, values=[0]), test, right, trait="amount"
    )


@on("cmp num")
def over_budget(scene: Scene, test: Token, right: Token) -> Rewrite:
    is_budget = right.value in scene.catalog.candidates("budget")
    name = scene.find_meant_column(
        test, ("actual", "spend") if is_budget else ("stock",) * ("reorder" in right.value.lower())
    )
    if name in (None, right.value):
        return None
    gap = scene.catalog.derive(name, "-", right.value)
    return test.into(
        "filter", Filter(column=gap, test=test.value, values=[0]), right, trait="amount"
    )


@on("much filter")
def how_much_over_budget(scene: Scene, much: Token, kept: Token) -> Rewrite:
    test: Filter = kept.value
    is_gap = test.column not in scene.catalog.stored and test.values == [0] and test.test == ">"
    return [much, kept.into("num", test.column)] if is_gap else None
