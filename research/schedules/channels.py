"""Where a report is sent: email, Slack, a webhook, or any other service that Apprise knows."""

import logging
from pathlib import Path
from urllib.parse import urlsplit

import tenacity
from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType
from apprise.plugins.custom_json import NotifyJSON
from apprise.plugins.email import NotifyEmail
from cryptography.fernet import InvalidToken

from research.settings import Settings
from research.signing import make_cipher
from tools.errors import CitecrewError
from tools.records import Record

TRIES, RETRY_SECONDS = 3, 2
SENDING_SECONDS = 60
ASSET = AppriseAsset(
    app_id="Citecrew",
    app_desc="Citecrew",
    app_url="",
    image_url_mask="",
    image_url_logo="",
    service_timeout=SENDING_SECONDS,
)
EXAMPLES = "mailtos://user:password@example.com?to=you@example.com, or a webhook's https:// address"

# Its warnings quote addresses, which hold passwords.
logging.getLogger("apprise").propagate = False


class Channel(Record):
    label: str
    """The operator's name for it, or the service and its host. Never a secret."""
    sealed: str = ""
    """Its address, encrypted. The operator's channels have none: they are looked up by name."""


class Message(Record):
    title: str
    body: str
    is_failure: bool = False
    attachment: Path | None = None


def choose_channel(wanted: str, settings: Settings) -> Channel:
    """By the name that the operator gave it or, on one's own machine, by its address."""
    wanted = wanted.strip()
    if wanted in settings.channels:
        return Channel(label=wanted)
    if settings.shared:
        offered = ", ".join(settings.channels) or "none"
        raise CitecrewError(f"This site sends only to its own channels: {offered}.")
    service = _open_service(wanted)
    sealed = make_cipher(settings).encrypt(wanted.encode()).decode()
    return Channel(label=_describe_service(service), sealed=sealed)


def send(channel: Channel, message: Message, settings: Settings) -> None:
    sender = Apprise(asset=ASSET)
    sender.add(service := _open_service(_find_address(channel, settings)))
    attachment = message.attachment if service.attachment_support else None

    def notify() -> bool:
        outcome = sender.notify(
            message.body,
            message.title,
            NotifyType.FAILURE if message.is_failure else NotifyType.INFO,
            NotifyFormat.TEXT,
            attach=attachment and str(attachment),
        )
        return bool(outcome)

    if not tenacity.Retrying(
        stop=tenacity.stop_after_attempt(TRIES),
        wait=tenacity.wait_exponential(RETRY_SECONDS),
        retry=tenacity.retry_if_not_result(bool),
        retry_error_callback=lambda _: False,
    )(notify):
        raise CitecrewError(f"It could not be sent to {channel.label}; check that service.")


def _find_address(channel: Channel, settings: Settings) -> str:
    if not channel.sealed and channel.label in settings.channels:
        return settings.channels[channel.label].get_secret_value()
    if not channel.sealed or settings.shared:
        raise CitecrewError(f"The channel {channel.label} is no longer offered; choose another.")
    try:
        return make_cipher(settings).decrypt(channel.sealed).decode()
    except InvalidToken:
        raise CitecrewError(
            f"The address of {channel.label} was stored under another CITECREW_SECRET;"
            " make the schedule again."
        ) from None


def _open_service(address: str) -> NotifyBase:
    service = Apprise.instantiate(address, asset=ASSET)
    scheme, _, rest = address.partition("://")
    if service is None and scheme.lower() in ("http", "https"):
        service = Apprise.instantiate(f"json{scheme[4:].lower()}://{rest}", asset=ASSET)
    if service is None:
        raise CitecrewError(f"That is not an address to send to; give one such as {EXAMPLES}.")
    return service


def _describe_service(service: NotifyBase) -> str:
    if isinstance(service, NotifyEmail):
        return ", ".join(address for _, address in service.targets)
    if isinstance(service, NotifyJSON):
        return f"the webhook at {urlsplit(service.url(privacy=True)).hostname}"
    return str(service.service_name)
