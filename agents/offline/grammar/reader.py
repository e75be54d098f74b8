"""Reads a question against all of a conversation's tables."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from textwrap import shorten

from agents.offline.grammar.catalog import Catalog
from agents.offline.grammar.choice import (
    Attempt,
    choose,
    only_counts_a_stack,
    passes_over_a_column,
    successor,
    take_table,
)
from agents.offline.grammar.definitions import take_definitions
from agents.offline.grammar.names import key
from agents.offline.grammar.parser import CONDITIONS, PHRASES, Parse, calendar_of, lex, parse
from agents.offline.grammar.placing.followups import replaced_filter
from agents.offline.grammar.removals import removals
from agents.offline.grammar.rules.engine import Scene
from agents.offline.grammar.state import DataContext
from agents.offline.grammar.tokens import Sentence, Token, Unplaced
from agents.offline.grammar.vocabulary import GLUE
from tools.analysis.joins import lookups, prune_plan
from tools.analysis.plan import Filter, Plan
from tools.analysis.validation import check_plan
from tools.databases.keys import find_declared_lookups, has_declared_keys
from tools.errors import CitecrewError
from tools.tables.table import Table

LONGEST_QUESTION = 600
NUMBERING = re.compile(r"^(?:question )?\d{1,2}[.:)] ", re.IGNORECASE)
CHART_TITLE = re.compile(
    r"(?:and |, )?(?:(?:change|set) the (?:chart )?title to"
    r"|(?:title|call|rename) (?:it|the chart)(?: to)?|titled|with the title) (?P<title>.+)",
    re.IGNORECASE,
)


class Unconfirmed(CitecrewError):
    """The question can be read, but perhaps not as it was meant."""


@dataclass(frozen=True)
class Reading:
    state: DataContext
    """With the plan that was read, if there is one."""
    plan: Plan | None
    """None if the question only defined something."""
    guesses: list[str] = field(default_factory=list)
    noted: list[str] = field(default_factory=list)
    lapsed: list[Filter] = field(default_factory=list)
    """Filters that were in force, and could not be applied to this plan's table."""


def tidy(question: str) -> str:
    """The text that the positions of tokens refer to."""
    plain = unicodedata.normalize("NFKC", question).translate(str.maketrans("‘’“”–—", "''\"\"--"))
    return NUMBERING.sub("", " ".join(plain.split()))


class Reader:
    def __init__(
        self,
        tables: Sequence[Table],
        folder: Path | None,
        state: DataContext,
        today: date | None = None,
    ) -> None:
        self.tables = [table for table in tables if table.rows]
        self.folder = folder
        self.today = today or datetime.now().astimezone().date()
        self.lapsed: list[Filter] = []
        """Filters that were in force, and do not fit the tables as they are now."""
        self.state = state.model_copy(update={"plan": self._carried_over(state)})

    def _carried_over(self, state: DataContext) -> Plan | None:
        """The last analysis, on its table's successor, without what no longer fits."""
        if (plan := state.plan) is None:
            return None
        plan = plan.but(table=successor(plan.table, self.tables, state))
        if self._still_fits(plan):
            return plan
        filters, bare = plan.filters, plan.but(filters=[])
        kept = [test for test in filters if self._still_fits(bare.but(filters=[test]))]
        self.lapsed = [test for test in filters if test not in kept]
        return bare.but(filters=kept) if self._still_fits(bare) else None

    def _still_fits(self, plan: Plan) -> bool:
        """The table may have been replaced since."""
        try:
            return bool(check_plan(plan, self.tables, self.folder))
        except CitecrewError:
            return False

    @cached_property
    def _bases(self) -> list[Plan]:
        """Each table with all that it can look up: the one last used, then the newest."""
        last = self.state.plan
        joins = lookups(self.tables, self.folder)
        for table in filter(has_declared_keys, self.tables):
            joins[table.variable] = find_declared_lookups(table, self.tables)
        newest = sorted(self.tables, key=lambda it: not it.derived_from)[::-1]
        bases = [Plan(table=it.variable, joins=joins[it.variable]) for it in newest]
        if last:
            bases = [it for it in bases if it.table != last.table]
            extra = [
                it for it in joins[last.table] if all(it.table != own.table for own in last.joins)
            ]
            bases.insert(
                0, Plan(table=last.table, joins=[*last.joins, *extra], derived=last.derived)
            )
        return bases

    def catalogs(self) -> list[Catalog]:
        return [Catalog(base, self.tables, self.folder) for base in self._bases]

    def tokens(self, question: str, catalog: Catalog) -> list[Token]:
        calendar = calendar_of(catalog, self.state, self.today)
        text, _ = take_table(tidy(question)[:LONGEST_QUESTION], self.tables)
        return lex(text, catalog, calendar, catalog.table.definitions | self.state.definitions)

    def read(self, question: str) -> Reading:
        """Raises `CitecrewError` unless every word that matters has a place in the plan."""
        if not self.tables:
            raise CitecrewError("There are no rows to analyse; attach a table that has some.")
        if (chosen := self.state.readings.get(question)) and self._still_fits(chosen):
            pinned = [it.column for it in chosen.filters if it.column in self.state.pinned]
            tables = [table.variable for table in self.tables]
            update = {"plan": chosen, "pinned": pinned, "replaced": None, "tables": tables}
            return Reading(self.state.model_copy(update=update), chosen)
        for removal in removals(self.state, self.tables):
            if tidy(removal.request) == tidy(question) and removal.leaves.plan != self.state.plan:
                return Reading(removal.leaves, removal.leaves.plan)
        if len(question) > LONGEST_QUESTION:
            raise CitecrewError(
                f"Keep a question about a table within {LONGEST_QUESTION} characters."
            )
        text, state, noted = take_definitions(tidy(question), self.state)
        for name, meaning in state.definitions.items() - self.state.definitions.items():
            self._check_definition(name, meaning, state)
        if noted and not text:
            return Reading(state, None, noted=noted)
        title = CHART_TITLE.search(text)
        if title:
            text = text[: title.start()].strip() or "that"
        found = self._best(text, state)
        self._refuse_to_skip_a_decline(question, found)
        plan = found.plan
        if title:
            plan = plan.but(style=plan.style.but(title=title["title"].strip("\"'. ")))
        replaced = replaced_filter(state.plan, plan) if found.continues else None
        left = state.plan.filters if state.plan and state.plan.table != plan.table else []
        lapsed = [*self.lapsed, *(it for it in left if it.column in state.pinned)]
        tables = [table.variable for table in self.tables]
        state = state.model_copy(
            update={"plan": plan, "pinned": found.pinned, "replaced": replaced, "tables": tables}
        )
        lapsed = [test for test in lapsed if test not in plan.filters]
        return Reading(state, plan, found.guesses, noted, lapsed)

    def _refuse_to_skip_a_decline(self, question: str, found: Parse) -> None:
        """What follows a declined question would be answered as if that had not been asked."""
        declined = self.state.declined
        if not declined or question in self.state.offered:
            return
        said, before = (set(key(text)) - GLUE for text in (question, declined))
        is_another_try = len(said & before) * 2 >= len(said)
        if found.points_back and not is_another_try:
            effect = "change the answer before it" if found.continues else "be about all rows"
        elif found.takes_scope and (lost := self._scope_left_out(found.plan)):
            effect = f"not be limited to “{lost.text}”"
        else:
            return
        raise Unconfirmed(
            f"I did not answer “{shorten(declined, 100, placeholder='…')}”, so this would "
            f"{effect}; choose what you mean, or ask in full."
        )

    def _scope_left_out(self, plan: Plan) -> Token | None:
        """A value or a period of the declined question, on which the plan has nothing to say."""
        catalog = next(it for it in self.catalogs() if it.base.table == plan.table)
        used = set(plan.named_columns())
        for token in self.tokens(self.state.declined, catalog):
            names = {"value": token.value, "period": catalog.dates()}.get(token.kind)
            if names and used.isdisjoint(names):
                return token
        return None

    def _best(self, text: str, state: DataContext) -> Parse:
        text, named = take_table(text, self.tables)
        attempts = [
            self._attempt(text, catalog, state)
            for catalog in self.catalogs()
            if named is None
            or named.variable in (catalog.table.variable, catalog.table.derived_from)
        ]
        attempts = [it for it in attempts if not passes_over_a_column(it, attempts)]
        meant = [it.outcome for it in attempts if not only_counts_a_stack(it, self.tables)]
        if parses := [it for it in meant if isinstance(it, Parse)]:
            return choose(text, parses, self.tables, state)
        faults = [it.outcome for it in attempts if isinstance(it.outcome, CitecrewError)]
        raise max(faults, key=_progress, default=CitecrewError("Say what to measure."))

    def _attempt(self, text: str, catalog: Catalog, state: DataContext) -> Attempt:
        tokens: list[Token] = []
        try:
            tokens = self.tokens(text, catalog) if self.tables[1:] else []
            definitions = catalog.table.definitions | state.definitions
            found = parse(
                text, catalog, state.model_copy(update={"definitions": definitions}), self.today
            )
            plan = check_plan(prune_plan(found.plan, catalog.schema), self.tables, self.folder)
        except CitecrewError as fault:
            return Attempt(tokens, fault)
        return Attempt(tokens, replace(found, plan=plan))

    def _check_definition(self, name: str, meaning: str, state: DataContext) -> None:
        for catalog in self.catalogs():
            calendar = calendar_of(catalog, state, self.today)
            scene = Scene(
                Sentence(lex(name, catalog, calendar, state.definitions)), catalog, calendar
            )
            scene.rewrite(*PHRASES, *CONDITIONS)
            if scene.has("measure num filter cat period stretch") and not scene.has(
                "unknown operator test open"
            ):
                return
        raise CitecrewError(
            f"I cannot match “{meaning}” to the table; define it with column names, as in "
            "“margin means profit divided by revenue”."
        )


def _progress(fault: CitecrewError) -> float:
    """The table on which the reading got furthest is the likeliest to have been meant."""
    token = fault.token if isinstance(fault, Unplaced) else None
    return token.start if token and token.kind == "unknown" else math.inf
