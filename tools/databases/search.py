"""Finds tables in a schema that is too large to show whole."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from tools.database_table import Listing
from tools.tables.names import words

MOST_FOUND = 8
MOST_COLUMNS = 80
MOST_NAMES = 200
ALIKE = 80


def search_tables(listings: Sequence[Listing], wanted: str) -> str:
    """Those whose names, or whose columns' names, are most like these words."""
    asked = words(wanted)
    scores = [
        (_score(it.full_name, asked) * 2 + _score(" ".join(it.types), asked)) for it in listings
    ]
    places = sorted(range(len(listings)), key=lambda n: (-scores[n], len(listings[n].name)))
    found = [listings[place] for place in places if scores[place]]
    if not found:
        names = ", ".join(it.full_name for it in listings[:MOST_NAMES])
        return f"No name is like that. Its {len(listings):,} tables begin with: {names}"
    lines = [describe_listing(it, asked) for it in found[:MOST_FOUND]]
    if more := [it.full_name for it in found[MOST_FOUND:]]:
        lines.append(f"{len(more):,} more are like it, first: {', '.join(more[: MOST_FOUND * 4])}")
    return "\n".join(lines)


def describe_listing(listing: Listing, asked: Sequence[str] = ()) -> str:
    names = list(listing.types)
    if len(names) > MOST_COLUMNS:
        names = sorted(names, key=lambda name: -_score(name, asked))[:MOST_COLUMNS]
    columns = ", ".join(f"{name!r} {listing.types[name]}".strip() for name in names)
    columns += ", and more" * (len(names) < len(listing.types))
    size = f" (about {listing.estimated_rows:,} rows)" if listing.estimated_rows else ""
    return f"- {listing.full_name}{size}: {'. '.join([columns, *listing.describe_keys()])}"


def _score(name: str, asked: Sequence[str]) -> float:
    own = words(name)
    best = (process.extractOne(it, own, scorer=fuzz.ratio, score_cutoff=ALIKE) for it in asked)
    return sum(it[1] for it in best if it)
