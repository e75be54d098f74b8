"""What a run used, counted from its events."""

from collections.abc import Iterable, Mapping

from pydantic import Field

from tools.events import Event
from tools.records import Record

PRICED_TOKENS = 1_000_000


class ModelUsage(Record):
    calls: int
    prompt_tokens: int
    completion_tokens: int


class Usage(Record):
    seconds: float = 0
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    searches: int = 0
    pages: int = 0
    models: dict[str, ModelUsage] = Field(default_factory=dict)
    cost: float | None = None
    """Set only when every model that was used has a price."""

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


def usage_of(
    events: Iterable[Event], seconds: float, prices: Mapping[str, tuple[float, float]]
) -> Usage:
    events = list(events)
    calls = [event for event in events if event.kind == "model_call"]
    models = {
        name: _total([call for call in calls if call.model == name])
        for name in dict.fromkeys(call.model or "" for call in calls)
    }
    cost = None
    if models and models.keys() <= prices.keys():
        cost = sum(
            used.prompt_tokens * prices[name][0] + used.completion_tokens * prices[name][1]
            for name, used in models.items()
        )
        cost /= PRICED_TOKENS
    total = _total(calls)
    return Usage(
        seconds=round(seconds, 2),
        model_calls=total.calls,
        prompt_tokens=total.prompt_tokens,
        completion_tokens=total.completion_tokens,
        searches=sum(event.kind == "search" for event in events),
        pages=len({event.url for event in events if event.kind == "page"}),
        models=models,
        cost=cost,
    )


def _total(calls: list[Event]) -> ModelUsage:
    return ModelUsage(
        calls=len(calls),
        prompt_tokens=sum(call.prompt_tokens for call in calls),
        completion_tokens=sum(call.completion_tokens for call in calls),
    )
