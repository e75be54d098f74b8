"""One table under examination: fills a recipe in, runs it in the sandbox and reads its result."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tools.analysis.compiler.charts import axis
from tools.analysis.compiler.loading import is_large
from tools.analysis.compiler.script import Script
from tools.analysis.compiler.selection import in_time_order, select_rows
from tools.analysis.insights.agreement import make_verbs_agree
from tools.analysis.insights.factors import MOST_GROUPS
from tools.analysis.insights.insight import CLEAR, SMALLEST_EFFECT, Insight, Kind, Trial
from tools.analysis.insights.metrics import (
    CALENDAR_WORDS,
    MOST_METRICS,
    Metric,
    is_clear_lead,
    metrics,
)
from tools.analysis.insights.rounding import shorten_figure
from tools.analysis.insights.subjects import rank_subjects
from tools.analysis.insights.timeline import Timeline, find_timeline, period_format
from tools.analysis.periods import frequency
from tools.analysis.plan import Filter, Plan
from tools.analysis.schema import Schema
from tools.analysis.takeaways.sentences import At, Named, Piece, Result
from tools.context import RunContext
from tools.evidence import CellFormat, Claim
from tools.sandbox.session import Session
from tools.strings import capitalise_first
from tools.tables.names import words
from tools.tables.table import Column, Table

MOST_DIMENSIONS = 6
LONGEST_LABEL = 45
BARE_VALUES = {"yes", "no", "y", "n", "true", "false", "none", "other", "low", "medium", "high"}


class Code(str):
    """Text that goes into a recipe as it is. Every other value goes in as a Python literal."""


RECIPES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "recipes"),
    undefined=StrictUndefined,
    line_statement_prefix="%%",
    keep_trailing_newline=True,
    finalize=lambda value: value if isinstance(value, Code) else repr(value),
)
RECIPES.filters |= {"code": Code, "label": lambda text: html.escape(text, quote=False)}


def bar_labels(style: CellFormat, letter: str = "x") -> str:
    places = 3 if style.decimals is None and not style.prefix else style.decimals
    digits = ".1%" if style.percent else f",.{2 if places is None else places}~f"
    return f"%{{{letter}:{digits}}}"


RECIPES.globals |= {"bar_labels": bar_labels}
RECIPES.globals |= {"axis": axis, "frequency": frequency, "period_format": period_format}


class Sheet(Result):
    """A recipe's result. A test has `p-value` and `Effect` columns, or no rows if it cannot run."""

    def __getitem__(self, column: str) -> At:
        return self.at(0, column)

    def say(self, *pieces: Piece) -> Claim:
        return super().say(*map(self._shorten, pieces))

    def _shorten(self, piece: Piece) -> Piece:
        if isinstance(piece, tuple):
            style = self.computation.formats.get(self.computation.columns[piece[1]])
            text = shorten_figure(self.value(piece), style)
            return Named(piece, text) if text else piece
        return piece if isinstance(piece, str | Named) else list(map(self._shorten, piece))

    def with_formats(self, formats: Mapping[str, CellFormat]) -> "Sheet":
        known = {name: it for name, it in formats.items() if name in self.computation.columns}
        return Sheet(self.computation.model_copy(update={"formats": known}), self.script)

    def text(self, column: str, row: int = 0) -> str:
        return str(self.value(self.at(row, column)))

    def figure(self, column: str, row: int = 0) -> float:
        return self.number(self.at(row, column)) or 0

    def has(self, column: str, row: int = 0) -> bool:
        return column in self.computation.columns and self.value(self.at(row, column)) is not None

    @property
    def doubt(self) -> str:
        """Ends a sentence that gives the figures of a pattern that did not hold."""
        if self.figure("p-value") < CLEAR and self.figure("Effect") < SMALLEST_EFFECT:
            return "; that is too slight to count as a finding"
        return "; that may be chance"

    def citing(self, sentence: Piece, *cells: At) -> Claim:
        """A sentence that rests on cells without quoting them."""
        return self.say(sentence, [Named(cell, "") for cell in cells])

    def group(self, row: int) -> Piece:
        name = self.at(row, "Group")
        is_bare = _is_bare(self.text("Group", row))
        return [f"{self.label('Column')} “", name, "”"] if is_bare else name

    def group_name(self, row: int) -> str:
        """For a heading, with the column's name if the value alone says little."""
        value = self.text("Group", row)
        return (
            f"{self.label('Column')} “{value}”"
            if _is_bare(value)
            else f"“{value}”"
            if "," in value
            else value
        )

    def group_alone(self, row: int) -> str:
        """For advice, where no “by status” stands near to explain a word such as “bad”."""
        value = self.text("Group", row)
        return f"{self.label('Column')} “{value}”" if value.islower() else self.group_name(row)

    def label(self, column: str, row: int = 0) -> str:
        """The short name of the table's column that this cell names."""
        return self.script.schema[self.text(column, row)].short_name

    def trial(
        self,
        kind: Kind,
        hypothesis: str,
        claims: list[Claim],
        *,
        headline: str,
        otherwise: Piece,
        direction: int = 0,
        measure: str = "",
        about: str = "",
        action: str = "",
        title: str = "",
    ) -> Trial:
        titled = self.computation.model_copy(update={"title": title or self.computation.title})
        labels = [it.short_name for it in self.script.schema.table.columns if it.role == "measure"]
        claims = [
            it.model_copy(update={"text": make_verbs_agree(it.text, labels)}) for it in claims
        ]
        insight = Insight(
            kind=kind,
            hypothesis=hypothesis,
            headline=capitalise_first(make_verbs_agree(headline, labels)),
            direction=direction,
            claims=[_capitalise_claim(claim) for claim in claims],
            computation=titled,
            measure=measure,
            about=about,
            action=action,
        )
        return Trial(
            insight=insight,
            p_value=min(self.figure("p-value"), 1) if self.has("p-value") else 1,
            effect=min(self.figure("Effect"), 1) if self.has("Effect") else 0,
            otherwise=_capitalise_claim(self.say(otherwise)),
        )


def _is_bare(value: str) -> bool:
    return (
        value.lower() in BARE_VALUES
        or len(value) < 3 - value.isupper()
        or not any(map(str.isalpha, value))
    )


def _capitalise_claim(claim: Claim) -> Claim:
    return claim.model_copy(update={"text": capitalise_first(claim.text)})


@dataclass
class Study:
    table: Table
    folder: Path
    """Where the table's Parquet file is."""
    session: Session
    context: RunContext

    @cached_property
    def timeline(self) -> Timeline | None:
        return find_timeline(self.table, self.folder)

    @cached_property
    def labels(self) -> list[Column]:
        """Columns whose values name things: a few named groups first, then flags and long lists."""
        found = [
            it
            for it in self.table.columns
            if it.role in ("category", "text", "id")
            and it.distinct > 1
            and it.missing <= self.table.rows / 2
            and all(len(str(value)) <= LONGEST_LABEL for value, _ in it.top[:10])
            and not (self.timeline and CALENDAR_WORDS.issuperset(words(it.name)))
        ]
        return sorted(
            found, key=lambda it: (it.role != "category", it.type != "text", it.distinct > 30)
        )

    @cached_property
    def is_lead_guessed(self) -> bool:
        """Nothing but its place among the columns speaks for the first measure."""
        found = metrics(self.table)
        return bool(found[1:]) and not is_clear_lead(found[0], self.table)

    @cached_property
    def subjects(self) -> list[Metric]:
        found = metrics(self.table, most=None)
        ranked = rank_subjects(found, self.table, self.folder) if self.is_lead_guessed else found
        return ranked[:MOST_METRICS]

    def metrics(self, focus: str | None = None) -> list[Metric]:
        """Where each period has one row, its value is no average."""
        found, timeline = metrics(self.table, focus) if focus else self.subjects, self.timeline
        if not (timeline and self.table.series == [] and self.table.rows <= timeline.length + 2):
            return found
        return [it if it.is_total else replace(it, label=it.plain_label) for it in found]

    def label(self, column: str) -> str:
        return self.table[column].short_name

    def dimensions(self, metric: Metric, most_columns: int = MOST_DIMENSIONS) -> list[str]:
        """The columns by which a measure can be compared."""
        own = {*metric.columns, metric.only and metric.only.column, *self.table.dated_by}
        most = min(MOST_GROUPS, self.table.rows / 2)
        names = [it.name for it in self.labels if it.distinct <= most and it.name not in own]
        return names[:most_columns]

    def run(
        self,
        recipe: str,
        title: str,
        formats: Mapping[str, CellFormat],
        *,
        metric: Metric | None = None,
        timeline: Timeline | None = None,
        columns: Sequence[str] = (),
        only: Filter | None = None,
        latest: bool = False,
        **values: object,
    ) -> Sheet:
        """The recipe finds `rows` in place, with `columns` and those of the metric and timeline.

        With `latest`, the rows are in order of time, and of several series each keeps its last.
        """
        only = metric.only if metric else only
        plan = Plan(table=self.table.variable, filters=[only] if only else [])
        script = Script(plan, Schema(plan, [self.table]))
        needed = [*(metric.columns if metric else ()), *(timeline.columns if timeline else ())]
        table, series = self.table, self.table.series or []
        is_ordered = latest or bool(metric and metric.is_level)
        select_rows(script, [*needed, *columns, *series, *table.dated_by * is_ordered], needed)
        if is_ordered:
            script.add(f"rows = {in_time_order(table)}")
        if latest and series:
            script.add(f"rows = rows.drop_duplicates({series!r}, keep='last')")
        labels = {name: html.escape(self.label(name), quote=False) for name in (*needed, *columns)}
        values |= {"series": series, "labels_of": labels}
        template = RECIPES.get_template(f"{recipe}.py.jinja")
        script.add(template.render(title=title, metric=metric, timeline=timeline, **values))
        long = is_large(self.table)
        outcome = self.session.attempt(script.code, self.context, title=title, long=long)
        return Sheet(outcome.computation, script).with_formats(formats)
