from tools.events import Event
from ui.page.timeline import list_stages

GATHERING = [
    Event(kind="run", text="Started"),
    Event(kind="step", text="Reading the question"),
    Event(kind="model_call", text="The analyst heard from a model"),
    Event(kind="search", text="churn"),
    Event(kind="step", text="The researcher is searching", role="researcher"),
    Event(kind="step", text="The data coder is working", role="coder"),
    Event(kind="page", text="A survey", url="https://example.org/a"),
    Event(kind="code", text="Our churn"),
    Event(kind="page", text="A study", url="https://example.org/b"),
]


def tell(events):
    return [(it.who, it.what, it.tally, it.is_under_way) for it in list_stages(events)]


def test_roles_that_work_side_by_side_each_keep_one_line():
    assert tell(GATHERING) == [
        ("Crew", "Reading the question", "", False),
        ("Researcher", "Searching and reading", "1 search, 2 pages", True),
        ("Data coder", "Working", "1 calculation", True),
    ]


def test_the_analysts_code_is_not_credited_to_the_coder():
    checking = Event(kind="step", text="The analyst is working it out again", role="analyst")
    stages = tell([*GATHERING, checking, Event(kind="code", text="Again")])
    assert [stage[-1] for stage in stages] == [False, False, False, True]
    assert stages[-1][:3] == ("Analyst", "Working it out again", "1 calculation")
