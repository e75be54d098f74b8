"""Tests a table for the patterns that an analyst would look for, and ranks those that hold."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from tools.analysis.insights import across_groups, among_rows, group_shift, latest_change, over_time
from tools.analysis.insights.drivers import find_drivers
from tools.analysis.insights.insight import CLEAR, SMALLEST_EFFECT, Insight, Kind, Trial
from tools.analysis.insights.metrics import Metric, numbers, row_count
from tools.analysis.insights.study import Study
from tools.analysis.insights.timeline import Timeline, period_format
from tools.context import RunContext
from tools.sandbox.errors import CodeError
from tools.sandbox.session import Session
from tools.tables.table import Table

FALSE_ALARMS = 0.01
"""The chance that a table of pure noise yields any finding at all."""
FEWEST_ROWS = 8
MOST_DRIVERS = 4
SUSPECT = 0.05
IMPORTANCE: dict[Kind, float] = {
    "break": 1, "shift": 1, "outlier": 0.95, "concentration": 0.9, "trend": 0.85, "segments": 0.8,
    "season": 0.7, "change": 0.6, "relationship": 0.8, "combination": 0.6,
    "clusters": 0.3, "forecast": 0.2,
}  # fmt: skip
LATER_MEASURE = 0.75
RETOLD = 0.4
SAME_STORY: dict[Kind, Kind] = {"segments": "concentration", "shift": "change"}


def examine(
    table: Table, folder: Path, session: Session, context: RunContext, focus: str | None = None
) -> list[Insight]:
    """Every hypothesis tested, those that held first, by score.

    `folder` holds the table's Parquet file. `focus` names the one measure to examine, such as
    "margin".
    """
    return examine_study(Study(table, folder, session, context), focus)


def examine_study(study: Study, focus: str | None = None) -> list[Insight]:
    if study.table.rows < FEWEST_ROWS:
        return []
    trials = _Trials(study)
    chosen = study.metrics(focus)
    for place, metric in enumerate(chosen):
        trials.weight = LATER_MEASURE if place else 1
        trials.family = (
            metric.label if metric.is_outcome or metric.label.startswith("Margin") else ""
        )
        trials.of_metric(metric, is_lead=place == 0, is_main=place < 2)
    trials.family = ""
    is_focused = bool(focus) and len(chosen) == 1
    if not is_focused and not any(it.is_total for it in chosen) and study.table.series is None:
        trials.weight = LATER_MEASURE / 2 if chosen else 1
        trials.of_rows(has_measures=bool(chosen))
    trials.weight = 1
    leading = chosen[0].columns if chosen else ()
    columns = sorted(numbers(study.table), key=lambda it: it.name not in leading)
    own = [it for it in columns if it.name in leading or not is_focused]
    if trials.has_spike and study.timeline and study.table.rows < 3 * study.timeline.length:
        own = [it for it in own if it.name not in leading]  # The odd row is the odd period.
    is_panel = bool(study.table.series)
    own = [it for it in own if not it.is_level and (it.aggregation == "sum" or not is_panel)]
    trials.subject = set(leading)
    trials.add(lambda: among_rows.outliers(study, own))
    if not is_focused and study.table.series is None:
        trials.add(lambda: among_rows.clusters(study, columns))
    return judge_trials(trials.made)


class _Trials:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.made: list[Trial] = []
        self.weight, self.family = 1.0, ""
        self.has_spike = False
        self.done: set[str] = set()
        self.subject: set[str] = set()
        """The main measure's columns, once the rows themselves are examined."""

    def add(self, examination: Callable[[], Trial | None]) -> Trial | None:
        """The trial, if it is clear enough to follow up."""
        made = self.add_all(lambda: filter(None, [examination()]))
        return next(
            (it for it in made if it.p_value < CLEAR and it.effect >= SMALLEST_EFFECT), None
        )

    def add_all(self, examination: Callable[[], Iterable[Trial]]) -> list[Trial]:
        try:
            made = list(examination())
        except CodeError as error:
            self.study.context.progress("notice", f"One examination was left out: {error}")
            return []
        for trial in made:
            is_aside = self.weight < 1 and not self.family
            if self.subject and trial.insight.kind == "outlier":
                is_aside = trial.insight.about not in self.subject
            insight = trial.insight.model_copy(update={"family": self.family, "is_aside": is_aside})
            weight = self.weight * (RETOLD if insight.is_echo else 1)
            self.made.append(trial.model_copy(update={"weight": weight, "insight": insight}))
        return made

    def of_metric(self, metric: Metric, is_lead: bool, is_main: bool) -> None:
        study, dimensions = self.study, self.study.dimensions(metric)
        if (timeline := study.timeline) and not metric.is_level:
            self.over_time(metric, timeline, is_lead, is_main)
        elif timeline and not metric.is_running:
            self.add(lambda: over_time.trend(study, metric, timeline))
        if is_main:
            self.add(lambda: across_groups.concentration(study, metric, dimensions))
        if is_lead:
            members = across_groups.entities(study)
            self.add(lambda: across_groups.concentration(study, metric, members))
        if is_main or study.table.series is None:
            most = MOST_DRIVERS if is_lead else 1 + study.is_lead_guessed
            self.add_all(lambda: find_drivers(study, metric, most, self.done))
            self.done.update(metric.columns[:1] * (metric.base == "1.0"))

    def of_rows(self, has_measures: bool) -> None:
        study, timeline = self.study, self.study.timeline
        if timeline and study.table.rows >= 3 * timeline.length:
            self.over_time(row_count(study.table), timeline, not has_measures, not has_measures)
        if not has_measures:
            groups = [*study.dimensions(row_count(study.table)), *across_groups.entities(study)]
            self.add(lambda: across_groups.concentration(study, row_count(study.table), groups))

    def over_time(self, metric: Metric, timeline: Timeline, is_lead: bool, is_main: bool) -> None:
        study = self.study
        course = self.add(lambda: over_time.trend(study, metric, timeline))
        if not is_main:
            return
        season = self.add(lambda: over_time.season(study, metric, timeline))
        self.add(lambda: latest_change.change(study, metric, timeline, bool(season)))
        if is_lead if metric.is_total else not (study.table.series and metric.base == "1.0"):
            self.add(lambda: group_shift.shift(study, metric, timeline))
        if is_lead:
            spike = self.add(lambda: over_time.spike(study, metric, timeline, bool(season)))
            self.has_spike = bool(spike)
        if is_lead and timeline.is_daily and timeline.grain in ("week", "month"):
            self.add(lambda: over_time.season(study, metric, timeline.recent_days()))
        if is_lead and (pattern := course or season) and not self._ends_oddly(timeline):
            self.add(lambda: over_time.forecast(study, metric, timeline, pattern, bool(season)))

    def _ends_oddly(self, timeline: Timeline) -> bool:
        """A forecast would rest on whether the last period is a one-off or a new level."""
        last = timeline.last.strftime(period_format(timeline.grain))
        return any(
            (it.insight.kind, it.insight.about) == ("outlier", last) and it.p_value < SUSPECT
            for it in self.made
        )


def judge_trials(trials: list[Trial]) -> list[Insight]:
    """Holm's correction across the trials, then a score for each that survives it."""
    insights, corrected = [], 0.0
    for place, trial in enumerate(sorted(trials, key=lambda trial: trial.p_value)):
        corrected = min(max(corrected, trial.p_value * (len(trials) - place)), 1)
        verdict: dict[str, object] = {"claims": [trial.otherwise], "headline": "", "action": ""}
        if corrected < FALSE_ALARMS and trial.effect >= SMALLEST_EFFECT:
            strength = min(0.7 - math.log10(max(corrected, 1e-12)) / 20, 1)
            size = math.sqrt(trial.effect) * IMPORTANCE[trial.insight.kind] * trial.weight
            verdict = {"held": True, "score": size * strength}
        insights.append(trial.insight.model_copy(update=verdict | {"p_value": corrected}))
    return _rank_insights(insights)


def story(insight: Insight) -> tuple[Kind, str, str]:
    """The same for insights that tell one story in different measures."""
    return SAME_STORY.get(insight.kind, insight.kind), insight.about, insight.family


def _rank_insights(insights: list[Insight]) -> list[Insight]:
    """A story that is told again with another measure gives way to new ones."""
    told: Counter[object] = Counter()
    ranked = []
    for insight in sorted(insights, key=lambda insight: -insight.score):
        score = round(insight.score * RETOLD ** told[story(insight)], 4)
        ranked.append(insight.model_copy(update={"score": score}))
        told[story(insight)] += 1
    return sorted(ranked, key=lambda insight: (not insight.held, -insight.score))
