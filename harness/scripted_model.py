"""An OpenAI-compatible server whose replies a test scripts."""

import json

from agents.model.client import Model
from agents.model.endpoint import Endpoint
from harness.loopback import Reply
from tools.context import RunContext

CHAT = "/v1/chat/completions"


def completion(content=None, *, finish_reason="stop", tool_calls=None, headers=None):
    message = {"role": "assistant", "content": content}
    if tool_calls:
        finish_reason = "tool_calls"
        message["tool_calls"] = [
            {
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for n, (name, arguments) in enumerate(tool_calls)
        ]
    body = {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": message}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }
    return Reply(body, headers=headers or {})


def refusal(status, message, code=None, headers=None):
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return Reply({"error": error}, status, headers or {})


def prompt_text(call):
    return "\n".join(message.get("content") or "" for message in call.json()["messages"])


def scripted_model(serve, *script):
    """Answer with each item of `script` in turn, and with the last one ever after.

    An item is text, a dict (sent as JSON text), a Reply, or a function from the prompt's text to
    one of those. `site.prompts` holds the text of each prompt; `site.base_url` is OPENAI_BASE_URL.
    """
    prompts = []

    def answer(call):
        prompts.append(prompt_text(call))
        item = script[min(len(prompts), len(script)) - 1]
        if callable(item):
            item = item(prompts[-1])
        if isinstance(item, Reply):
            return item
        return completion(item if isinstance(item, str) else json.dumps(item))

    site = serve({CHAT: answer})
    site.prompts = prompts
    site.base_url = f"{site.url}/v1"
    return site


def model_for(site, context=None, **options):
    return Model(Endpoint("scripted", site.base_url, "sk-test"), context or RunContext(), **options)
