"""Which of several tables a question is about. Where that is open, the person is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.offline.grammar.names import key
from agents.offline.grammar.parser import Parse
from agents.offline.grammar.state import DataContext
from agents.offline.grammar.tokens import Token
from tools.analysis.wording import asked_of, join_items
from tools.errors import CitecrewError
from tools.tables.table import Table

MOST_OFFERED = 8
VAGUE_KINDS = ("unknown", "hint", "much", "worth", "volume")


class OpenChoice(CitecrewError):
    def __init__(self, question: str, tables: Sequence[Table]) -> None:
        offered = sorted(tables, key=lambda table: not table.parts)[:MOST_OFFERED]
        names = join_items([table.label for table in offered], "or")
        super().__init__(f"This could be answered from {names}; choose one.")
        self.questions = [asked_of(question, table) for table in offered]


@dataclass(frozen=True)
class Attempt:
    """A question as read against one table."""

    tokens: list[Token]
    outcome: Parse | CitecrewError


def take_table(question: str, tables: Sequence[Table]) -> tuple[str, Table | None]:
    """The question without the one table that it names in full, and that table."""
    rest, named = question, []
    for table in sorted(tables, key=lambda it: -len(it.label)):
        label = re.escape(" ".join(table.label.split()))
        mention = rf"\(from {label}\)|(?<!\S)(?:(?:from|in|of|for|using) )?{label}(?![\w-]|\.\w)"
        rest, found = re.subn(mention, "", rest, flags=re.IGNORECASE)
        named += [table] * bool(found)
    return (rest.strip(" ,:"), named[0]) if len(named) == 1 else (question, None)


def successor(variable: str, tables: Sequence[Table], state: DataContext) -> str:
    """A newer version of the table, or a whole that it is part of, if that has come since."""
    by_variable = {table.variable: table for table in tables}
    if (table := by_variable.get(variable)) is None:
        return variable
    wide = by_variable.get(table.derived_from or "", table)
    heir = wide.newer or wide.variable
    heir = next((it.variable for it in tables if it.is_whole and heir in it.parts), heir)
    if heir in state.tables or heir == wide.variable:
        return variable
    return (
        heir
        if wide is table
        else next((it.variable for it in tables if it.derived_from == heir), variable)
    )


def passes_over_a_column(attempt: Attempt, others: Sequence[Attempt]) -> bool:
    """Whether another table places all the same words, and has a column for one more."""
    placed = _list_placed_letters(attempt.tokens)
    return any(
        placed < _list_placed_letters(other.tokens) and _list_placed_letters(columns) - placed
        for other in others
        if (columns := [it for it in other.tokens if it.kind == "num" and "near" not in it.traits])
    )


def only_counts_a_stack(attempt: Attempt, tables: Sequence[Table]) -> bool:
    """Budget against actual is no question about which has more rows, though it reads as one."""
    if not isinstance(found := attempt.outcome, Parse) or found.continues:
        return False
    is_open = any(it.variable == found.plan.table and it.parts and not it.is_whole for it in tables)
    is_asked = any(token.kind == "count" for token in attempt.tokens)
    is_count = bool(found.plan.measures) and all(it.column is None for it in found.plan.measures)
    return is_open and is_count and not is_asked


def _list_placed_letters(tokens: list[Token]) -> set[int]:
    vague = [t for t in tokens if t.kind in VAGUE_KINDS or (t.kind == "entity" and not t.value)]
    return {
        token.start + at
        for token in tokens
        if token not in vague
        for at, letter in enumerate(token.text)
        if letter != " "
    }


def choose(
    question: str, parses: list[Parse], tables: Sequence[Table], state: DataContext
) -> Parse:
    """The reading to answer. Raises `OpenChoice` if several tables fit equally well."""
    by_variable = {table.variable: table for table in tables}
    parts = {part for table in tables if table.is_whole for part in table.parts}
    said = set(key(question))
    # A table that came since the last answer may well be what the question is about.
    known = {*state.tables, *parts, *(it.variable for it in tables if it.is_whole)}
    is_settled = all(found.plan.table in known for found in parses)

    def origin(variable: str) -> Table:
        table = by_variable[variable]
        return by_variable.get(table.derived_from or "", table)

    def builds_on_last(found: Parse) -> bool:
        """Not if the whole that its table is part of gives the same analysis, starting afresh."""
        wholes = (it.plan for it in parses if found.plan.table in origin(it.plan.table).parts)
        return found.continues and all(
            it.but(table=found.plan.table) != found.plan for it in wholes
        )

    def is_needless_copy(found: Parse) -> bool:
        table = by_variable[found.plan.table]
        return bool(table.derived_from) and not (found.continues or set(key(table.name)) <= said)

    def doubt(found: Parse) -> tuple[int, ...]:
        table = origin(found.plan.table)
        name = set(key(table.name))
        return (
            not (is_settled and builds_on_last(found)),
            table.variable in parts or bool(table.newer),
            -len(name) if name <= said else 0,
            len(found.guesses),
            len(found.plan.joins),
        )

    least = min(map(doubt, parses))
    best = [found for found in parses if doubt(found) == least]
    best.sort(key=is_needless_copy)
    rivals = {(table := origin(found.plan.table)).variable: table for found in best}
    last = state.plan and origin(state.plan.table).variable
    if last in rivals and rivals.keys() <= set(state.tables):
        return next(found for found in best if origin(found.plan.table).variable == last)
    if len(rivals) > 1:
        raise OpenChoice(question, [table for table in tables if table.variable in rivals])
    return best[0]
