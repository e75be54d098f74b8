import threading

import pytest
from pydantic import BaseModel

from agents.crew import UnusableReply, ask
from tests.support.loopback import Reply
from tests.support.scripted_model import CHAT, completion, model_for, refusal, scripted_model
from tools.context import RunContext
from tools.errors import Cancelled, CitecrewError


class Capital(BaseModel):
    city: str


PARIS = {"city": "Paris"}


def capital(site, task="Name the capital of France.", tools=(), **options):
    return ask(model_for(site, **options), "researcher", task, Capital, tools).city


@pytest.mark.parametrize(
    "reply",
    [
        '{"city": "Paris"}',
        '```json\n{"city": "Paris"}\n```',
        'Sure! Here it is: {"city": "Paris"} Hope that helps [1].',
        "{city: 'Paris',}",
        '<think>{"city": "Lyon"}? No.</think>{"city": "Paris"}',
    ],
)
def test_json_is_read_however_it_is_wrapped(serve, reply):
    site = scripted_model(serve, reply)
    assert capital(site) == "Paris"
    assert len(site.prompts) == 1


def test_the_agent_is_told_its_role_its_task_and_the_shape(serve):
    site = scripted_model(serve, PARIS)
    capital(site, "Is {this} or {tools} a city?")
    assert "You are Researcher" in site.prompts[0]
    assert "Is {this} or { tools } a city?" in site.prompts[0]
    assert '{"city": string}' in site.prompts[0]


def test_a_reply_of_the_wrong_shape_is_sent_back_once(serve):
    site = scripted_model(serve, {"city": ["Paris"]}, PARIS)
    assert capital(site) == "Paris"
    assert "city: Input should be a valid string" in site.prompts[1]


@pytest.mark.parametrize("reply", ["I cannot say.", "", Reply("<html>A login page</html>")])
def test_useless_replies_end_after_one_repair(serve, reply):
    site = scripted_model(serve, reply)
    with pytest.raises(UnusableReply):
        capital(site)
    assert len(site.prompts) <= 2


def test_a_reply_cut_off_is_asked_for_again_with_more_room(serve):
    site = scripted_model(serve, completion('{"city": "Par', finish_reason="length"), PARIS)
    assert capital(site) == "Paris"
    first, second = (call.json()["max_completion_tokens"] for call in site.calls)
    assert second > first


def test_a_reply_cut_off_twice_is_never_mended_into_an_answer(serve):
    site = scripted_model(serve, completion('{"city": "Par', finish_reason="length"))
    with pytest.raises(UnusableReply, match="cut off"):
        capital(site)


def look_up(country: str) -> str:
    """Look up a country's capital."""
    return f"The capital of {country} is Paris."


def test_an_agent_calls_its_tools(serve):
    site = scripted_model(serve, completion(tool_calls=[("look_up", {"country": "France"})]), PARIS)
    assert capital(site, tools=[look_up]) == "Paris"
    assert "The capital of France is Paris." in site.prompts[1]


def test_a_tool_loop_is_bounded(serve):
    site = scripted_model(serve, completion(tool_calls=[("look_up", {"country": "France"})]))
    with pytest.raises(UnusableReply):
        capital(site, tools=[look_up])
    assert len(site.prompts) <= 9


def test_a_server_without_tool_calls_still_answers(serve):
    site = scripted_model(serve, refusal(400, "this model does not support tools"), PARIS)
    assert capital(site, tools=[look_up]) == "Paris"
    assert "tools" not in site.calls[-1].json()


def test_crewai_adds_no_retries_of_its_own(serve, capfd):
    site = scripted_model(serve, refusal(429, "Rate limit reached", "insufficient_quota"))
    with pytest.raises(CitecrewError, match="no credit"):
        capital(site)
    assert len(site.calls_to(CHAT)) == 1
    assert capfd.readouterr().out == ""


def test_stop_ends_a_call_that_is_still_waiting(serve):
    stop = threading.Event()
    site = scripted_model(serve, lambda _: stop.set() or Reply({}, delay=600))
    with pytest.raises(Cancelled):
        capital(site, context=RunContext(stop=stop))
