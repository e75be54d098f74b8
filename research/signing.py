"""The deployment's own secret, which signs cookies and tokens and seals what must be stored."""

import base64
import hmac
import secrets

from cryptography.fernet import Fernet
from filelock import FileLock

from research.settings import Settings


def signing_secret(settings: Settings) -> str:
    if settings.secret:
        return settings.secret.get_secret_value()
    path = settings.home / "signing.key"
    with FileLock(settings.home / "migration.lock"):
        if not (path.exists() and path.read_text()):
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(32))
        return path.read_text()


def make_cipher(settings: Settings) -> Fernet:
    key = hmac.digest(signing_secret(settings).encode(), b"sealed in the store", "sha256")
    return Fernet(base64.urlsafe_b64encode(key))
