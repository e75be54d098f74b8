"""What a person calls the stored steps of a run. Their own names must stay, for resuming."""

from collections.abc import Sequence

from tools.strings import capitalise_first

DESCRIPTIONS = {
    "understand": "Read the question",
    "choose the evidence": "Choose between the files and the web",
    "review the tables": "Check how the tables were read",
    "plan": "Plan the research",
    "screen": "Keep private words out of the searches",
    "search": "Search the web",
    "look up": "Search your documents",
    "read": "Read the pages",
    "read again": "Read the sources again",
    "rank": "Pick the best passages",
    "investigate": "Work through a part of the plan",
    "work": "Work through a part of the plan",
    "try": "Work out the answer",
    "examine": "Examine the tables",
    "run again": "Compute the figures again",
    "compare": "Compare your figures with the published ones",
    "write": "Work out and write the answer",
    "review": "Check each sentence",
    "correct": "Correct what failed its check",
    "revise": "Revise the answer",
    "double-check": "Work the figures out afresh",
}
"""A step that is not here has a name that reads well as it is."""


def describe_steps(names: Sequence[str]) -> list[str]:
    return [DESCRIPTIONS.get(name, capitalise_first(name)) for name in names]
