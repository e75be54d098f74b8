"""A table that stays in its database, and one that was fetched from it."""

from pydantic import Field

from tools.evidence import Computation
from tools.records import Record
from tools.tables.table import Table


class ForeignKey(Record):
    columns: list[str]
    schema_name: str = ""
    table: str
    keys: list[str]

    @property
    def full_name(self) -> str:
        return f"{self.schema_name}.{self.table}" if self.schema_name else self.table


class Listing(Record):
    """What a database declares about a table or a view."""

    schema_name: str = ""
    """Empty for the connection's own schema."""
    name: str
    types: dict[str, str]
    """Each column's type, in the database's words."""
    required: list[str] = Field(default_factory=list)
    """The columns that cannot be NULL."""
    primary_key: list[str] = Field(default_factory=list)
    foreign_keys: list[ForeignKey] = Field(default_factory=list)
    estimated_rows: int | None = None

    @property
    def full_name(self) -> str:
        return f"{self.schema_name}.{self.name}" if self.schema_name else self.name

    def describe_keys(self) -> list[str]:
        primary = [f"Primary key {self.primary_key}"] if self.primary_key else []
        return primary + [
            f"{it.columns} refers to {it.full_name} {it.keys}" for it in self.foreign_keys
        ]


class DatabaseTable(Table):
    """Its `rows`, profile and Parquet file are of what was read on connecting, which may be a
    sample and may be out of date. So no answer is computed from them."""

    connection: str
    """The operator's name for the database, or its address without secrets."""
    dialect: str
    listing: Listing
    is_sample: bool

    def find_declared(self, name: str) -> tuple[str, str]:
        """A column's name and type in the database. Here, one that repeats another is numbered."""
        return list(self.listing.types.items())[self.columns.index(self[name])]

    @property
    def likely_rows(self) -> int:
        return max(self.rows, self.listing.estimated_rows or 0) if self.is_sample else self.rows

    @property
    def size(self) -> str:
        if not self.is_sample:
            return f"{self.rows:,} {'row' if self.rows == 1 else 'rows'}"
        estimate = self.likely_rows
        return f"about {estimate:,} rows" if estimate > self.rows else f"over {self.rows:,} rows"


class FetchedTable(Table):
    """The result of a query. Code that reads it builds on that query."""

    query: Computation
