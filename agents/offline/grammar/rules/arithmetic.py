"""Rules that do arithmetic on columns."""

from agents.offline.grammar.names import key
from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token
from tools.analysis.plan import Measure, Term
from tools.strings import capitalise_first

RULES = Rules()
on = RULES.on


@on("compare between num|date num|date")
def difference_of_columns(
    scene: Scene, gap: Token, between: Token, left: Token, right: Token
) -> Rewrite:
    if gap.value != "gap" or left.kind != right.kind:
        return None
    sides = (right.value, left.value) if left.kind == "date" else (left.value, right.value)
    return gap.into("num", scene.catalog.derive(sides[0], "-", sides[1]), between, left, right)


@on("grain|hint between date date")
def days_between(scene: Scene, unit: Token, between: Token, first: Token, last: Token) -> Rewrite:
    if unit.value not in ("day", ("duration",)):
        return None
    name = scene.catalog.derive(
        last.value, "-", first.value, f"Days from {first.value} to {last.value}"
    )
    return unit.into("num", name, between, first, last)


def _arithmetic(scene: Scene, left: Token, operator: Token, right: Token) -> Token:
    return left.into(
        "num", scene.catalog.derive(left.value, operator.value, right.value), operator, right
    )


@on("open num|number operator num|number close")
def brackets(
    scene: Scene, opening: Token, left: Token, operator: Token, right: Token, closing: Token
) -> Rewrite:
    if operator.value == "/" or left.kind == right.kind == "number":
        return None
    return _arithmetic(scene, left, operator, right).joining(opening, closing)


@on("num operator num|number")
def product(scene: Scene, left: Token, operator: Token, right: Token) -> Rewrite:
    is_scaling = operator.value == "/" and right.kind == "number" and right.value
    return (
        _arithmetic(scene, left, operator, right) if operator.value == "*" or is_scaling else None
    )


@on("num more num")
def revenue_less_cost(scene: Scene, left: Token, word: Token, right: Token) -> Rewrite:
    is_minus = word.text.lower() == "less" and not (word.lead or scene.has("vs"))
    return [left, word.into("operator", "-"), right] if is_minus else None


@on("agg num operator agg num")
def total_minus_total(scene: Scene, *tokens: Token) -> Rewrite:
    """With no blanks, that is the total of the differences."""
    total, left, operator, other, right = tokens
    has_blanks = any(scene.catalog.schema[it.value].missing for it in (left, right))
    is_sum = total.value == other.value == "sum" and operator.value in "+-"
    return [total, left, operator, right] if is_sum and not has_blanks else None


@on("num|date operator num|number|date")
def sum_or_difference(scene: Scene, left: Token, operator: Token, right: Token) -> Rewrite:
    is_divided = scene.after(right).kind == "operator" and scene.after(right).value == "/"
    if operator.value not in "+-" or (is_divided and scene.after(right).text == "/"):
        return None
    return _arithmetic(scene, left, operator, right)


def total_of(scene: Scene, token: Token) -> Term:
    if token.kind == "num":
        return Term(aggregate="sum", column=token.value)
    return Term(aggregate="distinct", column=token.value) if token.kind == "cat" else Term()


def ratio(scene: Scene, top: Token, bottom: Token, *others: Token, percent: bool = False) -> Token:
    measure = Measure(**dict(total_of(scene, top)), over=total_of(scene, bottom), percent=percent)
    if all(token.kind == "num" for token in (top, bottom)):
        measure = measure.but(
            label=capitalise_first(
                f"{top.value} {'as a share of' if percent else 'per'} {bottom.value}"
            )
        )
    return top.into("measure", measure, bottom, *others)


@on("num operator|per num|entity|cat")
def quotient(scene: Scene, top: Token, operator: Token, bottom: Token) -> Rewrite:
    if operator.kind == "per":
        is_unit_price = scene.catalog.usual_aggregate(top.value) == "mean"
        if bottom.kind != "num" or not scene.catalog.schema[bottom.value].additive:
            return None
        if is_unit_price:
            return top.joining(operator, bottom) if "unit" in key(bottom.text) else None
    return ratio(scene, top, bottom, operator) if operator.value in ("/", "") else None


@on("num per number num")
def per_thousand(scene: Scene, top: Token, per: Token, size: Token, unit: Token) -> Rewrite:
    if (
        size.value <= 0
        or unit.lead
        or not all(scene.catalog.schema[it.value].additive for it in (top, unit))
    ):
        return None
    bottom = unit.into("num", scene.catalog.derive(unit.value, "*", 1 / size.value))
    found = ratio(scene, top, bottom, per, size)
    label = f"{top.value} per {size.text} {unit.value}"
    return found.into("measure", found.value.but(label=label))


@on("num cmp agg num")
@on("num cmp num")
def a_ratio_spelt_out(scene: Scene, top: Token, over: Token, *below: Token) -> Rewrite:
    """ "Over" divides where it restates a ratio. Anywhere else it compares."""
    ratios = [it.value for it in scene.sentence.find("measure") if it.value.over]
    is_restated = (top.value, below[-1].value) in [(it.column, it.over.column) for it in ratios]
    is_gloss = any(
        it.follows("as", "using", "e", "ie") or it.kind == "open" for it in scene.sentence.tokens
    )
    if over.text.lower() != "over" or not (is_restated and is_gloss):
        return None
    return [top, over.into("operator", "/"), *below]


@on("ratio num num")
def ratio_of(scene: Scene, word: Token, top: Token, bottom: Token) -> Rewrite:
    return ratio(scene, top, bottom, word)


@on("num num ratio")
def cost_to_revenue_ratio(scene: Scene, top: Token, bottom: Token, word: Token) -> Rewrite:
    return ratio(scene, top, bottom, word)


@on("agg num share agg num")
def total_as_a_share_of_a_total(scene: Scene, *tokens: Token) -> Rewrite:
    total, top, word, other, bottom = tokens
    return [top, word, bottom] if total.value == other.value == "sum" else None


@on("num share agg num")
def as_a_share_of_a_total(
    scene: Scene, top: Token, word: Token, total: Token, bottom: Token
) -> Rewrite:
    return [top, word, bottom] if total.value == "sum" else None


@on("num share num")
def cost_as_a_share_of_revenue(scene: Scene, top: Token, word: Token, bottom: Token) -> Rewrite:
    return ratio(scene, top, bottom, word, percent=True) if word.follows("as") else None


@on("share num")
def the_last_total_as_a_share(scene: Scene, word: Token, bottom: Token) -> Rewrite:
    """After "profit by region", "as a share of revenue" divides the one by the other."""
    before = scene.previous.measures if scene.previous else []
    is_alone = len(scene.sentence.find("num")) == 1 and not scene.has("value flag")
    if not (is_alone and word.follows("as") and len(before) == 1 and before[0].adds_up):
        return None
    if before[0].column in (None, bottom.value):
        return None
    measure = ratio(scene, word.into("num", before[0].column), bottom, percent=True)
    return [word.into("again", ""), measure]
