"""Takeaways of lists of rows, values and columns."""

from tools.analysis.takeaways.sentences import MOST_NAMED, Piece, Result, join_pieces
from tools.evidence import Claim

MOST_VALUES = 12


def rows(result: Result) -> list[Claim]:
    plan, schema = result.script.plan, result.script.schema
    if not plan.order and plan.columns:
        return values(result)
    if not plan.order:
        return [result.say(f"The table lists the rows{result.scope}")]
    names = result.computation.columns
    naming = [*plan.columns[1:], *(it for it in names[1:] if schema[it].role in ("id", "text"))]
    label = names.index(naming[0]) if naming else min(1, len(names) - 1)
    ends = ("earliest", "latest") if schema[names[0]].type == "date" else ("lowest", "highest")
    end = ends[plan.order == "descending"] + (f" but {plan.skip}" if plan.skip else "")
    entries: list[Piece] = [[(row, 0), " for ", (row, label)] for row in result.rows[:MOST_NAMED]]
    return [
        result.say(
            f"The {end} {names[0]}{result.scope}: ", join_pieces(entries), _more(result, MOST_NAMED)
        )
    ]


def values(result: Result) -> list[Claim]:
    shown = result.rows[:MOST_VALUES]
    names = result.script.plan.columns
    entries = [
        join_pieces([(row, column) for column in range(len(names))], " / ", " / ") for row in shown
    ]
    return [
        result.say(
            f"{' / '.join(names)}{result.scope}: ", join_pieces(entries), _more(result, MOST_VALUES)
        )
    ]


def columns(result: Result) -> list[Claim]:
    def gaps(row: int) -> list[Piece]:
        return [(row, 0), " has ", (row, 1), " (", (row, 2), ")"]

    if len(result.rows) == 1:
        return [result.say((0, 0), " is blank in ", (0, 1), f" rows{result.scope} (", (0, 2), ")")]
    blank = [row for row in result.rank_rows(1) if result.value((row, 1))]
    if not blank:
        return [result.say(f"None of the columns has a blank cell{result.scope}")]
    most = join_pieces([gaps(row) for row in blank[:MOST_NAMED]])
    return [result.say(f"The most blank cells{result.scope}: ", most)]


def _more(result: Result, named: int) -> str:
    return ", with more in the table" if result.computation.row_count > named else ""
