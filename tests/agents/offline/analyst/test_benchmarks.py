import pytest

from agents.offline.published.benchmarks import benchmarks
from agents.offline.published.comparison import ComparisonParts
from tests.support.passages import passage

HALVES = ComparisonParts(own="churn rate", published="churn benchmark?", measure="churn")


@pytest.mark.parametrize(
    ("sentence", "scopes"),
    [
        (
            "Monthly churn in SaaS is 1% for enterprise and 5% for small firms.",
            ["in SaaS for enterprise", "in SaaS for small firms"],
        ),
        (
            "Among consumer apps, monthly churn averages 7%, compared with 3% for business tools.",
            ["among consumer apps", "for business tools"],
        ),
        (
            "Companies under $1M see monthly churn of 6.5%, while those above $15M average 1.8%.",
            ["for companies under $1M", "for those above $15M"],
        ),
        (
            "For small firms monthly churn is 5%, but for large ones it is 1%.",
            ["for small firms", "for large ones"],
        ),
        ("B2C churn is 6% a month and SMB churn is 4% a month.", ["for B2C", "for SMB"]),
        ("Monthly churn is 3%, while gross margins average 70%.", [""]),
        ("Monthly churn is 3%, while top firms see 20% growth.", [""]),
    ],
)
def test_each_level_of_the_measure_keeps_its_own_scope(sentence, scopes):
    found = benchmarks(None, HALVES, [passage(sentence)])
    assert [it.scope for it in found if it.figure.quantity.kind == "percent"] == scopes
