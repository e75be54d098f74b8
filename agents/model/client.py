"""Retries, fallback, budget and memo for model calls, in one place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import openai
import tenacity

from agents.model.catalogue import describe_missing
from agents.model.endpoint import Endpoint, standing_of
from agents.model.errors import OutOfBudget
from agents.model.exchange import exchange
from agents.model.faults import describe_fault, find_delay, lacks_credit, may_pass
from agents.model.messages import Listener, Prompt, Reply
from tools.context import RunContext
from tools.errors import CitecrewError
from tools.events import Event
from tools.records import fingerprint

Role = Literal["researcher", "analyst", "coder", "writer"]

ATTEMPTS = 4
DEFAULT_REST = 20.0
GONE = ("model_not_found", "model_not_supported", "model_decommissioned")
OUTAGES = (openai.RateLimitError, openai.InternalServerError, openai.APIConnectionError)
BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=8) + tenacity.wait_random(0, 0.5)


@dataclass(frozen=True)
class Model:
    """The models of one run."""

    endpoint: Endpoint
    context: RunContext = field(default_factory=RunContext)
    by_role: Mapping[Role, Endpoint] = field(default_factory=dict)
    fallback: Endpoint | None = None
    seconds: float = 120
    has_budget: Callable[[bool], bool] = lambda can_wait: True
    listen: Listener | None = None

    @property
    def name(self) -> str:
        return self.endpoint.name

    def complete(self, role: Role, prompt: Prompt) -> Reply:
        key = f"model:{fingerprint(role, prompt.model_dump())}"
        return self.context.once(key, Reply, lambda: self._complete(role, prompt))

    def _complete(self, role: Role, prompt: Prompt) -> Reply:
        self.context.raise_if_stopped()
        if not self.has_budget(prompt.can_wait):
            raise OutOfBudget("the run's limit on model use was reached")
        first = self.by_role.get(role, self.endpoint)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(may_pass),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=self._pause,
            sleep=self.context.sleep,
            reraise=True,
        )
        return self._explain_failure(first, lambda: retrying(self._attempt, role, first, prompt))

    def _attempt(self, role: Role, first: Endpoint, prompt: Prompt) -> Reply:
        if self.fallback is None:
            return self._call(role, first, prompt)
        if standing_of(first).has_room_for(prompt.tokens):
            try:
                return self._call(role, first, prompt)
            except openai.APIError as error:
                if not (isinstance(error, OUTAGES) or lacks_credit(error)):
                    raise
                standing_of(first).rest(find_delay(error) or DEFAULT_REST)
        fallback = self.fallback
        self.context.progress(
            "notice", f"{first.name} was at its limit or down, so {fallback.name} took over."
        )
        return self._call(role, fallback, prompt)

    def _call(self, role: Role, endpoint: Endpoint, prompt: Prompt) -> Reply:
        reply = exchange(endpoint, prompt, self.seconds, self.context, self.listen)
        self.context.emit(
            Event(
                kind="model_call",
                text=f"The {role} heard from {endpoint.name}",
                model=endpoint.name,
                prompt_tokens=reply.prompt_tokens,
                completion_tokens=reply.completion_tokens,
            )
        )
        return reply

    def _pause(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return max(find_delay(error), BACKOFF(state))

    def _explain_failure(self, first: Endpoint, call: Callable[[], Reply]) -> Reply:
        try:
            return call()
        except openai.APIError as error:
            asked = [endpoint for endpoint in (self.fallback, first) if endpoint]
            body = error.request.content.decode(errors="replace")
            failed = next((e for e in asked if f'"{e.name}"' in body), first)
            is_gone = isinstance(error, openai.NotFoundError) or error.code in GONE
            advice = describe_missing(failed) if is_gone else describe_fault(error, failed)
            raise CitecrewError(advice) from None
