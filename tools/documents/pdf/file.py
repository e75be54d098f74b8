"""Opens a PDF with pdfium, which is not thread-safe, even across documents."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools.documents.content import refuse_as_damaged, refuse_as_protected

PDFIUM = threading.RLock()
"""Held for a page at a time."""


@contextmanager
def open_pdf(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with PDFIUM:
            document = pdfium.PdfDocument(data)
            document.init_forms()
        try:
            yield document
        finally:
            with PDFIUM:
                document.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise refuse_as_protected() if locked else refuse_as_damaged("PDF") from error


@contextmanager
def open_page(document: pdfium.PdfDocument, number: int) -> Iterator[pdfium.PdfPage]:
    """Pages are counted from 1."""
    with PDFIUM, closing(document[number - 1]) as page:
        yield page


def by_address(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A pdfium function that takes plain addresses, for calls made for each letter of a page.

    It is several times faster than the wrapper, which builds an object for each pointer.
    """
    return ctypes.PYFUNCTYPE(result, *arguments)(address_of(function))


def address_of(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0
