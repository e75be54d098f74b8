"""Columns of words, and of true and false."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

import pyarrow as pa
import pyarrow.compute as pc

from tools.tables.column_reading import TEXT_GAPS, Reading, each_distinct, only
from tools.tables.table import ColumnType

TRUTHS = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
ANSWERS = {"yes": True, "no": False, "y": True, "n": False, "t": True, "f": False}
ANSWERS |= {"1": True, "0": False}
_GAPS = pa.array(sorted(TEXT_GAPS))


@dataclass(frozen=True)
class TextReading(Reading):
    why: str = ""
    """Why a column that looks like numbers or dates is text."""
    verbatim: bool = False
    respellings: tuple[tuple[str, str], ...] = ()

    def convert(self, cells: pa.Array) -> pa.Array:
        if self.verbatim:
            return cells
        if self.respellings:
            usual = dict(self.respellings)
            cells = each_distinct(cells, lambda text: usual.get(text, text), pa.string())
        return only(cells, pc.invert(pc.is_in(cells, _GAPS)))

    def notes(self) -> list[str]:
        notes = [self.why] if self.why else []
        if self.respellings:
            changes = ", ".join(f"“{old}” as “{new}”" for old, new in self.respellings[:3])
            notes.append(
                f"Labels that differ only in how they are typed were joined ({changes})."
                " Set the type to text to keep them apart."
            )
        return notes


@dataclass(frozen=True)
class BooleanReading(Reading):
    type: ClassVar[ColumnType] = "boolean"
    generous: bool = False
    """Also takes yes, no, 1 and 0, which are left as they are unless the person asks."""

    def convert(self, cells: pa.Array) -> pa.Array:
        meanings = TRUTHS | ANSWERS if self.generous else TRUTHS
        return each_distinct(cells, lambda text: meanings.get(text.lower()), pa.bool_())


def are_truths(texts: Collection[str]) -> bool:
    return all(text.lower() in TRUTHS for text in texts)


def respellings(counts: Counter[str]) -> tuple[tuple[str, str], ...]:
    """Each stray spelling of a label with its usual one. Short codes such as Aa and AA differ."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for text in sorted(counts, key=lambda it: (-counts[it], not it.istitle(), it)):
        plain = unicodedata.normalize("NFKC", text)
        key = " ".join(plain.casefold().split()).removesuffix(".")
        is_word = (len(key) > 2 or key == "no") and not any(map(str.isdigit, key))
        if text not in TEXT_GAPS:
            spellings[key if is_word else f"\0{plain}"].append(text)
    # Where most labels take a capital, one without is the slip, however often it was typed.
    capitalised = [next(filter(_is_capitalised, it), "") for it in spellings.values()]
    takes_capitals = sum(map(bool, capitalised)) > sum(key[0] != "\0" for key in spellings) / 2
    changes = []
    for texts, proper in zip(spellings.values(), capitalised, strict=True):
        usual = proper if proper and takes_capitals and texts[0].islower() else texts[0]
        changes += [(text, usual) for text in texts if text != usual]
    return tuple(changes)


def _is_capitalised(text: str) -> bool:
    return text[0].isupper() and not text.isupper()
