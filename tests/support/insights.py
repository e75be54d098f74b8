"""Examines a DataFrame as if it had been uploaded."""

from tools.analysis.insights.examine import examine
from tools.context import RunContext
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.read import read_tables


def read(frame, folder, name="sales"):
    path = folder / f"{name}.csv"
    frame.to_csv(path, index=False)
    return read_tables(path, folder / TABLES_FOLDER)[0]


def examined(frame, folder, sandbox, focus=None):
    """Every insight. No examination may have been left out."""
    table, events = read(frame, folder), []
    session = sandbox.session(folder, [table])
    insights = examine(table, folder / TABLES_FOLDER, session, RunContext(events.append), focus)
    assert [event.text for event in events if event.kind == "notice"] == []
    return insights
