"""Takeaways of summaries, shares, growth and comparisons."""

from tools.analysis.compiler.script import BLANK
from tools.analysis.periods import partial_periods
from tools.analysis.takeaways.sentences import MOST_NAMED, Piece, Result, join_pieces
from tools.analysis.wording import during, in_sentence, side_label, thresholds
from tools.evidence import Claim


def summary(result: Result) -> list[Claim]:
    plan, labels = result.script.plan, result.script.labels
    if plan.tally:
        passing = f"whose {thresholds(plan, result.script.schema)}{result.scope}"
        return [result.say(f"{result.computation.columns[0]} {passing}: ", (0, 0))]
    if not plan.groups:
        return [
            result.say(f"{label}{result.scope} is ", (0, column))
            if result.value((0, column)) is not None
            else result.say(f"{label}{result.scope} cannot be worked out from these rows")
            for column, label in enumerate(labels)
        ]
    if plan.pivot:
        return _pivot(result)
    if plan.timeline and len(plan.groups) == 1 and not (plan.order or plan.having):
        return _over_time(result, labels[0]) or _extremes(result, labels[0])
    if plan.limit or plan.having:
        claims = [_leaders(result, result.at(0, labels[0])[1], in_sentence(labels[0]))]
        if plan.is_share_of_leaders and result.is_whole:
            last = (result.rows[-1], len(result.computation.columns) - 1)
            claims.append(result.say("Together they make up ", last, " of the whole"))
        return claims
    return [claim for label in labels[:3] for claim in _extremes(result, label)]


def _figure(result: Result, row: int, column: int) -> list[Piece]:
    is_shared = result.script.plan.kind == "share" and column == len(result.script.keys)
    share = (row, column + len(result.script.plan.measures))
    whole = f" of its {result.script.keys[0]}" if result.script.keys[1:] else " of the whole"
    return [(row, column), ", ", share, whole] if is_shared else [(row, column)]


def _leaders(result: Result, column: int, what: str) -> Claim:
    plan = result.script.plan
    end = "lowest" if plan.order == "ascending" else "highest"
    end = f"{end} but {plan.skip}" if plan.skip else end
    shown = result.rows[:MOST_NAMED]
    more = ", with more in the table" if result.computation.row_count > MOST_NAMED else ""
    if plan.limit == 1 and not plan.within:
        verb = " share" if len(shown) > 1 else " has"
        names = join_pieces([result.name(row) for row in shown])
        return result.say(
            names, f"{verb} the {end} {what}{result.scope}: ", _figure(result, 0, column), more
        )
    entries = join_pieces(
        [[result.name(row), " (", _figure(result, row, column), ")"] for row in shown]
    )
    each = f" in each {result.script.keys[0]}" if plan.within else ""
    opening = (
        f"The {end} by {what}{each}"
        if plan.order or plan.limit
        else f"Those whose {thresholds(plan, result.script.schema)}"
    )
    return result.say(f"{opening}{result.scope}: ", entries, more)


def _extremes(result: Result, label: str) -> list[Claim]:
    column = result.at(0, label)[1]
    named = [row for row in result.rows if BLANK not in result.computation.rows[row]]
    ranked = result.rank_rows(column, named) or result.rank_rows(column)
    what = in_sentence(label) + result.scope
    if not ranked:
        return [result.say(f"The table gives the {what} for each group")]
    if len(result.rows) == 1:
        return [result.say("For ", result.name(0), f", the {what} is ", _figure(result, 0, column))]
    if result.value((ranked[0], column)) == result.value((ranked[-1], column)) and result.is_whole:
        return [result.say(f"Every group has the same {what}: ", (ranked[0], column))]
    ends = [("highest", ranked[0]), ("lowest", ranked[-1])]
    if result.script.plan.order == "ascending":
        ends.reverse()
    (end, row), (other_end, other) = ends
    tied = [it for it in ranked if result.value((it, column)) == result.value((row, column))]
    names = join_pieces([result.name(it) for it in tied[:MOST_NAMED]])
    verb = " share" if tied[1:] else " has"
    first = [names, f"{verb} the {end} {what} (", _figure(result, row, column), ")"]
    if not result.is_whole:
        return [result.say("Of the groups shown, ", first)]
    is_alone = (
        sum(result.value((it, column)) == result.value((other, column)) for it in ranked) == 1
    )
    last = [
        f" {'the' if is_alone else 'is among the'} {other_end} (",
        _figure(result, other, column),
        ")",
    ]
    return [result.say(first, ", and ", result.name(other), last)]


def _complete_periods(result: Result, column: int) -> list[int]:
    plan = result.script.plan
    is_total = plan.measures[0].adds_up and not plan.cumulative
    partial = partial_periods(plan, result.script.schema) if is_total else {}
    return [
        row for row in sorted(result.rank_rows(column)) if result.value((row, 0)) not in partial
    ]


def _over_time(result: Result, label: str) -> list[Claim]:
    column = result.at(0, label)[1]
    rows = _complete_periods(result, column)
    if len(rows) < 2 or not result.is_whole:
        return []

    def point(row: int) -> list[Piece]:
        return [(row, column), " in ", result.name(row)]

    claims = [
        result.say(f"{label}{result.scope} went from ", point(rows[0]), " to ", point(rows[-1]))
    ]
    ranked = result.rank_rows(column, rows)
    if len(rows) > 2 and not result.script.plan.cumulative:
        claims.append(
            result.say("Its highest was ", point(ranked[0]), ", and its lowest ", point(ranked[-1]))
        )
    return claims


def _pivot(result: Result) -> list[Claim]:
    columns = result.computation.columns
    cells = [(row, column) for column in range(1, len(columns)) for row in result.rank_rows(column)]
    if not cells:
        return []
    row, column = max(cells, key=lambda at: result.number(at) or 0)
    what = in_sentence(result.script.labels[0]) + result.scope
    return [
        result.say(
            f"The highest {what} shown is ",
            (row, column),
            ", for ",
            (row, 0),
            f" / {columns[column]}",
        )
    ]


def _change(result: Result, row: int, column: int, label: str) -> list[Piece]:
    """The change that begins at `column`, with its percentage if it has one."""
    has_percent = not result.script.formats[label].percent
    percent = (row, column + 1)
    is_known = has_percent and result.value(percent) is not None
    return [(row, column), " (", percent, ")"] if is_known else [(row, column)]


def growth(result: Result) -> list[Claim]:
    plan, label = result.script.plan, result.script.labels[0]
    column = len(plan.groups) + len(plan.measures)
    if plan.limit:
        return [_ranked_change(result, column, label)]
    changed = sorted(result.rank_rows(column))
    if len(plan.groups) > 1 or not changed or not result.is_whole:
        return _extremes(result, label)
    before = "a year before" if plan.yearly else f"the {plan.groups[0].grain} before"
    row = changed[-1]
    latest = result.say(
        f"{label}{result.scope} was ", (row, 1), " in ", result.name(row),
        ", a change of ", _change(result, row, column, label), f" on {before}",
    )  # fmt: skip
    return [latest, *(_over_time(result, label) if changed[1:] else [])]


def _ranked_change(result: Result, column: int, label: str) -> Claim:
    plan = result.script.plan
    is_percent = plan.relative and not result.script.formats[label].percent
    word = result.computation.columns[column].split()[0].lower()
    what = f"{'percentage ' * is_percent}{word} in {in_sentence(label)}"
    if plan.sides:
        old, new = (side_label(side, result.script.schema) for side in plan.sides)
        what += f" from {old} to {new}"
    return _leaders(result, column + is_percent, what)


def compare(result: Result) -> list[Claim]:
    plan, schema = result.script.plan, result.script.schema
    old, new = (side_label(side, schema) for side in plan.sides)
    start = len(plan.groups)
    if plan.order:
        return [_ranked_change(result, start + 2, result.script.labels[0])]
    claims = []
    for label in result.script.labels:
        ranked_rows = result.rank_rows(start + 2)
        for row in dict.fromkeys([*ranked_rows[:1], *ranked_rows[-1:]]):
            claims.append(_side_by_side(result, row, start, label))
        if not ranked_rows:
            claims.append(
                result.say(f"{label}{result.scope} is not known for both {old} and {new}")
            )
        start += 3 if result.script.formats[label].percent else 4
    return claims


def _side_by_side(result: Result, row: int, start: int, label: str) -> Claim:
    plan, schema = result.script.plan, result.script.schema
    names = [side_label(side, schema) for side in plan.sides]
    change = result.number((row, start + 2)) or 0
    what = label + result.scope
    subject: Piece = ["For ", result.name(row), f", {in_sentence(what)}"] if plan.groups else what
    size = _change(result, row, start + 2, label)
    if schema[plan.sides[0].column].role == "date":
        verb = "rose" if change > 0 else "fell" if change < 0 else "went"
        return result.say(
            subject, f" {verb} from ", (row, start), f" {during(names[0])} to ", (row, start + 1),
            f" {during(names[1])}, a change of ", size,
        )  # fmt: skip
    verdict = "higher" if change > 0 else "lower" if change < 0 else "no different"
    return result.say(
        subject, f" is {verdict} for {names[1]} (", (row, start + 1), f") than for {names[0]} (",
        (row, start), "), a difference of ", size,
    )  # fmt: skip
