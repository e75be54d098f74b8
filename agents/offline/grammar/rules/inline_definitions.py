"""Rules for a word that the question itself explains: "markup (profit / cost)"."""

from dataclasses import replace
from itertools import takewhile

from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token

RULES = Rules()
on = RULES.on


@on("unknown|num open|num")
def a_figure_and_its_formula(scene: Scene, name: Token, bracket: Token) -> Rewrite:
    tokens = scene.sentence.tokens
    inside = [bracket]
    if bracket.kind == "open":
        inside += takewhile(lambda it: it.kind != "close", tokens[tokens.index(bracket) + 1 :])
    is_formula = any(it.kind in ("operator", "measure") or it.text[:2] == "( " for it in inside)
    is_alone = all(it is name or it in inside for it in scene.sentence.find("num measure"))
    is_name = name.kind == "unknown" or "near" in name.traits
    if not (bracket.text[0] == "(" and is_formula and is_alone and is_name):
        return None
    return None if name.follows("for", "in", "from") else replace(bracket, lead=name.lead)
