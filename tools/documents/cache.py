"""Keeps what was worked out from a document for as long as the document is in use."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from tools.documents.document import Document

T = TypeVar("T")


def kept_with_document(work: Callable[[Document], list[T]]) -> Callable[[Document], list[T]]:
    # By identity, since a Document holds lists and cannot be hashed.
    results: dict[int, list[T]] = {}

    @wraps(work)
    def recall(document: Document) -> list[T]:
        if id(document) not in results:
            results[id(document)] = work(document)
            weakref.finalize(document, results.pop, id(document), None)
        return list(results[id(document)])

    return recall
