"""A report's list of sources, and which of them a mark such as [3] or (Smith, 2021) means."""

import re
from dataclasses import dataclass, field

from markdown_it.common.utils import normalizeReference

HEADING = re.compile(
    r"[\W\d]*(key |further |list of )?(references?|sources?|citations?|bibliography|works cited"
    r"|footnotes|endnotes|quellen\w*|literatur\w*|fuentes|referencias|références)"
    r"( (cited|used|list|consulted|(and|&) (\w+ ?){1,2}))?\W*",
    re.IGNORECASE,
)
ENTRY = re.compile(r"\s*(?:\\?\[\[?\^?(\w[\w-]{0,20}?)\\?\]\]?:?|\(?(\d{1,3})[.):])")
FURTHER_MARKS = re.compile(r"(?: ?\[\d+\](?!\())*")
"""After an entry's own, where one source stands for several numbers."""
ADDRESS = re.compile(
    r"(?:https?://|\bwww\.|\bdoi: ?(?=10\.))"
    r"(?:[^\s<>()\[\]\"“”|\ue000]|\([^\s()]*\))+(?<![.,;:!?'’*])",
    re.IGNORECASE,
)


def address(written: str) -> str:
    """As it can be fetched."""
    written = re.sub(r"(?i)^doi: ?", "https://doi.org/", written)
    return f"https://{written}" if written.lower().startswith("www.") else written


@dataclass(frozen=True)
class Reference:
    label: str
    line: int
    text: str
    urls: list[str]


@dataclass
class References:
    entries: list[Reference] = field(default_factory=list)

    def find_by_label(self, label: str, line: int) -> list[str]:
        """The next list after that line wins: in an exported chat each answer counts from 1."""
        label = normalizeReference(label)
        found = [entry for entry in self.entries if normalizeReference(entry.label) == label]
        found.sort(key=lambda entry: (entry.line < line, abs(entry.line - line)))
        return found[0].urls if found else []

    def by_author(self, author: str, year: str) -> list[str]:
        named = [entry for entry in self.entries if author in entry.text and year in entry.text]
        return [url for entry in named for url in entry.urls]
