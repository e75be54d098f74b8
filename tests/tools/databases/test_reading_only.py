import threading

import pytest

from harness.databases import list_writes
from tools.context import RunContext
from tools.databases.address import hide_secrets, parse_address
from tools.databases.database import Database, Limits, QueryFailed, TooLarge
from tools.databases.drivers import open_driver
from tools.databases.statement import Refused
from tools.errors import Cancelled, CitecrewError

MANY = ", ".join(f"orders o{n}" for n in range(8))
ENDLESS = "SELECT SUM(o0.id * o19.id) FROM " + ", ".join(f"orders o{n}" for n in range(20))


def connect(shop, **limits):
    return Database("shop", parse_address(shop.address), Limits(**limits))


def test_every_write_is_refused_before_it_is_sent(shop, tmp_path):
    (tmp_path / "secret.csv").write_text("a\n1\n")
    for sql in list_writes(shop.kind, tmp_path):
        with pytest.raises(Refused):
            print(sql, connect(shop).fetch(sql, RunContext()))
    assert shop.execute("SELECT count(*), sum(revenue) FROM orders") == [(4, 2350.5)]
    assert not (tmp_path / "written").exists()


def test_the_connection_itself_cannot_write(shop, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("a\n1\n")
    files = {
        "sqlite": [f"ATTACH '{tmp_path}/other' AS other", f"VACUUM INTO '{tmp_path}/other'"],
        "duckdb": [f"SELECT * FROM read_text('{secret}')", f"COPY orders TO '{tmp_path}/other'"],
    }
    for sql in ["DELETE FROM orders", "DROP TABLE orders", *files.get(shop.kind, [])]:
        driver = open_driver(parse_address(shop.address), 10)
        with pytest.raises(Exception, match=r"(?i)read.only|authoriz|disabled"):
            list(driver.read(sql))
        driver.close()
    assert shop.execute("SELECT count(*) FROM orders") == [(4,)]


def test_a_comment_is_never_sent(shop, tmp_path):
    sql = f"SELECT 1 AS one /*! INTO OUTFILE '{tmp_path}/written' */"
    assert "OUTFILE" not in connect(shop).prepare(sql)
    assert connect(shop).fetch(sql, RunContext()).to_pylist() == [{"one": 1}]


def test_everyday_sql_is_let_through(shop):
    sql = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2),
        totals AS (SELECT c.segment, SUM(o.revenue) AS total FROM orders o
            JOIN customers c ON c.id = o.customer_id WHERE o.region LIKE '%th' GROUP BY c.segment)
        SELECT segment, ROUND(total, 1) AS total, RANK() OVER (ORDER BY total DESC) AS place
        FROM totals WHERE EXISTS (SELECT 1 FROM n) ORDER BY place; -- the end"""
    assert connect(shop).fetch(sql, RunContext()).to_pydict() == {
        "segment": ["Enterprise", "Retail"],
        "total": [1900, 450.5],
        "place": [1, 2],
    }


def test_a_column_that_is_gone_is_an_error_and_not_a_nought(shop):
    quote = "`" if shop.kind == "mysql" else '"'
    database = connect(shop)
    sql = database.prepare(f"SELECT SUM({quote}revenue{quote}) FROM orders")
    assert database.fetch(sql, RunContext()).column(0).to_pylist() == [2350.5]
    with pytest.raises(QueryFailed, match="income"):
        database.fetch(sql.replace("revenue", "income"), RunContext())


def test_an_empty_result_has_its_columns(shop):
    found = connect(shop).fetch("SELECT id, region FROM orders WHERE id < 0", RunContext())
    assert (found.column_names, len(found)) == (["id", "region"], 0)


def test_a_long_result_is_refused_and_not_cut(shop):
    assert len(connect(shop, rows=4).fetch("SELECT * FROM orders", RunContext())) == 4
    with pytest.raises(TooLarge, match="more than 4 rows"):
        connect(shop, rows=4).fetch(f"SELECT o0.id FROM {MANY}", RunContext())


@pytest.mark.parametrize("ending", ["limit", "stop"])
def test_a_slow_query_is_ended_in_the_database(shop, ending):
    context, before = RunContext(), set(threading.enumerate())
    if ending == "stop":
        threading.Timer(0.3, context.stop.set).start()
    with pytest.raises(Cancelled if ending == "stop" else Refused):
        connect(shop, seconds=900 if ending == "stop" else 0.3).fetch(ENDLESS, context)
    for thread in set(threading.enumerate()) - before:
        thread.join()


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ann:hunter2@x@127.0.0.1:8299/shop",
        "postgresql://ann:x@hunter2@127.0.0.1:8299/shop",
        "postgresql://ann:x@y?hunter2=@127.0.0.1:8299/shop",
        "postgresql://ann:hunter2/shop",
        "ann:hunter2@127.0.0.1/shop",
        "oracle://ann:hunter2@127.0.0.1/shop",
        "postgresql://ann:hunter2@127.0.0.1:8299/shop",
        "mysql://ann:hunter2@127.0.0.1:8299/shop",
        "postgresql://ann@127.0.0.1:8299/shop?nonsense=hunter2",
    ],
)
def test_no_error_repeats_a_password(address):
    with pytest.raises(CitecrewError) as raised:
        Database("shop", parse_address(address), Limits()).list_tables(RunContext())
    error = raised.value
    assert "hunter2" not in str(error)
    assert error.__cause__ is None
    assert error.__context__ is None or error.__suppress_context__


def test_an_option_that_may_be_a_secret_is_hidden():
    url = parse_address("postgres://ann:one@db/shop?sslmode=require&sslpassword=two")
    assert hide_secrets(url) == "postgresql://ann:***@db/shop?sslmode=require&sslpassword=***"
