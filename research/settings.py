"""Every setting, read from the environment or `.env` and checked once."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from dotenv import dotenv_values
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from tools.errors import CitecrewError

PREFIX = "CITECREW_"
MEGABYTE = 1024 * 1024
SHORTEST_SECRET = 32
HOSTED_UPLOAD_MB = 200
LOCAL_UPLOAD_MB = 5 * 1024
JSON_EXAMPLES = {"prices": '{"model": [0.4, 1.6]}', "channels": '{"name": "slack://…"}'}


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _web_address(value: str) -> str:
    HttpUrl(value)
    return value.rstrip("/")


def _own_name(name: str) -> Any:
    """A setting known by the name that its service gives it, without our prefix."""
    return Field(default=None, validation_alias=name)


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
Address = Annotated[str, AfterValidator(_web_address)]


class Settings(BaseSettings):
    """`docs/settings.md` and `docs/limits.md` explain each one."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("citecrew"))
    database_url: SecretStr | None = None
    upload_mb: PositiveInt | None = None

    hosted: bool = False
    public_url: Address | None = None
    secret: SecretStr | None = None
    keep_days: PositiveFloat = 30
    token_hours: PositiveFloat = 24
    visitor_tokens: PositiveInt = 100_000
    visitor_mb: PositiveInt = 1024
    address_shares: PositiveInt = 4
    daily_tokens: PositiveInt = 2_000_000
    runs_at_once: PositiveInt = 4
    queue_length: PositiveInt = 100
    visitor_runs: PositiveInt = 5
    web_takes_runs: bool = True
    shutdown_seconds: PositiveInt = 20
    oidc_issuer: Address | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    # A Space sets these.
    space_id: str | None = _own_name("SPACE_ID")
    space_host: str | None = _own_name("SPACE_HOST")
    oauth_client_id: str | None = _own_name("OAUTH_CLIENT_ID")
    oauth_client_secret: SecretStr | None = _own_name("OAUTH_CLIENT_SECRET")
    openid_provider_url: Address | None = _own_name("OPENID_PROVIDER_URL")

    model: str | None = None
    researcher_model: str | None = None
    analyst_model: str | None = None
    coder_model: str | None = None
    writer_model: str | None = None
    fallback_model: str | None = None
    model_seconds: PositiveFloat = 120
    prices: dict[str, tuple[float, float]] = Field(default_factory=dict)
    share_values: bool = True
    openai_api_key: SecretStr | None = _own_name("OPENAI_API_KEY")
    openai_base_url: Address | None = _own_name("OPENAI_BASE_URL")
    anthropic_api_key: SecretStr | None = _own_name("ANTHROPIC_API_KEY")
    gemini_api_key: SecretStr | None = _own_name("GEMINI_API_KEY")
    hf_token: SecretStr | None = _own_name("HF_TOKEN")
    ollama_host: str | None = _own_name("OLLAMA_HOST")

    max_model_calls: PositiveInt = 80
    max_tokens: PositiveInt = 400_000
    max_seconds: PositiveFloat = 1800

    sources: Names = ()
    crewai_tools: Names = ()
    allow_hosts: Names = ()
    contact: str = ""
    searxng_url: Address | None = _own_name("SEARXNG_URL")
    brave_api_key: SecretStr | None = _own_name("BRAVE_API_KEY")
    tavily_api_key: SecretStr | None = _own_name("TAVILY_API_KEY")
    serper_api_key: SecretStr | None = _own_name("SERPER_API_KEY")
    coingecko_api_key: SecretStr | None = _own_name("COINGECKO_API_KEY")
    firecrawl_api_key: SecretStr | None = _own_name("FIRECRAWL_API_KEY")

    channels: dict[str, SecretStr] = Field(default_factory=dict)

    code_seconds: PositiveFloat = 15
    long_code_seconds: PositiveFloat = 120

    databases: SecretStr | None = None
    query_seconds: PositiveFloat = 120
    query_rows: PositiveInt = 1_000_000

    _has_own_key: bool = False

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @field_validator("allow_hosts")
    @classmethod
    def _networks_are_well_formed(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        for host in hosts:
            if "/" in host:
                ipaddress.ip_network(host, strict=False)
        return hosts

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("postgresql", "postgres:")):
            raise ValueError("it must begin with postgresql://")
        return url

    @field_validator("databases")
    @classmethod
    def _are_named(cls, databases: SecretStr | None) -> SecretStr | None:
        entries = databases.get_secret_value().split() if databases else []
        names = {it.partition("=")[0] for it in entries if "://" in it.partition("=")[2]}
        if len(names) < len(entries) or not all(map(str.isidentifier, names)):
            raise ValueError("write NAME=ADDRESS for each, with spaces between and no name twice")
        return databases

    @field_validator("secret")
    @classmethod
    def _is_long_enough(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and len(secret) < SHORTEST_SECRET:
            raise ValueError(f"it must have at least {SHORTEST_SECRET} characters")
        return secret

    @property
    def shared(self) -> bool:
        """Whether strangers use this deployment."""
        return self.hosted or bool(self.space_id or self.oidc_issuer)

    @property
    def named_databases(self) -> dict[str, str]:
        """Each address, with its password, by the operator's name for it."""
        entries = self.databases.get_secret_value().split() if self.databases else []
        return {name: address for name, _, address in (it.partition("=") for it in entries)}

    @property
    def own_url(self) -> str | None:
        """The address that visitors see, where a proxy hides it from the server."""
        return self.public_url or (self.space_host and f"https://{self.space_host.split(',')[0]}")

    @property
    def upload_bytes(self) -> int:
        return (self.upload_mb or (HOSTED_UPLOAD_MB if self.shared else LOCAL_UPLOAD_MB)) * MEGABYTE

    @property
    def has_own_key(self) -> bool:
        """Whether the model was connected by a person, and not through the environment."""
        return self._has_own_key

    def with_own_key(self, changes: dict[str, object]) -> "Settings":
        settings = self.model_copy(update=changes)
        settings._has_own_key = True
        return settings

    def secrets(self) -> list[str]:
        values = [*(value for _, value in self), *self.channels.values()]
        return [value.get_secret_value() for value in values if isinstance(value, SecretStr)]


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        name = name if name.isupper() else PREFIX + name.upper()
        reason = fault["msg"].removeprefix("Value error, ")
        raise CitecrewError(f"The setting {name} is not valid ({reason}); correct it.") from None
    except SettingsError as error:
        name = next((it for it in JSON_EXAMPLES if f'"{it}"' in str(error)), "prices")
        raise CitecrewError(
            f"The setting {PREFIX}{name.upper()} is not valid; write it as {JSON_EXAMPLES[name]}."
        ) from None


def unknown_settings() -> list[str]:
    """Names with our prefix that mean nothing, and so are probably misspelt."""
    known = {PREFIX + name.upper() for name in Settings.model_fields}
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env"))}
    return sorted(name for name in given - known if name.startswith(PREFIX))
