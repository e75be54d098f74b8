"""Finds today's version of each table that an answer read, and refuses one that no longer fits."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tools.errors import CitecrewError
from tools.evidence import Computation
from tools.tables.notes import list_first_few
from tools.tables.table import Table

ADVICE = "give it the earlier layout, or ask the question anew"


def match_tables(
    results: Sequence[Computation], tables: Sequence[Table], folder: Path
) -> dict[str, Table]:
    """By the variable that the code knows it by. `folder` holds both versions' Parquet files."""
    current, matched = {table.variable: table for table in tables}, {}
    for result in results:
        for variable, sha256 in result.inputs.items():
            if (table := current.get(variable)) is None:
                raise CitecrewError(
                    f"The table {variable}, which this answer read, is no longer attached or is"
                    " not in the new file; attach it, or ask the question anew."
                )
            while table.newer in current:
                table = current[table.newer or ""]
            if table.sha256 != sha256:
                _check_layout(result, folder / f"{sha256}.parquet", table, folder)
            matched[variable] = table.model_copy(update={"variable": variable})
    _check_currencies(results, matched)
    return matched


def _check_layout(result: Computation, earlier: Path, table: Table, folder: Path) -> None:
    if not earlier.is_file():
        raise CitecrewError(
            f"The earlier version of {table.label} was removed, so there is nothing to compare it"
            " with; ask the question anew."
        )
    before, now = _read_kinds(earlier), _read_kinds(table.path(folder))
    tree = ast.parse(result.code)
    named = [name for name in before if _is_named(name, tree)]
    if lost := [name for name in named if name not in now]:
        gained = [f"“{name}”" for name in now if name not in before]
        instead = f" (it has {list_first_few(gained)} instead)" if gained else ""
        missing = list_first_few([f"“{name}”" for name in lost])
        raise CitecrewError(f"{table.label} no longer has {missing}{instead}; {ADVICE}.")
    for name in (it for it in named if before[it] != now[it]):
        raise CitecrewError(
            f"In {table.label}, “{name}” held {before[name]} and now holds {now[name]}; {ADVICE}."
        )
    if list(now)[: len(before)] != list(before) and _counts_columns(tree):
        raise CitecrewError(
            f"The columns of {table.label} have moved, and the code picks them by their place;"
            f" {ADVICE}."
        )


def _check_currencies(results: Sequence[Computation], matched: dict[str, Table]) -> None:
    """A result keeps its formats, so it would print euros as dollars."""
    for result in results:
        changed = [
            matched[it] for it, sha256 in result.inputs.items() if matched[it].sha256 != sha256
        ]
        now = {column.format.prefix for it in result.inputs for column in matched[it].columns}
        if changed and (lost := {it.prefix for it in result.formats.values()} - now - {""}):
            raise CitecrewError(
                f"The amounts in {changed[0].label} are no longer marked {min(lost).strip()};"
                f" {ADVICE}."
            )


def _read_kinds(parquet: Path) -> dict[str, str]:
    def name_kind(kind: pa.DataType) -> str:
        if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
            return "numbers"
        if pa.types.is_boolean(kind):
            return "yes or no"
        return "dates" if pa.types.is_temporal(kind) else "text"

    return {field.name: name_kind(field.type) for field in pq.read_schema(parquet)}


def _is_named(column: str, tree: ast.AST) -> bool:
    """As an attribute, or within a string, which may be a query."""
    return any(column in text for text in _list_strings(tree)) or any(
        isinstance(node, ast.Attribute) and node.attr == column for node in ast.walk(tree)
    )


def _list_strings(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _counts_columns(tree: ast.AST) -> bool:
    """Whether it has the like of `table.iloc[:, 2]` or `table.columns[2]`."""
    return any(
        node.value.attr == "columns"
        or (node.value.attr in ("iloc", "iat", "values") and isinstance(node.slice, ast.Tuple))
        for node in ast.walk(tree)
        if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute)
    )
