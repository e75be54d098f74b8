"""What a page declares about itself: its title and the day it was published."""

import re
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlsplit

from dateutil import parser
from lxml.html import HtmlElement

from tools.documents.content import one_line

DATE_FIELDS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished",
    "citation_publication_date", "citation_date", "dc.date.issued", "dcterms.issued",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date",
    "publication_date", "article.published", "dcterms.created", "dc.date", "dcterms.date", "date",
)  # fmt: skip
BYLINE_TIMES = (
    "//*[@itemprop='datePublished']/@datetime | //time[@pubdate]/@datetime"
    " | //time[contains(@class, 'publish') or contains(@class, 'entry-date')]/@datetime"
)
HEADER_TIMES = "//article//header//time/@datetime | //h1/following-sibling::time/@datetime"


def _meta(tree: HtmlElement) -> dict[str, str]:
    return {
        name.lower(): tag.get("content")
        for tag in reversed(tree.xpath("//meta[@content]"))
        if (name := tag.get("property") or tag.get("name") or tag.get("itemprop"))
    }


def page_title(tree: HtmlElement) -> str:
    """The headline without the site's name, where the page lets us tell them apart."""
    meta = _meta(tree)
    title = one_line(
        meta.get("citation_title") or meta.get("og:title") or tree.findtext("head/title") or ""
    )
    for heading in tree.iter("h1"):
        text = one_line(heading.text_content())
        if text and (not title or re.match(re.escape(text[:300]) + r" [-|–—·:]", title)):
            return text
    return title


def publication_date(tree: HtmlElement, url: str) -> date | None:
    """Only a date that is marked as such: one in the prose, or a page's clock, would mislead."""
    meta = _meta(tree)
    linked_data = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
    in_address = re.findall(r"/((?:19|20)\d\d[/-]\d\d[/-]\d\d)\b", urlsplit(url).path)
    candidates = [
        *(meta[name] for name in DATE_FIELDS[:4] if name in meta),
        *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', linked_data)[:1],
        *(meta[name] for name in DATE_FIELDS[4:] if name in meta),
        *tree.xpath(BYLINE_TIMES)[:1],
        *in_address,
        *tree.xpath(HEADER_TIMES)[:1],
    ]
    return next(filter(None, map(whole_date, candidates)), None)


def whole_date(text: str) -> date | None:
    """A date with its year, month and day all given, and not in the future."""
    if re.match(r"\s*\d\d?[/.-]\d\d?[/.-]", text):
        return None  # the day and the month could be either way round
    try:
        # The parser fills gaps from its default, so two defaults reveal a gap.
        first, second = (
            parser.parse(text[:60], default=datetime(n, n, n, tzinfo=UTC), ignoretz=True).date()
            for n in (1, 3)
        )
    except (ValueError, OverflowError):
        return None
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    return first if first == second and date(1800, 1, 1) < first <= tomorrow else None
