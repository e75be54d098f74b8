"""Small real requests that prove a model or a page. Each raises if it fails."""

from typing import TYPE_CHECKING

from agents.model.errors import UnusableReply
from agents.model.messages import Prompt
from research import services
from research.models import endpoint_for
from research.settings import Settings
from tools.context import RunContext
from tools.errors import CitecrewError
from tools.records import Record
from tools.web.records import Hit

if TYPE_CHECKING:
    from agents.model.client import Model

PAGE_SECONDS = 15
SECRET_WORD = "heliotrope"
LOOK_UP = {
    "type": "function",
    "function": {
        "name": "look_up",
        "description": "Gives the password of a room.",
        "parameters": {"type": "object", "properties": {"room": {"type": "string"}}},
    },
}


class Sum(Record):
    total: int


def greet_model(settings: Settings, name: str) -> str:
    model = _open_model(settings, name)
    greeting = Prompt(messages=[{"role": "user", "content": "Say OK."}], reply_tokens=16)
    try:
        model.complete("writer", greeting)
    except UnusableReply as error:
        raise CitecrewError(f"{model.name}: {error}; check the server's address.") from None
    return f"{model.name} answers"


def try_tool_call(settings: Settings, name: str) -> str:
    """There and back, since some providers fault only the turn that returns the result."""
    from agents.model.asking import complete_whole

    model = _open_model(settings, name)
    asked = {"role": "user", "content": "Look up the password of the library, and tell it to me."}
    try:
        calls = complete_whole(model, "coder", Prompt(messages=[asked], tools=[LOOK_UP])).tool_calls
        if not calls:
            raise UnusableReply("it called no tool")
        results = [
            {"role": "tool", "tool_call_id": it["id"], "name": "look_up", "content": SECRET_WORD}
            for it in calls
        ]
        messages = [asked, {"role": "assistant", "content": None, "tool_calls": calls}, *results]
        reply = complete_whole(model, "coder", Prompt(messages=messages, tools=[LOOK_UP]))
        if SECRET_WORD not in reply.text.lower():
            raise UnusableReply("it did not use the tool's result")
    except UnusableReply as error:
        advice = "choose a model with tool calling, or turn that on in its server"
        raise CitecrewError(f"{model.name}: {error}; {advice}.") from None
    return f"{model.name} calls tools"


def try_typed_reply(settings: Settings, name: str) -> str:
    from agents.model.asking import ask

    model = _open_model(settings, name)
    try:
        ask(model, "analyst", "Add 2 and 3.", Sum)
    except UnusableReply as error:
        raise CitecrewError(f"{model.name}: {error}; choose a larger model.") from None
    return f"{model.name} gives typed replies"


def try_page(settings: Settings, hits: list[Hit]) -> str:
    """Of several, since any one site may turn a program away."""
    if not hits:
        raise CitecrewError("No search gave a page to read; mend a source first.")
    reading = services.web(settings).read(hits, RunContext(refresh=True), PAGE_SECONDS)
    if not reading.documents:
        raise CitecrewError(f"{reading.skipped[0].url}: {reading.skipped[0].reason}")
    return f"read {reading.documents[0].url}"


def _open_model(settings: Settings, name: str) -> "Model":
    from agents.model.client import Model

    return Model(endpoint_for(settings, name), seconds=settings.model_seconds)
