"""What a question can name in a table: its columns, their values, and what a row is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal

from agents.offline.grammar.names import Words, key, name_distance
from agents.offline.grammar.vocabulary import ANY_ROW, ROW_NOUNS, TOPICS
from agents.offline.grammar.words import DURATIONS, VALUE_SYNONYMS, singular, stem, word_set
from tools.analysis.plan import Aggregate, Derived, Filter, Plan
from tools.analysis.schema import Schema, usual_aggregate
from tools.analysis.values import stored_values
from tools.analysis.wording import derived_label
from tools.evidence import Cell
from tools.tables.names import find_unused_name, words
from tools.tables.roles import is_rate
from tools.tables.table import Column, Table

Options = dict[str, list[Cell]]
"""The values that some words could mean, by column."""

YES, NO = word_set("yes y true"), word_set("no n false")
KEY_WORDS = word_set("id no number num code key ref name")
PERSONAL = word_set("age sex gender")
PER_HEAD = word_set(
    "salary bonus wage pay compensation resolution response delivery wait handling lead"
    " ship shipping time duration tenure latency to"
)
"""Columns that could be added up, but that people ask about for the typical row."""
NEAR_ENOUGH = 1.7
WHOLE_NAME = 0.11
LONGEST_VALUE = 10


@dataclass
class ValueIndex:
    exact: dict[Words, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    run_together: dict[str, Words] = field(default_factory=dict)
    """For "tiktok" and "on-site", which are written TikTok and Onsite."""
    by_stem: dict[str, list[Words]] = field(default_factory=lambda: defaultdict(list))


@lru_cache(maxsize=128)
def _index(values: tuple[str, ...]) -> ValueIndex:
    index = ValueIndex()
    for value in values:
        index.exact[key(value)].append(value)
    for name in index.exact:
        if all(word.isalpha() for word in name):
            index.run_together[singular("".join(name))] = name
        for root in {stem(word) for word in name[:LONGEST_VALUE]}:
            index.by_stem[root].append(name)
    return index


@lru_cache(maxsize=4096)
def _synonyms(roots: Words) -> list[Words]:
    lines = [it for it in VALUE_SYNONYMS if roots in (tuple(map(stem, key(one))) for one in it)]
    return [key(value) for line in lines for value in line]


class Catalog:
    def __init__(self, base: Plan, tables: Sequence[Table], folder: Path | None) -> None:
        self.base = base
        self.derived = list(base.derived)
        self.schema = Schema(base, tables)
        self.table = self.schema.table
        self.stored = {name: self.schema[name] for name in self.schema.origins}
        self.indexes = {
            name: _index(values)
            for name, column in self.stored.items()
            if column.type == "text"
            and not self.truth(name)
            and (values := stored_values(*self.schema.origins[name], folder))
        }
        self.labels = [column.name for column in self.table.columns if self._names_rows(column)]
        """The columns that tell one row from another."""
        self.nouns = self._row_nouns()
        wide = next((it for it in tables if it.variable == self.table.derived_from), None)
        self.subject = tuple(words(wide.name)) if wide else None
        """A sheet with months across it is named after what its cells hold, such as Costs."""
        self.topics = {word for noun in self.nouns for word in TOPICS.get(noun, ())}
        self.topics |= {word for word in words(self.table.name) if len(word) > 2}

    def _names_rows(self, column: Column) -> bool:
        is_label = column.type == "text" or column.role == "id"
        # Two hotels may share a name, if each has an id of its own.
        name, is_unique = key(column.name), column.distinct == self.table.rows > 1
        if name[1:] == ("name",):
            ids = [it for it in self.table.columns if key(it.name) == (name[0], "id")]
            is_unique = is_unique or any(it.distinct == self.table.rows for it in ids)
        return is_label and is_unique

    def _row_nouns(self) -> set[str]:
        names = [key(name) for name in self.labels]
        nouns = {name[-2] for name in names if name[1:] and name[-1] in KEY_WORDS}
        nouns |= {name[0] for name in names if len(name) == 1}
        nouns |= {word for word in key(self.table.name) if any(word in it for it in ROW_NOUNS)}
        nouns |= {
            it
            for it, said in zip(key(self.table.name), words(self.table.name), strict=True)
            if it != said
        }
        # With several lines to an order, "orders" must be counted by their number.
        repeating = {
            name[0]
            for column in self.table.columns
            if column.name not in self.labels and column.role != "measure"
            and (name := key(column.name)) and set(name[1:]) <= KEY_WORDS
        }  # fmt: skip
        own = set(nouns)
        for alike in ROW_NOUNS:
            nouns |= alike if alike & own and not alike & (repeating - own) else set()
        if any(PERSONAL.intersection(key(name)) for name in self.stored):
            nouns |= {"person", "individual"}
        keyed = {name[0] for name in names if name}
        return (nouns - (repeating - keyed)) | ANY_ROW

    def kind(self, name: str) -> str:
        column = self.schema[name]
        if column.type == "date":
            return "date"
        if self.truth(name):
            return "flag"
        if name in self.labels:
            return "entity"
        return "num" if column.role == "measure" else "cat"

    def truth(self, name: str) -> Filter | None:
        """The filter for "yes", if the column holds only yes and no."""
        column = self.schema[name]
        if column.type == "boolean":
            return Filter(column=name, values=[True])
        if (
            column.role == "category"
            and column.distinct == 2
            and column.maximum == 1
            and not column.minimum
        ):
            return Filter(column=name, values=[1])
        said = {str(value).lower() for value, _ in column.top}
        if column.type == "text" and said & YES and said <= YES | NO:
            return Filter(
                column=name, values=[it for it, _ in column.top if str(it).lower() in YES]
            )
        return None

    def usual_aggregate(self, name: str) -> Aggregate:
        column = self.schema[name]
        is_per_head = PER_HEAD.intersection(key(name)) and not (column.is_stated or column.is_level)
        return "mean" if is_per_head else usual_aggregate(column)

    def columns(self, said: Words) -> tuple[float, list[str]]:
        """The columns that the words come nearest to naming, and how near."""
        found: dict[float, list[str]] = defaultdict(list)
        for name, column in self.stored.items():
            gap = name_distance(said, name, column.role == "measure")
            if column.label and (own := name_distance(said, column.label, False)) == 0:
                gap = own if gap is None or gap > 0.3 else gap
            if gap is not None:
                found[
                    round(gap + 0.01 * (self.schema.origins[name][0] is not self.table), 2)
                ].append(name)
        balances = [it.name for it in self.stored.values() if it.aggregation == "balance"]
        if said == ("balance",) and len(balances) == 1:
            found.setdefault(0.2, balances)
        least, nearest = min(found.items(), default=(99, []))
        # Part of a name will do only if no other number column has that part in its name too.
        rivals = [
            name
            for name, column in self.stored.items()
            if column.role == "measure" and set(said) <= set(key(name))
        ]
        is_shared = least > WHOLE_NAME and rivals[1:] and nearest and nearest[0] in rivals
        return least, rivals if is_shared else nearest

    def concept(self, *concepts: str) -> str | None:
        """The number column for the first of the concepts that has exactly one."""
        for concept in concepts:
            names = self.candidates(concept)
            if len(names) == 1:
                return names[0]
        return None

    def candidates(self, concept: str) -> list[str]:
        numbers = [name for name in self.stored if self.kind(name) == "num"]
        if concept == "duration":
            spans = DURATIONS | {"time", "duration", "length"}
            return [name for name in numbers if spans.intersection(key(name))]
        gaps = {name: name_distance(key(concept), name, False) for name in numbers}
        near = {name: gap for name, gap in gaps.items() if gap is not None and gap < NEAR_ENOUGH}
        if concept in ("revenue", "spend", "amount"):
            near = {name: gap for name, gap in near.items() if not is_rate(self.schema[name])}
        if concept == "revenue" and not near:
            return self._quantity_times_price()
        return [name for name, gap in near.items() if gap == min(near.values())]

    def _quantity_times_price(self) -> list[str]:
        """That is the revenue, unless there are discounts."""
        units, price = self.concept("quantity"), self.concept("price")
        if not (units and price) or self.schema[price].additive or self.candidates("discount"):
            return []
        return [self.derive(units, "*", price, "Revenue")]

    def dates(self) -> list[str]:
        """The date columns, fullest first, or else the columns of years."""
        timed = [it for it in self.stored.values() if it.role == "date" and it.minimum is not None]
        timed.sort(key=lambda it: (it.type != "date", "birth" in it.name.lower(), it.missing > 0))
        return [column.name for column in timed]

    def values(self, said: Words) -> Options:
        joined = singular("".join(said))
        return {
            column: list(index.exact[name])
            for column, index in self.indexes.items()
            if (name := said if said in index.exact else index.run_together.get(joined))
        }

    def near_values(self, said: Words, whole: bool) -> Options:
        """Values in another form ("refunds" for Refunded), or of which the words are a part."""
        roots = tuple(map(stem, said))
        # "Part-timers" are Part-time.
        doers = (*roots[:-1], stem(said[-1].removesuffix("r"))) if said[1:] else roots
        alike = _synonyms(roots) if whole else []
        found: Options = {}
        for column, index in self.indexes.items():
            names = [name for name in alike if name in index.exact]
            for name in index.by_stem.get(roots[0], ()):
                stems = tuple(map(stem, name))
                parts = (name[at : at + len(said)] for at in range(len(name)))
                if (
                    (stems in (roots, doers))
                    if whole
                    else (said in parts and len(name) <= len(said) + 2)
                ):
                    names.append(name)
            if names:
                found[column] = [
                    value for name in dict.fromkeys(names) for value in index.exact[name]
                ]
        return found

    def known_words(self) -> set[str]:
        known = {word for name in self.stored for word in words(name)} | self.nouns
        return known | {word for it in self.indexes.values() for name in it.exact for word in name}

    def derive(
        self,
        left: str | float,
        operator: Literal["+", "-", "*", "/"],
        right: str | float,
        name: str = "",
    ) -> str:
        derived = Derived(name=name, left=left, operator=operator, right=right)
        wanted = name or derived_label(derived)
        for known in self.derived:
            if known.but(name=name) == derived and known.name.startswith(wanted):
                return known.name
        derived = derived.but(
            name=find_unused_name(wanted, {it.lower() for it in self.schema.columns}, " ")
        )
        self.schema.derive(derived)
        self.derived.append(derived)
        return derived.name
