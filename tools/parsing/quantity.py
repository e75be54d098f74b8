"""A number or a date as a text states it, and when two of them say the same."""

from dataclasses import dataclass
from math import isclose
from typing import Literal

Bound = Literal["exact", "about", "over", "under"]

CALENDAR = ("year", "decade", "quarter", "month", "day")
LABELS = (*CALENDAR, "ordinal", "code")
"""Kinds that are never rounded."""
ROUNDING, HEDGED_ROUNDING, CONVERSION = 0.05, 0.13, 0.02
BEYOND_BOUND = 1.35


@dataclass(frozen=True)
class Quantity:
    text: str
    start: int
    end: int
    value: float
    """In the base unit of its kind."""
    kind: str = ""
    """Such as "percent", "euro", "length" or "year". A plain count has none."""
    step: float = 0
    """What its last significant digit is worth."""
    factor: float = 1
    """Its unit, in base units."""
    bound: Bound = "exact"
    loose: bool = False
    """Often a manner of speaking, like "one" or "first": it counts only where contradicted."""

    def follows_from(self, stated: "Quantity") -> bool:
        if self.kind == "decade" and stated.kind == "year":
            return 0 <= stated.value - self.value < (10 if self.value % 100 else 100)
        if not self._same_kind(stated) or {self.bound, stated.bound} == {"over", "under"}:
            return False
        if not (self.kind and stated.kind):
            return self._rounds(stated.value / stated.factor * self.factor, stated)
        return self._rounds(stated.value, stated)

    def rivals(self, stated: "Quantity") -> bool:
        """Whether the other could stand in its place, and says something else."""
        kinds = {self.kind, stated.kind}
        alike = len(kinds) == 1 or kinds == {"percent", "points"} or self.value == stated.value
        return alike and not self.follows_from(stated)

    def _same_kind(self, stated: "Quantity") -> bool:
        if self.kind == stated.kind:
            return True
        if self.kind and stated.kind:
            return False
        # A table or a list often leaves the unit to its heading.
        return stated.kind != "percent" and not {self.kind, stated.kind} & set(CALENDAR[1:])

    def _rounds(self, value: float, stated: "Quantity") -> bool:
        if isclose(value, self.value):
            return True
        if self.kind in LABELS or stated.kind in LABELS or self.kind != stated.kind:
            return False
        if value * self.value <= 0:
            return False
        gap, ratio = abs(value - self.value), value / self.value
        if self.bound == "over":
            return 1 < ratio <= BEYOND_BOUND and gap <= max(self.step, abs(value) * ROUNDING)
        if self.bound == "under":
            return 1 > ratio >= 1 / BEYOND_BOUND and gap <= max(self.step, abs(value) * ROUNDING)
        off = gap / abs(value)
        if self.factor != stated.factor and off <= CONVERSION:
            return True
        if self.bound == "about":
            return off <= CONVERSION or (gap <= self.step * 0.501 and off <= HEDGED_ROUNDING)
        return gap <= self.step * 0.501 and off <= ROUNDING
