"""Rules for the share of rows that pass a filter, and the ratio of two such counts."""

from dataclasses import replace

from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token
from tools.analysis.plan import Measure, Term
from tools.strings import capitalise_first

RULES = Rules()
on = RULES.on


@on("num|filter rate|share")
def return_rate(scene: Scene, subject: Token, rate: Token) -> Rewrite:
    if rate.lead or (
        rate.kind == "share"
        and (scene.after(rate).follows("of") or rate.text.lower() in ("share", "mix"))
    ):
        return None
    if subject.kind == "num":
        return None if scene.catalog.schema[subject.value].additive else subject
    label = capitalise_first(f"{subject.text} {rate.text}")
    return subject.into(
        "measure", Measure(where=[subject.value], over=Term(), percent=True, label=label), rate
    )


@on("filter entity cmp|operator agg entity")
@on("filter entity cmp|operator entity")
def returned_orders_over_all_orders(scene: Scene, part: Token, *others: Token) -> Rewrite:
    is_whole = others[-1].follows("all") or others[-2].value == "sum"
    if not is_whole or not (others[1].value == "/" or others[1].text.lower() == "over"):
        return None
    return part.into("measure", Measure(where=[part.value], over=Term(), percent=True), *others)


@on("filter filter ratio")
def male_to_female_ratio(scene: Scene, top: Token, bottom: Token, word: Token) -> Rewrite:
    return [word, top, bottom] if bottom.follows("to") else None


@on("ratio filter entity filter")
@on("ratio filter filter")
def ratio_of_two_parts(scene: Scene, word: Token, *parts: Token) -> Rewrite:
    top, bottom = parts[0], parts[-1]
    if not bottom.follows("to") or scene.has("num hint"):
        return None
    measure = Measure(where=[top.value], over=Term(where=[bottom.value]))
    return word.into("measure", measure, *parts)


@on("rate filter")
def rate_of_returns(scene: Scene, rate: Token, subject: Token) -> Rewrite:
    return return_rate(scene, replace(subject, lead=()), replace(rate, lead=()))
