"""Every connection here is to a loopback server of the test's own, through a stubbed resolver."""

import ssl
from ipaddress import ip_address

import pytest
import trustme

from harness.loopback import Reply
from harness.small_web import article
from tools.errors import CitecrewError
from tools.web.guard import is_public

PAGE = Reply(article("Otters", ["Otters eat fish."]))
NAMES = {"site.test": ["127.0.0.1"], "inner.test": ["127.0.0.1"]}


def named(site, name):
    return site.url.replace("127.0.0.1", name)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1",
        "0.0.0.0", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "fec0::1",
        "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
    ],
)  # fmt: skip
def test_these_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_these_addresses_are_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize("host", ["127.0.0.1", "inner.test"])
def test_a_private_address_gets_no_request(serve, make_web, read, host):
    site = serve({"/": PAGE})
    reading = read(named(site, host), web=make_web(NAMES, allow_hosts=()))
    assert "CITECREW_ALLOW_HOSTS" in reading.skipped[0].reason
    assert site.calls == []


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_redirect_is_checked_like_the_first_address(serve, make_web, read, path):
    inner = serve({"/": PAGE})
    outer = serve({path: Reply(status=302, headers={"Location": named(inner, "inner.test")})})
    reading = read(named(outer, "site.test"), web=make_web(NAMES, allow_hosts=("site.test",)))
    assert "not public" in reading.skipped[0].reason
    assert outer.calls_to(path)
    assert inner.calls == []


def test_each_connection_goes_to_the_address_just_checked(serve, make_web, read):
    site = serve({"/": PAGE})
    answers = iter([["127.0.0.1"], ["127.0.0.9"]])
    web = make_web({"site.test": lambda port: next(answers)}, allow_hosts=("127.0.0.1",))
    assert "not public" in read(named(site, "site.test"), web=web).skipped[0].reason
    assert [call.path for call in site.calls] == ["/robots.txt"]


def test_a_page_cached_while_allowed_is_not_served_afterwards(serve, make_web, read):
    site = serve({"/": PAGE})
    assert read(site.url).documents
    assert not read(site.url, web=make_web(allow_hosts=())).documents


@pytest.mark.parametrize(
    "url", ["file:///none", "ftp://site.test/", "http://", "http://[", "http://a:b@site.test/", ""]
)
def test_only_plain_web_addresses_are_read(read, url):
    assert "address" in read(url).skipped[0].reason


def test_a_mistyped_allowance_is_refused(make_web):
    with pytest.raises(CitecrewError, match="CITECREW_ALLOW_HOSTS"):
        make_web(allow_hosts=("10.0.0.0/99",))


def test_a_certificate_must_match_the_name(serve, make_web, read, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(context)
    site = serve({"/": PAGE})
    site._server.socket = context.wrap_socket(site._server.socket, server_side=True)
    right, wrong = (named(site, name).replace("http", "https") for name in NAMES)
    assert "certificate" in read(right, web=make_web(NAMES)).skipped[0].reason

    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    reading = read(right, wrong, web=make_web(NAMES))
    assert [document.url for document in reading.documents] == [right]
    assert "certificate" in reading.skipped[0].reason
