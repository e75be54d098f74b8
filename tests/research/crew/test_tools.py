"""The researcher and the data coder look, think again, and can be sent back."""

import pytest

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
from harness.scripted_model import completion
from harness.small_web import article

LOOKS_FURTHER = plan(step("web", HEIGHT, searches=["Gull Rock"]))
FILLER = "The harbour office keeps its ledgers in order and reports on them to the town each season"


def manual(folder, chapters=40):
    sections = [
        f"# Chapter {n}\n\n"
        + f"{FILLER}. " * 20
        + f"\n\nWarning: valve {n + 100} must stay shut.\n\n"
        for n in range(chapters)
    ]
    (folder / "manual.md").write_text("".join(sections))
    return folder / "manual.md"


def test_the_researcher_searches_again_and_sees_the_scores(crew, lighthouses):
    turns = [call("search", query="Skerry granite reef"), lambda asked: asked.id_of("41 metres")]
    model = crew(**FINDS_HEIGHT | {"understand": LOOKS_FURTHER, "research": turns})
    report = research.ask(HEIGHT)
    assert (report.status, report.usage.searches) == ("answered", 2)
    assert 'relevance="' in model.asked["research"][1].last
    assert 'quality="' in model.asked["research"][1].last
    assert "23 metres" not in model.asked["write"][0].text


def test_the_researcher_follows_a_link_and_no_address_of_its_own(crew, lighthouses, serve):
    other = serve(
        {
            "/keepers": Reply(
                article(
                    "Keepers", ["The last keeper was paid 312 crowns a year, with coal and oil."]
                )
            )
        }
    )
    page = article("Gull Rock", ["Gull Rock guards the harbour, and has had many keepers. LINK."])
    lighthouses.routes["/page/1"] = Reply(
        page.replace("LINK", f'See <a href="{other.url}/keepers">their wages</a>')
    )
    turns = [
        call("read", source=f"{other.url}/secret"),
        call("read", source=f"{lighthouses.url}/page/1"),
        call("read", source=f"{other.url}/keepers"),
        lambda asked: asked.id_of("312 crowns"),
    ]

    def write(asked):
        return f"He earned 312 crowns {asked.cite('was paid 312 crowns')}."

    crew(understand=LOOKS_FURTHER, research=turns, write=write)
    assert research.ask("What did the keeper earn?").claims[0].support == "supported"
    assert other.calls_to("/secret") == []


@pytest.mark.parametrize(("depth", "searches", "turns"), [("quick", 2, 4), ("standard", 5, 8)])
def test_the_depth_bounds_searches_and_turns(crew, lighthouses, depth, searches, turns):

    def endless(asked):
        return call("search", query=f"Skerry lighthouse {'reef ' * asked.turn}")

    model = crew(**FINDS_HEIGHT | {"understand": LOOKS_FURTHER, "research": endless})
    report = research.ask(HEIGHT, depth=depth)
    assert (report.status, report.usage.searches) == ("answered", searches)
    assert len(model.asked["research"]) <= turns


def test_an_agent_that_repeats_itself_is_ended_and_the_answer_is_written(crew, lighthouses):
    same = call("find", query="Skerry")
    understood = plan(step("web", searches=["Skerry"]))
    model = crew(**FINDS_HEIGHT | {"understand": understood, "research": same})
    assert (research.ask(HEIGHT).status, len(model.asked["research"])) == ("answered", 3)


def test_the_researcher_moves_through_a_document_by_its_outline(crew, tmp_path):
    turns = [
        call("read", source="manual.md", section="Chapter 33"),
        call("find", query="valve 107", exact=True),
        lambda asked: f"{asked.id_of('valve 133')} {asked.id_of('valve 107')}",
    ]

    def write(asked):
        return f"Keep valve 133 shut {asked.cite('valve 133 must stay shut')}."

    model = crew(understand=plan(step("documents", "ledgers")), research=turns, write=write)
    report = research.ask("What does chapter 33 warn of?", files=[manual(tmp_path)])
    assert "Chapter 39" in model.asked["research"][0].text
    assert "search" not in model.asked["research"][0].tools
    assert (report.status, len(report.evidence)) == ("answered", 2)


@pytest.mark.parametrize(("depth", "status"), [("standard", "answered"), ("quick", "partial")])
def test_a_whole_document_is_read_in_parts_or_what_was_left_is_named(crew, tmp_path, depth, status):

    def write(asked):
        return f"Keep valve 100 shut {asked.cite('valve 100 must stay shut')}."

    def notes(asked):
        return asked.id_of("must stay shut")

    model = crew(understand=plan(step("documents", coverage="whole")), part=notes, write=write)
    report = research.ask("List every warning", files=[manual(tmp_path, 130)], depth=depth)
    read = "".join(asked.text for asked in model.asked["part"])
    assert (report.status, read.count("must stay shut") == 130) == (status, status == "answered")
    assert ("Chapter 129”" in " ".join(report.unanswered)) == (status == "partial")


def test_a_question_across_documents_gives_a_row_for_each_cited_per_cell(crew, tmp_path):
    names = [f"Firm{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    for n, name in enumerate(names):
        (tmp_path / f"{name}.md").write_text(
            f"{FILLER}. " * 20 + f"\n\n{name} employs {n + 50} people."
        )

    def write(asked):
        rows = [f"| {it} | {n + 50} {asked.cite(f'{it} employs')} |" for n, it in enumerate(names)]
        return "\n".join(["| Firm | Staff |", "|---|---|", *rows])

    each = step("documents", searches=["employs people"], coverage="each")

    def notes(asked):
        return " ".join(asked.id_of(f"{name} employs") for name in names)

    crew(understand=plan(each), research=notes, write=write)
    report = research.ask("How many does each employ?", files=list(tmp_path.glob("*.md")))
    assert [row.label for row in report.blocks[0].rows] == names
    assert len({claim.citations[0].evidence for claim in report.claims}) == 20


def test_the_coder_looks_repairs_and_leaves_several_results_charts_and_downloads(crew, sales_csv):
    clean = "clean = sales[sales.revenue > 100]\nresult = len(clean)\ndownloads = {'clean': clean}"
    chart = "result = clean.groupby('segment').revenue.sum()\nfigure = px.bar(result)"
    turns = [
        call("look", code="print(sales.region.nunique())\nsales.segment.unique().tolist()"),
        call("run_code", code="result = sales['lost']", title="Lost"),
        completion(
            tool_calls=[("run_code", {"code": it, "title": "Cleaned"}) for it in (clean, chart)]
        ),
        "Use C1 and C2.",
    ]
    write = "{5|C1.A1} rows are kept. Enterprise brings {1,900|C2.B1}.\n\n[chart C2]"
    model = crew(understand=plan(step("data")), code=turns, write=write)
    report = research.ask("Clean this and chart it", files=[sales_csv])
    assert model.asked["code"][1].last == "3\n['Enterprise', 'Retail']\n"
    assert "KeyError" in model.asked["code"][2].last
    assert [claim.support for claim in report.claims] == ["computed", "computed"]
    first, second = report.evidence
    assert (first.downloads[0].rows, second.builds_on, report.blocks[-1].kind) == (
        5,
        [first.key],
        "chart",
    )


def test_a_final_result_that_is_empty_goes_back_to_the_coder(crew, sales_csv):
    empty = call(
        "run_code", code="result = sales[sales.region == 'north']", title="North", final=True
    )
    model = crew(
        **SUMS_REVENUE | {"code": [empty, SUMS_REVENUE["code"]], "write": "It is {1,500|C2.B1}."}
    )
    assert research.ask("North?", files=[sales_csv]).status == "answered"
    assert "The result is empty" in model.asked["code"][1].last


def test_the_coder_calls_the_built_in_analyses(crew, sales_csv):
    typed = '{"table": "sales", "measures": [{"aggregate": "sum", "column": "revenue"}]}'
    turns = [call("examine", table="sales"), call("analyse", plan=typed, final=True)]
    crew(understand=plan(step("data")), code=turns, write="Revenue is {C1.A1}.")
    assert research.ask("Revenue?", files=[sales_csv]).claims[0].text == "Revenue is 2,840."


def test_the_coder_computes_on_a_quoted_figure_which_stays_cited(
    crew, lighthouses, sales_csv, tmp_path
):
    def compute(value):
        code = "result = {'per metre': sales.revenue.sum() / height}"

        def quote(asked):
            return [{"name": "height", "value": value, "passage": asked.id_of("41 metres")}]

        return lambda asked: call(
            "run_code", code=code, title="Per metre", quoted=quote(asked), final=True
        )

    steps = [step("web", searches=["Skerry Point"]), step("data", waits=True)]
    model = crew(
        understand=plan(*steps), code=[compute(45), compute(41)], write="It is {69.3|C1.A1}."
    )
    report = research.ask("Revenue per metre of Skerry Point?", files=[sales_csv])
    assert "does not have 45" in model.asked["code"][1].last
    computed, quoted = report.claims[0].citations
    assert (computed.cells, "41 metres" in quoted.quote) == ([(0, 0)], True)
    research.export(report, tmp_path / "answer.zip")
    assert research.replay(tmp_path / "answer.zip").differences == []


def test_a_table_in_a_document_becomes_a_dataframe_for_later_turns_too(crew, tmp_path):
    rows = "".join(f"| Site {n} | {n * 10} |\n" for n in range(1, 6))
    (tmp_path / "jobs.md").write_text(f"Jobs\n\n| Site | Cut |\n|---|---|\n{rows}")
    total = call("run_code", code="result = int(jobs.Cut.sum())", title="Jobs cut", final=True)
    turns = [lambda asked: call("load_table", passage=asked.id_of("Site 3")), total]
    model = crew(understand=plan(step("data")), code=turns, write="In all, {150|C1.A1}.")
    first = research.ask("How many jobs in all?", files=[tmp_path / "jobs.md"])
    assert [item["kind"] for item in first.to_dict()["evidence"][:2]] == ["computation", "passage"]
    most = call("run_code", code="result = int(jobs.Cut.max())", title="Most", final=True)
    model.script |= {"code": most, "write": "At most {50|C2.A1}."}
    assert research.ask("And the most?", conversation=first.conversation).status == "answered"


def test_our_figure_and_a_published_one_meet_in_one_sentence(
    crew, lighthouses, sales_csv, tmp_path
):
    def write(asked):
        return (
            f"North's {{1,500|C1.B1}} is {{36.6|C1.B1 / 41}} for each of the tower's 41 metres"
            f" {asked.cite('41 metres tall')}. We advise raising the 1,500 to {{2,000|proposed}}."
        )

    steps = [step("web", searches=["Skerry Point"]), step("data")]
    crew(**SUMS_REVENUE | {"understand": plan(*steps), "write": write})
    report = research.ask("Set our revenue against Skerry Point", files=[sales_csv])
    fact, advice = report.sentences
    assert (fact.support, len(fact.citations), advice.support) == ("computed", 3, "interpretation")
    assert "result = 1500 / 41" in report.markdown
    research.export(report, tmp_path / "answer.zip")
    assert research.replay(tmp_path / "answer.zip").differences == []


def test_the_analyst_sends_work_back_to_the_coder(crew, sales_csv):
    def code(asked):
        wanted = BY_REGION if "Use the sum" in asked.text else BY_REGION.replace("sum", "mean")
        return call("run_code", code=wanted, title="Revenue", final=True)

    def write(asked):
        return "North made {1,500|C2.B1}." if "sum()" in asked.text else "North made {750|C1.B1}."

    def review(asked):
        return approve(asked, send_back=[step("data", "Use the sum")] * ("{750" in asked.text))

    crew(understand=plan(step("data")), code=code, write=write, review=review)
    assert (
        research.ask("Revenue of North?", files=[sales_csv]).claims[0].text == "North made 1,500."
    )


def test_the_analyst_sends_work_back_to_the_researcher_only_so_often(crew, lighthouses):
    def write(asked):
        return FINDS_HEIGHT["write"] if "41 metres" in asked.text else "It was not found."

    def review(asked):
        return approve(asked, send_back=[step("web", searches=["granite reef"])])

    understood = plan(step("web", searches=["Gull Rock"]), simple=True)
    model = crew(understand=understood, write=write, review=review)
    assert "41 metres" in research.ask(HEIGHT).claims[0].text
    assert len(model.asked["write"]) == 2


def test_a_providers_extra_fields_come_back_with_its_tool_call(crew, sales_csv):
    look = call("look", code="1")
    look.body["choices"][0]["message"]["tool_calls"][0]["extra_content"] = {"signature": "abc"}
    model = crew(**SUMS_REVENUE | {"code": [look, SUMS_REVENUE["code"]]})
    research.ask("Revenue?", files=[sales_csv])
    [sent] = model.asked["code"][1].body["messages"][-2]["tool_calls"]
    assert sent["extra_content"] == {"signature": "abc"}
