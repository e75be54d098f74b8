import pytest
from pydantic import BaseModel

from agents.model.asking import ask
from agents.model.errors import UnusableReply
from harness.scripted_model import completion, model_for, scripted_model


class Height(BaseModel):
    metres: int
    note: str = ""


def ask_height(site):
    return ask(model_for(site), "researcher", "How tall?", Height)


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"metres": 41}\n```',
        'Here it is: {"metres": 41, "note": null}. Anything else?',
        '<think>{"metres": 7}</think>{metres: 41,}',
    ],
)
def test_json_is_read_however_it_is_wrapped(serve, reply):
    assert ask_height(scripted_model(serve, reply)) == Height(metres=41)


def test_a_reply_of_the_wrong_shape_is_sent_back_once(serve):
    site = scripted_model(serve, lambda text: {"metres": 41 if "valid integer" in text else "tall"})
    assert (ask_height(site).metres, len(site.calls)) == (41, 2)
    useless = scripted_model(serve, "No idea.")
    with pytest.raises(UnusableReply):
        ask_height(useless)
    assert len(useless.calls) == 2


def test_a_cut_reply_gets_more_room_and_is_never_mended_into_an_answer(serve):
    site = scripted_model(serve, completion('{"metres": 4', finish_reason="length"))
    with pytest.raises(UnusableReply, match="cut off"):
        ask_height(site)
    first, second = (call.json()["max_completion_tokens"] for call in site.calls)
    assert second == 2 * first
