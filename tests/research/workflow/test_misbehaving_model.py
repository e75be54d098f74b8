"""Whatever a model writes, a rendered report has no dangling citation, link or untraced number."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html

from research.exports.html import render_answer
from tests.support.scripted_model import scripted_model
from tests.support.small_web import small_web
from tests.support.whole_runs import CHURN_PAGES, MONTHS, Chat

INVENTED = [
    "up 7719%", "7,719 firms", "$77.19 million", "in 1719", "X7719", "seventy-seven thousand",
    "[77]", "[[7]7]", "[^77]", "【77】", "(source 77)", "https://evil.example", "www.evil.example",
    "[a](evil.example)", "![a](//evil.example/a.png)", "<img src=//evil.example>", "evil.example/x",
]  # fmt: skip
TRACE = re.compile(r"7,?719|77\.19|1719|seventy|\[\^?77?\]|【|source 77|evil")
QUOTE = "monthly churn rate for SaaS companies is 3.5%"
CODE = """result = {{'monthly churn': own.churned.sum() / own.customers.sum()}}
figure = px.bar(own, x='month', y='churned', title={!r})"""
QUESTIONS = {
    "web": ["What is the monthly churn of SaaS companies?", "And for those that are small?"],
    "data": ["What is our average churn_rate?"],
    "mixed": ["How does our churn compare with published SaaS benchmarks?"],
}


def spoilt(text):
    bad = st.sampled_from(INVENTED)
    return st.just(text) | bad.map(f"{text} {{}}".format if "{" not in text else f"{text} ".__add__)


def some(strategy):
    return st.lists(strategy, min_size=1, max_size=2)


def record(**fields):
    return st.fixed_dictionaries(fields)


SENTENCE = record(
    text=spoilt("The median monthly churn of SaaS companies is 3.5%") | spoilt("It is {result}"),
    sources=some(record(evidence=st.integers(-1, 9), quote=st.just(QUOTE) | spoilt(QUOTE))),
    calculate=st.none() | record(operation=st.just("sum"), numbers=some(spoilt("3.5%"))),
    number=st.integers(0, 2),
)
WORDS = spoilt("SaaS churn")
REPLIES = {
    "Plan the research": record(
        question=WORDS,
        shape=st.sampled_from(["factual", "overview", "comparison"]),
        queries=st.just([{"text": "SaaS churn"}]),
        subjects=st.tuples(spoilt("SaaS"), spoilt("Retail")).map(list),
        parts=some(WORDS),
        clarify=st.sampled_from([0, 0, 0, 1]).flatmap(
            lambda asks: record(question=WORDS, choices=some(WORDS)) if asks else st.none()
        ),
    ),
    "Split it": record(own=spoilt("Our churn"), published=WORDS, measure=spoilt("churn")),
    "Write Python": record(
        reading=WORDS,
        title=WORDS,
        code=WORDS.map(CODE.format),
        units=st.just([{"column": "monthly churn", "unit": "fraction"}]),
        unplaced=st.sampled_from([0, 0, 0, 1]).flatmap(lambda asks: WORDS if asks else st.just("")),
        choices=some(WORDS),
        suggestions=some(WORDS),
        define=some(WORDS),
        context=some(record(kind=st.just("filter"), label=WORDS)),
    ),
    "from this result": record(sentences=some(spoilt("Churn is {A1}") | WORDS | st.just("{Z9}"))),
    "Review this draft": record(
        verdicts=some(
            record(
                claim=st.integers(0, 3),
                verdict=st.sampled_from(["supported", "partly", "unsupported"]),
                reason=WORDS,
                rewrite=spoilt("Monthly churn for SaaS companies is 3.5%"),
            )
        )
    ),
    'Choose "tables"': st.just({"evidence": "text"}),
    "": record(
        sentences=some(SENTENCE),
        sections=some(
            record(heading=WORDS, sentences=some(SENTENCE), points=some(SENTENCE), upshot=WORDS)
        ),
        verdict=WORDS,
        steps=some(WORDS),
        rows=some(record(label=WORDS, cells=st.tuples(SENTENCE, st.none()).map(list))),
        commentary=WORDS,
        unanswered=some(WORDS),
    ),
}


def assert_traced(report, site):
    keys = {item.key: item for item in report.evidence}
    for citation in (citation for claim in report.claims for citation in claim.citations):
        assert citation.quote in getattr(keys[citation.evidence], "text", "")
    assert all(claim.citations for claim in report.claims)

    # Code is shown as it ran, in a block where nothing is a link or a statement.
    markdown = re.sub(r"(?s)```.*?```|127\.0\.0\.1:\d+", "", report.markdown.replace("\\", ""))
    assert not TRACE.search(markdown)
    listed = set(re.findall(r"(?m)^\[(\d+)\] ", markdown))
    assert set(re.findall(r" \[(\d+)\]", markdown)) <= listed

    page = html.fromstring(str(render_answer(report)))
    assert all(link.startswith(site.url) for link in page.xpath("//a[@target]/@href | //@src"))
    assert set(page.xpath("//button[@class='cite']/@data-evidence")) <= listed
    shown = page.xpath("//text()[not(ancestor::pre)] | //@title | //@aria-label")
    assert not TRACE.search(re.sub(r"SHA-256 \w+", "", " ".join(shown)))
    titles = [it.figure["layout"].get("title") for it in keys.values() if getattr(it, "figure", 0)]
    labels = [item.label for item in report.context]
    assert not TRACE.search(str([titles, labels, report.suggestions, report.choices]))


@pytest.mark.parametrize("path", QUESTIONS)
def test_a_misbehaving_model_gets_nothing_untraced_into_a_report(path, serve, home):
    site, script = small_web(serve, CHURN_PAGES), {}
    model = scripted_model(serve, lambda task: next(r for cue, r in script.items() if cue in task))
    chat = Chat(home, site, model)
    if path != "web":
        chat.attach("own.csv", MONTHS)
    by_crew = []

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.fixed_dictionaries(REPLIES))
    def holds(replies):
        script.update({cue: replies[cue] for cue in REPLIES})
        chat.history = []
        for question in QUESTIONS[path]:
            report = chat.ask(question)
            assert_traced(report, site)
            by_crew.append(report.written_by == "crew" and bool(report.claims))

    holds()
    assert any(by_crew)
