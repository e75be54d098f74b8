"""One hypothesis about a table, and what came of testing it."""

from typing import Literal

from pydantic import Field

from tools.evidence import Claim, Computation
from tools.records import Record

SMALLEST_EFFECT = 0.12
CLEAR = 1e-4
"""A trial this unlikely by chance is followed up before all are counted."""

Kind = Literal[
    "break", "outlier", "concentration", "trend", "segments", "change", "season",
    "relationship", "clusters", "forecast", "shift", "course", "ranking", "combination",
]  # fmt: skip


class Insight(Record):
    kind: Kind
    hypothesis: str
    """One sentence, with no figure in it."""
    headline: str = ""
    """A heading for it, if it held."""
    held: bool = False
    """It beat chance after correcting for every comparison made, and is large enough to matter."""
    is_tested: bool = True
    """False if there was too little for a test, so that not holding says nothing."""
    score: float = 0
    """From 0 to 1, by size and strength. It is 0 unless the hypothesis held."""
    claims: list[Claim]
    """What was found, the main sentence first. If it did not hold, they say so."""
    computation: Computation
    measure: str = ""
    """What was examined, such as "Total revenue"."""
    about: str = ""
    """The column or period at its centre."""
    family: str = ""
    """Set for a rate, whose story is not that of the table's amounts."""
    direction: int = 0
    """For a trend, break or change: 1 if the measure rose and -1 if it fell, held or not."""
    is_aside: bool = False
    """It is about neither the main measure nor a margin."""
    is_echo: bool = False
    """It adds nothing to what other columns, or the number of rows, already show."""
    screen: Computation | None = None
    """Every column that was compared before this one was chosen."""
    asides: list[Claim] = Field(default_factory=list)
    """What became of the other columns."""
    compared: str = ""
    """The figure that its groups are compared in, such as "Average revenue per order"."""
    other_gaps: dict[str, Claim] = Field(default_factory=dict)
    """The plain gaps by columns that were not chosen, the widest first."""
    has_detail: bool = False
    """Its further claims can be read without the first."""
    is_gradual: bool = False
    """A break that is a bend in the course, and not a step."""
    p_value: float = 1
    """Corrected for every comparison made."""
    focus: str = ""
    """The rows in which an outcome gathers, such as: records where plan is “basic”."""
    action: str = ""
    """What a reader might do about it. This is advice, and holds no figure."""

    @property
    def computations(self) -> list[Computation]:
        return [self.computation, *filter(None, [self.screen])]


class Trial(Record):
    """An insight worded as if it held, until all the comparisons have been counted."""

    insight: Insight
    p_value: float
    """Corrected only for the comparisons within its own computation."""
    effect: float
    """Its size, from 0 to 1."""
    otherwise: Claim
    """What to say if it does not hold."""
    weight: float = 1
    """How much its measure matters."""
