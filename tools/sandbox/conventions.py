"""What analysis code finds in place, and the names under which it leaves its answer.

`import_line` for each of `LIBRARIES`, then `SEED`, then `variable = table_expression(...)` for
each table, make the same setting anywhere else, such as in a notebook.
"""

from pathlib import PurePath

LIBRARIES = {
    "pd": "pandas",
    "np": "numpy",
    "px": "plotly.express",
    "go": "plotly.graph_objects",
    "duckdb": "duckdb",
}
SEED = "np.random.seed(0)"

RESULT = "result"
FIGURE = "figure"
ROWS_USED = "rows_used"
DOWNLOADS = "downloads"

TABLES_FOLDER = "tables"
OUTPUTS_FOLDER = "outputs"


def import_line(name: str) -> str:
    module = LIBRARIES[name]
    return f"import {module}" if module == name else f"import {module} as {name}"


def table_expression(parquet: PurePath, in_pandas: bool) -> str:
    """A DataFrame, or a DuckDB relation. `duckdb.sql` finds either by its variable's name."""
    return f"{'pd' if in_pandas else 'duckdb'}.read_parquet({parquet.as_posix()!r})"
