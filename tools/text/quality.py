"""How far a source can be relied on, from what can be seen of it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from tools.documents.document import Document
from tools.text.passages import is_upload
from tools.text.phrases import cue, say


def _hosts(names: str) -> re.Pattern[str]:
    return re.compile(rf"(^|\.)({'|'.join(names.split())})$")


PUBLISHERS = (
    (
        "official",
        8,
        _hosts(
            r"gov edu mil int (gov|gouv|gob|go|gv|edu|ac)\.[a-z]{2} europa\.eu un\.org oecd\.org"
            r" imf\.org worldbank\.org bis\.org bund\.de destatis\.de bundesbank\.de insee\.fr"
            r" ine\.es admin\.ch gc\.ca nhs\.uk w3\.org ietf\.org rfc-editor\.org iea\.org"
        ),
    ),
    (
        "reference",
        7,
        _hosts(
            r"wikipedia\.org britannica\.com ourworldindata\.org arxiv\.org doi\.org nature\.com"
            r" science\.org sciencedirect\.com springer\.com wiley\.com thelancet\.com nejm\.org"
            r" bmj\.com ieee\.org acm\.org pewresearch\.org reuters\.com apnews\.com afp\.com"
            r" bbc\.com bbc\.co\.uk ft\.com economist\.com bloomberg\.com coingecko\.com"
        ),
    ),
    (
        "user_written",
        3,
        _hosts(
            r"reddit\.com quora\.com medium\.com substack\.com blogspot\.com wordpress\.com x\.com"
            r" twitter\.com facebook\.com instagram\.com linkedin\.com tiktok\.com youtube\.com"
            r" pinterest\.com tumblr\.com fandom\.com answers\.com gutefrage\.net"
        ),
    ),
)
UNRATED = 5
UPLOADED = 7
FRESH_DAYS = 365


@dataclass(frozen=True)
class Quality:
    score: int
    reasons: list[str]


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or url).removeprefix("www.")


def publisher(document: Document) -> tuple[str, int]:
    """The kind of publisher, and the score that it starts from."""
    if is_upload(document):
        return "upload", UPLOADED
    host = host_of(document.url)
    rated = ((kind, score) for kind, score, hosts in PUBLISHERS if hosts.search(host))
    return next(rated, ("unknown_publisher", UNRATED))


def rate(document: Document, language: str, timely: bool, agreeing: int, copied: bool) -> Quality:
    """From 0 to 10. Age counts against a source only if the question is `timely`."""
    kind, start = publisher(document)
    points = [(start, say(language, kind))]
    if document.published is None:
        points.append((-int(timely and not is_upload(document)), say(language, "undated")))
    elif timely and (document.retrieved_at.date() - document.published).days > FRESH_DAYS:
        points.append((-2, say(language, "old", date=document.published)))
    else:
        points.append((1, say(language, "recent", date=document.published)))
    if any(cue(code, "method").search(document.text) for code in {language, "en"}):
        points.append((1, say(language, "method")))
    if agreeing:
        points.append((min(agreeing, 2), say(language, "agrees", count=agreeing)))
    if copied:
        points.append((0, say(language, "original")))
    total = sum(value for value, _ in points)
    return Quality(max(0, min(10, total)), [reason for _, reason in points])
