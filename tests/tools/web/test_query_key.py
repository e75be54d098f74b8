import pytest

from tools.web.query_key import canonical


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("What is the capital of France?", "france capital"),
        ("France’s population in 2020", "2020 population of France"),
        ("Please tell me about the Eiffel  Tower.", "eiffel tower"),
        ("How does a heat pump work?", "how heat pump work"),
    ],
)
def test_rewordings_are_one_query(one, other):
    assert canonical(one) == canonical(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("capital of Austria", "capital of Australia"),
        ("GDP of France in 2020", "GDP of France in 2021"),
        ("wars before 1900", "wars in 1900"),
        ("python 3.11", "python 3.1 1"),
        ("water at -5 degrees", "water at 5 degrees"),
        ("5% of 80", "80% of 5"),
        ("is aspirin safe", "is aspirin not safe"),
        ("is aspirin safe", "isn't aspirin safe"),
        ("pasta recipes cheese", "pasta recipes -cheese"),
        ("A acquired B", "B acquired A"),
        ("google acquired youtube", "youtube acquired google"),
        ("who acquired Slack", "who did Slack acquire"),
        ("Slack acquired by Salesforce", "Slack acquired Salesforce"),
        ("flights from Rome to Oslo", "flights to Rome from Oslo"),
        ("who is president", "who was president"),
        ("when was Darwin born", "where was Darwin born"),
        ("university of washington", "washington university"),
        ("The Who members", "WHO members"),
        ("vitamin A benefits", "vitamin benefits"),
        ("C++ tutorial", "C# tutorial"),
        ("東京の人口", "大阪の人口"),
    ],
)
def test_a_different_name_number_negation_or_direction_is_another_query(one, other):
    assert canonical(one) != canonical(other)
