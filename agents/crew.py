"""Put a task to one of the crew and get a typed answer."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import jinja2

from agents.model.answers import Answer, parse, shape_of
from agents.model.errors import UnusableReply

if TYPE_CHECKING:
    from agents.model.client import Model, Role

__all__ = ["UnusableReply", "ask", "prompt"]

# No more than a role needs, because a small model that rambles uses all that it is given.
REPLY_TOKENS = {"researcher": 1500, "analyst": 4000, "coder": 4000, "writer": 8000}
THINKING_TOKENS = 24_000

PROMPTS = jinja2.Environment(
    loader=jinja2.PackageLoader("agents", "prompts"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def prompt(name: str, /, **values: object) -> str:
    return PROMPTS.get_template(f"{name}.md").render(**values).strip()


def ask(
    model: "Model",
    role: "Role",
    task: str,
    answer: type[Answer],
    tools: Sequence[Callable[..., str]] = (),
) -> Answer:
    """Raises `UnusableReply` if neither the reply nor one repair of it has the shape asked for."""
    from agents.model.crew_agent import run_agent
    from agents.model.exchange import Prompt

    expected = f"one JSON object and nothing else: {shape_of(answer)}"
    room = REPLY_TOKENS[role]
    template = Prompt(messages=[], answer_schema=answer.model_json_schema(), reply_tokens=room)
    reply = run_agent(model, role, task, expected, template, tools)
    if reply.cut_off:
        fault = "it was cut off at the length limit, so be briefer"
        # A reasoning model may have spent all its room before it wrote a word.
        room = 2 * room if reply.text else THINKING_TOKENS
        template = template.model_copy(update={"reply_tokens": room})
    else:
        try:
            return parse(reply.text, answer)
        except UnusableReply as error:
            fault = str(error)

    repair = prompt("repair_reply", task=task, reply=reply.text, fault=fault)
    reply = run_agent(model, role, repair, expected, template, tools=())
    if reply.cut_off:
        # Mended JSON would pass for a whole answer, with its last number or line cut short.
        raise UnusableReply("it was cut off at the length limit")
    return parse(reply.text, answer)
