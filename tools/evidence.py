"""The two kinds of evidence, and the claims that rest on them."""

from datetime import date, datetime
from typing import Annotated, Any, Literal
from urllib.parse import unquote

from pydantic import Field

from tools.records import Record, fingerprint

Cell = bool | int | float | str | None
"""A value in a result table. Dates are ISO text; gaps and infinities are None."""

Support = Literal[
    "quoted", "computed", "supported", "partly", "unsupported", "unchecked", "interpretation"
]  # fmt: skip


class Passage(Record):
    """Exact text from a page or an uploaded document."""

    kind: Literal["passage"] = "passage"
    url: str
    """The http(s) address that was fetched, or `upload:` and the file's name."""
    title: str
    text: str
    start: int = 0
    """Where `text` begins in the text of its document."""
    page: int | None = None
    section: str = ""
    """The headings above it, outermost first, with " › " between them."""
    context: str = ""
    """What it must be read with and does not hold: its table's caption, units and headings."""
    ocr: bool = False
    """Recognised from a picture of the page, so a letter or a digit may be wrong."""
    retrieved_at: datetime
    published: date | None = None
    relevance: int = 0
    quality: int = 0
    reasons: list[str] = Field(default_factory=list)
    """Why the two scores, each from 0 to 10, are what they are."""

    @property
    def key(self) -> str:
        return fingerprint(self.url, self.start, self.text)

    @property
    def is_online(self) -> bool:
        return self.url.startswith(("http://", "https://"))


class CellFormat(Record):
    """How a result column's numbers are shown. The cells themselves are never rounded."""

    percent: bool = False
    """The cells are fractions: 0.25 is shown as 25%."""
    plain: bool = False
    """A year or a code, which takes no thousands separator."""
    prefix: str = ""
    suffix: str = ""
    decimals: int | None = None
    """At most so many, unless the number would then be shown as zero."""


class Download(Record):
    """A table that code made for the person, kept as CSV in the conversation's `outputs`."""

    name: str
    file: str
    rows: int


class Citation(Record):
    """Points at a quote in a passage, or at cells of a computation. Code gives it its number."""

    evidence: str
    """The `key` of the evidence."""
    quote: str = ""
    cells: list[tuple[int, int]] = Field(default_factory=list)
    """Row and column of each cell."""


class Query(Record):
    """Where a computation's SQL ran, and what later code calls its result."""

    connection: str
    """The operator's name for the database, or its address without secrets."""
    table: str
    """The variable of the whole result, whose hash is the computation's one input."""
    types: dict[str, Literal["number", "text", "date", "boolean"]] = Field(default_factory=dict)
    """What the result's columns hold, where the database cannot be relied on to say.

    They are given for SQL that was made from a typed plan, whose labels are read as a file's are.
    """
    tally: str = ""
    """If each row of the result stands for several, the column that says how many."""

    @property
    def database(self) -> str:
        """What a person calls it: the operator's name, or the last part of the address."""
        return name_database(self.connection)


def name_database(connection: str) -> str:
    place = connection.partition("?")[0].rstrip("/")
    return unquote(place).replace("\\", "/").rpartition("/")[2].rpartition("@")[2]


class Computation(Record):
    """Code that ran in the sandbox or SQL that ran in a database, and what came of it."""

    kind: Literal["computation"] = "computation"
    title: str
    code: str
    query: Query | None = None
    """Set if `code` is SQL."""
    inputs: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of each table that the code names, by variable."""
    builds_on: list[str] = Field(default_factory=list)
    """Keys of the earlier evidence whose variables or numbers the code uses."""
    columns: list[str]
    rows: list[list[Cell]]
    row_count: int
    """Rows in the whole result, of which `rows` may hold only the first."""
    formats: dict[str, CellFormat] = Field(default_factory=dict)
    figure: dict[str, Any] | None = None
    """Plotly JSON with plain lists, not base64 arrays."""
    rows_used: int | None = None
    rows_available: int | None = None
    downloads: list[Download] = Field(default_factory=list)
    quotes: list[Citation] = Field(default_factory=list)
    """The passages whose figures or tables the code computes on."""
    typed: list[tuple[int, int]] = Field(default_factory=list)
    """Cells that the code states outright, and that therefore do not come from the data."""
    is_recipe: bool = False
    """Its code is a built-in examination, which a model need not read."""
    language: str = "en"
    """Of the answer that shows it, whose separators its numbers take."""

    @property
    def key(self) -> str:
        return fingerprint(self.code, self.inputs, self.builds_on)

    @property
    def python(self) -> str:
        """Its code, or for SQL the code that loads its stored result."""
        return f"result = {self.query.table}" if self.query else self.code


Evidence = Annotated[Passage | Computation, Field(discriminator="kind")]


class Claim(Record):
    """One sentence of plain text, with no markup and no citation marks."""

    text: str
    citations: list[Citation] = Field(default_factory=list)
    support: Support = "unchecked"
    reason: str = ""
    continues: bool = False
    """In a list, it belongs to the item before it."""
    edited: bool = False
    """The person reworded it."""


class SkippedSource(Record):
    """A source that was found and is not evidence."""

    url: str
    title: str = ""
    cause: Literal["unreadable", "slow", "weak", "duplicate"]
    reason: str
    status: int | None = None
    """The HTTP status, if the site answered with an error."""
