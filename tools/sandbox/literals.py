"""Follows the numbers that code states outright into its result."""

import ast
import operator
import re
import statistics
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

from tools.evidence import Cell, Computation
from tools.parsing.units import CURRENCY_SIGNS
from tools.sandbox.conventions import RESULT

SETTINGS = range(13)
"""As arguments, small whole numbers say how many rows, decimals or periods."""
BANDING = {"cut", "qcut", "digitize"}
SELECTING = BANDING | {
    "between", "isin", "head", "tail", "nlargest", "nsmallest", "rolling", "sample", "shift",
}  # fmt: skip
"""Their arguments say which rows go where. A count that equals one of them does so by chance."""
FILLING = ("labels", "fill_value")
SELECTED_NUMBER = re.compile(r"(?:\bselect|,)\s*(-?[\d.]+)\s+as\b", re.IGNORECASE)
ARITHMETIC: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "mean": statistics.mean,
    "median": statistics.median,
}


def find_typed_cells(
    computation: Computation, earlier: Sequence[Computation] = (), quoted: Collection[str] = ()
) -> list[tuple[int, int]]:
    """It builds on `earlier`. `quoted` names the variables that hold cited figures."""
    cells = [
        (row, column, number)
        for row, values in enumerate(computation.rows)
        for column, value in enumerate(values)
        if (number := read_number(value)) is not None
    ]
    if not any(it.inputs or it.quotes for it in (*earlier, computation)):
        return [(row, column) for row, column, _ in cells]
    flow = _Flow(quoted)
    for item in (*earlier, computation):
        if item.query:
            numbers = (read_number(item.rows[row][column]) for row, column in item.typed)
            flow.held[item.query.table] = {it for it in numbers if it is not None}
        flow.visit(ast.parse(item.python))
    # Nought and one are where sums, products and counts start.
    stated = flow.held.get(RESULT, set()) - {0, 1}
    stated |= {round(number, digits) for number in stated for digits in range(2, 5)}
    return [(row, column) for row, column, number in cells if number in stated]


class _Flow(ast.NodeVisitor):
    """Which stated numbers each variable may hold. One in a condition or an index only selects."""

    def __init__(self, quoted: Collection[str]) -> None:
        self.held: dict[str, set[float]] = {}
        self._constants: dict[str, float] = {}
        self._quoted = quoted

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self._assign(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign(node.target, node.value)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._assign(node.target, ast.Tuple([node.target, node.value]))

    def visit_For(self, node: ast.For) -> None:
        self._assign(node.target, ast.Tuple([node.iter]))
        self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.generic_visit(node)
        returned = [it.value for it in ast.walk(node) if isinstance(it, ast.Return) and it.value]
        self.held[node.name] = self._gather(returned)

    def visit_Expr(self, node: ast.Expr) -> None:
        # A method called for its effect, as in `rows.append(...)`.
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            self._assign(node.value.func, node.value)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        numbers, constant = self._reach(value), self._fold(value)
        match target:
            case ast.Name(id=name) if name not in self._quoted:
                self.held[name] = numbers
                self._constants.pop(name, None)
                self._constants |= {} if constant is None else {name: constant}
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                for part in parts:
                    self._assign(part, ast.Tuple([value]))
            case ast.Subscript(value=owner) | ast.Attribute(value=owner):
                self._assign(owner, ast.Tuple([owner, value]))

    def _reach(self, node: ast.AST) -> set[float]:
        if (constant := self._fold(node)) is not None:
            return {constant}
        match node:
            case ast.Constant(value=str(text)):
                found = map(read_number, [text, *SELECTED_NUMBER.findall(text)])
                return {number for number in found if number is not None}
            case ast.Name(id=name):
                return set(self.held.get(name, ()))
            case ast.Subscript(value=owner) | ast.Attribute(value=owner):
                return self._reach(owner)
            case ast.Dict(values=values):
                return self._gather(values)
            case ast.Call():
                return self._reach_through(node)
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.BitOr()):
                return self._gather([node.left, node.right])
            case ast.Compare() | ast.IfExp() | ast.Lambda() | ast.JoinedStr() | ast.BinOp():
                return set()
        return self._gather(ast.iter_child_nodes(node))

    def _reach_through(self, call: ast.Call) -> set[float]:
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        if name in SELECTING:
            data = call.args[:1] if name in BANDING else []
            arguments = [*data, *(it.value for it in call.keywords if it.arg in FILLING)]
        numbers = self._gather(it for it in arguments if self._fold(it) not in SETTINGS)
        summary = SUMMARIES.get(name)
        numbers |= self._reach(call.func)
        return numbers | {summary(sorted(numbers))} if summary and numbers else numbers

    def _gather(self, nodes: Iterable[ast.AST]) -> set[float]:
        return {number for node in nodes for number in self._reach(node)}

    def _fold(self, node: ast.AST) -> float | None:
        """The value of arithmetic on stated numbers alone."""
        match node:
            case ast.Constant(value=int() | float() as value):
                return read_number(value)
            case ast.Name(id=name):
                return self._constants.get(name)
            case ast.UnaryOp(op=ast.USub()) if (size := self._fold(node.operand)) is not None:
                return -size
            case ast.BinOp() if type(node.op) in ARITHMETIC:
                sides: list[Any] = [self._fold(node.left), self._fold(node.right)]
                with suppress(TypeError, ArithmeticError):
                    return ARITHMETIC[type(node.op)](*sides)
        return None


def read_number(value: Cell) -> float | None:
    if value is None or isinstance(value, bool):
        return None
    try:
        if isinstance(value, str):
            value = value.replace(",", "").strip(f"{CURRENCY_SIGNS}% ")
        return float(value)
    except (ValueError, OverflowError):
        return None
