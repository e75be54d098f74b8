"""Places what is particular to a share, growth, a comparison, a test or a forecast."""

from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.placing.followups import drop_ranking, regroup_plan
from agents.offline.grammar.placing.operations import OF_COLUMNS
from agents.offline.grammar.placing.subjects import natural_grain
from agents.offline.grammar.rules.groups import date_column, time_group
from agents.offline.grammar.tokens import Token, Unplaced
from tools.analysis.periods import period_of
from tools.analysis.plan import TIMELINE, Filter, Grain, Group


def place_kind(builder: Builder) -> None:
    """For an analysis of measures."""
    plan = builder.plan
    if plan.kind in (*OF_COLUMNS, "rows", "values"):
        builder.set(kind="summary", columns=[], method=None)
    elif (
        builder.subject
        and not builder.operation
        and not builder.says("growth")
        and plan.kind != "share"
    ):
        builder.set(kind="summary", sides=[], cumulative=False, yearly=False)
    elif plan.kind == "share" and not plan.measures[0].has_shares:
        builder.set(kind="summary")
    if builder.operation == "forecast":
        _forecast(builder)
    elif builder.operation == "difference":
        _difference(builder)
    elif builder.operation not in ("", "compare"):
        builder.set(kind=builder.operation)
    elif builder.plan.sides:
        _compare(builder)
    elif builder.says("growth step"):
        _growth(builder)
    elif builder.says("share") and not builder.plan.measures[0].percent:
        _share(builder)
    _place_modifiers(builder)


def _place_modifiers(builder: Builder) -> None:
    sentence = builder.sentence
    if words := sentence.take("cumulative"):
        _need_timeline(builder, words[0], natural_grain(builder))
        builder.set(cumulative=True)
    if sentence.take("pivot"):
        builder.set(pivot=True, kind="summary")
    if builder.plan.measures[0].percent or builder.plan.kind in ("share", "compare", "growth"):
        sentence.take("share")
    if builder.continues and builder.plan.measures[0].over and not builder.is_measured:
        sentence.take("rate ratio")
    if builder.plan.groups or builder.plan.sides or builder.plan.measures[1:]:
        sentence.take("compare vs between rest")
    sentence.take("often")
    _place_inliers(builder)


def _place_inliers(builder: Builder) -> None:
    for word in builder.sentence.take("inliers"):
        is_said = builder.continues or builder.says("measure")
        if (name := builder.plan.measures[0].column) is None or not is_said:
            raise Unplaced("Say what to work out without outliers, such as an average.", word)
        builder.set(
            filters=[*builder.plan.filters, Filter(column=name, test="outlier", negate=True)]
        )


def _need_timeline(builder: Builder, word: Token, grain: Grain) -> None:
    if builder.plan.timeline is None:
        group = time_group(builder.scene, word.into("grain", grain))
        if group.grain is None:
            raise Unplaced(f"“{word.text}” needs full dates; name two years to compare.", word)
        builder.set(groups=[group, *builder.plan.groups])


def _compare(builder: Builder) -> None:
    plan = builder.plan
    column = plan.sides[0].column
    groups = [
        recurring(it) if it.column == column else it
        for it in plan.groups
        if it.grain != "year" or it.column != column
    ]
    groups = [it for it in groups if it.column != column or it.grain]
    builder.plan = regroup_plan(
        plan
        if builder.says("top sort") or builder.subject
        else drop_ranking(plan)
        if builder.operation
        else plan,
        groups,
    )
    builder.sentence.take("growth step more")


def recurring(group: Group) -> Group:
    """Months of two years can be set side by side only as January, February and so on."""
    names: dict[Grain | None, Grain] = {"month": "month of year", "quarter": "quarter of year"}
    if group.grain in TIMELINE and group.grain not in names:
        raise Unplaced(f"Two periods can be compared by month or by quarter, not by {group.grain}.")
    return group.but(grain=names.get(group.grain, group.grain))


def _growth(builder: Builder) -> None:
    steps = builder.sentence.take("step")
    word = [*steps, *builder.sentence.take("growth")][0]
    column = (
        builder.scene.catalog.schema[date_column(builder.scene)]
        if builder.scene.catalog.dates()
        else None
    )
    has_years = column is not None and str(column.maximum)[:4] > str(column.minimum)[:4]
    is_scoped = any(column and it.column == column.name for it in builder.plan.filters)
    _need_timeline(
        builder,
        word,
        steps[0].value
        if steps
        else "year"
        if has_years and not is_scoped
        else natural_grain(builder),
    )
    timeline = builder.plan.timeline
    assert timeline
    if steps and steps[0].value not in ("year", timeline.grain):
        builder.set(
            groups=[
                it.but(grain=steps[0].value) if it is timeline else it for it in builder.plan.groups
            ]
        )
    builder.set(kind="growth", yearly=bool(steps) and steps[0].value == "year")


def _share(builder: Builder) -> None:
    plan = builder.plan
    if plan.groups:
        catalog, first = builder.scene.catalog, plan.measures[0]
        if (
            first.aggregate == "mean"
            and first.column
            and catalog.schema[first.column].additive
            and not builder.says("measure")
        ):
            builder.set(measures=[first.but(aggregate="sum")])
        builder.set(kind="share")


def _difference(builder: Builder) -> None:
    plan = builder.plan
    if plan.sides:
        first, second = plan.sides
        if first.test != "is":
            raise Unplaced(
                "I can test a difference between the values of a column, not between periods."
            )
        both = (
            []
            if first.negate or second.negate
            else [first.but(values=first.values + second.values)]
        )
        builder.set(sides=[], groups=[Group(column=first.column)], filters=[*plan.filters, *both])
    measures = [
        it.but(aggregate="mean") if it.aggregate == "sum" and not it.over else it
        for it in plan.measures
    ]
    builder.plan = drop_ranking(builder.plan).but(kind="difference", measures=measures)
    builder.sentence.take("more distinct")


def _forecast(builder: Builder) -> None:
    scene, sentence = builder.scene, builder.sentence
    periods = sentence.take("period")
    words = [*periods, Token("op", None, 0, 0, "forecast")]
    kept = builder.groups or [it for it in builder.plan.groups if it.grain]
    builder.plan = drop_ranking(builder.plan).but(
        groups=kept, sides=[], cumulative=False, pivot=False
    )
    ahead = periods[0].value.ahead if periods else None
    _need_timeline(
        builder, words[0], ahead[0] if ahead and ahead[0] in ("day", "week") else "month"
    )
    timeline, calendar = builder.plan.timeline, scene.calendar
    assert timeline and timeline.grain and calendar  # noqa: PT018
    horizon = builder.plan.horizon
    if periods:
        end = (
            period_of(calendar.complete_until, ahead[0], calendar.year_start) + ahead[1]
            if ahead
            else None
        )
        last = end.end_time.date() if end is not None else periods[0].value.span.last
        known = calendar.latest_complete(timeline.grain).last
        steps = [
            period_of(day, timeline.grain, calendar.year_start).ordinal for day in (known, last)
        ]
        horizon = ahead[1] if ahead and ahead[0] == timeline.grain else steps[1] - steps[0]
        if periods[1:] or not 0 < horizon <= 120:
            raise Unplaced(
                f"I cannot forecast “{periods[-1].text}”.", periods[-1], ["the next 6 months"]
            )
    filters = [
        it for it in builder.plan.filters if it.column != timeline.column or it in builder.filters
    ]
    builder.set(kind="forecast", horizon=horizon, filters=filters)
