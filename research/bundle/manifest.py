"""What a bundle holds, and where."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Final, Literal

from pydantic import Field, NonNegativeInt

from research.report import Report
from research.report.numbering import EvidenceIndex
from tools.evidence import Computation
from tools.records import Record

FORMAT: Final = "citecrew-bundle"
VERSION = 1
MANIFEST, CONTENTS, README = "manifest.json", "answers.json", "README.txt"
REPORT_STEM = "report"
LIBRARIES = ("pandas", "numpy", "duckdb", "scipy", "statsmodels", "scikit-learn")

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Header(Record):
    """The part of the manifest that every version has."""

    format: Literal["citecrew-bundle"]
    version: int


class DataEntry(Record):
    source: str
    rows: NonNegativeInt
    columns: list[str]


class Manifest(Header):
    files: dict[str, Hash]
    """The SHA-256 of every other file."""
    tables: dict[Hash, DataEntry]
    with_data: bool
    libraries: dict[str, str]
    """The versions that were installed when the bundle was made."""


class Contents(Record):
    answers: list[Report] = Field(min_length=1)
    earlier: list[Computation]
    """What the answers' computations build on."""
    order: list[str]
    """The keys of all computations, in the order in which they ran."""

    @property
    def computations(self) -> list[Computation]:
        cited = (item for report in self.answers for item in report.evidence)
        return [*self.earlier, *(item for item in cited if isinstance(item, Computation))]


def data_name(sha256: str) -> str:
    return f"data/{sha256}.parquet"


def evidence_files(reports: Sequence[Report]) -> Iterator[tuple[str, bytes]]:
    """The cited code and passages as plain files, named by answer and citation number."""
    for answer, report in enumerate(reports, start=1):
        for number, item in enumerate(EvidenceIndex(report).cited, start=1):
            if isinstance(item, Computation):
                yield f"code/{answer}-{number}.{'sql' if item.query else 'py'}", item.code.encode()
            else:
                text = f"{item.title}\n{item.url}\n\n{item.text}\n"
                yield f"passages/{answer}-{number}.txt", text.encode()
