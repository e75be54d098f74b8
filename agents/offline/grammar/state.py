"""What a conversation about data carries from one question to the next."""

from pydantic import Field

from tools.analysis.plan import Filter, Plan
from tools.records import Record


class DataContext(Record):
    plan: Plan | None = None
    """The last analysis."""
    pinned: list[str] = Field(default_factory=list)
    """Columns whose filters were set on their own ("only Enterprise"), and so outlast a topic."""
    leaders: Filter | None = None
    """The groups that the last ranking picked: what "they" and "there" mean."""
    replaced: Filter | None = None
    """The filter that the last question swapped for another: one of "the two"."""
    declined: str = ""
    """The last question, if it was not answered."""
    offered: list[str] = Field(default_factory=list)
    """The choices that were offered in its place."""
    readings: dict[str, Plan] = Field(default_factory=dict)
    """The plans that some of those choices stand for."""
    tables: list[str] = Field(default_factory=list)
    """The tables that there were at the last analysis."""
    definitions: dict[str, str] = Field(default_factory=dict)
    year_start: int = 1

    def clear_offers(self) -> "DataContext":
        return self.model_copy(update={"declined": "", "offered": [], "readings": {}})
