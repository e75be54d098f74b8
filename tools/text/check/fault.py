"""One way in which a claim departs from its source."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Fault:
    reason: str
    support: Literal["partly", "unsupported"] = "unsupported"
    row: int | None = None
    """The sentence that shows it, if that is not the closest one."""
    firm: bool = True
    """One that is not firm gives way when the entailment model is sure of the claim."""
