"""A tab is sent only what it does not show yet."""

from playwright.sync_api import expect

import research
from agents.request import Question
from tests.support.answers import Conversation
from ui.page.actions import Visit
from ui.page.screen import Tab, screens

OPTIONS = Question(question="").model_dump() | dict.fromkeys(
    ("include_domains", "exclude_domains", "outline"), ""
)


def test_a_question_sends_its_answer_and_not_the_earlier_ones(sales_csv):
    conversation, tab = Conversation(sales_csv), Tab()
    first, _ = conversation.ask("revenue by region"), conversation.ask("revenue by segment")

    def send(action, **fields):
        visit = Visit(conversation.workspace, conversation.id, OPTIONS)
        return "".join(it.values.get("thread", "") for it in screens(tab, visit, action, fields))

    assert first.run in send("show", conversation=conversation.id)
    sent = send("ask", question="only Retail")
    assert "(850)" in sent
    assert first.run not in sent
    assert first.run in send("redraw")


def test_a_tab_that_lacks_a_section_gets_it_again(app, visit, sales_csv):
    first = research.ask("revenue by region", files=[sales_csv])
    page = visit(f"{app.url}/?c={first.conversation}")
    page.locator("section.upload").evaluate("section => section.remove()")
    page.locator("#question textarea").fill("only Retail")
    page.keyboard.press("Enter")
    expect(page.locator(".turn").last).to_contain_text("South the lowest (150)")
    expect(page.locator("#thread section")).to_have_count(3)
