"""From the words of a question to a plan over one table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from tools.analysis.grammar import conditions, phrases, quantities
from tools.analysis.grammar.builder import Builder
from tools.analysis.grammar.catalog import Catalog
from tools.analysis.grammar.dates import Calendar
from tools.analysis.grammar.followups import continues, fresh_start, is_fragment, removed
from tools.analysis.grammar.grouping import (
    find_groups,
    find_subject,
    place_focus,
    place_groups,
    place_ranking,
)
from tools.analysis.grammar.lexer import Lexer
from tools.analysis.grammar.lookups import place_lookup, resume_ranking, settle_ranking
from tools.analysis.grammar.measuring import place_measures
from tools.analysis.grammar.names import Words, key
from tools.analysis.grammar.operations import (
    OF_COLUMNS,
    find_operation,
    place_columns,
    place_kind,
    place_style,
)
from tools.analysis.grammar.rules import Scene
from tools.analysis.grammar.scoping import place_filters, place_periods, place_sides, take_part
from tools.analysis.grammar.state import State
from tools.analysis.grammar.tokens import Sentence, Token, Unplaced
from tools.analysis.periods import DAY, QUIET_DAYS, filter_span, recorded
from tools.analysis.plan import Filter, Plan
from tools.analysis.wording import capital, listed

DEEPEST_DEFINITION = 4
MOST_NAMED = 8
PURPOSE = re.compile(r"\b(need (it|this|that|these)|it's|it is|this is) for (the|a|my|our) $", re.I)
FRAMING = "end which what who when list ref again also only overall reset split entity open close"
"""These shape a question and need no place of their own in its plan."""


@dataclass(frozen=True)
class Parse:
    plan: Plan
    pinned: list[str]
    guesses: list[str]
    continues: bool
    names_table: bool


def parse(question: str, catalog: Catalog, state: State, today: date) -> Parse:
    previous = state.plan if state.plan and state.plan.table == catalog.base.table else None
    calendar = calendar_of(catalog, state, today)
    tokens = lex(question, catalog, calendar, state.definitions)
    scene = Scene(Sentence(tokens), catalog, calendar, previous)
    near = [token for token in tokens if "near" in token.traits or token.kind == "ambiguous"]
    for rules in (phrases.RULES, conditions.RULES):
        rules.apply(scene)
    _refuse_unknown(scene.sentence, question)
    quantities.RULES.apply(scene)

    is_follow_up = continues(scene)
    if previous is None and is_fragment(scene):
        raise Unplaced("There is no earlier answer about this table to build on; ask in full.")
    start = previous if previous and is_follow_up else fresh_start(scene, state)
    builder = Builder(scene, state, start, is_follow_up, list(scene.sentence.tokens))
    if len(builder.tokens) == 1:
        raise Unplaced("Say what to work out.")
    _build(builder)
    plan = builder.plan.but(
        joins=catalog.base.joins, derived=catalog.derived, year_start=state.year_start
    )
    is_filter_alone = not (builder.is_measured or builder.groups or builder.operation)
    pinned = [it.column for it in builder.filters if is_filter_alone and builder.says("only")]
    pinned += [it.column for it in builder.filters if is_filter_alone and it.negate]
    pinned = [it.column for it in plan.filters if it.column in (*pinned, *state.pinned)]
    names_table = set(key(catalog.table.name)) <= set(key(question))
    guesses = list(dict.fromkeys([*_near_matches(near, plan), *scene.guesses]))
    return Parse(plan, list(dict.fromkeys(pinned)), guesses, is_follow_up, names_table)


def _build(builder: Builder) -> None:
    scene, sentence = builder.scene, builder.sentence
    builder.plan = removed(scene, builder.plan)
    resume_ranking(builder)
    if (
        builder.says("overall")
        and not builder.plan.groups
        or builder.says("overall")
        and not builder.continues
    ):
        builder.set(filters=[])
    place_focus(builder)
    find_operation(builder)
    place_periods(builder)
    place_sides(builder)
    part = take_part(builder) or _part_in_scope(builder)
    if builder.operation in OF_COLUMNS:
        place_filters(builder)
        place_columns(builder)
    else:
        find_subject(builder)
        place_filters(builder)
        find_groups(builder)
        if not place_lookup(builder):
            place_measures(builder, part)
            place_groups(builder)
            place_ranking(builder)
            place_kind(builder)
            settle_ranking(builder)
    place_style(builder)
    _place_dates(builder)
    sentence.take(FRAMING)
    if sentence.tokens:
        left = sentence.tokens[0]
        raise Unplaced(f"I cannot place “{left.text}” in this question.", left)


def _part_in_scope(builder: Builder) -> list[Filter]:
    """In "what share of the total is that", the part is the filter last set."""
    plan, scene = builder.plan, builder.scene
    is_grouped = scene.has("group cat grain") or plan.groups or plan.sides
    if not scene.has("share") or is_grouped or builder.operation or builder.says("growth step"):
        return []
    if builder.filters:
        return [builder.filters.pop()]
    values = [it for it in plan.filters if not it.label] or plan.filters
    if not (builder.continues and values) or any(it.percent for it in plan.measures):
        return []
    builder.set(filters=[it for it in plan.filters if it is not values[-1]])
    return values[-1:]


def _place_dates(builder: Builder) -> None:
    """A date column says which dates are meant. With no period, "shipped" means it has one."""
    dates = builder.sentence.take("date")
    for token in dates:
        if token.value != dates[0].value:
            raise Unplaced(
                f"I can use one date column at a time, and “{token.text}” is another.", token
            )
        is_used = token.value in builder.plan.named_columns()
        if not is_used and builder.scene.catalog.schema[token.value].missing:
            known = Filter(column=token.value, test="missing", negate=True)
            builder.set(filters=[*builder.plan.filters, known])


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
        phrases.RULES.apply(scene)
        parts = [_named(it, token, scene) for it in scene.sentence.tokens[:-1]]
        tokens += [
            replace(it, start=token.start, end=token.end, lead=it.lead if at else token.lead)
            for at, it in enumerate(parts)
        ]
    return tokens


def _named(part: Token, name: Token, scene: Scene) -> Token:
    """A formula goes by the name that it was asked for under."""
    if len(scene.sentence.tokens) != 2:
        return part
    label = (
        name.text.upper()
        if len(name.text) <= 4 and "formula" in name.traits and part.kind == "measure"
        else capital(name.text)
    )
    label = (
        label.removesuffix("s")
        if label.lower().endswith(("margins", "rates", "profits"))
        else label
    )
    value = part.value
    if part.kind == "measure":
        is_percent = name.value.endswith("%") or bool({"margin", "rate", "share"} & set(key(label)))
        value = value.but(label=label, percent=value.percent or is_percent)
    for derived in scene.catalog.derived if part.kind == "num" else ():
        if derived.name == value and value not in scene.catalog.base.named_columns():
            value = scene.catalog.derive(derived.left, derived.operator, derived.right, label)
            break
    return replace(part, value=value, text=name.text, traits=frozenset())


def calendar_of(catalog: Catalog, state: State, today: date) -> Calendar | None:
    if not (dates := catalog.dates()):
        return None
    column = catalog.schema[dates[0]]
    last = (
        recorded(column).last
        if column.type == "date"
        else date(int(str(column.maximum)[:4]), 12, 31)
    )
    calendar = Calendar(
        min(today, last), min(today - DAY, last + QUIET_DAYS * DAY), state.year_start
    )
    active = [
        it
        for it in (state.plan.conditions if state.plan else [])
        if it.label and it.test == "between"
    ]
    span = filter_span(active[-1]) if active else None
    return replace(calendar, year=calendar.year_of(span.last)) if span else calendar


def _refuse_unknown(sentence: Sentence, question: str) -> None:
    runs: list[Token] = []
    for token in sentence.find("unknown"):
        if runs and not question[runs[-1].end : token.start].strip():
            token = runs.pop().joining(token)
        runs.append(token)
    if runs and PURPOSE.search(question[: runs[-1].start]) and runs[-1].end >= len(question) - 1:
        # "I need it for the board meeting."
        sentence.take("unknown", lambda token: token.start >= runs[-1].start)
        runs.pop()
    if runs:
        names = listed([f"“{token.text}”" for token in runs[:3]], "or")
        raise Unplaced(f"I cannot match {names} to a column, a value or an analysis.", runs[0])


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
            found.append(f"“{token.text}” is read as {listed(meant[:MOST_NAMED], 'or')}")
    return found
