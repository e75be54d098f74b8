"""From a question to a draft with no model, against a search and pages on loopback."""

from dataclasses import replace

import pytest

from agents.draft import Comparison
from agents.offline import gathering
from harness.loopback import Reply
from harness.small_web import small_web
from tests.support.texts import PAGES, Conversation, document, text_of
from tools.text.phrases import say


@pytest.fixture
def chat(serve, home):
    return Conversation(small_web(serve, PAGES), home)


def test_a_fact_is_answered_by_a_quoted_sentence_that_stands_in_its_passage(chat):
    draft = chat.ask("How long is the main span of the Orrin Bridge?")
    assert draft.status == "answered"
    assert "840 metres" in draft.claims[0].text
    passages = {passage.key: passage for passage in draft.evidence}
    for claim in draft.claims:
        assert claim.support == "quoted"
        assert claim.text in passages[claim.citations[0].evidence].text


def test_a_sentence_that_begins_with_a_pronoun_comes_with_the_one_before(chat):
    lead = chat.ask("When was Varnholm founded?").claims[0].text
    assert lead.startswith("Varnholm is a port city")
    assert "It was founded in 1284" in lead


def test_a_second_search_follows_a_name_from_the_first_pages(chat):
    draft = chat.ask("Which college trained whoever designed Orrin Bridge?")
    first, *later = chat.said("search")
    assert "Tolvik" not in first
    assert any("Maren Tolvik" in query for query in later)
    assert any("Drammel Polytechnic" in passage.text for passage in draft.evidence[:3])


@pytest.mark.parametrize(("depth", "most"), [("quick", 2), ("standard", 5)])
def test_searches_stay_within_the_budget(chat, depth, most):
    chat.ask("Compare Varnholm, Keldmouth, Lusby and Drammel on rent, crime and tax", depth=depth)
    assert len(chat.said("search")) == most


@pytest.mark.parametrize(
    "question",
    [
        "Who won the Varnholm chess championship?",
        "Who is the mayor of Varnholm?",
        "What is the unemployment rate in Portugal?",
        "What was the unemployment rate in Varnholm in 1990?",
    ],
)
def test_pages_on_something_else_give_no_answer(chat, question):
    draft = chat.ask(question)
    assert (draft.status, draft.blocks, draft.message) == ("not_found", [], say("en", "not_found"))


def test_each_way_of_finding_nothing_has_its_own_sentence(serve, tmp_path):
    def outcome(name, change):
        site = small_web(serve, PAGES)
        change(site)
        draft = Conversation(site, tmp_path / name).ask("How long is the Orrin Bridge?")
        assert not draft.blocks
        return draft.status, draft.message

    def search_gives(reply):
        return lambda site: site.routes.update({"/search": reply})

    refused = {f"/page/{n}": Reply("No.", 403) for n in range(len(PAGES))}
    outcomes = [
        outcome("empty", search_gives(Reply({"results": []}))),
        outcome("throttled", search_gives(Reply("Slow down.", 429, {"Retry-After": "600"}))),
        outcome("offline", lambda site: site.close()),
        outcome("refused", lambda site: site.routes.update(refused)),
    ]
    assert [status for status, _ in outcomes] == ["not_found", "failed", "failed", "failed"]
    assert len({message for _, message in outcomes}) == 4
    assert outcomes[3][1] == say("en", "unreadable")


@pytest.mark.parametrize("question", ["???", "the the"])
def test_a_question_with_no_meaning_is_not_searched(chat, question):
    assert chat.ask(question).message == say("en", "meaningless")
    assert chat.site.calls == []


def test_our_own_sentences_are_in_the_questions_language(chat):
    draft = chat.ask("Wer gewann die Schachweltmeisterschaft?")
    assert (draft.language, draft.message) == ("de", say("de", "no_results"))


def test_a_comparison_is_cited_per_cell_and_lists_what_was_not_found(chat):
    draft = chat.ask("Compare Varnholm and Keldmouth on population and climate")
    [table] = draft.blocks
    assert isinstance(table, Comparison)
    (large, small), (climate, unknown) = (row.cells for row in table.rows)
    assert ("412,000" in large.text, "58,000" in small.text, "fog" in climate.text) == (True,) * 3
    assert (unknown, draft.unanswered, draft.status) == (None, ["Keldmouth climate"], "partial")


def test_a_part_with_no_answer_is_listed(chat):
    draft = chat.ask("When was Varnholm founded and who is its mayor?")
    assert "1284" in text_of(draft)
    assert (draft.status, draft.unanswered) == ("partial", ["who is Varnholm mayor?"])


def test_an_overview_shows_passages_of_several_sources_and_repeats_nothing(chat):
    draft = chat.ask("Give me an overview of unemployment and jobs")
    assert {block.source for block in draft.blocks} == {"Varnholm", "Keldmouth"}
    assert [text_of(draft).count(figure) for figure in ("4.1%", "7.9%")] == [1, 1]


def test_a_follow_up_is_answered_for_the_new_subject(chat):
    chat.ask("What is the unemployment rate in Varnholm?")
    draft = chat.ask("and in Keldmouth?")
    assert draft.reading == "What is the unemployment rate in Keldmouth?"
    assert "7.9%" in draft.claims[0].text


def test_a_follow_up_that_the_pages_already_read_answer_needs_no_search(chat):
    chat.ask("Who designed the Orrin Bridge?")
    calls = len(chat.site.calls)
    assert "1932" in chat.ask("When did it open?").claims[0].text
    assert len(chat.site.calls) == calls


def test_he_or_she_is_the_person_in_the_last_answer(chat):
    chat.ask("Who designed the Orrin Bridge?")
    assert "Drammel Polytechnic" in chat.ask("Where did she study?").claims[0].text


def test_a_question_with_no_subject_asks_for_one_and_the_reply_completes_it(chat):
    assert chat.ask("When was it founded?").status == "needs_input"
    assert chat.site.calls == []
    assert "1284" in chat.ask("Varnholm").claims[0].text


def test_a_name_with_several_senses_is_asked_about_once(serve, home):
    pages = {
        "Corvo (island)": ["Corvo is a small volcanic island with one village and a deep crater."],
        "Corvo (software)": ["Corvo is a program that schedules the shifts of hospital nurses."],
    }
    chat = Conversation(small_web(serve, pages), home)
    asking = chat.ask("What is Corvo?")
    assert (asking.status, sorted(asking.choices)) == ("needs_input", sorted(pages))
    assert "nurses" in chat.ask("Corvo (software)").claims[0].text


def test_domain_filters_and_recency_reach_the_search(chat):
    draft = chat.ask("population of Varnholm site:example.org", recent="week")
    query = chat.site.calls_to("/search")[0].query
    assert "site:example.org" in query["q"]
    assert (query["time_range"], draft.status) == ("week", "not_found")


def test_a_result_that_redirects_to_an_excluded_site_is_not_evidence(chat, serve):
    other = serve({"/bridge": chat.site.routes["/page/2"]}, host="127.0.0.2")
    chat.site.routes["/page/2"] = Reply("", 302, {"Location": f"{other.url}/bridge"})
    draft = chat.ask(
        "How long is the main span of the Orrin Bridge?", exclude_domains=["127.0.0.2"]
    )
    assert not any("840" in passage.text for passage in draft.evidence)


def test_a_slow_page_is_skipped_and_the_suggestion_reads_it(chat, monkeypatch):
    hasty = replace(gathering.BUDGETS["standard"], seconds=0.3)
    page = chat.site.routes["/page/2"]
    with monkeypatch.context() as patch:
        patch.setitem(gathering.BUDGETS, "standard", hasty)
        chat.site.routes["/page/2"] = replace(page, delay=30)
        first = chat.ask("How long is the main span of the Orrin Bridge?")
    assert "slow" in [source.cause for source in first.skipped]
    chat.site.routes["/page/2"] = page
    second = chat.ask(first.suggestions[0])
    assert "840 metres" in second.claims[0].text
    assert (chat.said("search"), second.suggestions) == ([], [])


def test_a_given_link_is_read_without_searching_and_holds_for_the_next_question(chat):
    link = f"{chat.site.url}/page/2"
    summary = chat.ask(f"Summarise {link}", urls=[link], may_search=False)
    assert "suspension bridge" in text_of(summary)
    assert "granite" in chat.ask("What are the towers made of?").claims[0].text
    assert chat.site.calls_to("/search") == []


def test_a_link_that_cannot_be_read_is_named_and_nothing_is_summarised(chat):
    link = f"{chat.site.url}/missing"
    draft = chat.ask("Summarise this", urls=[link])
    assert (draft.status, draft.message) == ("failed", say("en", "unreadable"))
    assert [source.url for source in draft.skipped] == [link]


def test_an_upload_is_cited_by_page_and_its_scanned_pages_are_named(chat):
    text = "The lease runs for ten years.\nThe monthly rent is 950 euros."
    chat.documents = [
        document(text, "upload:lease.pdf", "Lease", page_starts=[0, 30], unread_pages=[3])
    ]
    draft = chat.ask("How much is the rent?", may_search=False)
    assert (draft.evidence[0].page, draft.claims[0].text) == (2, "The monthly rent is 950 euros.")
    assert draft.notices == [say("en", "scanned", title="Lease", pages="3")]
    assert chat.site.calls == []


def test_a_summary_reaches_from_the_start_to_the_end_of_each_document(chat):
    lines = [
        f"Inspection {n} found rust on the hull and paint peeling from the deck."
        for n in range(900)
    ]
    chat.documents = [
        document("\n".join(lines), "upload:log.txt", "Log"),
        document("The crew voted to sell the boat.", "upload:vote.txt", "Vote"),
    ]
    draft = chat.ask("Summarise the documents", may_search=False)
    *log, vote = draft.claims
    numbers = [int(claim.text.split()[1]) for claim in log]
    assert {number // 180 for number in numbers} == {0, 1, 2, 3, 4}
    assert vote.text == "The crew voted to sell the boat."
    assert draft.notices == [
        say("en", "sampled", title="Log", percent=27),
        say("en", "only_quotations"),
    ]
