"""A typed plan gives on each database what it gives on a file of the same rows."""

import csv
import random
from datetime import date, datetime, timedelta

import pytest

from harness.databases import KINDS, scratch_database
from tools.analysis.plan import Plan
from tools.analysis.running import analyse
from tools.context import RunContext
from tools.databases import profile
from tools.databases.address import parse_address
from tools.databases.analysis import Analyser
from tools.databases.database import Database, Limits
from tools.tables.read import read_tables

COLUMNS = {
    "id": "INTEGER PRIMARY KEY",
    "customer_id": "INTEGER",
    "region": "VARCHAR(30)",
    "revenue": "DECIMAL(10, 2)",
    "units": "INTEGER",
    "boxes": "INTEGER NOT NULL",
    "weight": "FLOAT4",
    "ordered": "DATE",
    "shipped": "TIMESTAMP NULL",
    "paid": "BOOLEAN",
}
REGIONS = ["North", "north", "North ", "South", "Évora", "Evora", "50%_o'k\\", "", None]
CUSTOMERS = [(1, "Enterprise"), (2, "Retail"), (3, None), (4, "Retail")]


def make_orders():
    chance = random.Random(1)

    def gappy(value):
        return None if chance.random() < 0.1 else value

    for number in range(1, 301):
        day = date(2024, 1, 20) + timedelta(days=number * 2)
        moment = datetime.fromisoformat(f"{day} 00:00") + timedelta(minutes=chance.randrange(9000))
        yield (
            number,
            gappy(chance.randint(1, 5)),
            chance.choice(REGIONS),
            gappy(chance.randint(100, 99999) / 100),
            gappy(chance.randint(0, 9)),
            chance.randint(0, 4),
            chance.randint(1, 30) / 10,
            str(day),
            gappy(str(moment)),
            gappy(chance.random() < 0.7),
        )


def insert(table, rows, kind):
    def write(value):
        if isinstance(value, str):
            text = value.replace("\\", "\\\\") if kind == "mysql" else value
            return "'" + text.replace("'", "''") + "'"
        return "NULL" if value is None else str(value)

    values = ", ".join(f"({', '.join(map(write, row))})" for row in rows)
    return f"INSERT INTO {table} VALUES {values}"


@pytest.fixture(scope="module")
def on_file(sandbox, tmp_path_factory):
    folder, tables = tmp_path_factory.mktemp("file"), []
    for name, header, rows in (
        ("orders", COLUMNS, make_orders()),
        ("customers", ["id", "segment"], CUSTOMERS),
    ):
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        tables += read_tables(folder / f"{name}.csv", folder / "tables")
    session = sandbox.session(folder, tables)
    return lambda plan: analyse(plan, tables, folder / "tables", session, RunContext())


@pytest.fixture(scope="module", params=KINDS)
def analyser(request, sandbox, tmp_path_factory):
    """Its profile is of the first 40 rows, so nothing that rests on the profile can agree."""
    kind, folder = request.param, tmp_path_factory.mktemp("database")
    statements = [
        f"CREATE TABLE orders ({', '.join(map(' '.join, COLUMNS.items()))})",
        "CREATE TABLE customers (id INTEGER PRIMARY KEY, segment VARCHAR(20))",
        insert("orders", make_orders(), kind),
        insert("customers", CUSTOMERS, kind),
    ]
    with scratch_database(kind, folder, statements) as scratch, pytest.MonkeyPatch.context() as it:
        it.setattr(profile, "SAMPLE_ROWS", 40)
        database = Database("shop", parse_address(scratch.address), Limits())
        tables, _ = profile.profile_database(database, [], folder / "tables", RunContext())
        session = sandbox.session(folder, tables)
        yield Analyser(tables, folder / "tables", session, RunContext(), lambda _: database)


def of(aggregate, column=None, **more):
    return {"aggregate": aggregate, "column": column, **more}


def where(column, test="is", *values, **more):
    return {"column": column, "test": test, "values": values, **more}


def by(column, grain=None):
    return [{"column": column, "grain": grain}]


def totals(*filters, **more):
    return {"measures": [of("sum", "revenue"), of("count")], "filters": filters, **more}


def derive(left, operator, right):
    made = {"name": "made", "left": left, "operator": operator, "right": right}
    return {"derived": [made], "measures": [of("mean", "made")], "groups": by("paid")}


JOIN = [{"table": "customers", "column": "customer_id", "key": "id"}]
YEARS = [where("ordered", "between", f"{it}-01-01", f"{it}-12-31") for it in (2024, 2025)]
PLANS = {
    "groups join spellings, and keep accents apart": totals(groups=by("region")),
    "a value matches in any case": totals(where("region", "is", "north")),
    "an accent matters": totals(where("region", "is", "évora")),
    "not a value keeps blanks": totals(where("region", "is", "South", negate=True)),
    "contains has no wildcards": totals(where("region", "contains", "%_O'k\\")),
    "contains ignores case": totals(where("region", "contains", "ÉV", "OUT")),
    "empty text is missing": totals(where("region", "missing")),
    "not over leaves blanks out": totals(where("units", ">", 4, negate=True)),
    "a decimal bound": totals(where("revenue", "between", 100.1, 500.55)),
    "single precision": {
        "measures": [of("sum", "weight")],
        "filters": [where("weight", "<=", 0.3)],
    },
    "above average": totals(where("revenue", ">", "average"), where("paid", "is", False)),
    "whole numbers divide": derive("units", "/", "boxes"),
    "days between": derive("shipped", "-", "ordered"),
    "a product": derive("units", "*", 2.5),
    "a mean of whole numbers": {"measures": [of("mean", "units")], "groups": by("paid")},
    "a ratio": {"measures": [of("sum", "units", over=of("sum", "revenue"))], "groups": by("paid")},
    "a rate": {
        "measures": [of("count", where=[where("revenue", ">", 300)], over=of("count"))],
        "groups": by("region"),
    },
    "extremes": {"measures": [of("max", "revenue"), of("min", "shipped"), of("count", "region")]},
    "distinct": {"measures": [of("distinct", "region"), of("distinct", "shipped", grain="month")]},
    "median": {"measures": [of("median", "revenue")], "groups": by("region")},
    "months, with incomplete ones": totals(kind="growth", groups=by("ordered", "month")),
    "weeks of a period": totals(YEARS[1], groups=by("ordered", "week")),
    "months of a region": totals(where("region", "is", "South"), groups=by("shipped", "month")),
    "hours": totals(groups=by("shipped", "hour")),
    "the last day is whole": totals(where("shipped", "<=", "2024-06-30")),
    "days": totals(where("shipped", "is", "2024-01-24", "2024-01-27", "2024-02-05", negate=True)),
    "weekdays": totals(where("shipped", "is", "Sunday", "Monday", part="weekday")),
    "named months": totals(where("ordered", "is", "March", part="month of year")),
    "like for like": totals(kind="compare", sides=YEARS, groups=by("paid")),
    "a join": totals(joins=JOIN, groups=by("segment"), kind="share"),
    "nothing fits": totals(where("units", ">", 99), groups=by("ordered", "month")),
    "none counted": {"measures": [of("count")], "filters": [where("units", ">", 99)]},
    "top rows": {"kind": "rows", "columns": ["revenue"], "order": "descending", "limit": 3},
    "tied rows": {"kind": "rows", "columns": ["units"], "order": "ascending", "limit": 1},
    "values": {"kind": "values", "columns": ["region"]},
    "gaps": {"kind": "columns"},
    "distribution": {"kind": "distribution", "columns": ["revenue"]},
    "correlation": {"kind": "correlation", "columns": ["revenue", "units"]},
}


@pytest.mark.parametrize("name", PLANS)
def test_a_plan_gives_what_it_gives_on_a_file(name, analyser, on_file):
    plan = Plan(table="orders", **PLANS[name])
    ours, theirs = analyser.analyse(plan), on_file(plan)
    rows, expected = ours.computation.rows, theirs.computation.rows
    if plan.kind == "values":
        rows, expected = sorted(rows), sorted(expected)
    assert ours.computation.columns == theirs.computation.columns
    assert rows == [
        [pytest.approx(it) if type(it) is float else it for it in row] for row in expected
    ]
    assert ours.computation.rows_used == theirs.computation.rows_used
    assert [it for it in ours.notices if "Any row" not in it] == [
        it for it in theirs.notices if "Any row" not in it
    ]
    assert ours.computation.builds_on == [analyser.queries[-1].key]


@pytest.mark.parametrize("name", ["a join", "a rate", "extremes", "top rows", "values"])
def test_the_database_does_the_work(name, analyser):
    analyser.analyse(Plan(table="orders", **PLANS[name]))
    assert analyser.queries[-1].row_count <= 30
