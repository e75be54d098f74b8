"""A conversation is found by what a person sees in it, and by nothing else."""

import pytest

from agents.request import Request
from research.workspace import Workspace
from tests.support.answers import Conversation, answer, passage, result


def store_answer(conversation, request, report):
    store = conversation.workspace._store
    run = store.add_run(conversation.id, request).id
    store.update_run(run, report=report.model_dump_json())
    return run


def find(conversation, words):
    return [row.title for row in conversation.workspace.conversations(words)]


@pytest.fixture
def towers(tmp_path):
    (tmp_path / "logbook.txt").write_text("The keeper wrote nothing today.")
    conversation = Conversation(tmp_path / "logbook.txt")
    conversation.workspace.rename(conversation.id, "Towers")
    request = Request(question="Wie hoch ist der ÄLTESTE?", check='He said "granite"\nreef.')
    evidence = passage("It is 41 metres tall.", title="Skerry Point"), result()
    store_answer(conversation, request, answer(*evidence))
    other = Conversation()
    other.workspace.rename(other.id, "Other")
    return conversation


def test_titles_questions_answers_files_and_pasted_text_are_found(towers):
    seen = ["tow", "älteste", "41 metres", "south", "skerry", "logbook.txt", '"granite" reef']
    for words in [*seen, "metres  TOWERS"]:
        assert find(towers, words) == ["Towers"], words


def test_what_is_only_stored_is_not_found(towers):
    for words in ["review", "standard", "answered", "Sources", "%", "towers elsewhere"]:
        assert find(towers, words) == [], words


def test_a_changed_answer_is_found_by_its_new_words(towers):
    [turn] = towers.workspace.turns(towers.id)
    assert find(towers, "metres") == ["Towers"]
    towers.workspace.replace_report(turn.run, answer(passage("It is 135 feet tall.")))
    assert (find(towers, "metres"), find(towers, "feet")) == ([], ["Towers"])


def test_another_persons_conversations_are_not_searched(towers):
    assert Workspace(towers.workspace.settings, "someone else").conversations("metres") == []
