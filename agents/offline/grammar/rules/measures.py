"""Rules that turn columns and aggregates into measures."""

from agents.offline.grammar.names import key
from agents.offline.grammar.rules.counts import count_of, how_many_different, how_many_within_a_cell
from agents.offline.grammar.rules.engine import Rewrite, Rules, Scene
from agents.offline.grammar.tokens import Token, Unplaced
from tools.analysis.plan import Aggregate, Filter, Measure, Term
from tools.tables.roles import is_rate

RULES = Rules()
on = RULES.on


def measure_of(scene: Scene, column: Token, aggregate: Aggregate | None) -> Measure:
    """A rate that is stored in each row is still a ratio of sums for a group."""
    name, schema = column.value, scene.catalog.schema
    stored = schema[name]
    per = next((it[4:] for it in column.traits if it.startswith("per ")), None)
    if per and aggregate in ("mean", None):
        label = f"Average {name} per {per}"
        return Measure(
            aggregate="sum", column=name, over=Term(aggregate="distinct", column=per), label=label
        )
    if per and aggregate != "sum":
        raise Unplaced(f"I can give only the average or the total of “{column.text}”.", column)
    if aggregate == "sum" and stored.is_level:
        return Measure(aggregate="latest", column=name)
    if (
        aggregate == "sum"
        and (is_rate(stored) or stored.is_stated)
        and stored.aggregation == "average"
    ):
        message = f"{name} is a price or a rate, so its total would mean nothing."
        raise Unplaced(
            message,
            scene.before(column) if column in scene.sentence.tokens else column,
            ["average"],
        )
    is_share = stored.format.percent or "margin" in key(name)
    if (
        stored.ratio
        and (aggregate is None or (aggregate == "mean" and is_share))
        and stored.ratio.scale in (1, 100)
    ):
        over = Term(aggregate="sum", column=stored.ratio.denominator)
        percent = is_share or stored.ratio.scale == 100
        return Measure(
            aggregate="sum",
            column=stored.ratio.numerator,
            over=over,
            percent=percent,
            label=f"Overall {name}",
        )
    if stored.weight and "margin" in key(name) and aggregate in ("mean", None):
        return Measure(aggregate="mean", column=name, weight=stored.weight)
    return Measure(aggregate=aggregate or scene.catalog.usual_aggregate(name), column=name)


@on("nth|number percentile num")
def ninetieth_percentile(scene: Scene, nth: Token, word: Token, column: Token) -> Rewrite:
    if not 0 <= nth.value <= 100:
        return None
    return nth.into(
        "measure",
        Measure(aggregate="percentile", column=column.value, percentile=nth.value),
        word,
        column,
    )


@on("agg num agg")
def total_revenue_on_average(scene: Scene, total: Token, column: Token, average: Token) -> Rewrite:
    return [column, average] if total.value == "sum" and average.follows("on") else None


@on("agg every")
def average_monthly(scene: Scene, average: Token, every: Token) -> Rewrite:
    """ "Average monthly revenue" is the average per month."""
    following = scene.after(every)
    is_rate = following.kind == "num" and scene.catalog.usual_aggregate(following.value) == "mean"
    return (
        [every.into("each", every.value), average]
        if average.value == "mean" and not is_rate
        else None
    )


@on("agg filter|period num")
def average_enterprise_revenue(
    scene: Scene, aggregate: Token, kept: Token, column: Token
) -> Rewrite:
    return [kept, aggregate, column]


@on("agg agg")
def mean_and_median(scene: Scene, first: Token, second: Token) -> Rewrite:
    if not second.follows("and", ","):
        return first.joining(second) if second.value == "sum" else None
    return first.into("agg", f"{first.value},{second.value}", second)


@on("top top num")
@on("top agg num")
def highest_and_lowest(scene: Scene, first: Token, second: Token, column: Token) -> Rewrite:
    ends = {"descending": "max", "ascending": "min"}
    if not second.follows("and", ",") or scene.has("which who"):
        return None
    names = [ends.get(token.value.split()[0], token.value) for token in (first, second)]
    return [first.into("agg", ",".join(names), second), column]


@on("agg filter")
def total_over_a_threshold(scene: Scene, aggregate: Token, kept: Token) -> Rewrite:
    """ "Customers with total revenue over 1000" tests the groups, not the rows."""
    test: Filter = kept.value
    is_clause = aggregate.follows("with", "have", "has", "had", "whose", "where") and not kept.lead
    if "amount" not in kept.traits or not is_clause:
        return None
    measure = Measure(aggregate=aggregate.value, column=test.column)
    return [aggregate.into("measure", measure, kept), kept.into("test", (test.test, test.values))]


def _refuse_amounts_kept_as_text(scene: Scene, token: Token) -> None:
    column = scene.catalog.stored.get(token.value)
    if column and column.type == "text" and column.odd_cells and column.role != "id":
        raise Unplaced(
            f"{column.name} is text, because of cells such as {column.odd_cells}; set its type to"
            " number to leave those out."
        )


@on("agg cat")
def mean_of_a_coded_column(scene: Scene, aggregate: Token, column: Token) -> Rewrite:
    stored = scene.catalog.schema[column.value]
    _refuse_amounts_kept_as_text(scene, column)
    if aggregate.value == "sum" and "plural" in column.traits:
        how_many_within_a_cell(scene, aggregate, column)
        return how_many_different(scene, aggregate, column)
    if stored.type == "text" and not (column.lead or scene.has("num hint")):
        raise Unplaced(f"{stored.name} holds text, not numbers.", column)
    if stored.type != "number" or stored.role == "id" or aggregate.value == "sum":
        return None
    return [aggregate, column.into("num", column.value)]


@on("agg entity")
def total_orders(scene: Scene, aggregate: Token, noun: Token) -> Rewrite:
    if aggregate.value == "sum" and noun.follows("for"):
        return None
    _refuse_amounts_kept_as_text(scene, noun)
    if aggregate.value == "sum":
        return aggregate.into("measure", count_of(noun), noun, trait="count")
    if "plural" in noun.traits:
        return [aggregate, noun.into("measure", count_of(noun), trait="count")]
    name = (
        None
        if noun.lead or scene.has("num hint")
        else scene.find_meant_column(noun, ("revenue", "amount"))
    )
    if name is None:
        return None
    scene.guesses.append(f"“{noun.text}” is measured by {name}")
    return [aggregate, noun.into("num", name)]


@on("agg num|date")
def aggregate_of(scene: Scene, aggregate: Token, column: Token) -> Rewrite:
    if column.kind == "date" and aggregate.value not in ("min", "max"):
        return None
    is_ranking = aggregate.value in ("min", "max") and scene.has("which who")
    if is_ranking:
        return [
            aggregate.into("top", "descending" if aggregate.value == "max" else "ascending"),
            column,
        ]
    columns = [column]
    while (following := scene.after(columns[-1])).kind == "num" and following.follows("and", ","):
        columns.append(following)
    for later in columns[1:]:
        scene.sentence.tokens.remove(later)
    return [
        aggregate.into("measure", measure_of(scene, it, name), it, trait="explicit")
        for it in columns
        for name in aggregate.value.split(",")
    ]


@on("entity num|measure")
@on("num|measure entity")
def orders_and_revenue(scene: Scene, first: Token, second: Token) -> Rewrite:
    noun = first if first.kind == "entity" else second
    is_series = second.lead == (",",) and scene.after(second).kind in ("num", "measure")
    is_listed = (is_series or second.lead in [("and",), (",", "and")]) and "plural" in noun.traits
    if not is_listed or scene.before(noun).kind in ("top", "number", "list", "which", "by", "per"):
        return None
    count = noun.into("measure", count_of(noun), trait="count")
    return [count if it is noun else it for it in (first, second)]


@on("measure|num operator measure|num")
def one_figure_divided_by_another(
    scene: Scene, top: Token, operator: Token, bottom: Token
) -> Rewrite:
    above, below = (
        it.value if it.kind == "measure" else measure_of(scene, it, None) for it in (top, bottom)
    )
    if operator.value != "/" or above.over or below.over:
        return None
    over = Term(**below.model_dump(include=set(Term.model_fields)))
    return top.into("measure", above.but(over=over, label=""), operator, bottom)


@on("weighted num")
def weighted_by(scene: Scene, word: Token, column: Token) -> Rewrite:
    return word.into("weight", column.value, column) if word.text.lower().endswith("by") else None


@on("num weighted")
def revenue_weighted(scene: Scene, column: Token, word: Token) -> Rewrite:
    return None if word.lead not in [(), ("-",)] else column.into("weight", column.value, word)
