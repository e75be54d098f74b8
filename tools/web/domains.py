"""Keep a search to some sites, or away from them."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from tools.web.records import Query


def domain_names(typed: Iterable[str]) -> list[str]:
    """People type "https://www.Example.com/", "*.example.com" and ".gov" too."""
    names = (re.sub(r"^(\w+://|site:)?\W*(www\.)?", "", text.strip().lower()) for text in typed)
    return [found[0].rstrip(".") for name in names if (found := re.match(r"[\w.-]+", name))]


def is_wanted(url: str, query: Query) -> bool:
    """Applied to every source's hits, since not all of them honour a filter."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return False
    host = "." + parts.hostname.rstrip(".")
    included, excluded = (
        tuple(f".{name}" for name in domain_names(typed))
        for typed in (query.include_domains, query.exclude_domains)
    )
    return not host.endswith(excluded) and (not included or host.endswith(included))


def with_operators(query: Query) -> str:
    """The query for a search engine, where a leading "!" or ":" would be a command."""
    text = re.sub(r"(?<!\S)[!:<\\]+(?=\S)", "", query.text)
    sites = " OR ".join(f"site:{name}" for name in domain_names(query.include_domains))
    avoided = [f"-site:{name}" for name in domain_names(query.exclude_domains)]
    return " ".join(filter(None, [text, f"({sites})" if " " in sites else sites, *avoided]))
