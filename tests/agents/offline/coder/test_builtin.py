import numpy as np
import pandas as pd
import pytest
from scipy import stats

from agents.draft import Draft
from agents.offline.coder import builtin
from tests.support import shop
from tests.support.shop import Chat, claims, result
from tools.analysis.wording import asked_of
from tools.errors import CitecrewError
from tools.figures import cell_text
from tools.sandbox import limits

ORDERS = shop.orders()
ORDERS["Profit"] = ORDERS["Revenue"] - ORDERS["Cost"]
DATES = ORDERS["Order Date"]
REVENUE = ORDERS["Revenue"]


@pytest.fixture(scope="module")
def uploaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    return folder, shop.upload(folder, customers=shop.customers(), orders=shop.orders())


@pytest.fixture
def chat(sandbox, uploaded):
    return Chat(sandbox, *uploaded)


@pytest.fixture
def chat_about(sandbox, tmp_path):
    return lambda **frames: Chat(sandbox, tmp_path, shop.upload(tmp_path, **frames))


def by_name(draft, column=1):
    table = result(draft)
    return dict(zip(table.iloc[:, 0], table.iloc[:, column], strict=True))


def test_an_answer_has_a_takeaway_from_cells_a_chart_and_a_table(chat):
    draft = chat.ask("total revenue by region")
    assert by_name(draft) == pytest.approx(REVENUE.groupby(ORDERS["Region"]).sum().to_dict())
    assert [block.kind for block in draft.blocks] == ["paragraph", "chart", "table"]
    (claim,), (computation,) = claims(draft), draft.evidence
    assert claim.support == "computed"
    assert len(claim.citations[0].cells) == 4
    assert all(cell_text(computation, *at) in claim.text for at in claim.citations[0].cells)
    assert computation.figure["layout"]["yaxis"]["title"]["text"] == "Total Revenue"


def test_margins_are_ratios_of_sums_over_the_same_stretch_of_each_year(chat):
    draft = chat.ask(
        "Revenue by region", "only Enterprise", "compare margins between 2024 and 2025"
    )
    rows = ORDERS[(ORDERS["Segment"] == "Enterprise") & DATES.between("2024-01-01", "2024-11-14")]
    sums = rows.groupby("Region")[["Profit", "Revenue"]].sum()
    assert by_name(draft) == pytest.approx((sums["Profit"] / sums["Revenue"]).to_dict())
    assert "1 Jan 2024 to 14 Nov 2024" in draft.notices[0]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("revenue on 2024-03-05", REVENUE[DATES == "2024-03-05"].sum()),
        ("revenue on weekends", REVENUE[DATES.dt.day_of_week > 4].sum()),
        ("return rate", (ORDERS["Returned"] == "Yes").mean()),
        ("average revenue per customer", REVENUE.sum() / 30),
        ("90th percentile cost", ORDERS["Cost"].quantile(0.9)),
        ("how many orders did not take over 5 days", (ORDERS["Delivery Days"] <= 5).sum()),
        ("how many orders had revenue above average", (REVENUE.mean() < REVENUE).sum()),
        (
            "how many customers spent more than 7500",
            (REVENUE.groupby(ORDERS["Customer ID"]).sum() > 7500).sum(),
        ),
        (
            "average delivery days weighted by quantity",
            np.average(
                *ORDERS.dropna()[["Delivery Days"]].values.T, weights=ORDERS.dropna()["Quantity"]
            ),
        ),
    ],
)
def test_a_single_figure_is_exact(chat, question, expected):
    assert result(chat.ask(question)).iloc[0, 0] == pytest.approx(expected)


def test_a_table_is_joined_on_its_found_key(chat):
    joined = ORDERS.merge(shop.customers())
    expected = joined.groupby("Country")["Revenue"].sum().to_dict()
    assert by_name(chat.ask("revenue by country")) == pytest.approx(expected)


def test_shares_are_of_the_whole_even_when_only_the_top_is_shown(chat):
    totals = REVENUE.groupby(ORDERS["Region"]).sum()
    draft = chat.ask("share of revenue by region", "top 2")
    assert by_name(draft, 2) == pytest.approx((totals / totals.sum()).nlargest(2).to_dict())


def test_a_pivot_has_a_column_for_each_value(chat):
    table = result(chat.ask("pivot of cost by region and segment")).set_index("Region")
    expected = ORDERS.pivot_table("Cost", "Region", "Segment", aggfunc="sum")
    assert table.loc["East", "Consumer"] == pytest.approx(expected.loc["East", "Consumer"])


def test_an_incomplete_month_is_neither_the_worst_nor_a_fall(chat):
    months = REVENUE.groupby(DATES.dt.strftime("%Y-%m")).sum()
    worst = chat.ask("which month had the lowest revenue")
    assert list(by_name(worst)) == [months.iloc[:-1].idxmin()]
    assert "2025-11 is incomplete" in worst.notices[0]
    changes = by_name(chat.ask("What is the month over month revenue growth?"), 3)
    assert changes["2025-10"] == pytest.approx(months.pct_change()["2025-10"])
    assert pd.isna(changes["2025-11"])


def test_a_ranking_can_be_followed_into_its_leader(chat):
    best = REVENUE.groupby(ORDERS["Sales Rep"]).sum().idxmax()
    draft = chat.ask("who is our best rep?", "break that down by product")
    expected = ORDERS[ORDERS["Sales Rep"] == best].groupby("Product")["Revenue"].sum()
    assert by_name(draft) == pytest.approx(expected.to_dict())


def test_statistics_agree_with_scipy(chat):
    found = result(chat.ask("What is the correlation between revenue and cost?"))
    assert found["Correlation"][0] == pytest.approx(REVENUE.corr(ORDERS["Cost"]))
    tested = chat.ask("Is the difference in cost between North and South significant?")
    samples = [ORDERS["Cost"][ORDERS["Region"] == name] for name in ("North", "South")]
    expected = stats.ttest_ind(*samples, equal_var=False).pvalue
    assert result(tested)["p-value"][0] == pytest.approx(expected)
    assert "chance" in claims(tested)[1].text
    spread = result(chat.ask("What is the distribution of revenue?"))
    assert spread["Skewness"][0] == pytest.approx(stats.skew(REVENUE, bias=False))


def test_outliers_are_counted_and_listed(chat_about):
    draft = chat_about(bills=pd.DataFrame({"Amount": [*range(10, 40), 900]})).ask(
        "outliers in amount"
    )
    assert result(draft)["Outliers"][0] == 1
    assert draft.evidence[1].rows == [[900]]


def test_a_forecast_follows_a_trend_and_is_tested_against_the_naive_one(chat_about):
    months = pd.date_range("2023-01-01", periods=20, freq="MS")
    sales = 1000 + 50 * np.arange(20) + np.random.RandomState(0).normal(0, 5, 20)
    chat = chat_about(sales=pd.DataFrame({"Month": months, "Revenue": sales.round(2)}))
    first = result(chat.ask("forecast revenue for the next 3 months")).iloc[0]
    assert first.iloc[0] == "2024-09"
    assert first["Low (95%)"] < 2000 < first["High (95%)"] < 2100
    assert first["Back-test error"] < first["Naive error"]


def test_rows_left_out_are_counted(chat):
    draft = chat.ask("average delivery days")
    used = draft.evidence[0].rows_used, draft.evidence[0].rows_available
    assert used == (ORDERS["Delivery Days"].count(), len(ORDERS))
    assert "no Delivery Days" in draft.notices[0]


def test_definitions_are_remembered_until_they_are_forgotten(chat):
    chat.ask("Our year starts in April.", "markup means profit divided by cost")
    draft = chat.ask("What is the markup by year?")
    year = ORDERS[DATES.between("2024-04-01", "2025-03-31")]
    assert by_name(draft)["FY2025"] == pytest.approx(year["Profit"].sum() / year["Cost"].sum())
    chat.ask(*(item.removal for item in draft.context if item.removal.startswith("Forget")))
    assert list(by_name(chat.ask("What is the revenue by year?"))) == ["2024", "2025"]
    assert chat.ask("What is the markup?").status == "needs_input"


def test_each_part_of_the_context_is_removed_by_its_own_words(chat):
    draft = chat.ask("top 2 regions by revenue for Enterprise in 2024")
    assert len(draft.context) == 5
    for item in draft.context:
        chat.history[:] = [draft]
        after = chat.ask(item.removal)
        assert after.status == "answered"
        assert item not in after.context


def test_a_chart_is_restyled_in_words(chat):
    draft = chat.ask("revenue by region", "make it a green line chart", "call it Takings <b>")
    (trace,), layout = draft.evidence[0].figure["data"], draft.evidence[0].figure["layout"]
    assert (trace["type"], trace["marker"]["color"]) == ("scatter", "green")
    assert layout["title"]["text"] == "Takings &lt;b&gt;"


def test_a_near_match_is_shown_in_the_reading(chat):
    reading = chat.ask("turnover for laptps").reading
    assert "“turnover” is read as Revenue" in reading
    assert "“laptps” is read as Laptop" in reading


def test_a_decline_names_the_part_and_its_choices_work(chat):
    declined = chat.ask("revenue by warehouse")
    assert (declined.status, declined.evidence) == ("needs_input", [])
    assert "“warehouse”" in declined.message
    assert declined.choices
    for choice in declined.choices:
        chat.history[:] = [declined]
        assert chat.ask(choice).status == "answered"


def test_a_follow_up_does_not_silently_skip_a_declined_question(chat):
    draft = chat.ask("revenue by region", "average refund fee by warehouse", "only North")
    assert draft.status == "needs_input"
    assert draft.choices[0] == "Total Revenue by Region, where Region is North"
    assert list(by_name(chat.ask(draft.choices[0]))) == ["North"]


def test_the_scope_of_a_declined_question_is_not_silently_lost(chat):
    assert (
        chat.ask("gross tonnage in the North", "What is the median cost?").status == "needs_input"
    )
    declined = chat.ask("How many orders were there?")
    assert "North" in declined.message
    assert chat.ask(declined.choices[0]).reading == "Number of orders."


def test_it_is_the_leader_even_after_another_noun(chat):
    draft = chat.ask("which product has the highest revenue", "how many units did it sell")
    assert "where Product is" in draft.reading


def test_those_that_pass_a_threshold_can_be_counted(chat):
    draft = chat.ask("which customers spent over 7000", "how many is that?")
    totals = shop.orders().groupby("Customer ID")["Revenue"].sum()
    assert shop.result(draft).iloc[0, 0] == (totals > 7000).sum()


def test_the_leaders_share_is_given_together(chat):
    draft = chat.ask("what share of revenue comes from the top 2 regions")
    totals = shop.orders().groupby("Region")["Revenue"].sum()
    together = totals.nlargest(2).sum() / totals.sum()
    assert shop.result(draft)["Running share"].iloc[-1] == pytest.approx(together)
    assert "Together" in shop.claims(draft)[-1].text


def test_no_matching_rows_is_not_a_total_of_zero(chat):
    draft = chat.ask("cost of orders with quantity over 50")
    assert draft.status == "not_found"
    assert chat.ask(draft.choices[0]).status == "answered"


def test_every_suggestion_can_be_answered(chat):
    opening = [asked_of(q, it) for it in chat.tables for q in builtin.suggested_questions(it)]
    first = chat.ask("revenue by region")
    assert len(opening) >= 6
    assert first.suggestions
    for history, question in [
        *(([], it) for it in opening),
        *(([first], it) for it in first.suggestions),
    ]:
        chat.history[:] = history
        assert chat.ask(question).status == "answered", question


def test_names_and_values_stay_text_in_the_code(chat_about):
    name, value = "x'] + print(1) + ['", "');\\ result = 0 #"
    chat = chat_about(rows=pd.DataFrame({name: [value, value, "b"], "Amount": [1, 2, 4]}))
    plan = {
        "table": "rows",
        "measures": [{"aggregate": "sum", "column": "Amount"}],
        "groups": [{"column": name}],
        "filters": [{"column": name, "values": [value]}],
    }
    assert by_name(builtin.answer_plan(chat.question("By hand"), plan)) == {value: 3}
    with pytest.raises(CitecrewError, match="no column"):
        builtin.answer_plan(chat.question("By hand"), plan | {"groups": [{"column": "y"}]})


def test_a_table_too_large_for_pandas_gives_up_only_the_columns_needed(chat, monkeypatch):
    monkeypatch.setattr(limits, "PANDAS_CELLS", 100)
    draft = chat.ask("median revenue")
    assert 'SELECT "Revenue" FROM' in draft.evidence[0].code
    assert result(draft).iloc[0, 0] == pytest.approx(REVENUE.median())


def test_amounts_in_several_currencies_are_not_added_together(chat_about):
    chat = chat_about(bills=pd.DataFrame({"Amount": ["$10", "€20", "$30", "€5"]}))
    assert sorted(by_name(chat.ask("total amount")).values()) == [25, 40]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which region sold the most?", True),
        ("What is our revenue by warehouse?", True),
        ("What is the capital of France?", False),
        ("What was Apple's revenue in 2024?", False),
        ("Who wrote Middlemarch?", False),
        ("How do heat pumps work?", False),
    ],
)
def test_questions_about_the_tables_are_told_from_those_for_the_web(chat, question, expected):
    web = Draft(question="Who built the Eiffel Tower?", status="answered")
    for history in ([], [web], [chat.ask("revenue by region")]):
        assert builtin.concerns_tables(question, chat.tables, chat.folder, history) is expected


@pytest.mark.parametrize(
    ("question", "after_the_web"),
    [
        ("and in 2024?", False),
        ("why?", False),
        ("show it as a pie chart", True),
        ("remove the filter", True),
        ("what about in the East only", True),
    ],
)
def test_a_fragment_follows_up_the_answer_that_it_can(chat, question, after_the_web):
    history = [chat.ask("Enterprise revenue by region"), Draft(question="Who?", status="answered")]
    assert builtin.concerns_tables(question, chat.tables, chat.folder, history[:1])
    assert builtin.concerns_tables(question, chat.tables, chat.folder, history) is after_the_web
