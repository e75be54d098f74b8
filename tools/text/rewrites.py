"""Tells when pages repeat one original, and which of them it is."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise

from tools.documents.document import Document
from tools.text.language import terms
from tools.text.passages import is_upload
from tools.text.quality import publisher

COMPARED_CHARACTERS = 20_000
FEWEST_PAIRS = 12
REPEAT = 0.7
REWRITE = 0.55
"""The share of a text's pairs of neighbouring keywords that its original also has."""


def repeats(text: str, other: str, language: str) -> bool:
    """A text that differs in a figure is no repeat: it may be a disagreement."""
    new_figures = _figures(text, language) - _figures(other, language)
    return _overlap(text, other, language) >= REPEAT and not new_figures


def _overlap(text: str, other: str, language: str) -> float:
    """The share of `text` that `other` repeats."""
    pairs = _pairs(text, language)
    return len(pairs & _pairs(other, language)) / len(pairs) if pairs else float(text == other)


def find_rewrites(documents: Sequence[Document], language: str) -> dict[str, Document]:
    """The original of each web page that adds little to it, by the address of that page."""
    pages = [document for document in documents if not is_upload(document)]
    originals: list[Document] = []
    rewrites: dict[str, Document] = {}
    for page in sorted(pages, key=lambda page: _precedence(page, pages)):
        original = next((kept for kept in originals if _rewrites(page, kept, language)), None)
        if original:
            rewrites[page.url] = original
        else:
            originals.append(page)
    return rewrites


def _rewrites(page: Document, original: Document, language: str) -> bool:
    if len(_pairs(page.text, language)) < FEWEST_PAIRS:
        return page.text == original.text
    # Pages made from one template, such as two price quotes, differ in their figures.
    figures, known = _figures(page.text, language), _figures(original.text, language)
    if len(figures - known) > len(figures) / 4:
        return False
    # A page that links to the other admits the debt, so less likeness is enough.
    needed = REWRITE / 2 if original.url in page.links else REWRITE
    return _overlap(page.text, original.text, language) >= needed


def _precedence(page: Document, pages: Sequence[Document]) -> tuple[int, int, date, int]:
    """The primary source is linked to by the others, better published, earlier and fuller."""
    cited = sum(page.url in other.links for other in pages if other is not page)
    return -cited, -publisher(page)[1], page.published or date.max, -len(page.text)


@lru_cache(maxsize=256)
def _figures(text: str, language: str) -> frozenset[str]:
    return frozenset(filter(str.isdigit, terms(text[:COMPARED_CHARACTERS], language)))


@lru_cache(maxsize=256)
def _pairs(text: str, language: str) -> frozenset[tuple[str, str]]:
    found = terms(text[:COMPARED_CHARACTERS], language)
    return frozenset(pairwise(found))
