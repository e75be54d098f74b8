"""Names for columns and for the DataFrames that hold tables."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

from tools.strings import shorten_text, strip_accents

RESERVED = frozenset(
    {
        "pd",
        "np",
        "px",
        "go",
        "duckdb",
        "result",
        "figure",
        "downloads",
        "rows_used",
        *keyword.kwlist,
        *dir(builtins),
    }
    | {*keyword.softkwlist, "exit", "quit", "help", "copyright", "credits", "license"}
)
LONGEST_VARIABLE = 40
LONGEST_NAME = 1000


def words(name: str) -> list[str]:
    """The lower-case words of a name, without accents: `unitPrice_€` gives unit and price."""
    return list(_words(name))


@lru_cache(maxsize=16384)
def _words(name: str) -> list[str]:
    plain = strip_accents(name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def variable_name(name: str, taken: Collection[str] = ()) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "_".join(re.findall(r"[a-z0-9]+", plain))[:LONGEST_VARIABLE].strip("_") or "data"
    if stem[0].isdigit():
        stem = f"table_{stem}"
    if stem in RESERVED:
        stem = f"{stem}_table"
    return find_unused_name(stem, taken, "_")


def unique_names(names: Sequence[str]) -> list[str]:
    """Fill in blank names and number repeats. SQL ignores case, so repeats do too."""
    names = [shorten_text(unicodedata.normalize("NFC", name), LONGEST_NAME) for name in names]
    given = {name.lower() for name in names}
    used: set[str] = set()
    unique = []
    for position, name in enumerate(names, 1):
        if not name or name.lower() in used:
            name = find_unused_name(name or f"column_{position}", given, "_")
        used.add(name.lower())
        given.add(name.lower())
        unique.append(name)
    return unique


def find_unused_name(stem: str, taken: Collection[str], joiner: str) -> str:
    """`stem`, numbered if need be so that its lower-case form is not among `taken`."""
    name, number = stem, 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}{joiner}{number}"
    return name
