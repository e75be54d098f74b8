"""What a text answer keeps for the next question of its conversation."""

from collections.abc import Sequence

from pydantic import JsonValue

from agents.draft import Draft
from agents.offline.researcher.builtin import language_of
from agents.offline.researcher.conversation import standalone
from agents.offline.researcher.role import STATE, Plan
from agents.run import Run
from agents.scope import Scope
from tools.evidence import Passage
from tools.records import Record
from tools.text.passages import is_upload


class TextContext(Record):
    plan: Plan
    scope: Scope

    def as_state(self) -> dict[str, JsonValue]:
        return {STATE: {"question": self.plan.question, **self.model_dump(mode="json")}}


def recall_turns(run: Run) -> list[Draft]:
    """The earlier answers, then the questions that were stopped: "it" may be their subject."""
    turns = list(run.history)
    for question in run.unfinished:
        language = language_of(question, turns)
        whole = standalone(question, turns, language)
        turns.append(Draft(question=whole, status="cancelled", language=language))
    return turns


def last_memory(history: Sequence[Draft]) -> TextContext | None:
    state = history[-1].state.get(STATE) if history else None
    return TextContext.model_validate(state) if state else None


def carried_over(scope: Scope, last: TextContext | None, follows_up: bool) -> Scope:
    """Links hold until others are given; site filters hold for follow-ups."""
    if last is None:
        return scope
    filters = last.scope if follows_up and not scope.is_filtered else scope
    return filters.model_copy(update={"links": scope.links or last.scope.links})


def pages_of(draft: Draft) -> list[str]:
    return [
        item.url for item in draft.evidence if isinstance(item, Passage) and not is_upload(item)
    ]


def slow_pages_of(draft: Draft) -> list[str]:
    return [source.url for source in draft.skipped if source.cause == "slow"]
