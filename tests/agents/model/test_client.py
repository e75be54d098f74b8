import threading

import pytest

from agents.model.endpoint import Endpoint
from agents.model.errors import UnusableReply
from agents.model.messages import Prompt
from harness.scripted_model import completion, model_for, refusal, scripted_model
from tools.context import RunContext
from tools.errors import CitecrewError


class Unhurried(threading.Event):
    """Records each wait and skips it."""

    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, timeout=None):
        self.waits.append(timeout)
        return False


@pytest.fixture
def events():
    return []


@pytest.fixture
def context(events):
    return RunContext(emit=events.append, stop=Unhurried())


def say(model, text="Hello", role="writer"):
    prompt = Prompt(messages=[{"role": "user", "content": text}], answer_schema={"type": "object"})
    return model.complete(role, prompt).text


def test_a_finished_call_is_not_repeated_and_is_counted_once(serve, context, events):
    site = scripted_model(serve, "one", "two")
    assert [say(model_for(site, context)) for _ in range(2)] == ["one", "one"]
    assert [(event.kind, event.prompt_tokens) for event in events] == [("model_call", 100)]


def test_a_rate_limit_is_waited_out_for_as_long_as_the_server_asks(serve, context):
    site = scripted_model(serve, refusal(429, "Slow down", headers={"Retry-After": "7"}), "ok")
    assert say(model_for(site, context)) == "ok"
    assert context.stop.waits == [7]


def test_a_failing_server_is_tried_four_times_with_growing_waits(serve, context):
    site = scripted_model(serve, refusal(503, "Overloaded"))
    with pytest.raises(CitecrewError, match="error 503"):
        say(model_for(site, context))
    assert len(site.calls) == 4
    assert context.stop.waits == sorted(context.stop.waits)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (refusal(401, "Incorrect API key provided: sk-test"), "check OPENAI_API_KEY"),
        (refusal(404, "No such model", "model_not_found"), "no model named scripted"),
        (refusal(429, "Slow down", headers={"Retry-After": "3600"}), "rate limit"),
        (refusal(400, "Odd request from sk-test"), "rejected the request"),
    ],
)
def test_a_lasting_fault_is_one_sentence_without_the_key(serve, context, reply, advice):
    site = scripted_model(serve, reply)
    with pytest.raises(CitecrewError, match=advice) as raised:
        say(model_for(site, context))
    assert "sk-test" not in str(raised.value)
    assert len(site.prompts) == 1


def test_rejected_parameters_are_dropped_and_stay_dropped(serve, context):
    site = scripted_model(
        serve,
        refusal(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        refusal(400, "Unrecognized request argument supplied: max_completion_tokens"),
        refusal(400, "'response_format' of type 'json_schema' is not supported with this model."),
        refusal(400, "response_format is not supported"),
        "ok",
    )
    assert say(model_for(site, context)) == "ok"
    assert site.calls[3].json()["response_format"] == {"type": "json_object"}
    assert say(model_for(site, context), "Again") == "ok"
    assert len(site.calls) == 6
    assert set(site.calls[-1].json()) == {"model", "messages", "max_tokens"}


def test_an_overflow_is_cut_in_the_middle_and_announced(serve, context, events):
    overflow = refusal(400, "This model's maximum context length is 8192 tokens.")
    site = scripted_model(serve, lambda text: overflow if len(text) > 5000 else "ok")
    assert say(model_for(site, context), "START" + "x" * 10_000 + "END") == "ok"
    assert site.prompts[-1].startswith("START")
    assert site.prompts[-1].endswith("END")
    assert "did not fit" in events[0].text


def test_the_fallback_takes_over_at_a_rate_limit_and_keeps_the_work(serve, context, events):
    main, spare = scripted_model(serve, refusal(429, "Slow down")), scripted_model(serve, "spare")
    model = model_for(main, context, fallback=Endpoint("spare", spare.base_url))
    assert [say(model, text) for text in "abc"] == ["spare"] * 3
    assert len(main.calls) == 1
    assert "spare took over" in events[0].text


def test_the_fallback_takes_over_before_a_limit_that_the_server_announces(serve, context):
    limits = {"x-ratelimit-remaining-tokens": "50", "x-ratelimit-reset-tokens": "6m0s"}
    main = scripted_model(serve, completion("main", headers=limits))
    spare = scripted_model(serve, "spare")
    model = model_for(main, context, fallback=Endpoint("spare", spare.base_url))
    assert [say(model, text) for text in ("a", "b", "long " * 99)] == ["main", "main", "spare"]


def test_a_role_can_have_a_model_of_its_own(serve, context):
    main, coder = scripted_model(serve, "main"), scripted_model(serve, "coder")
    model = model_for(main, context, by_role={"coder": Endpoint("coder", coder.base_url)})
    assert (say(model), say(model, role="coder")) == ("main", "coder")


def test_a_keyless_server_is_not_sent_the_key_from_the_environment(serve, context, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    main, local = scripted_model(serve, "main"), scripted_model(serve, "local")
    say(model_for(main, context, by_role={"writer": Endpoint("local", local.base_url)}))
    assert "sk-private" not in str(local.calls[0].headers)


def test_no_call_is_made_once_the_budget_is_spent(serve, context):
    site = scripted_model(serve, "ok")
    with pytest.raises(UnusableReply, match="limit"):
        say(model_for(site, context, has_budget=lambda can_wait: False))
    assert site.calls == []
