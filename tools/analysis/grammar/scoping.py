"""Places a question's filters and periods: as its scope, the sides compared, or a share's part."""

from tools.analysis.grammar.builder import Builder
from tools.analysis.grammar.dates import When
from tools.analysis.grammar.followups import unranked, with_filters, with_part_swapped
from tools.analysis.grammar.quantities import date_column
from tools.analysis.grammar.rules import Scene
from tools.analysis.grammar.tokens import Token, Unplaced
from tools.analysis.periods import DAY, Span, day_of, filter_span
from tools.analysis.plan import Filter, Group, Test

COMPARING = "compare vs more"
MAIN_VERBS = (
    "is",
    "are",
    "was",
    "were",
    "came",
    "come",
    "comes",
    "have",
    "has",
    "had",
    "get",
    "got",
    "goes",
    "went",
    "work",
    "does",
    "do",
    "did",
)


def period_filter(scene: Scene, when: When, token: Token) -> Filter:
    name = date_column(scene)
    column, span = scene.catalog.schema[name], when.span
    if column.type == "date":
        first, last = day_of(column.minimum), day_of(column.maximum)
        test = span.as_filter(name, when.label)
    else:
        first, last = (
            day_of(f"{int(str(column.minimum)[:4])}-01-01"),
            day_of(f"{str(column.maximum)[:4]}-12-31"),
        )
        if span.days < 365:
            raise Unplaced(f"{name} holds only years, so “{token.text}” has no place.", token)
        years = range(span.last.year - round(span.days / 365) + 1, span.last.year + 1)
        test = Filter(column=name, values=[*years], label=when.label if not years[1:] else "")
    if (span & Span(first, last)).days <= 0:
        raise Unplaced(
            f"{name} runs from {Span(first, last)}, so there is nothing for {when.label}.",
            token,
            [str(last.year)],
        )
    return test.but(negate="negated" in token.traits)


def active_period(builder: Builder) -> Span | None:
    schema = builder.scene.catalog.schema
    tests = [
        it
        for it in builder.plan.filters
        if it.test == "between" and schema[it.column].type == "date"
    ]
    return filter_span(tests[0]) if tests else None


def place_periods(builder: Builder) -> None:
    scene, sentence = builder.scene, builder.sentence
    for token in sentence.take("bound"):
        builder.filters.append(_bound(scene, *token.value))
    if builder.operation == "forecast" or scene.calendar is None:
        return
    is_growth = builder.says("growth step") and not _has_grain(scene)
    is_comparison = is_growth or (builder.says(COMPARING) and not _compares_values(scene))
    periods = [(it, when) for it in sentence.take("period") for when in [it.value]]
    for token in sentence.take("stretch"):
        first, last = token.value
        if is_comparison and not periods:
            periods = [(token, first), (token, last)]
        else:
            periods.append((token, scene.calendar.named(Span(first.span.first, last.span.last))))
    periods = _nested(builder, periods)
    if not periods:
        _whole_years(builder, is_growth)
    elif len(periods) == 1 and not is_comparison:
        _one_period(builder, *periods[0])
    elif len(periods) <= 2 and (is_comparison or not _are_adjoining(periods)):
        _two_periods(builder, periods)
    else:
        _several_periods(builder, periods)


def _bound(scene: Scene, test: Test, day: object) -> Filter:
    name = date_column(scene)
    is_date = scene.catalog.schema[name].type == "date"
    return Filter(column=name, test=test, values=[str(day) if is_date else day_of(day).year])


def _has_grain(scene: Scene) -> bool:
    is_stepped = any(it.value != "year" for it in scene.sentence.find("step"))
    return (
        scene.has("grain when")
        or is_stepped
        or any(it.value.grain for it in scene.sentence.find("group"))
        and not scene.has("vs")
    )


def _compares_values(scene: Scene) -> bool:
    columns = [it.value.column for it in scene.sentence.find("filter")]
    is_several = any("several" in it.traits for it in scene.sentence.find("filter"))
    has_two_periods = (
        len(scene.sentence.find("period")) > 1 or scene.has("stretch") and not is_several
    )
    if has_two_periods and len(set(columns)) == len(columns):
        return False
    follows_versus = any(
        scene.before(it).kind == "vs" or it.follows("with", "to")
        for it in scene.sentence.find("period")
    )
    return not follows_versus


def _nested(builder: Builder, periods: list[tuple[Token, When]]) -> list[tuple[Token, When]]:
    """In "Q1 vs Q2 in 2025", the year only says which quarters."""

    def holds(outer: When, inner: When) -> bool:
        return outer.span != inner.span and outer.span & inner.span == inner.span and not outer.back

    return [
        (token, when)
        for token, when in periods
        if "negated" in token.traits
        or not any(holds(when, other) and "negated" not in it.traits for it, other in periods)
    ]


def _are_adjoining(periods: list[tuple[Token, When]]) -> bool:
    return any("negated" in token.traits for token, _ in periods)


def _one_period(builder: Builder, token: Token, when: When) -> None:
    scene, active = builder.scene, active_period(builder)
    assert scene.calendar
    if when.back and active and (when.is_relative or active == when.span):
        when = scene.calendar.earlier(active, when.back)
    by_year = any(it.value.grain == "year" for it in scene.sentence.find("group"))
    if when.month and (by_year or any(it.value == "year" for it in scene.sentence.find("grain"))):
        builder.filters.append(
            Filter(column=date_column(scene), part="month of year", values=[when.month])
        )
        return
    builder.filters.append(period_filter(scene, when, token))


def _two_periods(builder: Builder, periods: list[tuple[Token, When]]) -> None:
    scene, calendar = builder.scene, builder.scene.calendar
    assert calendar
    token, when = periods[-1]
    if len(periods) == 2:
        other = periods[0][1]
        if other.back and not when.back:
            when, other = other, when
    elif (
        (active := active_period(builder))
        and builder.says(COMPARING)
        and (when.back or active != when.span)
    ):
        other = calendar.named(active)
    elif when.back and (token.follows("to", "with", "from", "on") or builder.says("vs")):
        other = calendar.named(calendar.current(when.back))
    elif builder.says("growth step"):
        is_yearly = any(it.value == "year" for it in scene.sentence.find("step"))
        other, when = when, calendar.earlier(when.span, "year" if is_yearly else None)
    else:
        raise Unplaced(
            f"Say what to compare {when.label} with.",
            token,
            [f"{when.label} vs {calendar.earlier(when.span).label}"],
        )
    if when.back:
        when = calendar.earlier(other.span, when.back)
    pair = sorted([other, when], key=lambda it: it.span.first)
    set_sides(builder, [period_filter(scene, it, token) for it in pair])


def _several_periods(builder: Builder, periods: list[tuple[Token, When]]) -> None:
    if _are_adjoining(periods):
        builder.filters += [period_filter(builder.scene, when, token) for token, when in periods]
        return
    spans = sorted((when.span for _, when in periods), key=lambda span: span.first)
    grain = {1: "month", 3: "quarter", 12: "year"}.get(round(spans[0].days / 30.4))
    if not grain or any(
        a.last + DAY != b.first or abs(a.days - b.days) > 3
        for a, b in zip(spans, spans[1:], strict=False)
    ):
        raise Unplaced("Name one period, two to compare, or a run of them.", periods[-1][0])
    whole = Span(spans[0].first, spans[-1].last)
    builder.filters.append(period_filter(builder.scene, When(whole, str(whole)), periods[0][0]))
    builder.sentence.tokens.append(
        periods[0][0].into("group", Group(column=date_column(builder.scene), grain=grain))
    )


def _whole_years(builder: Builder, is_growth: bool) -> None:
    """ "Which region grew most?" with no period means the latest year against the one before."""
    scene, calendar = builder.scene, builder.scene.calendar
    has_groups = scene.has("cat group who") or (
        builder.continues and builder.plan.groups and not builder.plan.timeline
    )
    if not (is_growth and calendar) or builder.plan.kind == "compare" or builder.says("bound"):
        return
    if has_groups or (active_period(builder) and not builder.plan.timeline):
        latest = calendar.named(active_period(builder) or calendar.current("year"))
        token = scene.sentence.find("growth step")[0]
        set_sides(
            builder,
            [period_filter(scene, it, token) for it in (calendar.earlier(latest.span), latest)],
        )


def set_sides(builder: Builder, sides: list[Filter]) -> None:
    column = sides[0].column
    filters = [it for it in builder.plan.filters if it.column != column or it.part]
    builder.set(kind="compare", sides=sides, filters=filters)
    builder.operation = builder.operation or "compare"


def place_sides(builder: Builder) -> None:
    """Two values of one column are compared; more are listed side by side."""
    sentence = builder.sentence
    if builder.operation == "compare" or not (
        builder.says(COMPARING) or builder.operation == "difference" or _asks_between(builder)
    ):
        return
    tokens = sentence.find("filter")
    for column in dict.fromkeys(token.value.column for token in tokens):
        same = [token for token in tokens if token.value.column == column]
        sides: list[Filter] = [token.value for token in same]
        if len(same) == 1 and "several" in same[0].traits and not sides[0].negate:
            sides = [sides[0].but(values=[value]) for value in sides[0].values]
        elif len(same) == 1:
            sides = _with_its_counterpart(builder, same[0])
        if len(sides) < 2:
            continue
        sentence.drop(*same)
        is_listed = len(sides) > 2 or builder.says("top") or builder.operation == "difference"
        if not is_listed:
            set_sides(builder, sides[::-1])
            sentence.take("cat", lambda it: it.value == column)  # noqa: B023
            return
        if not any(side.negate for side in sides):
            builder.filters.append(
                sides[0].but(values=[it for side in sides for it in side.values])
            )
        if not any(it.value == column for it in sentence.find("cat entity")):
            sentence.tokens.append(same[0].into("cat", column))
        return


def _asks_between(builder: Builder) -> bool:
    return builder.says("top") and any(
        "several" in it.traits and it.value.test == "is" and "either" in it.traits
        for it in builder.sentence.find("filter")
    )


def _with_its_counterpart(builder: Builder, token: Token) -> list[Filter]:
    """One side is named. The other is the active filter, or else the rest of the rows."""
    test: Filter = token.value
    active = [it for it in builder.plan.filters if it.column == test.column and it != test]
    if active and builder.continues:
        return [active[0], test]
    is_open = (
        not builder.scene.has("cat group grain period")
        and len(builder.sentence.find("filter")) == 1
    )
    is_open = is_open and len(builder.sentence.find("num measure")) < 2
    return (
        [test, test.but(negate=not test.negate)]
        if is_open and (builder.says("more rest") or "flag" in token.traits)
        else [test]
    )


def take_part(builder: Builder) -> list[Filter]:
    """The filters that say which part a share is of. The others stay, and say of what whole."""
    sentence = builder.sentence
    words = sentence.find("share often")
    tokens = sentence.find("filter")
    if (
        not words
        or not tokens
        or builder.says("growth")
        or builder.plan.kind == "compare"
        and builder.operation == "compare"
        and not tokens
    ):
        return []
    if len(tokens) > 1:
        verbs = [
            it for it in sentence.tokens if it.start > words[0].start and it.follows(*MAIN_VERBS)
        ]
        chosen = [it for it in tokens if verbs and it.start >= verbs[0].start][:1]
        chosen = chosen or [it for it in tokens if it.end <= words[0].start][-1:]
        if not chosen or verbs[1:] and any(it.start >= verbs[1].start for it in tokens):
            raise Unplaced("I cannot tell which is the part and which the whole.", words[0])
        chosen += [it for it in tokens if it.start > chosen[0].start and it.follows("and")]
        tokens = chosen
    elif (
        builder.scene.has("group cat")
        and tokens[0].start > words[0].start
        and not tokens[0].follows(*MAIN_VERBS)
        and "flag" not in tokens[0].traits
        and tokens[0].lead != ("of",)
        and not tokens[0].follows("from")
    ):
        return []
    sentence.drop(*tokens)
    return [token.value for token in tokens]


def place_filters(builder: Builder) -> None:
    tokens = builder.sentence.take("filter")
    for first, second in zip(tokens, tokens[1:], strict=False):
        if second.follows("or") and first.value != second.value:
            raise Unplaced(
                "I can keep rows that pass all of the conditions, not either one.", second
            )
        is_clash = (
            first.value.column == second.value.column
            and first.value.test == second.value.test == "is"
        )
        if (
            is_clash
            and first.value != second.value
            and not (first.value.negate or second.value.negate)
        ):
            raise Unplaced(f"I cannot tell how “{second.text}” goes with “{first.text}”.", second)
    new = [*builder.filters, *(token.value for token in tokens)]
    builder.filters = new
    if builder.continues:
        new = [test for test in new if not _changes_the_question(builder, test)]
    builder.plan = with_filters(builder.plan, new, adding=builder.says("also"))


def _changes_the_question(builder: Builder, test: Filter) -> bool:
    plan = builder.plan
    if not builder.scene.has("measure num") and (
        measures := with_part_swapped(plan.measures, test)
    ):
        builder.set(measures=measures)
        return True
    if plan.sides and plan.sides[0].column == test.column and builder.operation != "compare":
        builder.set(kind="summary", sides=[])
        if builder.says("also") and all(it.test == "is" and not it.negate for it in plan.sides):
            both = test.but(values=[value for side in plan.sides for value in side.values])
            builder.set(
                filters=[*plan.filters, both], groups=[*plan.groups, Group(column=test.column)]
            )
    if (
        plan.limit
        and not test.negate
        and any(it.column == test.column and not it.grain for it in plan.groups)
    ):
        builder.plan = unranked(builder.plan)
    return False
