from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from tools.tables import delimited
from tools.tables.options import ColumnOptions, ReadOptions
from tools.tables.read import read_tables
from tools.tables.table import Table


@dataclass
class Seen:
    """A table as the sandbox will load it."""

    table: Table
    folder: Path

    @property
    def frame(self):
        return pd.read_parquet(self.table.path(self.folder))

    @property
    def names(self):
        return [column.name for column in self.table.columns]

    @property
    def notes(self):
        return "\n".join(self.table.notes)

    def column(self, name):
        return self.table.columns[self.names.index(name)]

    def __getitem__(self, name):
        return [row[self.names.index(name)] for row in self.table.head]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "it's [my] tables"


@pytest.fixture
def read_all(tmp_path, folder):
    def read(content, name="data.csv", **arguments):
        path = content if isinstance(content, Path) else tmp_path / name
        if path is not content:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [Seen(table, folder) for table in read_tables(path, folder, **arguments)]

    return read


@pytest.fixture
def read(read_all):
    def one(content, name="data.csv", **options):
        (seen,) = read_all(content, name, options={"data": ReadOptions(**options)})
        return seen

    return one


@pytest.fixture
def read_column(read):
    def column(values, name="x", **options):
        lines = "".join(f'r{number},"{value}"\n' for number, value in enumerate(values))
        return read(f"row,{name}\n{lines}", header_row=1, columns={name: ColumnOptions(**options)})

    return column


@pytest.fixture
def small_chunks(monkeypatch):
    """Send a file of a few thousand rows down the path of one with millions."""
    monkeypatch.setattr(delimited, "HEAD_BYTES", 4000)
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 9000)
