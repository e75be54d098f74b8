"""Follows the numbers that SQL states outright into its result."""

from collections.abc import Iterator

from sqlglot import exp

from tools.databases.statement import parse_statement
from tools.evidence import Computation

ARITHMETIC = {
    exp.Add: float.__add__,
    exp.Sub: float.__sub__,
    exp.Mul: float.__mul__,
    exp.Div: lambda left, right: left / (right or 1),
}
PASSING_ON = (
    exp.Alias, exp.Paren, exp.Cast, exp.Round, exp.Max, exp.Min, exp.Avg, exp.AnyValue, exp.Window,
)  # fmt: skip


def find_stated_cells(result: Computation, dialect: str) -> list[tuple[int, int]]:
    statement = parse_statement(result.code, dialect)
    cells = [
        (row, column, value)
        for row, values in enumerate(result.rows)
        for column, value in enumerate(values)
        if isinstance(value, int | float) and not isinstance(value, bool)
    ]
    own = {it.alias.lower() for it in statement.find_all(exp.CTE)}
    if all(not it.name or it.name.lower() in own for it in statement.find_all(exp.Table)):
        return [(row, column) for row, column, _ in cells]
    given = (it for node in statement.find_all(exp.Select, exp.Values) for it in node.expressions)
    # Nought and one are where sums and counts start.
    stated = {number for node in given for number in _list_numbers(node)} - {0, 1}
    stated |= {round(number, digits) for number in stated for digits in range(2, 5)}
    return [(row, column) for row, column, value in cells if value in stated]


def _list_numbers(node: exp.Expr | None) -> Iterator[float]:
    """Those that can come out of an expression whatever the data holds."""
    if isinstance(node, exp.Literal):
        try:
            yield float(node.name)
        except ValueError:
            return
    elif isinstance(node, exp.Neg):
        yield from (-number for number in _list_numbers(node.this))
    elif isinstance(node, PASSING_ON):
        yield from _list_numbers(node.this)
    elif isinstance(node, exp.Case | exp.If):
        parts = [*node.args.get("ifs", []), *map(node.args.get, ("true", "false", "default"))]
        yield from (number for part in parts for number in _list_numbers(part))
    elif isinstance(node, exp.Tuple | exp.Coalesce | exp.Greatest | exp.Least):
        yield from (number for part in node.iter_expressions() for number in _list_numbers(part))
    elif isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
        sides = zip(_list_numbers(node.left), _list_numbers(node.right), strict=False)
        yield from (ARITHMETIC[type(node)](left, right) for left, right in sides)
