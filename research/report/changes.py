"""What an updated answer opens with, in every rendering."""

from dataclasses import dataclass

from research.report.answer import Answer
from research.report.labels import format_day
from tools.evidence import Claim
from tools.text.phrases import say

MOST_SHOWN = 12


@dataclass(frozen=True)
class Opening:
    headline: str
    lines: list[Claim]
    notes: list[str]


def describe_changes(report: Answer) -> Opening | None:
    if (update := report.update) is None:
        return None
    language, day = report.language, format_day(update.since, report.language)
    # The new sentences follow anyway, so they are listed only where nothing else explains them.
    changes = [it for it in update.changes if it.kind != "statement"] or update.changes
    lines = [
        Claim(text=it.text, citations=[it.citation] if it.citation else [], support="computed")
        for it in changes[:MOST_SHOWN]
    ]
    more = [say(language, "more_changes", count=len(changes) - MOST_SHOWN)]
    quiet = "nothing_changed" if update.is_whole else "no_change_found"
    return Opening(
        headline=say(language, "what_changed" if changes else quiet, day=day),
        lines=lines,
        notes=[*more * (len(changes) > MOST_SHOWN), *update.notes],
    )
