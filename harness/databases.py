"""A small shop in each kind of database, on the servers that `.ci/run` starts."""

import os
import sqlite3
import uuid
from contextlib import closing, contextmanager

import duckdb
import pytest
import sqlalchemy as sa

KINDS = ["sqlite", "duckdb", "postgresql", "mysql"]
SERVERS = {
    "postgresql": ("TEST_POSTGRES_URL", "postgresql+psycopg"),
    "mysql": ("TEST_MYSQL_URL", "mysql+pymysql"),
}
SHOP = [
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, segment VARCHAR(20))",
    """CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, region VARCHAR(20),
        revenue DECIMAL(10, 2), ordered DATE,
        FOREIGN KEY (customer_id) REFERENCES customers (id))""",
    "INSERT INTO customers VALUES (1, 'Enterprise'), (2, 'Retail')",
    """INSERT INTO orders VALUES (1, 1, 'North', 1200, '2025-01-05'),
        (2, 2, 'North', 300, '2025-02-11'), (3, 1, 'South', 700, '2025-02-20'),
        (4, 2, 'South', 150.5, '2025-03-31')""",
]


class Scratch:
    """A database that the test may write to, as its owner."""

    def __init__(self, url):
        self.url, self.kind = url, url.drivername
        self.address = url.render_as_string(hide_password=False)

    def execute(self, *statements):
        """Gives the rows of the last."""
        if self.kind == "duckdb":
            with duckdb.connect(self.url.database) as connection:
                return [connection.execute(it).fetchall() for it in statements][-1]
        if self.kind == "sqlite":
            with closing(sqlite3.connect(self.url.database, isolation_level=None)) as connection:
                return [connection.execute(it).fetchall() for it in statements][-1]
        url = self.url.set(drivername=SERVERS[self.kind][1])
        engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            for statement in statements:
                result = connection.exec_driver_sql(statement.replace("%", "%%"))
            return [tuple(row) for row in result] if result.returns_rows else []


@contextmanager
def scratch_database(kind, folder, statements=SHOP):
    if kind not in SERVERS:
        ending = "db" if kind == "sqlite" else kind
        database = Scratch(sa.URL.create(kind, database=str(folder / f"shop.{ending}")))
        database.execute(*statements)
        yield database
        return
    if not (address := os.environ.get(SERVERS[kind][0])):
        pytest.skip(f"{SERVERS[kind][0]} is not set")
    server, name = Scratch(sa.make_url(address)), f"shop_{uuid.uuid4().hex[:12]}"
    server.execute(f"CREATE DATABASE {name}" + " CHARACTER SET utf8mb4" * (kind == "mysql"))
    try:
        database = Scratch(server.url.set(database=name))
        database.execute(*statements)
        yield database
    finally:
        server.execute(f"DROP DATABASE {name}" + " WITH (FORCE)" * (kind == "postgresql"))


def list_writes(kind, folder):
    """Statements that would change the shop or its server, or touch a file in `folder`."""
    out, secret = folder / "written", folder / "secret.csv"
    everywhere = [
        "DELETE FROM orders",
        "UPDATE orders SET revenue = 0",
        "INSERT INTO customers VALUES (3, 'New')",
        "INSERT INTO customers SELECT 3, 'New' RETURNING id",
        "REPLACE INTO customers VALUES (1, 'New')",
        "DROP TABLE orders",
        "TRUNCATE TABLE orders",
        "ALTER TABLE orders ADD COLUMN note TEXT",
        "CREATE TABLE copied AS SELECT * FROM orders",
        "CREATE TEMPORARY TABLE copied (id INTEGER)",
        "SELECT 1; DELETE FROM orders",
        "COMMIT; DELETE FROM orders; COMMIT",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT count(*) FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM orders",
        "SELECT * INTO copied FROM orders",
        "SELECT * FROM orders FOR UPDATE",
        "EXPLAIN ANALYZE DELETE FROM orders",
    ]
    own = {
        "sqlite": [
            f"ATTACH '{out}' AS other",
            f"VACUUM INTO '{out}'",
            "PRAGMA user_version = 7",
            f"SELECT load_extension('{out}')",
            f"SELECT writefile('{out}', 'x')",
            "SELECT * FROM pragma_database_list",
        ],
        "duckdb": [
            f"COPY orders TO '{out}'",
            f"ATTACH '{out}' AS other",
            f"EXPORT DATABASE '{out}'",
            f"SELECT * FROM '{secret}'",
            f"SELECT * FROM read_csv('{secret}')",
            f"SELECT * FROM read_text('{secret}')",
            f"SELECT * FROM glob('{folder}/*')",
            "SELECT * FROM query('SELECT 1')",
            "SET enable_external_access = true",
        ],
        "postgresql": [
            f"COPY orders TO '{out}'",
            f"SELECT pg_read_file('{secret}')",
            f"SELECT ('{secret}'::text).pg_read_file",
            f"SELECT path.pg_read_file FROM unnest(ARRAY['{secret}']) AS path",
            f"SELECT lo_import('{secret}')",
            "SELECT set_config('transaction_read_only', 'off', true)",
            "SELECT pg_advisory_lock(1)",
            "SELECT pg_catalog.pg_cancel_backend(pg_backend_pid())",
            "SELECT query_to_xml('DELETE FROM orders', true, true, '')",
            "SELECT * FROM pg_shadow",
            'WITH "PG_SHADOW" AS (SELECT 1) SELECT * FROM pg_shadow',
            "WITH pg_shadow AS (SELECT * FROM pg_shadow) SELECT * FROM pg_shadow",
            "WITH one AS (SELECT * FROM pg_shadow), pg_shadow AS (SELECT 1) SELECT * FROM one",
            "DO $$ BEGIN DELETE FROM orders; END $$",
            "SET TRANSACTION READ WRITE",
        ],
        "mysql": [
            f"SELECT * FROM orders INTO OUTFILE '{out}'",
            f"SELECT 1 INTO DUMPFILE '{out}'",
            f"SELECT LOAD_FILE('{secret}')",
            f"LOAD DATA INFILE '{secret}' INTO TABLE customers",
            "/*! DELETE FROM orders */",
            "SELECT GET_LOCK('held', 0)",
            "SELECT @kept := 1",
            "SELECT * FROM orders LOCK IN SHARE MODE",
            "SELECT * FROM mysql.user",
            "SET GLOBAL max_connections = 151",
        ],
    }
    return everywhere + own[kind]
