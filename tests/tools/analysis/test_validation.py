import pytest

from tools.analysis.controls import plan_from_controls
from tools.analysis.plan import Group
from tools.analysis.validation import check_plan, plan_from_json
from tools.errors import CitecrewError

TOTAL = {"aggregate": "sum", "column": "Revenue"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"table": "nothing"}, "no table “nothing”"),
        ({"measures": []}, "something to measure"),
        ({"measures": [{"aggregate": "sum", "column": "Takings"}]}, "no column “Takings”"),
        ({"measures": [{"aggregate": "sum", "column": "Region"}]}, "needs a number column"),
        ({"groups": [{"column": "Region", "grain": "month"}]}, "needs a date column"),
        ({"filters": [{"column": "Region", "values": ["Mars"]}]}, "has no “Mars”"),
        ({"filters": [{"column": "Cost", "test": ">", "values": ["lots"]}]}, "does not suit"),
        ({"filters": [{"column": "Cost", "test": "between", "values": [1]}]}, "2 values"),
        ({"filter": []}, "Correct “filter”"),
        ({"kind": "forecast"}, "Group by one of"),
        ({"style": {"colour": "'); print(1)"}}, "style.colour"),
        ({"joins": [{"table": "orders", "column": "Region", "key": "Region"}]}, "does not repeat"),
    ],
)
def test_a_faulty_plan_is_refused_with_its_fault(uploaded, changes, message):
    with pytest.raises(CitecrewError, match=message):
        check_plan(plan_from_json({"table": "orders", "measures": [TOTAL], **changes}), *uploaded)


def test_controls_make_a_plan_whose_typed_value_is_matched_despite_case(uploaded):
    plan = plan_from_controls(
        uploaded[0][0], "Revenue", group="Product", grain="year",
        filter_column="Region", filter_value=" north", top=3,
    )  # fmt: skip
    plan = check_plan(plan, *uploaded)
    assert plan.groups == [Group(column="Order Date", grain="year"), Group(column="Product")]
    assert (plan.measures[0].aggregate, plan.filters[0].values, plan.limit) == ("sum", ["North"], 3)
