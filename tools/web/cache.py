"""Searches, pages and robots.txt files kept on disk as text, shared by all users."""

import logging
import sqlite3
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import diskcache

from tools.records import fingerprint

MAX_BYTES = 2**29
FAULTS = (OSError, sqlite3.Error, diskcache.Timeout, ValueError, zlib.error, RuntimeError)

log = logging.getLogger(__name__)


class Cache:
    """A full or busy disk costs a cache miss, never an answer."""

    def __init__(self, folder: Path) -> None:
        self._store = diskcache.Cache(
            str(folder), timeout=2, disk=diskcache.JSONDisk, size_limit=MAX_BYTES
        )
        # diskcache opens the database once for each thread, and every page has a new thread.
        self._keeper = ThreadPoolExecutor(1, "citecrew-cache")

    def get(self, *key: object) -> str | None:
        try:
            text: str | None = self._keeper.submit(self._store.get, fingerprint(*key)).result()
        except FAULTS as error:
            log.warning("The web cache could not be read: %s", error)
            return None
        return text

    def put(self, *key: object, text: str, seconds: float) -> None:
        try:
            self._keeper.submit(self._store.set, fingerprint(*key), text, seconds).result()
        except FAULTS as error:
            log.warning("The web cache could not be written: %s", error)
