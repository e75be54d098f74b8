"""What no one sentence answers is shown as whole passages, and is not called an answer."""

import pytest

import research
from agents.offline.writer import cross_encoder
from harness.loopback import Reply
from harness.small_web import PAGE, small_web
from research.exports.html import render_answer
from tests.support.texts import PAGES, Conversation, document, text_of
from tools.text.loading import Loader
from tools.text.phrases import say

UNDO = "How do I undo my last snapshot?"
COMMAND = "$ varn rewind --keep <name>\n$ varn status"
MANUAL = """
<h2>Undo a snapshot</h2>
<p>To undo the last snapshot and keep its changes in the working folder, run this:</p>
<pre>$ varn rewind --keep &lt;name&gt;
$ varn status</pre>
<p>The snapshot stays in the journal for thirty days.</p>
<h2>Restore a backup</h2>
<p>To restore a backup of the archive, take these steps in order.</p>
<ol>{steps}</ol>
<h2>Licence</h2><p>Varn may be copied freely by anyone who keeps this notice with it.</p>
""".format(
    steps="".join(
        f"<li>Move disk {name} to the spare box, {'wait for the green light, ' * 9}and go on.</li>"
        for name in "ABCDEFGH"
    )
)
KENYA = "In the summer, President Obama visited Kenya, as the first American president to do so."


@pytest.fixture
def site(serve):
    site = small_web(
        serve, {"Varn manual": ["undo snapshot restore backup"], "Kenya": [KENYA], **PAGES}
    )
    site.routes["/page/0"] = Reply(PAGE.format(title="Varn manual", body=MANUAL))
    return site


@pytest.fixture
def chat(site, home):
    return Conversation(site, home)


def test_a_command_comes_with_its_heading_and_the_words_around_it(chat):
    draft = chat.ask(UNDO)
    best = draft.blocks[0]
    assert (draft.status, draft.message) == ("partial", say("en", "only_passages"))
    assert best.source == "Varn manual › Undo a snapshot"
    assert [best.claims[place].text for place in best.listings] == [COMMAND]
    assert best.highlight.startswith("To undo the last snapshot")
    passages = {passage.key: passage.text for passage in draft.evidence}
    assert all(claim.text in passages[claim.citations[0].evidence] for claim in draft.claims)


def test_a_numbered_procedure_is_shown_to_its_end(chat):
    text = text_of(chat.ask("How do I restore a backup?"))
    assert all(f"{n}. Move disk {name}" in text for n, name in enumerate("ABCDEFGH", start=1))
    assert "copied freely" not in text


def test_a_part_that_was_not_found_is_named(chat):
    draft = chat.ask("How do I undo my last snapshot and how do I print a map?")
    assert COMMAND in text_of(draft)
    [missing] = draft.unanswered
    assert "print a map" in missing


def test_a_sentence_with_the_words_of_the_question_is_not_called_its_answer(chat):
    assert chat.ask("Who is the president of Kenya?").status != "answered"


def test_the_row_that_gives_a_figure_leads_the_sentences_that_mention_it(chat):
    lines = [
        "No customer accounted for more than 10% of total revenues.",
        "Total revenues were affected by the exchange rates that were in force.",
        "Total revenues: 2022: $23,601; 2021: $16,434",
    ]
    chat.documents = [document("\n".join(lines), "upload:filing.pdf", "Annual report")]
    assert [
        it.text for it in chat.ask("What were the total revenues?", may_search=False).claims
    ] == lines[2:]


def test_passages_are_chosen_without_the_cross_encoder_too(chat, monkeypatch):
    monkeypatch.setattr(cross_encoder, "LOADER", Loader("model", lambda: None))
    assert COMMAND in text_of(chat.ask(UNDO))


def test_a_pronoun_means_the_subject_of_a_question_that_did_not_finish(site, monkeypatch):
    monkeypatch.setenv("SEARXNG_URL", site.url)
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.0/8")
    conversation = research.ask("Who designed the Orrin Bridge?").conversation
    paused = research.ask("How big is Keldmouth?", conversation=conversation, review="plan")
    assert research.resume(paused.run, "reject").report().status == "cancelled"
    report = research.ask("What is its unemployment rate?", conversation=conversation)
    assert "7.9%" in report.claims[0].text


def test_every_export_keeps_the_listing_as_text(site, monkeypatch, tmp_path):
    monkeypatch.setenv("SEARXNG_URL", site.url)
    monkeypatch.setenv("CITECREW_ALLOW_HOSTS", "127.0.0.0/8")
    report = research.ask(UNDO)
    assert "> $ varn rewind --keep <name>\n> $ varn status\n> ```" in report.markdown
    assert "**To undo the last snapshot" in report.markdown
    page = render_answer(report)
    assert "<code>$ varn rewind --keep &lt;name&gt;\n" in page
    assert "<mark>To undo the last snapshot" in page
    for name in ("answer.pdf", "answer.docx"):
        research.export(report, tmp_path / name)
        assert COMMAND.split("\n")[1] in text_of(
            research.ask(UNDO, files=[tmp_path / name], web="off")
        )
