import pytest

from research.models import chosen_model, endpoint_for
from research.settings import load_settings, unknown_settings
from tools.errors import CitecrewError


@pytest.fixture
def settings_with(monkeypatch):
    def load(**values):
        monkeypatch.delenv("HF_TOKEN", raising=False)
        for name, value in values.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load


def test_settings_come_from_a_dotenv_file_and_the_environment_wins(tmp_path, settings_with):
    (tmp_path / ".env").write_text("CITECREW_MODEL=small\nCITECREW_CODE_SECONDS=5\nOTHER=1\n")
    settings = settings_with(CITECREW_MODEL="large", CITECREW_SOURCES="searxng, duckduckgo")
    assert (settings.model, settings.code_seconds) == ("large", 5)
    assert settings.sources == ("searxng", "duckduckgo")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CITECREW_CODE_SECONDS", "soon"),
        ("CITECREW_ALLOW_HOSTS", "127.0.0.0/99"),
        ("CITECREW_PRICES", "cheap"),
        ("OPENAI_BASE_URL", "not an address"),
    ],
)
def test_a_bad_setting_is_named(settings_with, name, value):
    with pytest.raises(CitecrewError, match=name):
        settings_with(**{name: value})


def test_a_misspelt_setting_is_noticed(settings_with):
    settings_with(CITECREW_MODLE="x")
    assert unknown_settings() == ["CITECREW_MODLE"]


def test_there_is_no_model_without_a_key_or_when_it_is_declined(settings_with):
    assert chosen_model(settings_with()) is None
    assert chosen_model(settings_with(OPENAI_API_KEY="sk-1"), "built-in") is None


@pytest.mark.parametrize(
    ("name", "model", "host", "key"),
    [
        ("gpt-4.1", "gpt-4.1", "api.openai.com", "sk-openai"),
        ("anthropic/claude-x", "claude-x", "api.anthropic.com", "sk-anthropic"),
        ("gemini/gemini-x", "gemini-x", "generativelanguage.googleapis.com", "sk-gemini"),
        ("huggingface/org/model", "org/model", "router.huggingface.co", "hf-1"),
        ("ollama/llama3.2:3b", "llama3.2:3b", "127.0.0.1:11434", ""),
    ],
)
def test_each_provider_gets_only_its_own_key(settings_with, name, model, host, key):
    settings = settings_with(
        OPENAI_API_KEY="sk-openai",
        ANTHROPIC_API_KEY="sk-anthropic",
        GEMINI_API_KEY="sk-gemini",
        HF_TOKEN="hf-1",
    )
    endpoint = endpoint_for(settings, name)
    assert (endpoint.name, endpoint.base_url.split("/")[2], endpoint.api_key) == (model, host, key)
    assert "sk-" not in repr(endpoint) + repr(settings)


def test_a_provider_without_its_key_is_named(settings_with):
    with pytest.raises(CitecrewError, match="ANTHROPIC_API_KEY"):
        endpoint_for(settings_with(), "anthropic/claude-x")


def test_a_local_server_gets_every_model_name_as_it_stands(settings_with):
    settings = settings_with(OPENAI_BASE_URL="http://127.0.0.1:8080/v1/")
    endpoint = endpoint_for(settings, "anthropic/claude-x")
    assert (endpoint.name, endpoint.base_url) == ("anthropic/claude-x", "http://127.0.0.1:8080/v1")
