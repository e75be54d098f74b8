"""From what is stored about a database to a way into it. No secret is ever stored.

A secret is in the operator's setting, or else in this process's memory and the system's keyring.
"""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import keyring
from keyring.errors import KeyringError
from sqlalchemy import URL

from research.remembered_model import SERVICE
from research.settings import Settings
from research.store.schema import Row
from research.uploads import Upload
from tools.context import RunContext
from tools.databases.address import (
    HIDDEN,
    TABLES,
    hide_secrets,
    list_secrets,
    parse_address,
)
from tools.databases.database import Database, Limits, Unreachable
from tools.isolation import report_progress
from tools.sandbox.conventions import TABLES_FOLDER

OWN_STORES = (set(Row.metadata.tables), {"workflow_status", "operation_outputs"})

_given: dict[tuple[Path, str], URL] = {}


def open_database(settings: Settings, connection: str) -> Database:
    """`connection` is a name from the operator's setting, or an address with or without secrets."""
    return _make_database(settings, connection, _find_address(settings, connection))


def read_database(settings: Settings, address: str, folder: Path) -> Upload:
    """Profiles its tables into `folder`. A secret that proves right is kept for later."""
    from tools.databases.profile import profile_database

    url = _find_address(settings, address := address.strip())
    database = _make_database(settings, address, url)
    wanted = [it for names in url.normalized_query.get(TABLES, ()) for it in names.split(",")]
    context = RunContext(emit=lambda event: report_progress(f"{database.name}: {event.text}"))
    tables, notes = profile_database(database, wanted, folder / TABLES_FOLDER, context)
    if "://" in address and list_secrets(url) and url not in _list_named(settings):
        _keep_secret(settings, url)
    return Upload(
        name=database.name,
        sha256=sha256(database.connection.encode()).hexdigest(),
        connection=database.connection,
        tables=list(tables),
        notes=notes,
    )


def _make_database(settings: Settings, connection: str, url: URL) -> Database:
    limits = Limits(settings.query_seconds, settings.query_rows, hides_address=settings.shared)
    public = connection if connection in settings.named_databases else _hide(url)
    return Database(public, url, limits, OWN_STORES)


def _find_address(settings: Settings, connection: str) -> URL:
    named = settings.named_databases
    if connection in named:
        return parse_address(named[connection])
    if settings.shared:
        offer = f"choose {' or '.join(named)}" if named else "it offers none, so attach a file"
        raise Unreachable(f"This site connects only to its own databases; {offer}.")
    if url := _find_file(connection):
        return url
    if connection.isidentifier():
        raise Unreachable(
            "No database has that name in CITECREW_DATABASES; add it there as NAME=ADDRESS,"
            " or give an address."
        )
    url = parse_address(connection)
    if list_secrets(url) and HIDDEN not in list_secrets(url):
        return url
    own = {key: it for key, it in url.query.items() if key == TABLES}
    if known := _recall_secret(settings, url):
        return known.difference_update_query([TABLES]).update_query_dict(own)
    if list_secrets(url):
        raise Unreachable(
            f"The password of {_hide(url)} is never stored; connect again with it, or put the"
            " whole address in the setting CITECREW_DATABASES, as NAME=ADDRESS."
        )
    return url


def _find_file(text: str) -> URL | None:
    """The address of the SQLite or DuckDB file at this path, by how the file begins."""
    with suppress(OSError, ValueError, RuntimeError):
        # Windows puts quotes around a path that is copied.
        path = Path(text.strip('"')).expanduser().resolve()
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(16)
            if start.startswith(b"SQLite format 3"):
                return URL.create("sqlite", database=str(path))
            if start[8:12] == b"DUCK":
                return URL.create("duckdb", database=str(path))
    return None


def _recall_secret(settings: Settings, url: URL) -> URL | None:
    """An address with no secret is completed only from the operator's setting."""
    place = _hide(url._replace(password=None))
    for named in _list_named(settings):
        if _hide(named._replace(password=None)) == place:
            return named
    if not list_secrets(url) or (settings.home, _hide(url)) in _given:
        return _given.get((settings.home, _hide(url)))
    with suppress(KeyringError):
        if kept := keyring.get_password(SERVICE, f"{settings.home} {_hide(url)}"):
            return parse_address(kept)
    return None


def _keep_secret(settings: Settings, url: URL) -> None:
    _given[settings.home, _hide(url)] = url
    with suppress(KeyringError):
        whole = url.render_as_string(hide_password=False)
        keyring.set_password(SERVICE, f"{settings.home} {_hide(url)}", whole)


def _list_named(settings: Settings) -> list[URL]:
    return [parse_address(address) for address in settings.named_databases.values()]


def _hide(url: URL) -> str:
    """Which tables were profiled is no part of what the database is."""
    return hide_secrets(url.difference_update_query([TABLES]))
