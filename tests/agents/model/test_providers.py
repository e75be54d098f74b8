"""Loopback servers that are as strict as the providers are documented to be."""

import json
import ssl

import pytest
import trustme

from agents.model.asking import complete_whole
from agents.model.client import Model
from agents.model.endpoint import Endpoint
from agents.model.messages import Prompt
from harness.loopback import Reply
from harness.scripted_model import CHAT, completion, model_for, refusal, scripted_model
from tests.agents.model.test_client import Unhurried, say
from tools.context import RunContext
from tools.errors import CitecrewError

TOOL = {"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}
ASKED = {"role": "user", "content": "Look."}
USE_RESPONSES = (
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions."
    " To use function tools, use /v1/responses or set reasoning_effort to 'none'."
)


def there_and_back(model):
    [call] = model.complete("coder", Prompt(messages=[ASKED], tools=[TOOL])).tool_calls
    assert json.loads(call["function"]["arguments"]) == {"at": "sky"}
    turns = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "name": "look", "content": "blue"},
    ]
    return model.complete("coder", Prompt(messages=[ASKED, *turns], tools=[TOOL])).text


def streamed(model):
    heard = []
    listening = Model(model.endpoint, listen=heard.append)
    return listening.complete("writer", Prompt(messages=[ASKED])).text, heard[0]


def responses(call):
    asked = call.json()
    if "temperature" in asked:
        return refusal(400, "Unsupported parameter: 'temperature' is not supported.")
    assert asked["store"] is False
    assert all(it["name"] and not it["strict"] for it in asked.get("tools", []))
    text = asked["input"][-1].get("output", "It is blue.")
    output = [{"type": "message", "content": [{"type": "output_text", "text": text}]}]
    if asked.get("tools") and len(asked["input"]) == 1:
        own = {"call_id": "c1", "name": "look", "arguments": '{"at": "sky"}'}
        output = [{"type": "reasoning", "id": "rs_1"}, {"type": "function_call", **own}]
    whole = {"output": output, "usage": {"input_tokens": 5, "output_tokens": 2}}
    if not asked.get("stream"):
        return Reply(whole)
    events = [
        {"type": "response.output_text.delta", "delta": "It"},
        {"type": "response.completed", "response": whole},
    ]
    body = "".join(f"event: {it['type']}\ndata: {json.dumps(it)}\n\n" for it in events)
    return Reply(body, headers={"Content-Type": "text/event-stream"})


def test_a_model_that_takes_no_tools_on_chat_completions_keeps_them_on_responses(serve):
    site = serve({CHAT: refusal(400, USE_RESPONSES), "/v1/responses": responses})
    site.base_url = f"{site.url}/v1"
    assert there_and_back(model_for(site)) == "blue"
    assert [it["call_id"] for it in site.calls[-1].json()["input"][1:]] == ["c1", "c1"]
    assert streamed(model_for(site)) == ("It is blue.", "It")
    assert len(site.calls_to(CHAT)) == 1


def ollama(call):
    asked = call.json()
    messages, done = asked["messages"], {"done": True, "done_reason": "stop"}
    if len(str(messages)) / 4 > asked["options"]["num_ctx"]:
        return Reply({"message": {"content": "(cut)"}} | done)
    if asked["stream"]:
        lines = [{"message": {"content": "It"}}, {"message": {"content": " is."}} | done]
        body = "\n".join(map(json.dumps, lines))
        return Reply(body, headers={"Content-Type": "application/x-ndjson"})
    if asked.get("tools") and len(messages) == 1:
        calls = [{"function": {"name": "look", "arguments": {"at": "sky"}}}]
        return Reply({"message": {"content": "", "tool_calls": calls}} | done)
    for own in (it for message in messages for it in message.get("tool_calls", [])):
        assert own["function"]["arguments"] == {"at": "sky"}
    return Reply({"message": {"content": messages[-1]["content"][-4:]}} | done)


def test_ollama_is_asked_in_its_own_protocol_with_room_for_the_prompt(serve):
    site = serve({"/api/chat": ollama})
    model = Model(Endpoint("llama", f"{site.url}/v1", provider="ollama"))
    assert there_and_back(model) == "blue"
    assert say(model, "word " * 30_000 + "last") == "last"
    assert streamed(model) == ("It is.", "It")


def test_a_refusal_of_tools_is_announced_and_not_held_against_the_next_request(serve):
    site, events = scripted_model(serve, refusal(400, "Failed to call a function."), "ok"), []
    model = model_for(site, RunContext(emit=events.append))
    for text in "ab":
        model.complete("coder", Prompt(messages=[ASKED | {"content": text}], tools=[TOOL]))
    assert ["tools" in call.json() for call in site.calls] == [True, False, True]
    assert "refused its tools" in events[0].text


def test_a_complaint_about_a_returned_call_does_not_switch_tools_off(serve):
    called = completion(tool_calls=[("look", {"at": "sky"})])
    site = scripted_model(serve, called, refusal(400, "Function call is missing a signature."))
    with pytest.raises(CitecrewError, match="missing a signature"):
        there_and_back(model_for(site))


def test_a_model_that_reasons_runs_out_of_room_only_once(serve):
    def answer(call):
        has_room = call.json()["max_completion_tokens"] > 10_000
        return completion("ok") if has_room else completion("", finish_reason="length")

    site = scripted_model(serve)
    site.routes[CHAT] = answer
    for text in "abc":
        prompt = Prompt(messages=[ASKED | {"content": text}])
        assert complete_whole(model_for(site), "coder", prompt).text == "ok"
    assert len(site.calls) == 4


def test_a_delay_in_the_body_is_waited_out(serve):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    limit = Reply([{"error": {"code": 429, "message": "Quota exceeded", "details": details}}], 429)
    context = RunContext(stop=Unhurried())
    assert say(model_for(scripted_model(serve, limit, "ok"), context)) == "ok"
    assert context.stop.waits == [37]


NO_CREDIT = [
    refusal(400, "Your credit balance is too low to access the Anthropic API."),
    refusal(429, "You exceeded your current quota.", "insufficient_quota"),
    Reply({"error": "You have exceeded your monthly included credits."}, 402),
]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        *((it, "no credit left") for it in NO_CREDIT),
        (refusal(400, "The prompt was filtered, in a function.", "content_filter"), "filter"),
        (completion("Half a", finish_reason="content_filter"), "content filter"),
        (refusal(404, "No such model", "model_not_found"), "named scripted; it has newer"),
    ],
)
def test_each_refusal_is_named_and_not_tried_again(serve, reply, told):
    site = scripted_model(serve, reply)
    site.routes["/v1/models"] = Reply({"data": [{"id": "newer"}]})
    with pytest.raises(CitecrewError, match=told):
        say(model_for(site))
    assert len(site.calls_to(CHAT)) == 1


@pytest.mark.parametrize("reply", NO_CREDIT)
def test_the_fallback_takes_over_when_the_credit_is_gone(serve, reply):
    spare = Endpoint("spare", scripted_model(serve, "spare").base_url)
    assert say(model_for(scripted_model(serve, reply), fallback=spare)) == "spare"


def test_an_unknown_certificate_is_named_and_can_be_trusted(serve, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site = scripted_model(serve, "ok")
    site._server.socket = context.wrap_socket(site._server.socket, server_side=True)
    url = site.base_url.replace("http", "https")
    with pytest.raises(CitecrewError, match="certificate"):
        say(Model(Endpoint("first", url)))
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert say(Model(Endpoint("second", url))) == "ok"
