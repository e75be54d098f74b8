"""Which variables a piece of code takes from outside, and which it leaves behind."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tools.sandbox.errors import CodeError

SQL = re.compile(r"\bselect\b.*\bfrom\b|^\s*(from|pivot|unpivot|summarize)\s", re.I | re.S)
SQL_SOURCE = re.compile(r'(?:\b(?:from|join|pivot|unpivot|summarize)\s|,)\s*"?(\w+)', re.I)
QUERY_VARIABLE = re.compile(r"(?<!\w)@(\w+)")


@dataclass(frozen=True)
class Names:
    reads: frozenset[str]
    """Used before the code sets them, in Python, in SQL, or as `@name` in a query."""
    writes: frozenset[str]
    """Set, or changed in place."""


@lru_cache(maxsize=512)
def names_in(code: str) -> Names:
    walker = _Walker()
    try:
        walker.visit(ast.parse(code))
    except RecursionError:
        raise CodeError("The code is nested too deeply; split it into steps.") from None
    return Names(frozenset(walker.reads), frozenset(walker.bound | walker.changed))


class _Walker(ast.NodeVisitor):
    """Visits nodes in the order in which Python evaluates them."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.bound: set[str] = set()
        self.changed: set[str] = set()

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.bound.add(node.id)
        else:
            self._read([node.id])

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self._read(QUERY_VARIABLE.findall(node.value))
            if SQL.search(node.value):
                self._read(SQL_SOURCE.findall(node.value))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> None:
        parts = [str(part.value) for part in node.values if isinstance(part, ast.Constant)]
        self._visit_all([ast.Constant(" ".join(parts)), *node.values])

    def visit_alias(self, node: ast.alias) -> None:
        self.bound.add(node.asname or node.name.partition(".")[0])

    def visit_arg(self, node: ast.arg) -> None:
        self.bound.add(node.arg)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all([node.value, *node.targets])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._visit_all([node.value, node.target] if node.value else [])

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._read(_root(node.target))
        self._visit_all([node.value, node.target])

    def visit_For(self, node: ast.For) -> None:
        self._visit_all([node.iter, node.target, *node.body, *node.orelse])

    def visit_comprehension(self, node: ast.comprehension) -> None:
        self._visit_all([node.iter, node.target, *node.ifs])

    def visit_Expr(self, node: ast.Expr) -> None:
        # A method called for its effect, as in `model.fit(x, y)`.
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            self.changed.update(_root(node.value.func))
        self.generic_visit(node)

    def generic_visit(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                self.bound.add(node.name)
                self._visit_scope(ast.iter_child_nodes(node))
            case ast.Lambda():
                self._visit_scope([node.args, node.body])
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self._visit_scope([*node.generators, node.elt])
            case ast.DictComp():
                self._visit_scope([*node.generators, node.key, node.value])
            case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
                self.changed.update(_root(node))
                super().generic_visit(node)
            case _:
                super().generic_visit(node)

    def _read(self, names: Iterable[str]) -> None:
        self.reads.update(name for name in names if name not in self.bound)

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _visit_scope(self, nodes: Iterable[ast.AST]) -> None:
        bound, changed = set(self.bound), set(self.changed)
        self._visit_all(nodes)
        self.bound, self.changed = bound, changed


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
