"""Tables and sandboxes for tests that run analysis code."""

import hashlib

import pandas as pd
import pytest

from tools.context import RunContext
from tools.sandbox import kernel
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.table import Column, Table

needs_kernel = pytest.mark.skipif(not kernel.available(), reason="needs Landlock and seccomp")

SALES = pd.DataFrame(
    {
        "region": ["North", "South", "North", "West"],
        "revenue": [100.5, 200.0, 50.0, 25.0],
        "day": pd.to_datetime(["2024-01-05", "2024-02-01", "2025-01-07", "2025-03-01"]),
    }
)


def stored(folder, frame=SALES, variable="sales"):
    """A table in a conversation's folder, with no more of a profile than the sandbox needs."""
    content = frame.to_parquet(index=False)
    table = Table(
        name=variable,
        source=f"{variable}.csv",
        variable=variable,
        sha256=hashlib.sha256(content).hexdigest(),
        rows=len(frame),
        columns=[Column(name=name, type="text", role="text") for name in frame],
    )
    (folder / TABLES_FOLDER).mkdir(parents=True, exist_ok=True)
    table.path(folder / TABLES_FOLDER).write_bytes(content)
    return table


def run_in(session, code, context=None, **options):
    return session.run(code, context or RunContext(), title="Test", **options)


def value_of(session, code):
    return run_in(session, code).rows[0][0]
