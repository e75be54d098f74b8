"""A SOCKS5 proxy on loopback, which holds a browser to the addresses that the guard allows."""

import selectors
import socket
import socketserver
import struct
import threading
from contextlib import suppress

from tools.waiting import POLL_SECONDS, Deadline, Late
from tools.web.guard import Guard, NotPublic

CONNECT_SECONDS = 4
MOST_BYTES = 60 * 2**20
NO_AUTHENTICATION = b"\x05\x00"
CONNECT_TO_NAME = b"\x05\x01\x00\x03"
GRANTED, REFUSED = (bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]) for code in (0, 2))


class GuardedProxy(socketserver.ThreadingTCPServer):
    """For one page. Its connections end with the deadline, or when they have carried their fill."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 64

    def __init__(self, guard: Guard, deadline: Deadline) -> None:
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.guard, self.deadline, self.carried = guard, deadline, 0
        self.url = f"socks5://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(POLL_SECONDS,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Tunnel(socketserver.BaseRequestHandler):
    server: GuardedProxy

    def handle(self) -> None:
        with suppress(OSError, Late, ValueError, IndexError, struct.error):
            self.server.deadline.watch(self.request)
            self._receive(self._receive(2)[1])
            self.request.sendall(NO_AUTHENTICATION)
            try:
                site = self._connect()
            except (NotPublic, OSError):
                self.request.sendall(REFUSED)
                return
            with site:
                self.request.sendall(GRANTED)
                self._relay(site)

    def _connect(self) -> socket.socket:
        """Chromium leaves all names to the proxy, and gives even an address as a name."""
        if self._receive(4) != CONNECT_TO_NAME:
            raise NotPublic
        host = self._receive(self._receive(1)[0]).decode("ascii")
        [port] = struct.unpack("!H", self._receive(2))
        address = min(self.server.guard.addresses(host, port), key=lambda it: ":" in it)
        return socket.create_connection(
            (address, port), self.server.deadline.timeout(CONNECT_SECONDS)
        )

    def _relay(self, site: socket.socket) -> None:
        with selectors.DefaultSelector() as selector:
            for ends in (site, self.request), (self.request, site):
                selector.register(ends[0], selectors.EVENT_READ, ends)
            while self.server.deadline.left and self.server.carried < MOST_BYTES:
                for source, target in (key.data for key, _ in selector.select(POLL_SECONDS)):
                    if not (data := source.recv(2**16)):
                        return
                    self.server.carried += len(data)
                    target.sendall(data)

    def _receive(self, size: int) -> bytes:
        return bytes(self.request.recv(size, socket.MSG_WAITALL))
