"""Which of the things found in the tables the executive report tells, and in what order."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from pydantic import Field

from tools.analysis.insights.description import Description
from tools.analysis.insights.examine import story
from tools.analysis.insights.insight import Insight
from tools.evidence import Computation
from tools.records import Record

MOST_FINDINGS = 6
ENOUGH_FINDINGS = 3
MOST_OTHER_SUBJECTS = 2
COMPARISONS = ("segments", "relationship", "combination")
OVER_TIME = ("trend", "break", "change")


class Examined(Record):
    name: str
    description: Description
    insights: list[Insight]
    noun: str = "records"
    """What its rows are."""
    subject: str = ""
    """The short name of its main measure."""
    measures: dict[str, str] = Field(default_factory=dict)
    """The short name of each measure examined, by its label, the likeliest subject first."""
    has_named_rows: bool = False
    has_clear_lead: bool = True
    numbers: list[str] = Field(default_factory=list)
    """The short names of all its measures."""
    is_lead_guessed: bool = False
    """It has several measures, and nothing says which matters most."""
    is_series: bool = False
    is_followed: bool = True
    """Its main measure is a total or a reading, whose course is news even if it is level."""

    @property
    def computations(self) -> list[Computation]:
        described = self.description
        found = [it for told in (*described.standing, *self.insights) for it in told.computations]
        return [described.overview, *filter(None, [described.measures]), *found]


class TableInsight(NamedTuple):
    table: str
    insight: Insight


def choose_findings(parts: Sequence[Examined]) -> list[TableInsight]:
    """Each table's best first, so that a large one does not crowd out the others."""
    ranks = zip_longest(*([TableInsight(part.name, it) for it in _stories(part)] for part in parts))
    return [it for rank in ranks for it in rank if it][: MOST_FINDINGS + len(parts) - 1]


def _stories(part: Examined) -> list[Insight]:
    """Where the main measure stands, what was found about it, and then the other measures."""
    tested = _list_tested_stories(part)
    found = [it for it in tested if not it.is_aside and it.kind != "forecast"]
    found = [it for place, it in enumerate(found) if not it.is_echo or place <= ENOUGH_FINDINGS]
    split = {it.about for it in found if it.kind == "concentration"}
    standing = [it for it in part.description.standing if it.about not in split]
    standing = [it for it in standing if not it.is_echo or len(found) < 2]
    lead = [it for it in standing if it.measure == part.description.standing[0].measure]
    others = [it for it in standing if it not in lead]
    moved = any(it.held and it.kind in OVER_TIME and not it.is_aside for it in part.insights)
    if part.is_followed:
        found.sort(key=lambda it: it.kind in COMPARISONS)
        found = [*lead, *found[: max(MOST_FINDINGS - len(lead) - len(others), 3)], *others]
    else:
        lead = [it for it in lead if it.kind != "course" or moved or not found]
        found[2:2] = lead
    asides = [it for it in tested if it.is_aside and it.kind != "outlier"]
    if part.is_lead_guessed and not part.is_series:
        # The reader's subject may be another measure, so each gets its strongest link early on.
        links = [it for it in asides if it.kind in COMPARISONS and not it.is_echo]
        strongest = [next((it for it in links if it.measure == m), None) for m in part.measures]
        added = list(filter(None, strongest))[:MOST_OTHER_SUBJECTS]
        found[2:2] = added
        asides = [it for it in asides if it not in added]
    if len(found) < ENOUGH_FINDINGS and not (found and part.has_clear_lead):
        found += asides[: ENOUGH_FINDINGS - len(found)]
    # Advice on a measure that may not matter to the reader would be noise.
    found = [
        it.model_copy(update={"action": ""})
        if it.kind in COMPARISONS and (it.is_aside or not part.has_clear_lead)
        else it
        for it in found
    ]
    outlook = [it for it in tested if it.kind == "forecast" and part.has_clear_lead]
    return [*found[: MOST_FINDINGS - len(outlook)], *outlook]


def _list_tested_stories(part: Examined) -> list[Insight]:
    """Each story once, and none that a course or a ranking already tells."""
    standing = part.description.standing
    ranked = {it.about for it in standing if it.kind == "ranking" and part.has_named_rows}
    has_course = any(it.kind == "course" for it in standing)
    kinds: Counter[str] = Counter()
    stories: dict[object, Insight] = {}
    for it in sorted(part.insights, key=lambda it: (it.is_aside, it.is_echo)):
        is_course = (
            it.kind == "trend"
            or it.is_gradual
            or (
                it.kind == "change" and (not it.about or it.measure.startswith(("Average", "The ")))
            )
        )
        is_told = (is_course and has_course) or (it.kind == "concentration" and it.about in ranked)
        # A column that adds nothing is told only to warn of that.
        is_minor = it.kind == "clusters" or (it.is_echo and not it.action)
        # With no plain subject, a link of another measure is a story of its own.
        key = story(it), it.measure * (part.is_lead_guessed and it.kind in COMPARISONS)
        if it.held and not (is_told or is_minor or key in stories):
            kinds[it.kind] += 1
            if kinds[it.kind] == 1 or it.kind in COMPARISONS:
                stories[key] = it
    return list(stories.values())
