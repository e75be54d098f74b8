"""From the words of a question to a plan over one table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from agents.offline.grammar.catalog import Catalog
from agents.offline.grammar.courtesy import blank_courtesies
from agents.offline.grammar.dates import Calendar
from agents.offline.grammar.lexer import Lexer
from agents.offline.grammar.names import Words, key
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.carrying import fresh_start, has_own_scope
from agents.offline.grammar.placing.followups import (
    continues,
    is_fragment,
    leans_back,
)
from agents.offline.grammar.placing.steps import place_all
from agents.offline.grammar.rules import (
    absences,
    amounts,
    arithmetic,
    contrasts,
    counts,
    groups,
    inline_definitions,
    measures,
    nouns,
    periods,
    rates,
    values,
)
from agents.offline.grammar.rules.engine import Scene
from agents.offline.grammar.state import DataContext
from agents.offline.grammar.tokens import Sentence, Token, Unplaced
from tools.analysis.periods import DAY, QUIET_DAYS, filter_span, find_recorded_span
from tools.analysis.plan import Plan
from tools.analysis.wording import join_items
from tools.strings import capitalise_first

PHRASES = (contrasts.RULES, nouns.RULES, arithmetic.RULES, periods.RULES)
CONDITIONS = (values.RULES, amounts.RULES, absences.RULES, inline_definitions.RULES)
QUANTITIES = (rates.RULES, counts.RULES, measures.RULES, groups.RULES)
DEEPEST_DEFINITION = 4
MOST_NAMED = 8


@dataclass(frozen=True)
class Parse:
    plan: Plan
    pinned: list[str]
    guesses: list[str]
    continues: bool
    points_back: bool
    """It continues the question before it, or says "they" of something there."""
    takes_scope: bool
    """It would be about the rows of the question before it."""


def parse(question: str, catalog: Catalog, state: DataContext, today: date) -> Parse:
    previous = state.plan if state.plan and state.plan.table == catalog.base.table else None
    calendar = calendar_of(catalog, state, today)
    question = blank_courtesies(question, lambda it: lex(it, catalog, calendar, {}))
    tokens = lex(question, catalog, calendar, state.definitions)
    scene = Scene(Sentence(tokens), catalog, calendar, previous)
    near = [token for token in tokens if "near" in token.traits or token.kind == "ambiguous"]
    scene.rewrite(*PHRASES, *CONDITIONS)
    _refuse_unknown(scene.sentence, question)
    _refuse_a_second_question(scene.sentence, question)
    scene.rewrite(*QUANTITIES)

    is_follow_up = continues(scene)
    if scene.previous is None and is_fragment(scene):
        raise Unplaced("There is no earlier answer about this table to build on; ask in full.")
    is_leaning = is_follow_up or leans_back(scene)
    is_pointing = any(it.value != "thing" for it in scene.sentence.find("ref"))
    is_open = not (has_own_scope(scene) or scene.has("overall reset"))
    start = scene.previous if scene.previous and is_follow_up else fresh_start(scene, state)
    builder = Builder(scene, state, start, is_follow_up, list(scene.sentence.tokens))
    is_shown_again = builder.tokens[0].lead == ("show",) or builder.tokens[0].text == question
    if all(it.kind == "end" or (it.kind == "ref" and not is_shown_again) for it in builder.tokens):
        raise Unplaced("Say what to work out.")
    place_all(builder)
    plan = builder.plan.but(
        joins=catalog.base.joins, derived=catalog.derived, year_start=state.year_start
    )
    is_filter_alone = not (builder.is_measured or builder.groups or builder.operation)
    pinned = [it.column for it in builder.filters if is_filter_alone and builder.says("only")]
    pinned += [it.column for it in builder.filters if is_filter_alone and it.negate]
    pinned = [it.column for it in plan.filters if it.column in (*pinned, *state.pinned)]
    guesses = list(dict.fromkeys([*_near_matches(near, plan), *scene.guesses]))
    return Parse(
        plan,
        list(dict.fromkeys(pinned)),
        guesses,
        continues=is_follow_up,
        points_back=is_leaning or is_pointing,
        takes_scope=is_open or is_pointing,
    )


def lex(
    text: str,
    catalog: Catalog,
    calendar: Calendar | None,
    definitions: Mapping[str, str],
    depth: int = 0,
) -> list[Token]:
    """The tokens, with each defined word replaced by what it means."""
    defined: dict[Words, str] = {key(name): meaning for name, meaning in definitions.items()}
    tokens: list[Token] = []
    for token in Lexer(text, catalog, calendar, defined).tokens():
        if token.kind != "defined":
            tokens.append(token)
            continue
        if depth > DEEPEST_DEFINITION:
            raise Unplaced(f"The definition of “{token.text}” goes round in a circle.", token)
        others = {name: it for name, it in definitions.items() if key(name) != key(token.text)}
        meaning = token.value.removesuffix(" %")
        scene = Scene(
            Sentence(lex(meaning, catalog, calendar, others, depth + 1)), catalog, calendar
        )
        scene.rewrite(*PHRASES)
        parts = [_name_formula(it, token, scene) for it in scene.sentence.tokens[:-1]]
        tokens += [
            replace(it, start=token.start, end=token.end, lead=it.lead if at else token.lead)
            for at, it in enumerate(parts)
        ]
    return tokens


def _name_formula(part: Token, name: Token, scene: Scene) -> Token:
    """A formula goes by the name that it was asked for under."""
    if len(scene.sentence.tokens) != 2:
        return part
    label = (
        name.text.upper()
        if len(name.text) <= 4 and "formula" in name.traits and part.kind == "measure"
        else capitalise_first(name.text)
    )
    label = (
        label.removesuffix("s")
        if label.lower().endswith(("margins", "rates", "profits"))
        else label
    )
    label = "Profit" if label == "Profitable" else label
    value = part.value
    if part.kind == "measure":
        is_percent = name.value.endswith("%") or bool({"margin", "rate", "share"} & set(key(label)))
        value = value.but(label=label, percent=value.percent or is_percent)
    for derived in scene.catalog.derived if part.kind == "num" else ():
        if derived.name == value and value not in scene.catalog.base.named_columns():
            value = scene.catalog.derive(derived.left, derived.operator, derived.right, label)
            break
    return replace(part, value=value, text=name.text, traits=frozenset())


def calendar_of(catalog: Catalog, state: DataContext, today: date) -> Calendar | None:
    if not (dates := catalog.dates()):
        return None
    last = find_recorded_span(catalog.schema[dates[0]]).last
    over = min(today - DAY, min(last, today) + QUIET_DAYS * DAY)
    calendar = Calendar(min(today, last), over, state.year_start)
    tests = state.plan.conditions if state.plan else []
    active = [filter_span(test) for test in tests if test.label and test.test == "between"]
    span = active[-1] if active else None
    return replace(calendar, year=calendar.year_of(span.last)) if span else calendar


def _refuse_unknown(sentence: Sentence, question: str) -> None:
    runs: list[Token] = []
    for token in sentence.find("unknown"):
        if runs and not question[runs[-1].end : token.start].strip():
            token = runs.pop().joining(token)
        runs.append(token)
    if runs:
        names = join_items([f"“{token.text}”" for token in runs[:3]], "or")
        raise Unplaced(f"I cannot match {names} to a column, a value or an analysis.", runs[0])


def _refuse_a_second_question(sentence: Sentence, question: str) -> None:
    end = question.find("?")
    first = [token.value for token in sentence.find("num") if token.start < end]
    for token in sentence.find("num") if first else ():
        if token.start > end and token.value not in first:
            raise Unplaced("Ask one question at a time.")


def _near_matches(tokens: list[Token], plan: Plan) -> list[str]:
    used = plan.named_columns()
    found = []
    for token in tokens:
        if token.kind == "value":
            meant = [str(it) for name in used for it in token.value.get(name, ())]
        else:
            meant = [
                name
                for name in used
                if name == token.value or (token.kind == "ambiguous" and name in token.value)
            ]
        if meant:
            found.append(f"“{token.text}” is read as {join_items(meant[:MOST_NAMED], 'or')}")
    return found
