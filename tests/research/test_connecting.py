"""Which model is taken, where its name leads, and what is kept of one that a person connects."""

from dataclasses import replace

import keyring
import pytest

from harness.loopback import Reply
from harness.scripted_model import refusal
from research import models
from research.models import chosen_model, endpoint_for
from research.own_keys import OwnKey
from research.remembered_model import forget_model, recall_model, remember_model
from research.settings import load_settings
from tools.errors import CitecrewError

LISTS = {
    "openai": "text-embedding-3 gpt-4.1-mini gpt-6-luna-audio gpt-6-luna-2026-11-02 gpt-6-luna "
    "gpt-5.6-luna gpt-6-sol",
    "anthropic": "claude-opus-6 claude-sonnet-4-20250514 claude-sonnet-5-5 claude-sonnet-5",
    "gemini": "models/gemini-2.5-flash models/gemini-3.5-flash models/gemini-4-flash-image",
    "huggingface": "openai/gpt-oss-20b openai/gpt-oss-120b Qwen/Qwen3-8B",
}


def listing(names):
    return Reply({"object": "list", "data": [{"id": name} for name in names.split()]})


@pytest.mark.parametrize(
    ("provider", "best"),
    [
        ("openai", "gpt-6-luna"),
        ("anthropic", "claude-sonnet-5-5"),
        ("gemini", "gemini-3.5-flash"),
        ("huggingface", "openai/gpt-oss-120b"),
    ],
)
def test_any_one_key_is_enough_and_the_model_comes_from_the_list(
    serve, monkeypatch, provider, best
):
    def answer(call):
        header = "x-api-key" if provider == "anthropic" else "Authorization"
        return listing(LISTS[provider]) if "k-1" in call.headers[header] else refusal(401, "No")

    own = replace(models.PROVIDERS[provider], url=serve({"/models": answer}).url)
    monkeypatch.setitem(models.PROVIDERS, provider, own)
    monkeypatch.setenv(own.key_setting, "k-1")
    settings = load_settings()
    assert endpoint_for(settings, chosen_model(settings)).name == best
    assert models.describe_model(settings) == best


@pytest.mark.parametrize(("listed", "key"), [("anthropic/claude-x", ""), ("other", "k-1")])
def test_a_name_that_the_gateway_lists_goes_to_the_gateway(serve, monkeypatch, listed, key):
    monkeypatch.setenv("OPENAI_BASE_URL", serve({"/models": listing(listed)}).url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "k-1")
    endpoint = endpoint_for(load_settings(), "anthropic/claude-x")
    assert (endpoint.api_key, "anthropic.com" in endpoint.base_url) == (key, bool(key))


@pytest.mark.parametrize("provider", ["ollama", "lm-studio", "server", "openai"])
def test_a_hosted_visitor_cannot_choose_an_address(monkeypatch, provider):
    monkeypatch.setenv("CITECREW_HOSTED", "true")
    with pytest.raises(CitecrewError, match="provider"):
        OwnKey(provider, "k-1", address="http://127.0.0.1:9").applied_to(load_settings())


@pytest.mark.parametrize("has_keyring", [True, False])
def test_a_key_is_remembered_in_the_keyring_or_not_at_all(home, monkeypatch, has_keyring):
    vault = {}
    if has_keyring:
        monkeypatch.setattr(keyring, "set_password", lambda *given: vault.update(key=given[2]))
        monkeypatch.setattr(keyring, "get_password", lambda *_: vault.get("key"))
        monkeypatch.setattr(keyring, "delete_password", lambda *_: vault.clear())
    home.mkdir()
    settings, own = load_settings(), OwnKey("gemini", "k-secret", "gemini-x")
    remember_model(settings, own)
    assert recall_model(settings) == (own if has_keyring else None)
    assert not any("k-secret" in path.read_text() for path in home.iterdir())
    forget_model(settings)
    assert (recall_model(settings), vault) == (None, {})
