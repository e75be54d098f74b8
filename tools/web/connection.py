"""A requests session that connects only where the guard allows, and only until a deadline."""

import socket
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection

from tools.certificates import load_certificates
from tools.waiting import Deadline
from tools.web.guard import Guard
from tools.web.proxy import find_proxy

CONNECT_SECONDS = 4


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


class TrustingAdapter(HTTPAdapter):
    def build_connection_pool_key_attributes(self, request: Any, *_: Any, **__: Any) -> Any:
        host, _pool = super().build_connection_pool_key_attributes(request, True)
        return host, {"ssl_context": load_certificates()} if host["scheme"] == "https" else {}

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies; requests would load the certificates into it again."""


class _Adapter(TrustingAdapter):
    def __init__(self, guard: Guard, deadline: Deadline) -> None:
        super().__init__()
        self._guard, self._deadline = guard, deadline
        self._confine(self.poolmanager, guard)

    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        if proxy := find_proxy(request.url):
            self._guard.vet_for_proxy(urlsplit(request.url).hostname or "")
            manager = self.proxy_manager_for(proxy, proxy_ssl_context=load_certificates())
            self._confine(manager, Guard([urlsplit(proxy).hostname or ""]))
        options["proxies"] = {"all": proxy} if proxy else {}
        return super().send(request, *args, **options)

    def _confine(self, manager: PoolManager, guard: Guard) -> None:
        pools: dict[str, Any] = {
            scheme: partial(pool, guard=guard, deadline=self._deadline)
            for scheme, pool in (("http", _Pool), ("https", _TLSPool))
        }
        manager.pool_classes_by_scheme = pools


class GuardedSession(requests.Session):
    def __init__(self, guard: Guard, deadline: Deadline) -> None:
        super().__init__()
        # With it, .netrc would give pages our passwords.
        self.trust_env = False
        adapter = _Adapter(guard, deadline)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def resolve_redirects(self, *_: Any, **__: Any) -> Any:
        """The caller follows redirects; requests would read each one's body, however large."""
        return iter(())
