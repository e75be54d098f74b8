"""What a database may hold that a tidy table does not."""

import pytest

import research
from harness.databases import scratch_database
from harness.scripted_crew import plan, step


def test_sqlite_columns_are_typed_by_their_cells(tmp_path):
    made = [
        "CREATE TABLE sales (revenue REAL, cost REAL, day TEXT, at DATE, paid BOOLEAN, ok BOOLEAN)",
        """INSERT INTO sales VALUES (10, 1, '2025-01-02', 1700000000, 'false', 1),
            ('', '1,200', '', 1700000001, 'true', 0), (5, 2, '2025-02-03', NULL, 'true', 1)""",
    ]
    with scratch_database("sqlite", tmp_path, made) as shop:
        columns = research.profile(database=shop.address)["tables"][0]["columns"]
        report = research.ask("average revenue", databases=[shop.address])
    assert [it["type"] for it in columns] == ["number", "text", "date", "number", "text", "boolean"]
    assert report.evidence[-1].rows == [[7.5]]


def test_nan_infinity_and_odd_names_give_no_wrong_total(tmp_path):
    made = [
        """CREATE TABLE "odd ""sales" ("Revenue {0}" float8, cost numeric, until date,
            "UNITS" int, units int)""",
        """INSERT INTO "odd ""sales" VALUES (10, 1, 'infinity', 1, 20), ('NaN', 'NaN', NULL, 2, 30),
            (5, 2, '2025-02-03', 3, 40)""",
    ]
    with scratch_database("postgresql", tmp_path, made) as shop:
        revenue, cost, units = (
            research.ask(f"total {name}", databases=[shop.address])
            for name in ("Revenue {0}", "cost", "units_2")
        )
    assert (revenue.evidence[-1].rows, units.evidence[-1].rows) == ([[15]], [[90]])
    assert "NaN or infinite" in cost.message


@pytest.mark.parametrize("kind", ["duckdb", "mysql"])
def test_an_enumerations_values_are_no_part_of_its_type(kind, tmp_path, crew, monkeypatch):
    monkeypatch.setenv("CITECREW_SHARE_VALUES", "false")
    site = crew(understand=plan(step("data")), code="No.", write="No.")
    made = ["CREATE TABLE sales (region ENUM('Narnia', 'Oz'))", "INSERT INTO sales VALUES ('Oz')"]
    with scratch_database(kind, tmp_path, made) as shop:
        research.ask("Which regions?", databases=[shop.address])
    assert "stored as ENUM" in site.asked["code"][0].text
    assert "Narnia" not in "".join(site.prompts)
