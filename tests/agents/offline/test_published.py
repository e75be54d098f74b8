"""One report from a table and the web."""

import re

import pytest

from agents.draft import Chart
from agents.offline.route import choose_route
from agents.pause import Decision, Paused
from harness.small_web import small_web
from tests.support.texts import text_of
from tests.support.whole_runs import CHURN_PAGES, MONTHS, Chat
from tools.figures import cell_text

QUESTION = "How does our churn compare with published SaaS benchmarks?"
CUSTOMERS = "customer_id,plan,churned\nA1,Pro,yes\nA2,Pro,no\nA3,Basic,no\nA4,Basic,no\n"


@pytest.fixture
def chat(serve, home):
    def start(*sentences, table=MONTHS, **settings):
        pages = {"SaaS benchmarks": list(sentences)} if sentences else CHURN_PAGES
        return Chat(home, small_web(serve, pages), **settings).attach("own.csv", table)

    return start


def gaps_of(report):
    charts = [block.evidence for block in report.blocks if isinstance(block, Chart)]
    return next((item for item in report.evidence if item.key in charts and item.builds_on), None)


def test_the_gap_is_computed_from_the_own_result_and_the_quoted_passage(chat):
    report = chat().ask(QUESTION)
    assert report.status == "answered"
    gap = "Your 3% per month is 0.5 percentage points below that 3.5% per month for SaaS companies."
    assert gap in text_of(report)
    gaps = gaps_of(report)
    sources = [item for item in report.evidence if item.key in gaps.builds_on]
    assert sorted(item.kind for item in sources) == ["computation", "passage"]
    assert gaps.figure["data"][0]["x"] == [3, 3.5]
    assert [row[0] for row in gaps.rows] == ["Your data", "SaaS churn benchmarks"]


def test_an_annual_figure_is_compounded_to_a_month_before_it_is_subtracted(chat):
    report = chat("SaaS companies have an average annual churn rate of 10%.").ask(QUESTION)
    assert gaps_of(report).figure["data"][0]["x"][1] == pytest.approx(100 * (1 - 0.9 ** (1 / 12)))
    assert "2.1 percentage points above that 10% per year" in text_of(report)
    assert "by compounding" in report.markdown


def test_each_figure_of_a_sentence_keeps_its_own_period(chat):
    report = chat("SaaS churn runs at 3 to 5% a month, or about 40% a year.").ask(QUESTION)
    published = [row[1] for row in gaps_of(report).rows[1:]]
    assert published == ["3% per month for SaaS", "5% per month for SaaS", "40% per year for SaaS"]
    assert "Your 3% per month equals that 3% per month for SaaS." in text_of(report)


def test_each_gap_names_whom_the_published_figure_is_for(chat):
    sentence = (
        "Enterprise SaaS firms have a monthly churn rate of 1.2%, while SMB products see 4.8%."
    )
    report = chat(sentence).ask(QUESTION)
    assert "above that 1.2% per month for Enterprise SaaS firms." in text_of(report)
    assert "below that 4.8% per month for SMB products." in text_of(report)
    assert gaps_of(report).rows[2][1] == "4.8% per month for SMB products"


def test_figures_are_as_precise_as_the_own_result_was_shown(chat):
    table = "month,customers,churned,churn_rate\n2025-01,1020,37,3.6%\n2025-02,1240,51,4.1%\n"
    pages = ["Monthly SaaS churn is 3.5%.", "The median monthly churn in SaaS was 3.9% in 2025."]
    report = chat(*pages, table=table).ask(QUESTION)
    assert set(re.findall(r"\d\.\d+", text_of(report))) == {"3.9", "3.5", "0.4"}
    assert "is about the same as that 3.9%" in text_of(report)
    assert {cell_text(gaps_of(report), row, 2) for row in range(3)} == {"3.9%", "3.5%"}


@pytest.mark.parametrize(
    ("words", "shown"), [("below 2%", "that upper limit of 2%"), ("nearly 2%", "that 2%")]
)
def test_a_limit_is_not_passed_off_as_a_level(chat, words, shown):
    assert shown in text_of(chat(f"Monthly churn for SaaS is {words}.").ask(QUESTION))


@pytest.mark.parametrize(
    ("sentence", "table", "reason"),
    [
        ("The median SaaS churn rate is 5% among those asked.", MONTHS, "what period it covers"),
        ("Median monthly revenue churn in SaaS is 1.2%.", MONTHS, "a “revenue” figure"),
        ("Monthly SaaS churn is expected to reach 6% soon.", MONTHS, "a forecast"),
        ("Monthly churn in SaaS companies is 3.5%.", CUSTOMERS, "what period yours covers"),
    ],
)
def test_unlike_figures_are_shown_but_not_subtracted(chat, sentence, table, reason):
    report = chat(sentence, table=table).ask(QUESTION)
    assert (report.status, gaps_of(report)) == ("partial", None)
    assert sentence in text_of(report)
    assert reason in report.markdown


@pytest.mark.parametrize(
    "sentence",
    [
        "Cutting monthly churn by 5% raises the profit of a SaaS company.",
        "About 60% of SaaS companies track monthly churn.",
        "SaaS companies with low monthly churn grow 20% faster.",
    ],
)
def test_a_number_near_the_measure_is_not_taken_for_its_level(chat, sentence):
    assert gaps_of(chat(sentence).ask(QUESTION)) is None


def test_with_the_web_off_the_own_half_is_given_and_the_other_is_said_to_be_missing(chat):
    talk = chat()
    report = talk.ask(QUESTION, web="off")
    assert (report.status, talk.said("search")) == ("partial", [])
    assert "3%" in text_of(report)
    assert "Web search is off" in report.notices[-1]


def test_with_no_such_column_the_published_half_is_given(chat):
    report = chat(table="region,revenue\nNorth,5\nSouth,7\n").ask(QUESTION)
    assert (report.status, "3.5%" in text_of(report)) == ("partial", True)
    assert "could not be computed" in report.notices[-1]


def test_with_the_web_on_a_question_about_the_table_gets_published_figures_too(chat):
    report = chat().ask("What is the average churn_rate?", web="on")
    assert "0.5 percentage points below" in text_of(report)


def test_churn_is_worked_out_from_the_customers_lost_and_those_at_the_start(chat):
    table = "month,customers_start,customers_lost\n2025-01,1000,30\n2025-02,1500,20\n"
    report = chat(table=table).ask(QUESTION)
    assert "Your 2% per month is 1.5 percentage points below" in text_of(report)
    assert "customers_lost" in report.reading


@pytest.mark.parametrize(
    "question", ["Compare Intel with its competitors", "Is inflation in France above Germany's?"]
)
def test_a_comparison_of_others_leaves_the_table_out(chat, question):
    assert choose_route(chat().run(question)).halves is None


def test_a_column_called_benchmark_is_the_persons_own(chat):
    talk = chat(table="fund,yield,benchmark\nA,5,4\nB,7,6\n")
    talk.ask("Compare yield with benchmark")
    assert talk.said("search") == []


def test_a_follow_up_goes_on_with_the_table(chat):
    talk = chat()
    talk.ask(QUESTION)
    assert "March 2025" in text_of(talk.ask("by month"))


def test_a_search_for_a_name_from_the_table_waits_for_approval(chat):
    table = "customer,revenue\nZyxcorp,900\nQuillon,20\nZyxcorp,5\n"
    talk = chat("Zyxcorp is in the news for opening a new plant in Lusby.", table=table)
    question = "Find news about our top customer by revenue"
    with pytest.raises(Paused) as paused:
        talk.ask(question)
    assert (paused.value.pause.content, talk.said("search")) == ("Zyxcorp news", [])
    talk.memo[paused.value.key] = Decision(action="skip").model_dump_json()
    assert (talk.ask(question).status, talk.said("search")) == ("partial", [])
    talk.memo[paused.value.key] = Decision(action="approve").model_dump_json()
    assert "new plant" in text_of(talk.ask(question))
