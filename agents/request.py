"""One question, with the choices that go with it."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from tools.records import Record
from tools.web.records import Query, Recency

Depth = Literal["quick", "standard", "deep"]
WebUse = Literal["auto", "on", "off"]
ReviewMode = Literal["none", "plan", "error", "plan-and-answer", "all"]


class Question(Record):
    """What anyone may ask for, by any way in."""

    question: str
    urls: list[str] = Field(default_factory=list)
    web: WebUse = "auto"
    depth: Depth = "standard"
    review: ReviewMode = "none"
    outline: list[str] = Field(default_factory=list)
    """Headings for a deep report to follow."""
    model: str | None = None
    include_domains: list[str] = Field(default_factory=list)
    exclude_domains: list[str] = Field(default_factory=list)
    recent: Recency | None = None
    refresh: bool = False


class Updating(Record):
    """What a run needs in order to bring an earlier answer up to date."""

    run: str
    """Of the version that it starts from."""
    first: str
    """Of the first version."""
    since: datetime
    searches: list[Query] = Field(default_factory=list)
    seen: list[str] = Field(default_factory=list)
    """The addresses that the searches of earlier versions found."""
    notes: list[str] = Field(default_factory=list)


class Request(Question):
    files: list[str] = Field(default_factory=list)
    """Names of the uploads that came with this question."""
    code: str | None = None
    """The person's own code, run in place of the data coder's."""
    analysis: dict[str, JsonValue] | None = None
    """A typed analysis that the person built by hand."""
    branch_of: str | None = None
    """The run that this one redoes. Neither it nor anything after it is this run's history."""
    check: str | None = None
    """Someone else's report, as Markdown, whose citations are to be checked."""
    double_check: str | None = None
    """The run whose answer is to be checked again."""
    is_attended: bool = False
    """A person is watching, and can be asked whether a model's code may run unconfined."""
    executive: bool = False
    """Examine the tables with no question asked, and write the executive report."""
    update: Updating | None = None


def check_request(markdown: str) -> Request:
    return Request(question="Check the citations of a report", check=markdown)
