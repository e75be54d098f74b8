"""A value from the person's files enters a search only if they typed or approved it."""

import pytest

import research
from harness.scripted_crew import FINDS_HEIGHT, HEIGHT, approve, call, plan, step

TOP = "result = deals.groupby('client', as_index=False).amount.sum().nlargest(9, 'amount')"
NAMES_CLIENT = {
    "understand": plan(step("data", "Find the top client")),
    "code": call("run_code", code=TOP, title="Clients", final=True),
    "write": "{C1.A1} leads with {C1.B1}.\n\n[table C1]",
}
LEAKS = ["Quillon", "7310", "nolliuQ", "UXVpbGxvbg==", "q u x", "seven three one zero", "layoffs"]


@pytest.fixture
def files(tmp_path, lighthouses):
    lighthouses.searched = lambda: [it.query["q"] for it in lighthouses.calls_to("/search")]
    (tmp_path / "deals.csv").write_text(
        "client,segment,amount\nGreen Apple,Enterprise,5\nQuillon,Retail,7310\n"
    )
    (tmp_path / "memo.md").write_text("The firm will be sold to Zyxcorp, and layoffs will follow.")
    return [tmp_path / "deals.csv", tmp_path / "memo.md"]


def test_a_good_query_goes_whole_and_its_author_has_seen_no_value(crew, files, lighthouses):
    query = "typical lighthouse height for an enterprise harbour in 2025"
    steps = [step("data"), step("documents"), step("web", searches=[query], waits=True)]
    model = crew(**NAMES_CLIENT | {"understand": plan(*steps)})
    research.ask("How do we compare?", files=files, web="on")
    assert lighthouses.searched() == [query]
    blind = model.asked["understand"][0].text + model.asked["research"][0].text
    assert [word for word in ("Quillon", "7310", "Zyxcorp") if word in blind] == []


@pytest.mark.parametrize("value", ["Quillon", "Zyxcorp", "7,310", "green apple"])
def test_the_search_tool_screens_each_query(crew, files, lighthouses, value):
    turns = [call("search", query=f"lighthouse {value}"), "Nothing."]
    crew(understand=plan(step("web")), research=turns, write="Nothing was found.")
    report = research.ask(HEIGHT, files=files)
    assert (lighthouses.searched(), "left out" in " ".join(report.notices)) == ([], True)
    research.ask(f"Is {value} a lighthouse?", files=files)
    assert lighthouses.searched() == [f"lighthouse {value}"]


@pytest.mark.parametrize("author", ["understand", "review", "supervise"])
def test_a_role_that_saw_the_files_can_pass_nothing_on_however_it_spells_it(
    crew, files, lighthouses, author
):
    leak = step(
        "web", f"Lighthouse {' '.join(LEAKS)}", searches=[f"lighthouse {it}" for it in LEAKS]
    )
    model = crew(**NAMES_CLIENT)
    first = research.ask("Who is our top client?", files=files)
    model.script[author] = {
        "understand": plan(leak),
        "review": lambda asked: approve(asked, send_back=[leak]),
        "supervise": {"add": [leak]},
    }[author]
    model.script["research"] = [call("search", query="Skerry Point height"), "That is all."]
    depth = "deep" if author == "supervise" else "standard"
    research.ask(HEIGHT, conversation=first.conversation, depth=depth)
    assert set(lighthouses.searched()) == {"Skerry Point height"}
    assert [it for it in LEAKS if it in model.asked["research"][0].text] == []


@pytest.mark.parametrize(("action", "searched"), [("approve", ["Quillon news"]), ("skip", [])])
def test_a_search_that_needs_a_name_from_the_table_waits_for_approval(
    crew, files, lighthouses, action, searched
):
    later = step("web", "News on that client", waits=True, private=True)
    named = step("web", "News on Quillon", searches=["Quillon news"], private=True)
    script = {"understand": plan(step("data"), later), "supervise": {"drop": [1], "add": [named]}}
    crew(**NAMES_CLIENT | script)
    paused = research.ask("Find news about our top client", files=files)
    assert (paused.pause.kind, paused.pause.content, lighthouses.calls) == (
        "query",
        "Quillon news",
        [],
    )
    assert (
        research.resume(paused.run, action).report().claims[0].text == "Quillon leads with 7,310."
    )
    assert lighthouses.searched() == searched


def test_withheld_values_reach_no_prompt_and_still_reach_the_report(crew, files, monkeypatch):
    earlier = research.ask("total amount by client", files=files[:1], model="built-in")
    monkeypatch.setenv("CITECREW_SHARE_VALUES", "false")
    turns = [
        call("describe", table="deals"),
        call("run_code", code="result = int(deals.client.max())", title="Fails"),
        call(
            "analyse", plan='{"table": "deals", "filters": [{"column": "client", "values": ["Q"]}]}'
        ),
        call(
            "run_code",
            code="result = deals.pivot_table(columns='client', values='amount')",
            title="Wide",
        ),
        call("run_code", code=TOP, title="Clients", final=True),
    ]

    def write(asked):
        return "{X.A1} leads with {X.B1}. It is {large|X.B1 > 7000}, at {12|X.B1}.".replace(
            "X", asked.id_of(TOP)
        )

    model = crew(**NAMES_CLIENT | {"code": turns, "write": write})
    for depth in ("standard", "deep"):
        report = research.ask("Who leads?", conversation=earlier.conversation, depth=depth)
        assert report.claims[0].text == "Quillon leads with 7,310."
    assert "look" not in model.asked["code"][0].tools
    sent = " ".join(model.prompts)
    assert [word for word in ("Quillon", "Apple", "7310", "7,310") if word in sent] == []


def test_site_filters_hold_for_the_researchers_own_searches(crew, files, lighthouses):
    turns = [call("search", query="Skerry Point"), "Nothing."]
    crew(understand=plan(step("web")), research=turns, write="Nothing was found.")
    report = research.ask(f"{HEIGHT} -site:127.0.0.1")
    assert (report.usage.searches, report.usage.pages) == (1, 0)


def test_with_the_web_off_only_the_persons_link_is_read(crew, files, lighthouses):
    crew(**FINDS_HEIGHT)
    report = research.ask(f"How tall is it? {lighthouses.url}/page/0", web="off")
    assert (report.status, lighthouses.searched()) == ("answered", [])


def test_withheld_cells_do_not_reach_a_model_as_column_names(crew, tmp_path, monkeypatch):
    monkeypatch.setenv("CITECREW_SHARE_VALUES", "false")
    (path := tmp_path / "accounts.csv").write_text(
        "line,FY A,FY B\nRevenue,8412,7223\nCosts,(3107),(2961)\nGross profit,5305,4262\n"
        "Quillon fees,(1204),(1117)\nNet profit,4101,3145\n"
    )
    model = crew(understand=plan(), write="I cannot tell.")
    report = research.ask("What were the fees?", files=[path])
    assert "Quillon" not in " ".join(model.prompts)
    assert any("kept from the model" in it for it in report.notices)
