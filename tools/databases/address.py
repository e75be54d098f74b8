"""A database's address, with and without its secrets."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from tools.errors import CitecrewError

HIDDEN = "***"
TABLES = "tables"
"""Our own option: the tables to profile, with commas between them."""
DIALECTS = {
    "sqlite": "sqlite",
    "duckdb": "duckdb",
    "postgresql": "postgres",
    "mysql": "mysql",
    "snowflake": "snowflake",
    "bigquery": "bigquery",
    "trino": "trino",
}
"""The name that sqlglot has for each kind."""
SYNONYMS = {"postgres": "postgresql", "mariadb": "mysql"}
FILES = ("sqlite", "duckdb")
PUBLIC_OPTIONS = frozenset({
    TABLES, "host", "port", "user", "dbname", "service", "options", "application_name",
    "connect_timeout", "channel_binding", "target_session_attrs", "sslmode", "sslrootcert",
    "sslcert", "sslkey", "unix_socket", "charset", "ssl_ca", "ssl_cert", "ssl_key",
    "ssl_verify_cert", "ssl_verify_identity", "warehouse", "role", "schema", "location",
})  # fmt: skip
"""Any other option may be a secret, and is treated as one."""
LONGEST_ADDRESS = 8000
EXAMPLE = "postgresql://user:password@host/database or sqlite:///shop.db"


def parse_address(text: str) -> URL:
    """No message repeats any of the text, since a mistyped address still holds its password."""
    try:
        url = make_url(text.strip() if len(text) <= LONGEST_ADDRESS else "")
    except (ArgumentError, ValueError):
        raise CitecrewError(f"That is not a database's address; write it as {EXAMPLE}.") from None
    kind = SYNONYMS.get(url.get_backend_name(), url.get_backend_name())
    if kind not in DIALECTS:
        raise CitecrewError(f"A database's address begins with one of {', '.join(DIALECTS)}.")
    url = url.set(drivername=kind)
    if kind in FILES:
        if not url.database or url.host:
            raise CitecrewError(f"Name the file, as {kind}:///shop.db or {kind}:////data/shop.db.")
        path = Path(url.database).expanduser().resolve()
        own = {key: value for key, value in url.query.items() if key == TABLES}
        return URL.create(kind, database=str(path), query=own)
    is_split_wrongly = "?" in text.rpartition("@")[0].partition("@")[2]
    if is_split_wrongly or "@" in f"{url.host}{url.database}":
        raise CitecrewError("Write an @ in the password as %40, and connect again.")
    if kind == "mysql" and not url.database:
        raise CitecrewError("Name the database, as mysql://user:password@host/database.")
    return url


def hide_secrets(url: URL) -> str:
    """The form that may be stored and shown. It says where a secret was."""
    hidden = {key: HIDDEN for key in url.query if key not in PUBLIC_OPTIONS}
    bare = url._replace(password=url.password or None).update_query_dict(hidden)
    return bare.render_as_string(hide_password=True).replace("%2A%2A%2A", HIDDEN)


def list_secrets(url: URL) -> list[str]:
    options = url.normalized_query.items()
    values = [it for key, given in options if key not in PUBLIC_OPTIONS for it in given]
    return [it for it in (url.password, *values) if it]
