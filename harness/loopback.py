"""A scriptable HTTP server on loopback, for testing clients at the HTTP boundary."""

import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """A body of bytes is sent as it is, text as HTML, and anything else as JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0

    def encoded(self):
        if isinstance(self.body, bytes):
            return self.body, "application/octet-stream"
        if isinstance(self.body, str):
            return self.body.encode(), "text/html; charset=utf-8"
        return json.dumps(self.body).encode(), "application/json"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, url = self.server.site, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        site.calls.append(call)
        route = site.routes.get(url.path, Reply("Not found.", 404))
        reply = route(call) if callable(route) else route
        site.closing.wait(reply.delay)
        content, kind = reply.encoded()
        self.send_response(reply.status)
        headers = {"Content-Type": kind, "Content-Length": len(content)} | reply.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on slow replies on purpose."""


class Site:
    """`routes` maps a path to a Reply, or to a function from a Call to a Reply."""

    def __init__(self, routes=None, host="127.0.0.1"):
        self.routes = dict(routes or {})
        self.calls = []
        self.closing = threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        self.url = f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def calls_to(self, path):
        return [call for call in self.calls if call.path == path]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
