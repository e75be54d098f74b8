"""Rules that turn columns and aggregates into measures."""

from dataclasses import replace

from tools.analysis.grammar.names import key
from tools.analysis.grammar.rules.engine import Rewrite, Rules, Scene
from tools.analysis.grammar.tokens import Token, Unplaced
from tools.analysis.plan import Aggregate, Filter, Measure, Term
from tools.analysis.wording import capital
from tools.tables.roles import is_rate

RULES = Rules()
on = RULES.on
NEARLY_ALL = 0.8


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
    if aggregate == "sum" and is_rate(stored) and not stored.additive:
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


def count_of(noun: Token, where: list[Filter] | None = None) -> Measure:
    said = noun.text.lower().split()[-1]
    label = f"Number of {said}" if "plural" in noun.traits and not where else ""
    return Measure(where=where or [], label=label)


@on("num|filter rate|share")
def return_rate(scene: Scene, subject: Token, rate: Token) -> Rewrite:
    if rate.lead or (
        rate.kind == "share"
        and (scene.after(rate).follows("of") or rate.text.lower() in ("share", "mix"))
    ):
        return None
    if subject.kind == "num":
        return None if scene.catalog.schema[subject.value].additive else subject
    label = capital(f"{subject.text} {rate.text}")
    return subject.into(
        "measure", Measure(where=[subject.value], over=Term(), percent=True, label=label), rate
    )


@on("ratio filter entity filter")
@on("ratio filter filter")
def ratio_of_two_parts(scene: Scene, word: Token, *parts: Token) -> Rewrite:
    top, bottom = parts[0], parts[-1]
    if not bottom.follows("to") or scene.has("num hint"):
        return None
    measure = Measure(where=[top.value], over=Term(where=[bottom.value]))
    return word.into("measure", measure, *parts)


@on("rate filter")
def rate_of_returns(scene: Scene, rate: Token, subject: Token) -> Rewrite:
    return return_rate(scene, replace(subject, lead=()), replace(rate, lead=()))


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


@on("agg count")
def total_number_of(scene: Scene, total: Token, count: Token) -> Rewrite:
    return count.joining(total) if total.value == "sum" and not count.lead else None


@on("count distinct|filter|period|agg cat|entity|num|filter")
def how_many_urgent_tickets(scene: Scene, count: Token, adjective: Token, noun: Token) -> Rewrite:
    if noun.lead or (adjective.kind == "agg" and adjective.value != "sum"):
        return None
    if adjective.kind == "distinct" and noun.kind == "num":
        return [count, noun.into("cat", noun.value)]
    if adjective.kind == "distinct":
        return [count, noun.into(noun.kind, noun.value, trait="different")]
    return [count, noun] if adjective.kind == "agg" else [adjective, count, noun]


@on("count|agg ref entity|cat")
def how_many_of_those_orders(scene: Scene, count: Token, ref: Token, noun: Token) -> Rewrite:
    return [ref, count, noun]


@on("distinct cat|entity")
def different_products(scene: Scene, word: Token, noun: Token) -> Rewrite:
    is_listing = (
        scene.has("list what which by") and not scene.has("top") and scene.after(noun).kind != "by"
    )
    return noun if is_listing or scene.before(word).kind == "by" else [word.into("count", ""), noun]


@on("top|more cat|entity")
def most_customers(scene: Scene, top: Token, noun: Token) -> Rewrite:
    is_many = top.value.split()[1:] in (["many"], []) and (top.kind == "more" or " " in top.value)
    is_many = is_many or top.text.lower() == "fewest"
    return (
        [top, replace(top.into("count", ""), text=""), noun] if is_many and not noun.lead else None
    )


@on("top|more filter cat|entity")
def most_urgent_tickets(scene: Scene, top: Token, kept: Token, noun: Token) -> Rewrite:
    counted = most_customers(scene, top, noun)
    return [kept, *counted] if isinstance(counted, list) else None


@on("test entity|cat")
def more_than_ten_orders(scene: Scene, test: Token, noun: Token) -> Rewrite:
    return [test.into("count", ""), noun, replace(test, start=noun.end, end=noun.end)]


@on("count entity")
def how_many_rows(scene: Scene, count: Token, noun: Token) -> Rewrite:
    sells = any("quantity" in hint.value for hint in scene.sentence.find("hint"))
    if (
        sells
        and key(noun.text)[-1] in ("item", "product")
        and (units := scene.catalog.concept("quantity"))
    ):
        return count.into("num", units, noun, trait="near")
    return count.into("measure", count_of(noun), noun, trait="count")


@on("count cat")
def how_many_different(scene: Scene, count: Token, noun: Token) -> Rewrite:
    catalog, name = scene.catalog, key(noun.value)
    is_fixed = any(it.value.column == noun.value for it in scene.sentence.find("filter"))
    if is_fixed:
        raise Unplaced(f"I cannot tell what “{noun.text}” would count here.", noun)
    if "loose" in noun.traits or (noun.lead and not noun.follows("of")):
        return None
    column = catalog.schema[noun.value]
    has_ids = any(it.role == "id" and key(it.name)[1:] for it in catalog.table.columns)
    if (
        column.distinct > NEARLY_ALL * catalog.table.rows
        and not has_ids
        and "different" not in noun.traits
    ):
        scene.guesses.append(f"Each row counts as one of the {noun.text}, even if it repeats")
        return count.into("measure", Measure(column=noun.value), noun, trait="count")
    ids = [
        it for it in catalog.stored if name[1:] in [(), ("name",)] and key(it) == (*name[:1], "id")
    ]
    counted = Measure(aggregate="distinct", column=[*ids, noun.value][0])
    return count.into("measure", counted, noun, trait="count")


@on("count num")
def how_many_units(scene: Scene, count: Token, column: Token) -> Rewrite:
    if "rows" in column.traits or column.text.lower() == "sales":
        return count.into("measure", count_of(column), column, trait="count")
    stored = scene.catalog.schema[column.value]
    is_tally = stored.whole or "unit" in column.traits or column.value not in scene.catalog.stored
    if (
        (column.lead and not column.follows("of"))
        or not (is_tally or stored.additive)
        or stored.format.prefix
    ):
        return None
    return column.joining(count)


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


@on("agg cat")
def mean_of_a_coded_column(scene: Scene, aggregate: Token, column: Token) -> Rewrite:
    stored = scene.catalog.schema[column.value]
    if aggregate.value == "sum" and "plural" in column.traits:
        return how_many_different(scene, aggregate, column)
    if stored.type != "number" or stored.role == "id" or aggregate.value == "sum":
        return None
    return [aggregate, column.into("num", column.value)]


@on("agg entity")
def total_orders(scene: Scene, aggregate: Token, noun: Token) -> Rewrite:
    if aggregate.value == "sum":
        return aggregate.into("measure", count_of(noun), noun, trait="count")
    if "plural" in noun.traits:
        return [aggregate, noun.into("measure", count_of(noun), trait="count")]
    name = None if noun.lead or scene.has("num hint") else scene.meant(noun, ("revenue", "amount"))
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


@on("weighted num")
def weighted_by(scene: Scene, word: Token, column: Token) -> Rewrite:
    return word.into("weight", column.value, column) if word.text.lower().endswith("by") else None


@on("num weighted")
def revenue_weighted(scene: Scene, column: Token, word: Token) -> Rewrite:
    return None if word.lead not in [(), ("-",)] else column.into("weight", column.value, word)
