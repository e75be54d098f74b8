"""Sign-in, against an OpenID Connect provider on loopback."""

import json
import socket
import time
from functools import partial
from urllib.parse import urlencode

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from playwright.sync_api import expect

from harness.app import App
from harness.client import Visitor
from harness.loopback import Reply
from tests.support.hub import hub_page


@pytest.fixture
def provider(serve):
    """Signs in whoever `provider.person` names."""
    site, key = serve(), rsa.generate_private_key(65537, 2048)
    site.person, site.signing_key = "first", key

    def authorize(call):
        back = urlencode({"code": "code", "state": call.query["state"]})
        return Reply("", 302, {"Location": f"{call.query['redirect_uri']}?{back}"})

    def token(_):
        now, nonce = int(time.time()), site.calls_to("/authorize")[-1].query["nonce"]
        claims = {"iss": site.url, "aud": "client", "sub": site.person, "nonce": nonce}
        claims |= {"iat": now, "exp": now + 600}
        identity = jwt.encode(claims, site.signing_key, "RS256", {"kid": "1"})
        return Reply({"access_token": "hf_oauth_x", "token_type": "Bearer", "id_token": identity})

    public = json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key())) | {"kid": "1"}
    metadata = {
        "issuer": site.url,
        "authorization_endpoint": f"{site.url}/authorize",
        "token_endpoint": f"{site.url}/token",
        "jwks_uri": f"{site.url}/keys",
    }
    site.routes |= {
        "/.well-known/openid-configuration": Reply(metadata),
        "/authorize": authorize,
        "/token": token,
        "/keys": Reply({"keys": [public]}),
    }
    return site


def browser(app):
    return httpx.Client(base_url=app.url, follow_redirects=True, timeout=60)


def test_each_member_of_a_team_signs_in_to_a_workspace_of_their_own(launch, provider):
    app = launch(
        CITECREW_OIDC_ISSUER=provider.url,
        CITECREW_OIDC_CLIENT_ID="client",
        CITECREW_OIDC_CLIENT_SECRET="client-secret",
    )
    for path in "/api/v1/tokens", "/gradio_api/upload", "/gradio_api/queue/join":
        assert browser(app).post(path).status_code == 401

    def signed_in(person):
        provider.person, own = person, browser(app)
        assert own.get("/").url.path == "/"
        return own, Visitor(app.url, own.post("/api/v1/tokens").json()["token"])

    laptop, first = signed_in("first")
    first.ask("?")
    assert len(signed_in("first")[1].get("/conversations").json()) == 1
    assert signed_in("second")[1].get("/conversations").json() == []

    laptop.post("/sign-out")
    assert laptop.get("/api/v1/conversations").status_code == 401

    provider.signing_key, forger = rsa.generate_private_key(65537, 2048), browser(app)
    assert forger.get("/").status_code == 400
    assert forger.get("/api/v1/conversations").status_code == 401


def test_a_spaces_visitor_asks_saves_and_signs_in_inside_the_hubs_frame(
    launch, provider, visit, serve, lighthouses
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    app = launch(
        partial(App, port=port),
        SPACE_ID="owner/citecrew",
        SPACE_HOST="owner-citecrew.hf.space",
        CITECREW_PUBLIC_URL=f"http://127.0.0.1:{port}",
        OPENID_PROVIDER_URL=provider.url,
        OAUTH_CLIENT_ID="client",
        OAUTH_CLIENT_SECRET="client-secret",
    )
    page = visit(hub_page(serve, app.url), ready="iframe", viewport={"width": 1200, "height": 600})
    frame = page.frame_locator("#space")
    expect(frame.get_by_text("Try it on the web")).to_be_in_viewport()
    for count, tower in enumerate(("Skerry Point", "Gull Rock", "Skerry Point"), 1):
        frame.get_by_label("Question", exact=True).fill(f"How tall is {tower} Lighthouse?")
        frame.get_by_label("Question", exact=True).press("Enter")
        expect(frame.locator(".turn")).to_have_count(count)
        expect(frame.get_by_label("Question", exact=True)).to_have_value("")
    expect(frame.locator("#ask")).to_be_in_viewport(ratio=1)

    cite = frame.locator(".turn").last.locator("p .cite").first
    cite.click()
    expect(frame.locator("#evidence mark")).to_be_in_viewport()
    expect(cite).to_be_in_viewport()
    page.keyboard.press("Escape")

    frame.get_by_text("Save", exact=True).last.click()
    with page.expect_download() as download:
        frame.get_by_text("Markdown").last.click()
    assert "41 metres" in download.value.path().read_text()

    frame.get_by_text("Get an API token").click()
    expect(frame.get_by_label("API token")).to_be_visible()
    token = frame.get_by_label("API token").input_value()
    assert len(Visitor(app.url, token).get("/conversations").json()) == 1

    frame.get_by_text("Sign in with Hugging Face").click()
    expect(frame.get_by_text("Disconnect")).to_be_visible()
    assert "inference-api" in provider.calls_to("/authorize")[0].query["scope"]
