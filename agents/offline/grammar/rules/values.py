"""Rules that turn values and flags into filters."""

from dataclasses import replace

from agents.offline.grammar.catalog import Options
from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token, Unplaced
from tools.analysis.plan import Filter
from tools.analysis.wording import join_items

RULES = Rules()
on = RULES.on
ASKING = ("by", "per", "which", "what", "top", "count", "number", "distinct")
MOST_SWAPS = 4


def _narrow_to_column(value: Token, column: str, *others: Token) -> Token:
    return value.into("value", {column: value.value[column]}, *others)


@on("value operator value")
def north_plus_south(scene: Scene, first: Token, plus: Token, second: Token) -> Rewrite:
    return [first, replace(second, lead=("and",))] if plus.value == "+" else None


@on("value value")
def list_of_values(scene: Scene, first: Token, second: Token) -> Rewrite:
    shared: Options = {
        it: first.value[it] + second.value[it] for it in first.value if it in second.value
    }
    if (
        not shared
        or scene.has("ratio")
        or "negated" in first.traits | second.traits
        or "part" in first.traits | second.traits
    ):
        return None
    if not second.follows("and", "or", ",", "&", "with", "to") and (second.lead or len(shared) > 1):
        return None
    merged = first.into("value", shared, second, trait="several")
    is_apart = second.follows("and") and second.follows("for", "in", "of", "among", "from", "on")
    return merged.into(
        "value", shared, trait="either" if second.follows("or") else "apart" * is_apart
    )


@on("cat|entity value")
def column_then_value(scene: Scene, column: Token, value: Token) -> Rewrite:
    if column.value not in value.value:
        return None
    if column.follows("all") and value.follows("but"):
        return [column.into("not", ""), _narrow_to_column(value, column.value)]
    if scene.before(column).text.lower().endswith("every") and value.follows("but"):
        return [column, value.into("value", value.value, trait="negated")]
    if scene.before(column).kind in ASKING:
        return [column, _narrow_to_column(value, column.value)]
    return _narrow_to_column(value, column.value, column)


@on("value cat|entity")
def value_then_column(scene: Scene, value: Token, column: Token) -> Rewrite:
    is_named = column.value in value.value and not column.follows("and", ",", "?")
    return _narrow_to_column(value, column.value, column) if is_named else None


@on("cat|entity not value")
def column_is_not_value(scene: Scene, column: Token, word: Token, value: Token) -> Rewrite:
    is_named = column.value in value.value and scene.before(column).kind not in ASKING
    if not is_named or word.text.lower() not in ("not", "n't", "!="):
        return None
    return [word, _narrow_to_column(value, column.value, column)]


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
        raise Unplaced(f"“{value.text}” is a value of {join_items(names)}.", value, swaps)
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
