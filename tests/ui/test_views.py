import pytest

from research import services
from tests.support.answers import Conversation
from ui.page.views import list_thread


@pytest.mark.parametrize(
    ("shared", "level", "offered"),
    [(True, "kernel", True), (True, "process", False), (False, "process", True)],
)
def test_the_code_editor_is_offered_only_where_code_may_run(
    sales_csv, monkeypatch, shared, level, offered
):
    conversation = Conversation(sales_csv)
    conversation.ask("revenue by region")
    workspace = conversation.workspace
    workspace.settings = workspace.settings.model_copy(update={"hosted": shared})
    monkeypatch.setattr(services.sandbox(workspace.settings), "level", level)
    _, turn = list_thread(workspace, conversation.id, workspace.turns(conversation.id))
    assert ("Run this code" in turn.html) == offered
