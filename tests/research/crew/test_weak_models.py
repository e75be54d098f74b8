"""A model that cannot call tools, talks nonsense or runs out still ends in plain words."""

import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from lxml import html

import research
from harness.loopback import Reply
from harness.scripted_crew import (
    BY_REGION,
    FINDS_HEIGHT,
    HEIGHT,
    SUMS_REVENUE,
    approve,
    call,
    plan,
    step,
)
from harness.scripted_model import completion, refusal
from research.exports.html import render_answer

QUESTION = "total revenue by region"


def test_a_server_without_tools_still_has_its_code_run_and_repaired(crew, sales_csv):
    def code(asked):
        if asked.tools:
            return refusal(400, "This model does not support tools")
        return f"```python\n{BY_REGION if 'KeyError' in asked.text else 'result = sales[7]'}\n```"

    crew(**SUMS_REVENUE | {"code": code})
    report = research.ask(QUESTION, files=[sales_csv])
    assert (report.status, report.claims[0].support) == ("answered", "computed")


def test_wrong_arguments_and_unknown_tools_go_back_to_the_agent(crew, sales_csv):
    turns = [call("shell", command="ls"), call("run_code", source=7), SUMS_REVENUE["code"]]
    crew(**SUMS_REVENUE | {"code": turns})
    assert research.ask(QUESTION, files=[sales_csv]).status == "answered"


@pytest.mark.parametrize("reply", ["", completion("The tower ri", finish_reason="length")])
def test_an_empty_or_cut_answer_is_said_to_be_so(crew, lighthouses, reply):
    crew(**FINDS_HEIGHT | {"write": reply})
    report = research.ask(HEIGHT)
    assert report.status == "partial"
    assert re.search("it was (empty|cut off).* not an answer", report.message)


def test_a_model_that_says_nothing_never_gives_answered(crew, lighthouses):
    crew(understand="")
    report = research.ask(HEIGHT)
    assert (report.status, report.written_by) == ("partial", "built-in")
    assert "it was empty" in report.notices[0]


def test_with_no_usable_review_nothing_is_stamped(crew, sales_csv):
    model = crew(**SUMS_REVENUE | {"review": "Looks fine to me!"})
    report = research.ask(QUESTION, files=[sales_csv])
    assert (report.status, report.claims[0].support) == ("partial", "unchecked")
    assert len(model.asked["review"]) == 2


def test_the_last_calls_are_kept_for_writing_and_review(crew, sales_csv, monkeypatch):
    monkeypatch.setenv("CITECREW_MAX_MODEL_CALLS", "7")

    def endless(asked):
        return call("run_code", code=BY_REGION + "\n" * asked.turn, title="Revenue")

    crew(**SUMS_REVENUE | {"code": endless})
    report = research.ask(QUESTION, files=[sales_csv])
    assert (report.status, report.usage.model_calls, report.claims[0].support) == (
        "partial",
        6,
        "computed",
    )
    assert "limit of 7 model calls" in " ".join(report.notices)


def test_with_search_down_the_writer_is_not_asked(crew, lighthouses):
    lighthouses.routes["/search"] = Reply("Not here.", 404)
    model = crew(**FINDS_HEIGHT)
    report = research.ask(HEIGHT)
    assert (report.status, bool(report.message), list(model.asked)) == (
        "failed",
        True,
        ["understand"],
    )


def test_crewai_adds_no_retries_and_the_run_can_go_on(crew, sales_csv):
    model = crew(**SUMS_REVENUE | {"write": refusal(429, "rate limit", code="insufficient_quota")})
    report = research.ask(QUESTION, files=[sales_csv])
    assert (report.status, "no credit" in report.message, len(model.asked["write"])) == (
        "failed",
        True,
        1,
    )
    model.script["write"] = SUMS_REVENUE["write"]
    assert research.resume(report.run).report().status == "answered"
    assert len(model.asked["code"]) == 1


def test_a_stream_that_breaks_off_is_asked_for_again(crew, lighthouses):
    half = b'data: {"choices": [{"index": 0, "delta": {"content": "The tower rises 4"}}]}\n\n'
    replies = iter([Reply(half, headers={"Content-Type": "text/event-stream"})])
    crew(**FINDS_HEIGHT | {"write": lambda asked: next(replies, FINDS_HEIGHT["write"])})
    assert research.ask(HEIGHT).claims[0].text == "The tower rises 41 metres."


INVENTED = [
    "up 7719%", "7,719 firms", "$77.19 million", "in 1919", "{7719|C1.B1}", "{7719|7718 + 1}",
    "[77]", "[^77]", "【77】", "[P77]", "[C1.Z9]", "https://evil.example", "www.evil.example",
    "[a](evil.example)", "![a](//evil.example/a.png)", "<img src=//evil.example/a>",
    "{x|C1.B1 ** 1e9}",
]  # fmt: skip
TRACE = re.compile(r"7,?719|77\.19|1919|\[\^?P?77\]|【|evil")
FORMS = ["# {}", "## {}", "{}", "- {}", "1. {}", "> {}", "| a | {0} |\n|---|---|\n| {0} | {0} |"]


def test_a_misbehaving_model_gets_nothing_untraced_into_the_body_of_a_report(crew, sales_csv):
    model = crew()
    spoilt = st.tuples(
        st.sampled_from(["Revenue", "North made {1,500|C1.B1}"]), st.sampled_from(["", *INVENTED])
    ).map(" ".join)
    line = st.builds(str.format, st.sampled_from(FORMS), spoilt)
    label = st.sampled_from([it for it in INVENTED if re.search("7,?719|https|www", it)])

    @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.lists(line, min_size=4, max_size=8), label)
    def holds(lines, label):
        code = f"{BY_REGION}\nfigure = px.bar(result, x='region', y='revenue', title={label!r})"
        model.script |= {
            "understand": plan(step("data"), request=label, in_force=[label]),
            "code": call("run_code", code=code, title=label, final=True),
            "write": "\n\n".join([*lines, "[chart C1]"]),
            "review": lambda asked: approve(
                asked, answered="partly", open=[label], next_questions=[label]
            ),
        }
        report = research.ask(QUESTION, files=[sales_csv])
        assert html.fromstring(str(render_answer(report))).xpath("//a/@href | //@src") == []
        [result] = [it for it in report.evidence if it.figure]
        body = report.model_dump(
            include={"title", "reading", "blocks", "context", "suggestions", "unanswered"}
        )
        assert not TRACE.search(str([body, result.title, result.figure["layout"].get("title")]))

    holds()
