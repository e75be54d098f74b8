"""Places a question's periods: as its scope, or as the two sides of a comparison."""

from itertools import pairwise

from agents.offline.grammar.dates import Calendar, When
from agents.offline.grammar.placing.builder import Builder
from agents.offline.grammar.rules.engine import Scene
from agents.offline.grammar.rules.groups import date_column
from agents.offline.grammar.tokens import Token, Unplaced
from agents.offline.grammar.vocabulary import POOLING
from tools.analysis.periods import DAY, QUIET_DAYS, Span, filter_span, find_recorded_span
from tools.analysis.plan import Filter, Grain, Group

COMPARING = "compare vs more"
GRAINS: dict[int, Grain] = {1: "month", 3: "quarter", 12: "year"}


def place_periods(builder: Builder) -> None:
    scene, calendar = builder.scene, builder.scene.calendar
    for token in builder.sentence.take("bound"):
        test, day = token.value
        name = date_column(scene)
        value = day.isoformat() if scene.catalog.schema[name].type == "date" else day.year
        builder.filters.append(Filter(column=name, test=test, values=[value]))
    if builder.operation == "forecast" or calendar is None:
        return
    for token in builder.sentence.take("period", lambda it: "negated" in it.traits):
        builder.filters.append(period_filter(scene, token.value, token).but(negate=True))
    is_growth = builder.says("growth step") and not _has_grain(scene)
    is_comparison = is_growth or (builder.says(COMPARING) and _compares_periods(scene))
    is_comparison = is_comparison or _is_another_pair(builder)
    periods = _take_periods(builder, calendar, is_comparison)
    for later in [it for it in periods if it.value.is_later]:
        if is_comparison or not _active_period(builder):
            raise Unplaced(f"Name the period that “{later.text}” means.", later)
        # "A year later, Q4 2025" says one period twice.
        periods = [it for it in periods if it is not later] or periods
    is_combined = any(it.value == "sum" for it in builder.find("agg")) or builder.says("much")
    is_combined = is_combined or any(
        it.traits & {"count"} or "total" in it.text.lower() for it in builder.find("measure")
    )
    is_combined = is_combined and all(it.follows("and", ",") for it in periods[1:])
    is_apart = any(it.follows("for", "in") for it in periods[1:])
    is_apart = is_apart and not any(POOLING.search(it.text) for it in builder.tokens)
    is_combined = is_combined and not is_comparison and not is_apart
    if len(periods) > 2 or (len(periods) == 2 and is_combined and _is_a_run(periods)):
        _run_of_periods(builder, periods, is_combined)
    elif len(periods) == 2 or (periods and is_comparison):
        _two_periods(builder, calendar, periods)
    elif periods:
        _one_period(builder, calendar, periods[0])
    elif is_growth and builder.plan.kind != "compare" and not builder.says("bound"):
        _latest_growth(builder, calendar)


def period_filter(scene: Scene, when: When, token: Token) -> Filter:
    name, span = date_column(scene), when.span
    column = scene.catalog.schema[name]
    data = find_recorded_span(column)
    if (span & data).days <= 0:
        message = f"{name} runs from {data}, so there is nothing for {when.label}."
        raise Unplaced(message, token, [str(data.last.year)])
    if column.type == "date":
        return span.as_filter(name, when.label)
    if span.days < 365:
        raise Unplaced(f"{name} holds only years, so “{token.text}” has no place.", token)
    years = range(span.last.year - round(span.days / 365) + 1, span.last.year + 1)
    return Filter(column=name, values=[*years], label=when.label if len(years) == 1 else "")


def _active_period(builder: Builder) -> Span | None:
    dates = builder.scene.catalog.dates()
    tests = [it for it in builder.plan.filters if it.test == "between" and it.column in dates]
    return filter_span(tests[0]) if tests else None


def _has_grain(scene: Scene) -> bool:
    find = scene.sentence.find
    is_by_time = any(it.value.grain for it in find("group")) and not scene.has("vs")
    return is_by_time or scene.has("grain when") or any(it.value != "year" for it in find("step"))


def _compares_periods(scene: Scene) -> bool:
    """And not values, as "North vs South in 2025" does."""
    periods, filters = scene.sentence.find("period"), scene.sentence.find("filter")
    if any(scene.before(it).kind == "vs" or it.follows("with", "to") for it in periods):
        return True
    has_two_values = len({it.value.column for it in filters}) < len(filters)
    has_two_values = has_two_values or any("several" in it.traits for it in filters)
    return (len(periods) > 1 or scene.has("stretch")) and not has_two_values


def _is_another_pair(builder: Builder) -> bool:
    """After growth from 2023 to 2024, "and 2024 to 2025?" is no single stretch."""
    sides, dates = builder.plan.sides, builder.scene.catalog.dates()
    return bool(sides) and sides[0].column in dates and builder.says("stretch")


def _take_periods(builder: Builder, calendar: Calendar, is_comparison: bool) -> list[Token]:
    periods = builder.sentence.take("period")
    for token in builder.sentence.take("stretch"):
        first, last = token.value
        whole = calendar.name_span(Span(first.span.first, last.span.last))
        is_pair = is_comparison and not periods and len(builder.find("stretch")) == 1
        periods += [token.into("period", it) for it in ((first, last) if is_pair else (whole,))]

    def holds(outer: When, inner: When) -> bool:
        return outer.span != inner.span == outer.span & inner.span and not outer.back

    # In "Q1 vs Q2 in 2025", the year only says which quarters.
    outer = [it for it in periods if any(holds(it.value, other.value) for other in periods)]
    if builder.says("share") and not is_comparison:
        # In "what share of 2025 was Q4", it is the whole.
        builder.filters += [period_filter(builder.scene, it.value, it) for it in outer]
    return [it for it in periods if it not in outer]


def _one_period(builder: Builder, calendar: Calendar, token: Token) -> None:
    scene, when, active = builder.scene, token.value, _active_period(builder)
    if when.back and active and (when.is_relative or active == when.span):
        when = calendar.earlier(active, when.back, -1 if when.is_later else 1)
    grains = [it.value.grain for it in builder.find("group")]
    if when.month and "year" in grains + [it.value for it in builder.find("grain")]:
        every_year = Filter(column=date_column(scene), part="month of year", values=[when.month])
        builder.filters.append(every_year)
    else:
        builder.filters.append(period_filter(scene, when, token))


def _two_periods(builder: Builder, calendar: Calendar, periods: list[Token]) -> None:
    token, when, active = periods[-1], periods[-1].value, _active_period(builder)
    is_baseline = builder.says(COMPARING) or (builder.continues and token.follows("on", "from"))
    if len(periods) == 2:
        other, when = sorted([periods[0].value, when], key=lambda it: bool(it.back))
    elif active and is_baseline and (when.back or active != when.span):
        other = calendar.name_span(active)
    elif when.back and (token.follows("to", "with", "from", "on") or builder.says("vs")):
        other = calendar.name_span(calendar.current(when.back))
    elif builder.says("growth step"):
        other, when = when, calendar.earlier(when.span, "year" if builder.says("step") else None)
    else:
        swaps = [f"{when.label} vs {calendar.earlier(when.span).label}"]
        raise Unplaced(f"Say what to compare {when.label} with.", token, swaps)
    when = calendar.earlier(other.span, when.back) if when.back else when
    pair = sorted([other, when], key=lambda it: it.span.first)
    builder.compare([period_filter(builder.scene, it, token) for it in pair])


def _is_a_run(periods: list[Token]) -> bool:
    spans = sorted((token.value.span for token in periods), key=lambda span: span.first)
    return round(spans[0].days / 30.4) in GRAINS and all(
        one.last + DAY == other.first and abs(one.days - other.days) <= QUIET_DAYS
        for one, other in pairwise(spans)
    )


def _run_of_periods(builder: Builder, periods: list[Token], is_combined: bool) -> None:
    if not _is_a_run(periods):
        raise Unplaced("Name one period, two to compare, or a run of them.", periods[-1])
    spans = [token.value.span for token in periods]
    whole = Span(min(span.first for span in spans), max(span.last for span in spans))
    builder.filters.append(period_filter(builder.scene, When(whole, str(whole)), periods[0]))
    if not is_combined:
        grain = GRAINS[round(spans[0].days / 30.4)]
        builder.sentence.tokens.append(
            periods[0].into("group", Group(column=date_column(builder.scene), grain=grain))
        )


def _latest_growth(builder: Builder, calendar: Calendar) -> None:
    """With no period named, growth is that of the one in hand, or else of the latest year."""
    scene, plan, active = builder.scene, builder.plan, _active_period(builder)
    if scene.has("cat group who") or ((active or plan.groups) and not plan.timeline):
        latest = calendar.name_span(active or calendar.current("year"))
        earlier = calendar.earlier(latest.span, "year" if builder.says("step") else None)
        word = builder.find("growth step")[0]
        builder.compare([period_filter(scene, when, word) for when in (earlier, latest)])
