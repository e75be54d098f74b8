"""The scope that a question asked in full keeps from the one before it."""

from agents.offline.grammar.rules.engine import Scene
from agents.offline.grammar.state import DataContext
from agents.offline.grammar.tokens import Token
from tools.analysis.periods import filter_span
from tools.analysis.plan import Filter, Group, Plan
from tools.analysis.wording import conditions

DAYS_IN = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}


def fresh_start(scene: Scene, state: DataContext) -> Plan:
    """Measures and groups go. A period or a value stays, unless the question has its own scope."""
    before = scene.previous.filters if scene.previous and not scene.has("reset overall") else []
    before = [it for it in before if not _is_asked_across(it, scene)]
    carried = [
        it
        for it in ([] if has_own_scope(scene) else before)
        if it.column not in state.pinned and _is_a_scope(it, scene)
    ]
    if carried:
        kept = conditions(carried, scene.catalog.schema)
        scene.guesses.append(f"From the last question, {kept}; add “overall” for all rows")
    return scene.catalog.base.but(
        filters=[it for it in before if it.column in state.pinned or it in carried]
    )


def has_own_scope(scene: Scene) -> bool:
    """`in 2024`, `for laptops`; and `our` or `all orders`, which speak of the whole."""
    is_whole = any(
        it.follows("our", "all", "company", "whole", "entire") or "do we have" in " ".join(it.lead)
        for it in scene.sentence.tokens
    )
    is_scoped = any(not _is_a_predicate(it, scene) for it in scene.sentence.find("filter"))
    return is_whole or is_scoped or scene.has("period stretch bound missing overview")


def _is_a_predicate(token: Token, scene: Scene) -> bool:
    """`how many orders were returned` asks something of the rows in hand."""
    is_said_of = token.lead[-1:] in [("is",), ("are",), ("was",), ("were",), ("got",)]
    return is_said_of or scene.has("share often") or bool(token.traits & {"flag", "amount"})


def _is_a_scope(test: Filter, scene: Scene) -> bool:
    """A threshold or a yes-or-no column was what the last question asked, not where it looked."""
    catalog = scene.catalog
    if test.column in catalog.dates():
        return test.test != "missing" and not scene.has("growth step op")
    was_compared = scene.previous and Group(column=test.column) in scene.previous.groups
    return (
        test.test == "is"
        and not (was_compared and test.values[1:])
        and catalog.kind(test.column) == "cat"
    )


def _is_asked_across(test: Filter, scene: Scene) -> bool:
    """`which region` cannot be answered within one region, nor `by year` within one year."""
    groups = [it.value for it in scene.sentence.find("group")]
    if test.label and test.test == "between" and (span := filter_span(test)):
        grains = [it.grain for it in groups] + [it.value for it in scene.sentence.find("grain")]
        return any(DAYS_IN.get(it, 0) >= span.days for it in grains)
    names = [it.column for it in groups] + [it.value for it in scene.sentence.find("cat")]
    tests = [it for token in scene.sentence.find("measure") for it in token.value.where]
    names += [it.column for it in tests]
    return test.column in names and test.test == "is" and not (test.negate or test.values[1:])
