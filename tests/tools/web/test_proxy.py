"""Pages through a proxy on loopback, which tunnels every name to one site of the test's own."""

import select
import socket
import socketserver
import ssl
import threading

import pytest
import trustme

from harness.loopback import Reply
from harness.small_web import article


@pytest.fixture
def tunnelled(serve, monkeypatch, tmp_path):
    """The names that the proxy was asked for."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    inward = Reply("", 302, {"Location": "https://inner.test/"})
    site = serve({"/": Reply(article("Otters", ["Otters eat fish."])), "/inward": inward})
    site._server.socket = context.wrap_socket(site._server.socket, server_side=True)
    names = []

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            names.append(self.request.recv(4096).split()[1].decode())
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with socket.create_connection(site._server.server_address) as far:
                ends = {self.request: far, far: self.request}
                while data := (near := select.select(list(ends), [], [])[0][0]).recv(65536):
                    ends[near].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("https_proxy", f"127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("no_proxy", "none.test")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        yield names
        proxy.shutdown()


def test_a_name_that_only_the_proxy_knows_is_read_through_it(tunnelled, make_web, read):
    reading = read("https://site.test/", web=make_web(allow_hosts=()))
    assert "Otters eat fish." in reading.documents[0].text
    assert set(tunnelled) == {"site.test:443"}


@pytest.mark.parametrize("place", ["inner.test", "wiki", "db.internal", "site.test/inward"])
def test_a_private_address_is_never_put_to_the_proxy(tunnelled, make_web, read, place):
    web = make_web({"inner.test": ["127.0.0.1"]}, allow_hosts=())
    assert "not public" in read(f"https://{place}", web=web).skipped[0].reason
    assert set(tunnelled) <= {"site.test:443"}
