"""Early refusals that give a reason. The kernel is the boundary; this is not."""

import ast
import re
from collections.abc import Iterator

from tools.sandbox.errors import CodeError
from tools.sandbox.limits import Limits

MODULES = frozenset({
    "pandas", "numpy", "scipy", "statsmodels", "sklearn", "duckdb", "plotly",
    "bisect", "calendar", "collections", "copy", "dataclasses", "datetime", "dateutil", "decimal",
    "difflib", "fractions", "functools", "heapq", "itertools", "json", "math", "random", "re",
    "statistics", "string", "textwrap", "typing", "unicodedata", "warnings", "zoneinfo",
})  # fmt: skip
BUILTINS = frozenset({
    "open", "exec", "eval", "compile", "input", "breakpoint", "globals", "locals", "vars",
    "getattr", "setattr", "delattr", "exit", "quit", "help",
})  # fmt: skip
SYSTEM_ATTRIBUTES = frozenset({
    "os", "sys", "subprocess", "builtins", "importlib", "ctypes", "ctypeslib", "socket", "shutil",
    "pathlib", "pickle", "f_globals", "f_builtins", "f_back", "gi_frame", "tb_frame",
})  # fmt: skip
FILE_CALL = re.compile(
    r"read_\w+|write_\w+|fetch_(?!df|arrow|record)\w+|(install|load)_extension|from_(csv\w*|parquet)"
    r"|to_(csv|excel|parquet|pickle|hdf|feather|sql|stata|orc|clipboard)|(from|to)file|fromregex"
    r"|load(txt|mat)?|save(txt|mat|z\w*)?|genfromtxt|memmap|Excel(File|Writer)|HDFStore|DataSource"
)
FILE_SQL = re.compile(
    r"\b(from|join)\s+(read_\w+|glob|\w+_scan)\s*\("
    r"|\bselect\b.*\b(from|join)\s+'[^']*\.[a-z]\w*'"
    r"|^\s*(copy\b.+\b(to|from)|attach|export\s+database)\s+'"
    r"|^\s*(install|load)\s+\w+\s*;",
    re.IGNORECASE | re.DOTALL,
)
NO_FILES = "tables are already loaded under their names, and `downloads` saves one"


def parse(code: str, limits: Limits) -> ast.Module:
    if len(code) > limits.code_characters:
        raise CodeError(f"The code is over {limits.code_characters:,} characters; shorten it.")
    try:
        return ast.parse(code)
    except SyntaxError as error:
        where = f" on line {error.lineno}" if error.lineno else ""
        raise CodeError(f"The code has a syntax error{where} ({error.msg}); correct it.") from None
    except (ValueError, RecursionError, MemoryError):
        raise CodeError("The code cannot be read as Python; simplify it.") from None


def refuse_system_access(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        for reason in _objections(node):
            raise CodeError(f"Line {getattr(node, 'lineno', 1)} was refused: {reason}.")


def _objections(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Import(names=names):
            for alias in names:
                yield from _import_objections(alias.name)
        case ast.ImportFrom(module=module, names=names):
            for alias in names:
                yield from _import_objections(f"{module}.{alias.name}")
        case ast.Call(func=ast.Name(id=name)) if name in BUILTINS:
            yield f"`{name}` is not available; {NO_FILES}"
        case ast.Call(func=ast.Attribute(attr="to_csv"), args=[], keywords=options) if all(
            it.arg not in (None, "path_or_buf") for it in options
        ):
            return  # With no path it gives text, which is how a table is printed whole.
        case ast.Call(func=ast.Attribute(attr=name)) if FILE_CALL.fullmatch(name):
            yield f"`{name}` reads or writes files; {NO_FILES}"
        case ast.Name(id=name) | ast.Attribute(attr=name) if _is_internal(name):
            yield f"`{name}` reaches into Python's internals; use the libraries' public functions"
        case ast.Attribute(attr=name) if name in SYSTEM_ATTRIBUTES:
            yield f"`.{name}` reaches the system; for a column of that name write [{name!r}]"
        case ast.Call(
            func=ast.Attribute(attr="sql" | "execute" | "query"),
            args=[ast.Constant(value=str(text)), *_],
        ) if FILE_SQL.search(text):
            yield f"the SQL reads or writes files; {NO_FILES}"


def _import_objections(dotted: str) -> Iterator[str]:
    package, *parts = dotted.split(".")
    if package not in MODULES or SYSTEM_ATTRIBUTES.intersection(parts):
        yield (
            f"`{dotted}` cannot be imported; use pandas, numpy, scipy, statsmodels, scikit-learn,"
            " DuckDB or Plotly"
        )
    elif parts and FILE_CALL.fullmatch(parts[-1]):
        yield f"`{parts[-1]}` reads or writes files; {NO_FILES}"


def _is_internal(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and name != "__name__"
