"""One question, with the choices that go with it."""

from typing import Literal

from pydantic import Field, JsonValue

from tools.records import Record
from tools.web.records import Recency

Depth = Literal["quick", "standard", "deep"]
WebUse = Literal["auto", "on", "off"]


class Request(Record):
    question: str
    urls: list[str] = Field(default_factory=list)
    web: WebUse = "auto"
    depth: Depth = "standard"
    model: str | None = None
    include_domains: list[str] = Field(default_factory=list)
    exclude_domains: list[str] = Field(default_factory=list)
    recent: Recency | None = None
    refresh: bool = False
    code: str | None = None
    """The person's own code, run in place of the data coder's."""
    analysis: dict[str, JsonValue] | None = None
    """A typed analysis that the person built by hand."""
