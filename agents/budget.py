"""What each depth may spend on one step."""

from dataclasses import dataclass

from agents.request import Depth


@dataclass(frozen=True)
class Budget:
    searches: int
    survey_searches: int
    """For a broad question. The planner words `searches` of them, and the researcher the rest."""
    pages: int
    """Pages read for the first search of a round. Each further search adds half as many."""
    seconds: float
    """The deadline for the first round of reading. Later rounds get half."""
    factual_words: int
    broad_words: int
    survey_words: int
    """What the researcher may hand the writer for a broad question."""
    reading_turns: int
    """Rounds of tool calls."""
    coding_turns: int
    parts: int
    """How many parts of a long text are read, when all of it is asked about."""
    send_backs: int
    """How often the analyst may ask for more evidence."""


BUDGETS: dict[Depth, Budget] = {
    "quick": Budget(
        2, 3, 6, 4, 800, 2000, 2000, reading_turns=2, coding_turns=5, parts=4, send_backs=0
    ),
    "standard": Budget(
        5, 8, 10, 8, 1200, 6500, 4800, reading_turns=6, coding_turns=14, parts=16, send_backs=1
    ),
    "deep": Budget(
        12, 12, 10, 20, 1800, 6500, 3000, reading_turns=6, coding_turns=14, parts=16, send_backs=2
    ),
}
