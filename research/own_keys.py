"""Keys that visitors bring. They are kept in this process's memory, and nowhere else."""

import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from cachetools import TTLCache
from pydantic import SecretStr

from research.models import CLOUD_PROVIDERS, DEFAULT_MODEL
from research.settings import Settings
from tools.errors import CitecrewError

KEPT_HOURS = 8
MOST_KEYS = 10_000
LONGEST_KEY = 4096
KEY_SETTINGS = {"openai": "OPENAI_API_KEY"} | {n: key for n, (_, key) in CLOUD_PROVIDERS.items()}
DEFAULT_MODELS = {
    "openai": DEFAULT_MODEL,
    "anthropic": "claude-sonnet-4-5",
    "gemini": "gemini-2.5-flash",
    "huggingface": "openai/gpt-oss-120b",
}
HOST_MODELS = ("researcher_model", "analyst_model", "coder_model", "writer_model", "fallback_model")


@dataclass(frozen=True)
class OwnKey:
    """A visitor picks a provider, never an address, so no key can be led astray."""

    provider: str
    key: str = field(repr=False)
    model: str = ""

    def __post_init__(self) -> None:
        if self.provider not in KEY_SETTINGS:
            raise CitecrewError(f"Choose a provider: {', '.join(KEY_SETTINGS)}.")
        if not (0 < len(self.key) <= LONGEST_KEY and self.key.isascii() and self.key.isprintable()):
            raise CitecrewError("That does not look like an API key; paste it again.")
        if self.model.startswith("ollama/"):
            raise CitecrewError("A key is for its provider's models; name one of those.")

    @property
    def model_name(self) -> str:
        return self.model or DEFAULT_MODELS[self.provider]

    def applied_to(self, settings: Settings) -> Settings:
        """The settings with this key in place of every model and model key of the host's."""
        changes: dict[str, object] = dict.fromkeys(
            [*HOST_MODELS, *map(str.lower, KEY_SETTINGS.values())]
        )
        changes[KEY_SETTINGS[self.provider].lower()] = SecretStr(self.key)
        prefix = "" if self.provider == "openai" else f"{self.provider}/"
        changes["model"] = prefix + self.model_name
        return settings.model_copy(update=changes)


def provider_names(settings: Settings) -> dict[str, str]:
    """Where a key would be sent, as the visitor should be told."""
    gateway = settings.openai_base_url and urlsplit(settings.openai_base_url).hostname
    return {
        "openai": f"The server at {gateway}" if gateway else "OpenAI",
        "anthropic": "Anthropic",
        "gemini": "Google Gemini",
        "huggingface": "Hugging Face",
    }


class Keyring:
    def __init__(self) -> None:
        self._keys: TTLCache[str, OwnKey] = TTLCache(MOST_KEYS, KEPT_HOURS * 3600)
        self._lock = threading.Lock()

    def get(self, owner: str) -> OwnKey | None:
        with self._lock:
            return self._keys.get(owner)

    def put(self, owner: str, key: OwnKey | None) -> None:
        with self._lock:
            self._keys.pop(owner, None)
            if key:
                self._keys[owner] = key


keyring = Keyring()
