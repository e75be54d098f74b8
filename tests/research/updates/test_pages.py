"""Updating answers that quote pages and documents."""

import pytest

import research
from harness.loopback import Reply
from harness.scripted_crew import FINDS_HEIGHT, HEIGHT, plan, step
from harness.small_web import article
from tests.conftest import LIGHTHOUSES

TITLE = "Skerry Point Lighthouse"
FACTS, HISTORY = LIGHTHOUSES[TITLE]


def rewrite_page(site, *paragraphs):
    site.routes["/page/0"] = Reply(article(TITLE, paragraphs))


def kinds_of(report):
    return [change.kind for change in report.update.changes]


def test_a_page_that_changed_elsewhere_is_no_change_and_needs_no_model(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    first = research.ask(HEIGHT)
    calls = len(model.prompts)
    rewrite_page(
        lighthouses, "Tickets are on sale now.", FACTS.replace("granite", "basalt"), HISTORY
    )
    second = research.update(first.run)
    assert (kinds_of(second), len(model.prompts), second.status) == ([], calls, "answered")
    [citation] = second.claims[0].citations
    [passage] = [it for it in second.evidence if it.key == citation.evidence]
    assert "basalt" in passage.text
    assert passage.retrieved_at > first.created_at
    assert len(lighthouses.calls_to("/search")) == 2


def test_a_quote_that_changed_is_shown_with_its_new_wording_and_rewritten(crew, lighthouses):
    model = crew(**FINDS_HEIGHT)
    first = research.ask(HEIGHT)
    rewrite_page(lighthouses, FACTS.replace("41", "44"), HISTORY)
    model.script["correct"] = lambda it: (
        f"1: The tower rises 44 metres {it.cite('is 44 metres tall')}."
    )
    second = research.update(first.run)
    quote = second.update.changes[0]
    assert kinds_of(second) == ["quote", "statement"]
    assert ("41 metres" in quote.before, "44 metres" in quote.after) == (True, True)
    assert [it.text for it in second.claims] == ["The tower rises 44 metres."]


@pytest.mark.parametrize("now", ["It is a myth that Skerry", "Nobody can say that Skerry"])
def test_a_quote_that_stands_in_a_changed_sentence_is_a_change(crew, lighthouses, now):
    crew(**FINDS_HEIGHT)
    first = research.ask(HEIGHT)
    rewrite_page(lighthouses, FACTS.replace("coast. Skerry", f"coast. {now}"), HISTORY)
    assert "quote" in kinds_of(research.update(first.run))


def test_a_number_outside_the_quote_is_watched_too(crew, lighthouses):
    crew(
        **FINDS_HEIGHT
        | {
            "write": lambda it: (
                f"The reef's tower is 41 metres {it.cite('stands on a granite reef')}."
            )
        }
    )
    first = research.ask(HEIGHT)
    rewrite_page(lighthouses, FACTS.replace("41", "44"), HISTORY)
    second = research.update(first.run)
    assert "quote" in kinds_of(second)
    assert second.claims == []


def test_a_page_that_is_gone_takes_its_sentence_with_it(crew, lighthouses):
    crew(**FINDS_HEIGHT)
    first = research.ask(HEIGHT)
    del lighthouses.routes["/page/0"]
    second = research.update(first.run)
    assert "no longer says" in second.markdown
    assert (second.claims, len(second.withheld), second.status) == ([], 1, "partial")


def test_a_page_that_is_down_is_neither_a_change_nor_confirmed(lighthouses):
    first = research.ask(HEIGHT)
    lighthouses.routes["/page/0"] = Reply("Down for repairs", 500)
    second = research.update(first.run)
    assert (kinds_of(second), second.status, second.blocks) == ([], "partial", first.blocks)
    assert "could not be read again" in second.markdown
    assert "Nothing has changed" not in second.markdown


def test_with_no_model_the_new_sentence_is_quoted(lighthouses):
    first = research.ask(HEIGHT)
    rewrite_page(lighthouses, FACTS.replace("41", "44"), HISTORY)
    second = research.update(first.run)
    assert "quote" in kinds_of(second)
    assert "44 metres" in second.claims[0].text


def test_a_newer_source_is_reported_once_and_an_older_one_never(lighthouses):
    first = research.ask(HEIGHT)
    text = "After its repair, Skerry Point Lighthouse is 43 metres tall, the harbour board says."
    dated = '<meta property="article:published_time" content="{}"></head>'
    for name, day in ("new", "2999-01-01"), ("old", "2001-01-01"):
        page = article(f"Lighthouse {name}s", [f"{text} It is {name} news.", HISTORY])
        day = f"{first.created_at:%Y-%m-%d}" if name == "new" else day
        lighthouses.routes[f"/{name}"] = Reply(page.replace("</head>", dated.format(day)))
    paths = ["/old", "/new", "/page/0"]
    results = [{"url": lighthouses.url + path, "title": path} for path in paths]
    lighthouses.routes["/search"] = Reply({"results": results})
    second = research.update(first.run)
    assert [it.url for it in second.update.changes if it.kind == "source"] == [
        lighthouses.url + "/new"
    ]
    assert kinds_of(research.update(second.run)) == []


def test_a_new_version_of_a_document_under_another_name(crew, tmp_path):
    (old := tmp_path / "terms.md").write_text(
        "# Terms\n\nThe notice period is 30 days for all staff."
    )
    (new := tmp_path / "terms 2.md").write_text(old.read_text().replace("30", "60"))
    model = crew(
        understand=plan(step("documents", "The notice period"), simple=True),
        write=lambda it: f"Notice is 30 days {it.cite('notice period is 30 days')}.",
    )
    first = research.ask("How long is the notice period?", files=[old])
    model.script["correct"] = lambda it: f"1: Notice is 60 days {it.cite('period is 60 days')}."
    second = research.update(first.run, files=[new])
    assert [it.text for it in second.claims] == ["Notice is 60 days."]
    assert kinds_of(research.update(second.run)) == []
