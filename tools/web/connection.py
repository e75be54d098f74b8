"""A requests session that connects only where the guard allows, and only until a deadline."""

import os
import socket
import ssl
from functools import cache
from typing import Any

import certifi
import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from tools.web.guard import Guard
from tools.web.waiting import Deadline

CONNECT_SECONDS = 4


@cache
def _tls(certificates: str) -> ssl.SSLContext:
    """Shared, because loading the certificates costs more than reading a page."""
    return ssl.create_default_context(cafile=certificates)


class _Dialled(HTTPConnection):
    def __init__(self, *args: Any, guard: Guard, deadline: Deadline, **options: Any) -> None:
        super().__init__(*args, **options)
        self._guard = guard
        self._deadline = deadline

    def _new_conn(self) -> socket.socket:
        # IPv4 first: a broken IPv6 route is common, and would use up the time.
        addresses = sorted(self._guard.addresses(self.host, self.port), key=lambda a: ":" in a)
        failure = OSError("no address")
        for address in addresses[:3]:
            try:
                timeout = self._deadline.timeout(CONNECT_SECONDS)
                self.sock = socket.create_connection((address, self.port), timeout)
            except OSError as error:
                failure = error
            else:
                self._deadline.watch(self.sock)
                return self.sock
        raise failure


class _DialledTLS(_Dialled, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Dialled


class _TLSPool(HTTPSConnectionPool):
    ConnectionCls = _DialledTLS


class _Adapter(HTTPAdapter):
    def __init__(self, guard: Guard, deadline: Deadline) -> None:
        super().__init__()
        extra: dict[str, Any] = {"guard": guard, "deadline": deadline}
        certificates = os.environ.get("REQUESTS_CA_BUNDLE") or certifi.where()
        self.poolmanager.pool_classes_by_scheme = {
            "http": lambda host, port, **_: _Pool(host, port, **extra),
            "https": lambda host, port, **_: _TLSPool(
                host, port, ssl_context=_tls(certificates), **extra
            ),
        }

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies; requests would load the certificates into it again."""


class GuardedSession(requests.Session):
    def __init__(self, guard: Guard, deadline: Deadline) -> None:
        super().__init__()
        # A proxy would hide the address connected to, and .netrc would give pages our passwords.
        self.trust_env = False
        adapter = _Adapter(guard, deadline)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def resolve_redirects(self, *_: Any, **__: Any) -> Any:
        """The caller follows redirects; requests would read each one's body, however large."""
        return iter(())
